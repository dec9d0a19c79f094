#include "oracle/solver/smt.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/log/check.h"
#include "absl/numeric/int128.h"
#include "absl/strings/numbers.h"
#include "oracle/solver/rewriting.h"
#include "oracle/solver/theories.h"
#include "z3++.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;
using z3::expr;

// Z3 does not count the work of setting a query up.
constexpr int64_t kStepsOfAQuery = 2000;
constexpr int64_t kStepsOfATerm = 8;

bool IsLogic(const Node& node) {
  return node.Is(kSelect) ||
         (node.type == ElementType::kPred &&
          (node.Is(kAnd) || node.Is(kOr) || node.Is(kXor) || node.Is(kNot)));
}

// A term, and those that it is made of, in one theory.
class Translation {
 public:
  Translation(z3::context& context, const Terms& terms, Theory theory,
              Term root)
      : context_(context), terms_(terms), theory_(theory), bounds_(context) {
    for (const Term term : Cone(terms, {root})) {
      const Node& node = terms[term];
      made_.emplace(term, node.is_constant() ? Constant(node.type, node.key)
                          : node.kernel      ? Scalar(node)
                                             : Variable(term));
      if (theory == Theory::kIntegers) AddUnwrapped(term);
    }
  }

  const expr& operator[](Term term) const { return made_.at(term); }
  int64_t size() const { return std::ssize(made_); }
  const std::vector<Term>& variables() const { return variables_; }
  // Each variable is within its ranks.
  const z3::expr_vector& bounds() const { return bounds_; }

  expr Constant(ElementType type, uint64_t bits) const {
    if (type == ElementType::kPred) return context_.bool_val(bits != 0);
    if (is_bits()) return context_.bv_val(bits, WidthOf(type));
    return IsReal(type) ? RealConstant(context_, NumberOf(type, bits))
                        : IntegerConstant(context_, RankOf(type, bits));
  }

  uint64_t BitsOf(ElementType type, const expr& value) const {
    if (type == ElementType::kPred) return value.is_true() ? 1 : 0;
    if (is_bits()) return value.get_numeral_uint64();
    if (IsReal(type)) return BitsOfFloat(type, value.as_double());
    absl::int128 rank = 0;
    CHECK(absl::SimpleAtoi(Z3_get_numeral_string(context_, value), &rank));
    return BitsOfRank(type, static_cast<Int>(rank));
  }

 private:
  bool is_bits() const { return theory_ <= Theory::kFloats; }
  bool IsReal(ElementType type) const {
    return theory_ == Theory::kReals && IsFloat(type);
  }

  expr Variable(Term term) {
    const Node& node = terms_[term];
    const ElementType type = node.type;
    const z3::symbol name = context_.int_symbol(std::ssize(variables_));
    variables_.push_back(term);
    expr variable = context_.constant(name, Constant(type, 0).get_sort());
    if (type == ElementType::kPred ||
        ((is_bits() || IsReal(type)) && node.ranks.Holds(AllRanks(type))))
      return variable;
    const auto at_most = [&](const expr& x, const expr& y) {
      bounds_.push_back(
          is_bits() ? z3::sle(SignedKey(type, x), SignedKey(type, y)) : x <= y);
    };
    at_most(Constant(type, BitsOfRank(type, node.ranks.low)), variable);
    at_most(variable, Constant(type, BitsOfRank(type, node.ranks.high)));
    return variable;
  }

  expr Scalar(const Node& node) const {
    Exprs in;
    for (const Term operand : node.operands) in.push_back(made_.at(operand));
    if (!IsLogic(node))
      return is_bits() ? BitVectorForm(node, in)
                       : ArithmeticForm(terms_, node, in);
    if (node.Is(kSelect)) return z3::ite(in[0], in[1], in[2]);
    if (node.Is(kNot)) return !in[0];
    if (node.Is(kXor)) return in[0] != in[1];
    return node.Is(kAnd) ? in[0] && in[1] : in[0] || in[1];
  }

  // Sums that are equal before they wrap are equal, and that is far easier to
  // show. So an equality is also given in that form.
  void AddUnwrapped(Term term) {
    const Node& node = terms_[term];
    Exprs in;
    bool differs = false;
    for (const Term operand : node.operands) {
      differs |= unwrapped_.contains(operand);
      in.push_back(
          (unwrapped_.contains(operand) ? unwrapped_ : made_).at(operand));
    }
    if ((node.Is(kAdd) || node.Is(kSubtract)) && node.may_wrap) {
      unwrapped_.emplace(term, node.Is(kAdd) ? in[0] + in[1] : in[0] - in[1]);
    } else if (differs && node.Is(kSelect)) {
      unwrapped_.emplace(term, z3::ite(in[0], in[1], in[2]));
    } else if (differs && node.Is(kCompare) &&
               node.kernel->outcomes == ops::kEqual) {
      made_.at(term) = in[0] == in[1] || made_.at(term);
    }
  }

