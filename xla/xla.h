// XLA's compiler, from jaxlib, as a pipeline. See docs/xla.md.
#ifndef HLOCHECK_XLA_XLA_H_
#define HLOCHECK_XLA_XLA_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "check/command.h"
#include "check/pipeline.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck::xla {

struct XlaOptions {
  // As for Worker::Start.
  std::string python;
  // If it names parts, the other passes are switched off; or, if it names
  // `codegen`, which needs them, not judged.
  std::vector<std::string> chosen;
  // For one compilation.
  double seconds = CommandLimits().seconds;
  ParseLimits parse_limits;
  // As for DescribeTarget.
  std::string target = "cpu";
  // Whether a fault of the code is shown on its kernel alone. Its witness then
  // no longer fits the module that XLA was given, which a reducer needs.
  bool cuts_to_kernel = false;
};

// Sets `all_parts` to those that could have been chosen.
absl::StatusOr<std::shared_ptr<const Pipeline>> StartXla(
    const XlaOptions& options, std::vector<std::string>& all_parts);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_XLA_H_
