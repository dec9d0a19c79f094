// The domain of balls, and the rules that bound each role of op.
#ifndef HLOCHECK_ORACLE_ENCLOSURE_OPS_H_
#define HLOCHECK_ORACLE_ENCLOSURE_OPS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/evaluator.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/plan.h"
#include "interpreter/walker.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {

class Encloser final : public Walker<Enclosure> {
 public:
  Encloser(const Relaxations& relaxations, const InterpreterOptions& options);

  const Relaxations& relaxations() const { return relaxations_; }
  // For centers, and for radii that move or multiply as values do.
  Evaluator& evaluator() { return evaluator_; }

  // Applies a computation on scalars to each element of vectors of one length.
  // Gives a vector for each leaf of its result.
  absl::StatusOr<std::vector<Enclosure>> Map(const Computation& computation,
                                             std::vector<Enclosure> vectors);

  // For a callee of another precision than its elements.
  Result Converted(Enclosure array, ElementType type);

 private:
  absl::StatusOr<const Plan*> PlanOf(const Computation& computation) override {
    return cache_.whole.Of(computation);
  }
  Result Compute(const Instruction& instruction, const Shape& shape,
                 Values operands) override;
  Decision Decide(const Enclosure& scalar) override {
    return {scalar.center().GetInt(0), scalar.is_exact()};
  }
  Enclosure Uncertain(Enclosure value) override { return value.Opened(); }
  Result Visit(const Plan::Step& step, Values operands) override;

  const Relaxations& relaxations_;
  Evaluator::Cache cache_;
  Evaluator evaluator_;
  // If set, a vector of this length stands for each scalar.
  std::optional<int64_t> lanes_;
};

// One instruction at work.
struct EnclosedOp {
  Encloser& encloser;
  const Instruction& instruction;
  const Shape& shape;
  absl::Span<Enclosure> operands;
  // Whether its result may be inexact, and whether that is then relaxed.
  bool may_round = MayRound(instruction);
  bool rounds =
      may_round && relaxations().rounds && relaxations().rounds(instruction);

  // Whether what it leaves unspecified is relaxed.
  bool unspecified = relaxations().unspecified &&
                     (!relaxations().leaves_unspecified ||
                      relaxations().leaves_unspecified(instruction));

  Opcode opcode() const { return instruction.opcode(); }
  const Attributes& attributes() const { return instruction.attributes(); }
  const Relaxations& relaxations() const { return encloser.relaxations(); }

  absl::InlinedVector<Literal, 3> Centers() const {
    absl::InlinedVector<Literal, 3> centers;
    for (const Enclosure& operand : operands)
      centers.push_back(operand.Value());
    return centers;
  }
  // The interpreter's result, on the centers or on other values.
  absl::StatusOr<Literal> Center() const { return Apply(shape, Centers()); }
  absl::StatusOr<Literal> Apply(const Shape& result,
                                absl::InlinedVector<Literal, 3> values) const {
    return encloser.evaluator().Compute(instruction, result,
                                        absl::MakeSpan(values));
  }
  // Where operand k has what goes into element i of an elementwise result.
  int64_t Offset(int64_t k, int64_t i) const {
    return operands[k].size() == 1 ? 0 : i;
  }
};

absl::StatusOr<Enclosure> EncloseSource(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseElementwise(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseMovement(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseReinterpretation(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseFold(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseSort(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseTopK(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseProduct(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseFft(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseTriangular(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseFactorisation(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseNormalisation(const EnclosedOp& op);
// Holds for any op that calls nothing: exact if its operands are and it does
// not round, else open.
absl::StatusOr<Enclosure> EncloseAnyOp(const EnclosedOp& op);

// The radii of an elementwise op whose result is `center`.
Literal ElementwiseRadii(const EnclosedOp& op, const ops::Scalar& scalar,
                         const Literal& center);

// Of every element.
bool IsFinite(const Literal& array);

// Whether gather's or scatter's indices break a promise of being sorted.
bool FalselySorted(const Attributes& attributes, const Literal& indices);

// Under the relaxation of special values: opens what is not finite, and lets a
// subnormal be flushed.
void AllowSpecialValues(Enclosure& array, int64_t i);
void AllowSpecialValues(Enclosure& array);
// Visits at least the elements that may be a special value.
void ForEachNearlySpecial(const Enclosure& array,
                          absl::FunctionRef<void(int64_t)> visit);
// Whether the relaxations let an op that reads the element's bits find others.
bool BitsAreOpen(const Relaxations& relaxations, const Literal& array,
                 int64_t i);
// How large a number may be that a machine has made zero.
double LargestUnderflow(ElementType type);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ENCLOSURE_OPS_H_
