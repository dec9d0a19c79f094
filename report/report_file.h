// The file that a report goes to.
#ifndef HLOCHECK_REPORT_REPORT_FILE_H_
#define HLOCHECK_REPORT_REPORT_FILE_H_

#include <filesystem>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "report/facts.h"
#include "report/render.h"

namespace hlocheck::report {

class ReportFile {
 public:
  // Refuses an unknown extension or a place that cannot be written, so call it
  // before the work. It leaves nothing behind. In a Bazel test, a relative path
  // starts at the undeclared outputs.
  static absl::StatusOr<ReportFile> At(const std::string& name);

  const std::filesystem::path& path() const { return path_; }

  // Makes the folders that it needs. Leaves the old file or the new one, never
  // a part.
  absl::Status Write(Facts facts) const;

 private:
  ReportFile(std::filesystem::path path, Format format)
      : path_(std::move(path)), format_(format) {}

  std::filesystem::path path_;
  Format format_;
};

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_REPORT_FILE_H_
