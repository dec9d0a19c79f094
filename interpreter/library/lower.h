// Gives library calls their meanings, as plain HLO. See docs/libraries.md.
#ifndef HLOCHECK_INTERPRETER_LIBRARY_LOWER_H_
#define HLOCHECK_INTERPRETER_LIBRARY_LOWER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "absl/status/status.h"
#include "hlo/module.h"

namespace hlocheck {

// As in interpreter.h, which depends on this. A key may also be the name of a
// Pallas kernel, since all of those have one target.
using KernelMeanings =
    std::map<std::string, std::shared_ptr<const Module>, std::less<>>;

// A copy of the verified `module` in which each custom-call of a library or of
// one of `kernels` is a `call`, of the same name, of what it means. Null if
// there is none. A call whose form is not wholly understood stays as it is.
std::unique_ptr<Module> LowerLibraryCalls(const Module& module,
                                          const KernelMeanings* kernels);

// Likewise for `kernels` alone.
std::unique_ptr<Module> LowerKernels(const Module& module,
                                     const KernelMeanings& kernels);

// By key of `kernels`: the configs and layouts that it is called with. A
// meaning is for one of these, so a kernel that has several is not lowered.
std::map<std::string, std::set<std::string>> FormsOfKernels(
    const Module& module, const KernelMeanings& kernels);

// A module, lowered if there is anything to lower. It must outlive this.
class WithLibraryCallsLowered {
 public:
  WithLibraryCallsLowered(const Module& module, const KernelMeanings* kernels)
      : original_(module), lowered_(LowerLibraryCalls(module, kernels)) {}
  const Module& operator*() const { return lowered_ ? *lowered_ : original_; }
  const Module* operator->() const { return &**this; }

 private:
  const Module& original_;
  std::unique_ptr<Module> lowered_;
};

// Whether it calls a library that may write the first result over operand k,
// though no alias says so.
bool LibraryWorksInPlace(const Instruction& instruction, int64_t k);

// Of an instruction that was not lowered: an error that says why not, if its
// target has a meaning.
absl::Status WhyNotLowered(const Instruction& instruction,
                           const KernelMeanings* kernels);

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_LIBRARY_LOWER_H_
