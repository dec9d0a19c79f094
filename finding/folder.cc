#include "finding/folder.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/digest.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "finding/json.h"
#include "hlo/numpy/numpy.h"
#include "hlo/text/load.h"
#include "interpreter/devices/arguments.h"
#include "nlohmann/json.hpp"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr char kJsonFile[] = "finding.json";
constexpr char kAssignmentFile[] = "buffer-assignment.txt";
// In the order in which they are replaced.
constexpr std::array<std::string_view, 7> kOwnFiles = {
    "before.hlo",   "after.hlo",     "input.hlo", "witness.npz",
    "observed.npz", kAssignmentFile, kJsonFile};
// Well within the 255 bytes that file systems allow a name.
constexpr size_t kMaxLabelLength = 80;

std::string FolderName(const Finding& finding, std::string_view label) {
  std::string name(label.substr(0, kMaxLabelLength));
  for (char& c : name) {
    if (!absl::ascii_isalnum(c) && c != '-') c = '_';
  }
  return absl::StrCat(
      name, "-",
      Digest(absl::StrCat(finding.before_text, finding.after_text,
                          finding.pass_command, finding.buffer_assignment)));
}

absl::StatusOr<std::vector<Literal>> ReadWitness(const std::string& before_text,
                                                 const fs::path& folder) {
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Module> before,
      ParseAndVerify(before_text, (folder / "before.hlo").string()));
  ASSIGN_OR_RETURN(
      const Arguments arguments,
      devices::ReadInAnyShape(*before, [&](absl::Span<const Shape> shapes) {
        return ReadArguments({(folder / "witness.npz").string()}, shapes);
      }));
  return LeavesOf(arguments);
}

absl::StatusOr<std::vector<Literal>> ReadObserved(
    const std::string& before_text, const fs::path& folder) {
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Module> before,
      ParseAndVerify(before_text, (folder / "before.hlo").string()));
  ASSIGN_OR_RETURN(
      const Literal result,
      devices::ReadResultInAnyShape(*before, [&](const Shape& shape) {
        return ReadResult({(folder / "observed.npz").string()}, shape);
      }));
  return result.Leaves();
}

absl::Status CannotWrite(const fs::path& path, std::error_code error) {
  return absl::ErrnoToStatus(
      error.value(), absl::StrCat(path.string(), ": cannot write a finding"));
}

absl::StatusOr<Json> ReadJson(const fs::path& folder) {
  const std::string path = folder / kJsonFile;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    return absl::InvalidArgumentError(absl::StrCat(path, ": ", error.what()));
  }
}

