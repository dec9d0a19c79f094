// All that bears on an instruction's value, but for its operands and callees.
#ifndef HLOCHECK_ORACLE_MATCH_OPERATION_H_
#define HLOCHECK_ORACLE_MATCH_OPERATION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hlo/module.h"

namespace hlocheck {

struct Operation {
  // Of an instruction of a module with these attributes, which must outlive it.
  static Operation Of(const Instruction& instruction,
                      const ModuleAttributes& module);

  bool operator==(const Operation& other) const;
  template <typename H>
  friend H AbslHashValue(H state, const Operation& operation) {
    return H::combine(std::move(state), operation.opcode, operation.shape,
                      operation.index, operation.name,
                      operation.attributes ? operation.attributes->Hash() : 0);
  }

  Opcode opcode;
  // In the default layout.
  Shape shape;
  // Tell apart what no instruction stands for, elided constants, and shardings
  // that matter.
  int64_t index = 0;
  std::string name;
  // Without hints, such as a sharding. Null where no instruction stands for it.
  std::shared_ptr<const Attributes> attributes;
  // The operands' and the result's shapes, if it reads their layouts.
  std::vector<Shape> layouts;
};

// Whether the result is the first operand, and nothing else happens.
bool IsIdentity(const Instruction& instruction);

// Whether it must run, whoever uses its result. Its callees are not looked at.
bool MustRun(const Instruction& instruction);

bool IsElidedConstant(const Instruction& instruction);

// Such as "custom-call lapack_spotrf_ffi".
std::string DescribeOperation(const Instruction& instruction);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_MATCH_OPERATION_H_
