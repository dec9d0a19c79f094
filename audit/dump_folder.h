// The files that XLA writes under --xla_dump_to, by compilation and in the
// order of its passes.
#ifndef HLOCHECK_AUDIT_DUMP_FOLDER_H_
#define HLOCHECK_AUDIT_DUMP_FOLDER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "audit/dump_names.h"

namespace hlocheck {

struct DumpFile {
  std::filesystem::path path;
  DumpName name;
  // What a change from the file before it is charged to.
  std::string charged;
  LayoutStage layouts = LayoutStage::kUnknown;
};

// One compilation.
struct Dump {
  // With the subfolder, if it is in one.
  std::string module;
  // Never empty.
  std::vector<DumpFile> files;
  // If the files do not show one compilation as text, why not.
  std::string defect;
  // The file that gives the last module's values their places, or empty.
  std::filesystem::path buffer_assignment;
};

// Those at any depth, in the order of compilation. If there is none, the error
// says what the folder holds instead, and gives the flags to set.
absl::StatusOr<std::vector<Dump>> ListDumps(
    const std::filesystem::path& folder);

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_DUMP_FOLDER_H_
