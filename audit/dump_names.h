// What the names of XLA's dump files say, and which pass made each file.
#ifndef HLOCHECK_AUDIT_DUMP_NAMES_H_
#define HLOCHECK_AUDIT_DUMP_NAMES_H_

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "interpreter/library/layouts.h"

namespace hlocheck {

// XLA's names for the two ends of a pipeline. They are no passes.
inline constexpr char kPipelineStart[] = "pipeline-start";
inline constexpr char kPipelineEnd[] = "pipeline-end";
// The pass that has no file of its own.
inline constexpr char kScheduler[] = "scheduler";

// The step after the last pass, and how the name of its file ends.
inline constexpr char kBufferAssignment[] = "buffer-assignment";

// [TIME.]module_ID[.NAME].STEP.PIPELINE.after_PASS.before_NEXT
struct DumpName {
  // The steps of `before_optimizations` and `after_optimizations`.
  static constexpr int64_t kFirst = -1;
  static constexpr int64_t kLast = std::numeric_limits<int64_t>::max();

  bool is_step() const { return step != kFirst && step != kLast; }

  // Zero without --xla_dump_include_timestamp.
  int64_t timestamp = 0;
  int64_t id = 0;
  // XLA leaves it out of a name that would be too long. In the last file's, a
  // part of the backend's name may follow it, after a dot.
  std::string module;
  int64_t step = kFirst;
  // Both are empty for a phase within one pass.
  std::string pipeline;
  std::string next_pass;
  std::string pass;
};

// `stem` is a file's name without its extension. Nothing if it is no module's.
std::optional<DumpName> ParseDumpName(std::string_view stem);

// For each of one compilation's files, in order, what to charge with a change
// from the file before: a pass or, where the dump does not show which, words
// such as "passes up to cse". It is never `pipeline-start`. `is_filtered` says
// that XLA is known to have left out passes that changed the module.
std::vector<std::string> PassesToCharge(absl::Span<const DumpName> names,
                                        bool is_filtered);

// For each of those files, whether its layouts have been assigned.
std::vector<LayoutStage> LayoutStages(absl::Span<const DumpName> names);

// "passes up to PASS", unless `charged` already names several.
std::string PassesUpTo(std::string_view charged);
// Whether it is the name of one pass.
bool IsOnePass(std::string_view charged);

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_DUMP_NAMES_H_
