// A module under judgement, with what the comparison derives from it.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_SUBJECT_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_SUBJECT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "hlo/module.h"
#include "oracle/sampling/compare/constant_flow.h"
#include "oracle/sampling/compare/wide.h"

namespace hlocheck {

// What tells whether a pass may have folded constants or replaced a function.
struct Arithmetic {
  // Of the finite constants that are added to something: the largest over the
  // smallest of their last bits.
  double addend_span = 1;
  int64_t additions = 0;
  std::vector<double> magnitudes = {0};  // Of the float constants, in order.
  // Whether a constant's square is beyond its type's range.
  bool has_extreme_constant = false;
  bool has_floats = false;
  // Whether an op reads the bits of a float.
  bool reads_bits = false;
  std::array<int32_t, kOpcodeCount> op_counts = {};

  // Whether a constant has this value, or its negation.
  bool HasConstant(double value) const;
  bool HasConstantsOf(const Arithmetic& other) const;
  int32_t Count(Opcode opcode) const {
    return op_counts[static_cast<int>(opcode)];
  }
};

// Each part is made on first use, since most comparisons end at the bits.
class Subject {
 public:
  // The module must outlive it.
  explicit Subject(const Module& module);

  const Module& module() const { return module_; }
  bool has_loop() const { return has_loop_; }
  const WideModule& wide() const;
  const Arithmetic& arithmetic() const;
  const ConstantFlow& constant_flow() const;

 private:
  const Module& module_;
  bool has_loop_ = false;
  mutable std::optional<WideModule> wide_;
  mutable std::optional<Arithmetic> arithmetic_;
  mutable std::optional<ConstantFlow> constant_flow_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_SUBJECT_H_
