// The kernels of XLA's last module, each as a module of its own, to find whose
// code is wrong.
#ifndef HLOCHECK_XLA_KERNELS_H_
#define HLOCHECK_XLA_KERNELS_H_

#include <memory>
#include <string>
#include <vector>

#include "hlo/module.h"
#include "interpreter/interpreter.h"
#include "oracle/judgement.h"

namespace hlocheck::xla {

// A fusion, or an op that computes outside any.
struct Kernel {
  std::string name;
  // It runs the kernel on copies of its parameters, so that the kernel has its
  // layouts and may still work in place.
  std::shared_ptr<const Module> module;
  // What it should be given: the first time that it runs, and the last.
  std::vector<Arguments> inputs;
};

// Those that run on this input, in order, but the copies.
std::vector<Kernel> KernelsOf(const Module& last, const Arguments& input,
                              const InterpreterOptions& options);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_KERNELS_H_
