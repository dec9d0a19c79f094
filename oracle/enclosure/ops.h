// The rules that bound each family of ops, one source file each.
#ifndef HLOCHECK_ORACLE_ENCLOSURE_OPS_H_
#define HLOCHECK_ORACLE_ENCLOSURE_OPS_H_

#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "oracle/enclosure/encloser.h"
#include "oracle/enclosure/enclosure.h"

namespace hlocheck {

// One instruction at work.
struct EnclosedOp {
  Encloser& encloser;
  const Instruction& instruction;
  Enclosures operands;
  // Whether its result may be inexact, and whether it is then at liberty.
  bool may_round = MayRound(instruction);
  bool rounds = false;

  Opcode opcode() const { return instruction.opcode(); }
  const Attributes& attributes() const { return instruction.attributes(); }
  const Relaxations& relaxations() const { return encloser.relaxations(); }
  absl::StatusOr<Literal> Center() const {
    return encloser.Center(instruction, operands);
  }
  // Where operand k has what goes into element i of an elementwise result.
  int64_t Offset(int64_t k, int64_t i) const {
    return operands[k].size() == 1 ? 0 : i;
  }
};

absl::StatusOr<Enclosure> EncloseSource(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseElementwise(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseMovement(const EnclosedOp& op);
// bitcast-convert, and a bitcast to another type.
absl::StatusOr<Enclosure> EncloseReinterpretation(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseControl(const EnclosedOp& op);
// reduce, reduce-window, scatter and select-and-scatter.
absl::StatusOr<Enclosure> EncloseFold(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseSort(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseTopK(const EnclosedOp& op);
absl::StatusOr<Enclosure> EncloseNumerical(const EnclosedOp& op);
// Holds for any op that calls nothing: exact if its operands are and it does
// not round, else open.
absl::StatusOr<Enclosure> EncloseAnyOp(const EnclosedOp& op);

// The radius of element i of an elementwise op on real or complex numbers.
double RealRadius(const EnclosedOp& op, const Literal& center, int64_t i);
double ComplexRadius(const EnclosedOp& op, const Literal& center, int64_t i);

// Whether gather's or scatter's indices break a promise of being sorted.
bool FalselySorted(const Attributes& attributes, const Literal& indices);

// Under the liberty of special values: opens what is not finite, and lets a
// subnormal be flushed.
void AllowSpecialValues(Enclosure& array, int64_t i);
void AllowSpecialValues(Enclosure& array);
// Whether the relaxations let an op that reads the element's bits find others.
bool BitsAreOpen(const Relaxations& relaxations, const Literal& array,
                 int64_t i);
// How large a number may be that a machine has made zero.
double LargestUnderflow(ElementType type);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ENCLOSURE_OPS_H_
