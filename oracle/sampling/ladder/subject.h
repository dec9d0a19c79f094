// A module under judgement, with what the ladder's steps derive from it.
#ifndef HLOCHECK_ORACLE_SAMPLING_LADDER_SUBJECT_H_
#define HLOCHECK_ORACLE_SAMPLING_LADDER_SUBJECT_H_

#include <memory>
#include <mutex>
#include <vector>

#include "hlo/module.h"
#include "oracle/sampling/ladder/wide.h"

namespace hlocheck {

// What tells whether a pass may have folded float constants.
struct Arithmetic {
  // Of the finite constants: the largest over the smallest of their last bits.
  double constant_span = 1;
  int64_t additions = 0;
  std::vector<double> magnitudes = {0};  // Of the constants, in order.

  // Whether a constant has this value, or its negation.
  bool HasConstant(double value) const;
};

// Thread-safe. Each part is made on first use, since most steps end at the
// bits.
class Subject {
 public:
  // The module must outlive it.
  explicit Subject(const Module& module) : module_(module) {}

  const Module& module() const { return module_; }
  const WideModule& wide() const;
  const Arithmetic& arithmetic() const;

 private:
  const Module& module_;
  mutable std::once_flag widened_;
  mutable WideModule wide_;
  mutable std::once_flag listed_;
  mutable Arithmetic arithmetic_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_LADDER_SUBJECT_H_
