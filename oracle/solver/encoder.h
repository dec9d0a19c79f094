// Runs a module on terms. An array is a function from an offset to a term, so
// its size costs nothing. What cannot be encoded exactly is refused, or becomes
// an uninterpreted function of all that it depends on.
#ifndef HLOCHECK_ORACLE_SOLVER_ENCODER_H_
#define HLOCHECK_ORACLE_SOLVER_ENCODER_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/plan.h"
#include "interpreter/walker.h"
#include "oracle/judgement.h"
#include "oracle/solver/offsets.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {

struct Array {
  // It is asked only for offsets of its elements.
  using Function = std::function<Term(Term offset)>;

  Function element;
  // If set: whether nothing at all is promised of the element.
  Function is_open;
  absl::flat_hash_map<Term, Term> known;
};

// An array, or a tuple of values.
class Value {
 public:
  Value() = default;
  // Only ops that the encoder refuses make one, and it has no elements.
  explicit Value(const Literal& literal) : shape_(literal.shape()) {}
  Value(Shape shape, Array* array) : shape_(std::move(shape)), array_(array) {}
  static Value Tuple(Shape shape, std::vector<Value> elements);

  const Shape& shape() const { return shape_; }
  const Dims& sizes() const { return shape_.dims(); }
  Array* array() const { return array_; }
  absl::Span<const Value> elements() const {
    return elements_ ? absl::MakeConstSpan(*elements_)
                     : absl::Span<const Value>();
  }

 private:
  Shape shape_;
  Array* array_ = nullptr;
  std::shared_ptr<const std::vector<Value>> elements_;
};

// Leaf k of the parameters is function k, of an element's offset. The other
// functions are numbered from here.
inline constexpr uint64_t kFirstFunction = uint64_t{1} << 32;

// No limit unrolls a longer fold.
inline constexpr int64_t kMostUnrolledTerms = 256;

struct EncodingLimits {
  // A longer fold or dot is an uninterpreted function of its sequence of terms.
  int64_t unrolled_terms = 0;
  // The trips that a loop may make once they depend on the input.
  int64_t open_trips = 0;
  // Instructions visited and elements made, in all.
  int64_t steps = 0;
};

struct EncodedModule {
  // The leaves of its result.
  std::vector<Value> outputs;
  // Where this holds, a loop makes more trips than were encoded, and the
  // outputs mean nothing.
  Term is_unfinished;
};

// Modules that one encoder encodes share their parameters and functions.
class Encoder final : private Walker<Value> {
 public:
  // All modules outlive the encoder.
  Encoder(Terms& terms, ValueRanges ranges, const EncodingLimits& limits);

  absl::StatusOr<EncodedModule> Encode(const Module& module);
  // Elements are made on demand, so they hold only while status() is OK.
  Term At(const Value& value, Term offset);
  const absl::Status& status() const { return status_; }

  Offsets& offsets() { return offsets_; }
  int64_t steps() const { return steps_; }
  // Whether greater limits would encode more.
  bool was_limited() const { return was_limited_; }
  // About the steps that the elements so far would take with their folds
  // unrolled.
  double steps_if_unrolled() const { return steps_if_unrolled_; }

 private:
  using Operands = std::vector<Value>;
  using Key = std::vector<int64_t>;
  // Gives the terms of one step of a fold, of its number.
  using Sequence = std::function<TermList(Term step)>;

  // encoder.cc: values, control flow and functions.
  absl::StatusOr<const Plan*> PlanOf(const Computation& computation) override;
  Result Compute(const Instruction& instruction, const Shape& shape,
                 Values operands) override;
  Decision Decide(const Value& scalar) override;
  Value Uncertain(Value value) override { return value; }
  Result Visit(const Plan::Step& step, Values operands) override;

  Result Branch(const Instruction& conditional, Values operands);
  Result Loop(const Instruction& loop, Value state);
  Value Choose(Term choice, const Value& on_true, const Value& on_false);
  Value Evaluated(const Value& value);
  Value Parameter(const Shape& shape, int64_t& leaf);
  Value Make(const Shape& shape, Array::Function element);
  // An array for each of an op's results.
  Value MakeResults(const Shape& shape,
                    const std::function<Term(int64_t, Term)>& element);
  Term At(const Value& value, absl::Span<const Term> index);
  Term Lookup(absl::Span<const Term> table, Term offset, int64_t first = 0);
  TermList CallOnTerms(const Computation& callee, const TermList& arguments);
  // Sets status(), and gives a term of the type.
  Term Refuse(ElementType type, const char* what);

  Result Elementwise(const Instruction& instruction, Operands operands);
  Result Constant(const Instruction& instruction);
  Result Uninterpreted(const Instruction& instruction, Operands operands);
  // An element of result k of the op as an uninterpreted function.
  Term UninterpretedAt(const Instruction& instruction, const Operands& operands,
                       int64_t k, Term offset);
  void AppendArray(const Value& value, Key& key);
  int64_t NumberOf(const Instruction& instruction);
  int64_t NumberOf(const Computation& computation);
  // What kind of function it is comes first in its key.
  enum class Function : uint8_t { kScalar, kOp, kFold, kDot, kSum, kSort };
  uint64_t FunctionOf(Function kind, Key key);

  // movement.cc
  Result Move(const Instruction& instruction, Operands operands);
  Value MoveByIndexMap(const Instruction& instruction, Operands operands);
  Value Bitcast(const Instruction& instruction, Value operand);
  TermList ClampedStart(absl::Span<const Value> starts, DimSpan box,
                        DimSpan sizes);
  // Where the window that holds an element of the pack is asked to start, and
  // the element's place in it. See ops::IndexedWindows.
  struct WindowElement {
    TermList start;
    TermList within;
    Dims sizes;
  };
  WindowElement InWindow(const IndexingDims& dims, DimSpan operand,
                         const Value& indices, DimSpan pack, Term offset);

  // folds.cc
  Result Reduce(const Instruction& instruction, Operands operands);
  Result ReduceWindow(const Instruction& instruction, Operands operands);
  Result Scatter(const Instruction& instruction, Operands operands);
  Result Dot(const Instruction& instruction, Operands operands);
  Result Sort(const Instruction& instruction, Operands operands);
  // Each step has the sources' terms and, last, whether it takes part.
  Term Fold(const Computation& combiner, const TermList& inits, int64_t count,
            const Sequence& sequence, int64_t k, Term offset);
  Term RolledUp(Function kind, Key key, ElementType type, int64_t count,
                const Sequence& sequence, Term offset);
  bool Unrolls(int64_t count);

  Terms& terms_;
  Offsets offsets_{terms_};
  ValueRanges ranges_;
  EncodingLimits limits_;
  Plans plans_;
  std::deque<Array> arrays_;
  absl::flat_hash_map<Key, uint64_t> functions_;
  std::vector<const Instruction*> operations_;
  std::vector<const Computation*> computations_;
  absl::flat_hash_map<const void*, int64_t> numbers_;
  absl::Status status_;
  Term is_unfinished_ = 0;
  int64_t steps_ = 0;
  double steps_if_unrolled_ = 0;
  // The steps of the folds, short enough to unroll, that are being rolled up.
  double repeats_ = 1;
  int nesting_ = 0;
  // Within a computation on elements, an array depends on more than an offset.
  int callee_nesting_ = 0;
  bool was_limited_ = false;
};

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_ENCODER_H_