  z3::context& context_;
  const Terms& terms_;
  Theory theory_;
  // Ordered: Z3 reuses the numbers of expressions as they are freed, and its
  // later searches follow those numbers.
  std::map<Term, expr> made_;
  // Numbers that have the same low bits as the terms.
  std::map<Term, expr> unwrapped_;
  std::vector<Term> variables_;
  z3::expr_vector bounds_;
};

z3::tactic Expanding(z3::context& context) {
  z3::params params(context);
  for (const char* name :
       {"som", "flat", "sort_sums", "bv_sort_ac", "arith_lhs"})
    params.set(name, true);
  params.set("som_blowup", 1000U);
  return z3::with(z3::tactic(context, "simplify"), params);
}

z3::tactic TacticFor(z3::context& context, Theory theory) {
  if (theory == Theory::kBits) return {context, "qfbv"};
  if (theory == Theory::kFloats) return {context, "qffpbv"};
  // Z3's newer arithmetic, and all that is not linear, can run for seconds
  // between two counted steps.
  z3::params params(context);
  params.set("arith.solver", 2U);
  params.set("arith.nl", false);
  return (theory == Theory::kReals ? Expanding(context)
                                   : z3::tactic(context, "simplify")) &
         z3::with(z3::tactic(context, "smt"), params);
}

// `counted` is the context's count of steps before, and after.
z3::check_result Run(z3::solver& solver, const Translation& translation,
                     Term goal, Steps& steps, int64_t& counted) {
  steps.Spend(kStepsOfAQuery + kStepsOfATerm * translation.size());
  if (steps.left() == 0) return z3::unknown;
  solver.set("rlimit", static_cast<unsigned>(std::min<int64_t>(
                           steps.left(), std::numeric_limits<int>::max())));
  solver.set("ctrl_c", false);
  solver.add(translation.bounds());
  solver.add(translation[goal]);
  const z3::check_result result = solver.check();
  const z3::stats statistics = solver.statistics();
  for (unsigned k = 0; k < statistics.size(); ++k) {
    if (statistics.key(k) != "rlimit count") continue;
    const int64_t count = statistics.is_uint(k)
                              ? statistics.uint_value(k)
                              : std::llround(statistics.double_value(k));
    steps.Spend(count - std::exchange(counted, count));
  }
  return result;
}

}  // namespace

bool Encodes(Theory theory, const Terms& terms, const Node& node) {
  if (IsLogic(node)) return true;
  return theory <= Theory::kFloats
             ? HasBitVectorForm(node, theory == Theory::kFloats)
             : HasArithmeticForm(terms, node, theory == Theory::kReals);
}

Smt::Smt(const Terms& terms) : terms_(terms) {}
Smt::~Smt() = default;

z3::context& Smt::context() {
  if (!context_) context_ = std::make_unique<z3::context>();
  return *context_;
}

// Z3 throws where it gives up, as when it is out of memory.
Answer Smt::Check(Theory theory, Term goal, Steps& steps) try {
  if (steps.left() <= kStepsOfAQuery) return {};
  const Translation translation(context(), terms_, theory, goal);
  z3::solver solver = TacticFor(context(), theory).mk_solver();
  const z3::check_result result =
      Run(solver, translation, goal, steps, counted_);
  if (result == z3::unsat) return Answer::Never();
  if (result != z3::sat || theory == Theory::kReals) return {};
  const z3::model model = solver.get_model();
  Assignment input;
  for (const Term variable : translation.variables()) {
    input[variable] = translation.BitsOf(
        terms_[variable].type,
        model.eval(translation[variable], /*model_completion=*/true));
  }
  return Answer::Found(std::move(input));
} catch (const z3::exception&) {
  steps.Spend(steps.left());
  return {};
}

bool Smt::IsFalseWhenExpanded(Term goal, Steps& steps) try {
  if (steps.left() <= kStepsOfAQuery) return false;
  const Translation translation(context(), terms_, Theory::kBits, goal);
  z3::solver solver = Expanding(context()).mk_solver();
  return Run(solver, translation, goal, steps, counted_) == z3::unsat;
} catch (const z3::exception&) {
  steps.Spend(steps.left());
  return false;
}

uint64_t Smt::Evaluate(Theory theory, Term term, const Assignment& assignment) {
  const Translation translation(context(), terms_, theory, term);
  z3::expr_vector variables(context());
  z3::expr_vector values(context());
  for (const Term variable : translation.variables()) {
    variables.push_back(translation[variable]);
    values.push_back(
        translation.Constant(terms_[variable].type, assignment.at(variable)));
  }
  expr value = translation[term];
  return translation.BitsOf(terms_[term].type,
                            value.substitute(variables, values).simplify());
}

}  // namespace hlocheck::solver