absl::Status WriteJson(const Json& json, const fs::path& folder) {
  return WriteFileAtomically(
      folder / kJsonFile,
      json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

absl::Status WriteFiles(const Finding& finding, const fs::path& folder) {
  RETURN_IF_ERROR(
      WriteFileAtomically(folder / "before.hlo", finding.before_text));
  RETURN_IF_ERROR(
      !finding.buffer_assignment.empty()
          ? WriteFileAtomically(folder / kAssignmentFile,
                                finding.buffer_assignment)
      : finding.observed.empty()
          ? WriteFileAtomically(folder / "after.hlo", finding.after_text)
          : WriteNpz(folder / "observed.npz", "out", finding.observed));
  if (!finding.input_text.empty()) {
    RETURN_IF_ERROR(
        WriteFileAtomically(folder / "input.hlo", finding.input_text));
  }
  RETURN_IF_ERROR(WriteNpz(folder / "witness.npz", "arg", finding.witness));
  return WriteJson(FindingToJson(finding), folder);
}

}  // namespace

fs::path FindingsFolder(const std::string& chosen) {
  if (!chosen.empty()) return chosen;
  const char* outputs = std::getenv("TEST_UNDECLARED_OUTPUTS_DIR");
  return outputs != nullptr ? outputs : "hlocheck-findings";
}

SavedFinding SaveFinding(Finding finding, const fs::path& parent,
                         std::string_view label) {
  fs::path folder = parent / FolderName(finding, label);
  std::error_code code;
  fs::create_directories(parent, code);
  absl::Status error = code ? absl::ErrnoToStatus(code.value(), parent.string())
                            : WriteFinding(finding, folder);
  if (!error.ok()) folder.clear();
  return {std::move(finding), std::move(folder), std::move(error)};
}

bool HoldsFinding(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_regular_file(folder / kJsonFile, ignored);
}

absl::Status WriteFinding(const Finding& finding, const fs::path& folder) {
  const fs::path target = folder.has_filename() ? folder : folder.parent_path();
  std::error_code error;
  const bool replaces =
      fs::exists(target, error) && !fs::is_empty(target, error);
  if (replaces && !HoldsFinding(target)) {
    return absl::FailedPreconditionError(absl::StrCat(
        target.string(), ": is not a finding, so it will not be replaced"));
  }
  const fs::path draft =
      target.parent_path() /
      absl::StrCat(".", target.filename().string(), ".", getpid());
  fs::create_directories(draft, error);
  if (error) return CannotWrite(target, error);
  const absl::Cleanup remove_draft = [&] { fs::remove_all(draft, error); };
  RETURN_IF_ERROR(WriteFiles(finding, draft));
  if (!replaces) {
    fs::rename(draft, target, error);
    return CannotWrite(target, error);
  }
  for (const std::string_view name : kOwnFiles) {
    if (fs::exists(draft / name, error)) {
      fs::rename(draft / name, target / name, error);
    } else {
      fs::remove(target / name, error);
    }
    if (error) return CannotWrite(target, error);
  }
  return absl::OkStatus();
}

absl::Status UpdateFinding(const SavedFinding& saved) {
  ASSIGN_OR_RETURN(Json json, ReadJson(saved.folder));
  if (!json.is_object()) json = Json::object();
  json.update(FindingToJson(saved.finding));
  return WriteJson(json, saved.folder);
}

absl::StatusOr<Finding> ReadFinding(const fs::path& folder) {
  ASSIGN_OR_RETURN(const Json json, ReadJson(folder));
  absl::StatusOr<Finding> finding = FindingFromJson(json);
  if (!finding.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        (folder / kJsonFile).string(), ": ", finding.status().message()));
  }
  ASSIGN_OR_RETURN(finding->before_text, ReadFile(folder / "before.hlo"));
  if (std::error_code ignored; fs::exists(folder / "observed.npz", ignored)) {
    ASSIGN_OR_RETURN(finding->observed,
                     ReadObserved(finding->before_text, folder));
  } else if (fs::exists(folder / kAssignmentFile, ignored)) {
    ASSIGN_OR_RETURN(finding->buffer_assignment,
                     ReadFile(folder / kAssignmentFile));
  } else {
    ASSIGN_OR_RETURN(finding->after_text, ReadFile(folder / "after.hlo"));
  }
  if (std::error_code ignored; fs::exists(folder / "input.hlo", ignored)) {
    ASSIGN_OR_RETURN(finding->input_text, ReadFile(folder / "input.hlo"));
  }
  if (json.value("witness_arrays", Json(0)) != 0) {
    ASSIGN_OR_RETURN(finding->witness,
                     ReadWitness(finding->before_text, folder));
  }
  return finding;
}

void RemoveFindingIfUntouched(const fs::path& folder) {
  std::error_code error;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder, error)) {
    if (std::ranges::count(kOwnFiles, entry.path().filename().string()) == 0)
      return;
  }
  const absl::StatusOr<Json> stored = ReadJson(folder);
  if (error || !stored.ok()) return;
  const absl::StatusOr<Finding> finding = FindingFromJson(*stored);
  // A key that we would not write is a note too.
  if (finding.ok() && FindingToJson(*finding).size() == stored->size())
    fs::remove_all(folder, error);
}

}  // namespace hlocheck
