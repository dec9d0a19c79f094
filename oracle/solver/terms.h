// Expressions for single elements. Their operations are the interpreter's own
// scalar ops, so a term is evaluated by the code that defines HLO.
#ifndef HLOCHECK_ORACLE_SOLVER_TERMS_H_
#define HLOCHECK_ORACLE_SOLVER_TERMS_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "hlo/element_type.h"
#include "hlo/opcode.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/ops/scalar.h"
#include "oracle/solver/values.h"

namespace hlocheck::solver {

// A term's number is greater than its operands'.
using Term = int32_t;
using TermList = absl::InlinedVector<Term, 3>;
// The bits of some variables.
using Assignment = absl::flat_hash_map<Term, uint64_t>;

// What HLO lets a compiler choose.
enum class Freedom : uint8_t { kUnspecified, kPrecision };

struct Node {
  enum class Kind : uint8_t {
    kConstant,
    kVariable,
    kScalar,
    // An uninterpreted function, such as a parameter is of an element's offset.
    kCall,
    // Its operands are the value that the interpreter picks, and a call that
    // stands for whichever a compiler picks.
    kChoice,
  };

  bool Is(Opcode op) const { return kernel != nullptr && opcode() == op; }
  Opcode opcode() const { return kernel->row->opcode; }
  bool is_constant() const { return kind == Kind::kConstant; }

  Kind kind;
  ElementType type;
  // A constant's bits, a choice's Freedom, or what identifies a variable, a
  // scalar op or a function.
  uint64_t key = 0;
  TermList operands;
  // Holds the rank of each value that it can take.
  Interval ranks;
  // Of integer arithmetic: whether the exact result may not fit the type.
  bool may_wrap = true;
  // The deepest bound variable that it depends on. See Terms::Bound.
  int depth = 0;
  const fast::Kernel* kernel = nullptr;
};

// Makes terms. Equal terms get one number, and simplifying keeps every bit, a
// NaN's too. Afterwards integers are compared only for less and for equal,
// floats also for at most, and arithmetic on pred has become logic.
class Terms {
 public:
  // The reference stays valid.
  const Node& operator[](Term term) const { return nodes_[term]; }
  int64_t size() const { return std::ssize(nodes_); }

  Term Constant(ElementType type, uint64_t bits);
  // Rounded or saturated to the type.
  Term Number(ElementType type, double value);
  Term Bool(bool value) { return Constant(ElementType::kPred, value ? 1 : 0); }
  // A new one each time.
  Term Variable(ElementType type, Interval ranks);
  // The s64 variable that runs from 0 to `count` - 1 in a fold which is not
  // unrolled. `depth` counts nested folds, from 1.
  Term Bound(int depth, int64_t count);
  Term Call(uint64_t function, ElementType type, TermList arguments,
            std::optional<Interval> ranks = std::nullopt, int depth = 0);
  Term Choice(Freedom freedom, Term picked, Term any);

  // The op has a function of elements, and no complex type.
  Term Apply(const ops::Scalar& op, TermList operands);
  // Of an op whose result has the type of its last operand.
  Term Apply(Opcode opcode, TermList operands);
  // The same kind of term, on operands of the same values.
  Term WithOperands(Term term, TermList operands);

  Term Convert(Term x, ElementType type);
  Term Equal(Term x, Term y) { return Compare(ops::kEqual, x, y); }
  Term Less(Term x, Term y) { return Compare(ops::kLess, x, y); }
  Term AtMost(Term x, Term y) {
    return Compare(ops::kLess | ops::kEqual, x, y);
  }
  Term SameBits(Term x, Term y) { return Compare(ops::kEqual, x, y, true); }
  Term Not(Term p) { return Apply(Opcode::kNot, {p}); }
  Term And(Term p, Term q) { return Apply(Opcode::kAnd, {p, q}); }
  Term Or(Term p, Term q) { return Apply(Opcode::kOr, {p, q}); }
  Term Select(Term p, Term x, Term y) {
    return Apply(Opcode::kSelect, {p, x, y});
  }

  // Whether it is the constant with these bits.
  bool Is(Term term, uint64_t bits) const {
    return nodes_[term].is_constant() && nodes_[term].key == bits;
  }

 private:
  using Key = std::tuple<Node::Kind, ElementType, uint64_t, TermList>;

  Term Intern(Node node);
  Term Compare(uint8_t outcomes, Term x, Term y, bool total_order = false);
  const fast::Kernel& KernelOf(const ops::Scalar& op);
  Term Fold(const ops::Scalar& op, const TermList& operands);
  std::optional<Term> Simplify(const ops::Scalar& op, const TermList& operands);
  std::optional<Term> SimplifyComparison(const ops::Scalar& op, Term x, Term y);
  std::optional<Term> SimplifySelect(Term p, Term x, Term y);
  std::optional<Term> SimplifyFloats(Opcode opcode, Term x, Term y);
  std::optional<Term> SimplifyIntegers(Opcode opcode, Term x, Term y);
  std::optional<Interval> ExactRanks(const ops::Scalar& op,
                                     const TermList& operands) const;

  std::deque<Node> nodes_;
  absl::flat_hash_map<Key, Term> numbers_;
  absl::node_hash_map<uint64_t, fast::Kernel> kernels_;
  absl::flat_hash_map<std::pair<int, int64_t>, Term> bound_;
};

// Equal for ops that are the same function.
uint64_t KeyOf(const ops::Scalar& op);

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_TERMS_H_
