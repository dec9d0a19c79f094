// One module's way through XLA, as steps.
#ifndef HLOCHECK_XLA_COMPILATION_H_
#define HLOCHECK_XLA_COMPILATION_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "check/check.h"
#include "check/step.h"
#include "hlo/module.h"
#include "hlo/text/parse_limits.h"
#include "xla/worker.h"

namespace hlocheck::xla {

// The parts of XLA that are no passes: from our text to its first module, from
// its last module to the results of its code, and from our text to its last.
inline constexpr char kImport[] = "import";
inline constexpr char kCodegen[] = "codegen";
inline constexpr char kWhole[] = "xla";

struct CompilationPlan {
  // The parts, in the order in which they first run.
  std::vector<std::string> judged;
  std::vector<std::string> disabled;
  // If set, only this one of `judged` is.
  std::string only;
  double seconds = 0;
  bool is_for_gpu = false;
  // As in XlaOptions.
  bool cuts_to_kernel = false;
  ParseLimits parse_limits;
  std::shared_ptr<const Origin> origin;
};

// Yields a step for each run of a part that is judged, and one for the whole,
// unless the parts account for what is wrong with it.
absl::Status Compile(Worker& worker, const CompilationPlan& plan,
                     std::shared_ptr<const Module> module, Driver& driver);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_COMPILATION_H_
