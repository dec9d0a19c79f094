// The discrete Fourier transform over an array's last dimensions, in c128.
#ifndef HLOCHECK_INTERPRETER_OPS_FFT_H_
#define HLOCHECK_INTERPRETER_OPS_FFT_H_

#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

Literal Fft(const Op& op);

// Its steps of work, at most.
double FftWork(const Instruction& fft);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_FFT_H_
