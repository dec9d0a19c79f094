#include "report/report_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "nlohmann/json.hpp"
#include "report/model.h"

namespace hlocheck::report {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<Format> FormatOfName(const std::string& name) {
  constexpr std::pair<std::string_view, Format> kExtensions[] = {
      {".html", Format::kHtml},
      {".md", Format::kMarkdown},
      {".json", Format::kJson},
      {".xml", Format::kJUnit}};
  for (const auto& [extension, format] : kExtensions) {
    if (absl::EndsWithIgnoreCase(name, extension)) return format;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      name, ": a report's name must end in .html, .md, .json or .xml"));
}

absl::Status CannotWrite(const fs::path& path, int error) {
  return absl::ErrnoToStatus(
      error, absl::StrCat(path.string(), ": cannot write a report"));
}

// By making a file in the nearest folder that exists: permissions alone do not
// tell, on a special file system or for root.
absl::Status CheckWritable(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) return CannotWrite(path, EISDIR);
  if (fs::is_other(path, error)) return absl::OkStatus();
  const fs::path target =
      fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) return CannotWrite(path, error.value());
  fs::path folder = target.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, error))
    folder = folder.parent_path();
  // No shorter than the name of the draft that Write makes.
  std::string probe =
      folder / target.filename().concat(".partial.probe.XXXXXX");
  const int descriptor = mkstemp(probe.data());
  if (descriptor < 0) return CannotWrite(path, errno);
  close(descriptor);
  fs::remove(probe, error);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ReportFile> ReportFile::At(const std::string& name) {
  ASSIGN_OR_RETURN(const Format format, FormatOfName(name));
  const char* outputs = std::getenv("TEST_UNDECLARED_OUTPUTS_DIR");
  fs::path path =
      outputs != nullptr ? fs::path(outputs) / name : fs::path(name);
  RETURN_IF_ERROR(CheckWritable(path));
  return ReportFile(std::move(path), format);
}

absl::Status ReportFile::Write(Facts facts) const {
  // A page is read where it lies, and may be moved along with its findings.
  for (SavedFinding& saved : facts.findings) {
    if (format_ == Format::kJson || saved.folder.empty()) continue;
    std::error_code error;
    const fs::path relative =
        fs::relative(fs::absolute(saved.folder, error),
                     fs::absolute(path_, error).parent_path(), error);
    if (!relative.empty()) saved.folder = relative;
  }
  ASSIGN_OR_RETURN(const std::string text, Render(MakeModel(facts), format_));
  std::error_code error;
  if (path_.has_parent_path())
    fs::create_directories(path_.parent_path(), error);
  if (error) return CannotWrite(path_, error.value());
  return WriteFileAtomically(path_, text);
}

}  // namespace hlocheck::report
