#include "cli/overwriting.h"

#include <sys/stat.h>
#include <sys/types.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/files.h"
#include "nlohmann/json.hpp"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;

// As many as Linux follows.
constexpr int kMaxLinks = 40;

constexpr std::string_view kCampaignFile = "campaign.json";
constexpr std::string_view kFindingFile = "finding.json";
constexpr std::string_view kFilesOfAFinding[] = {kFindingFile,
                                                 "before.hlo",
                                                 "after.hlo",
                                                 "input.hlo",
                                                 "witness.npz",
                                                 "observed.npz",
                                                 "buffer-assignment.txt"};

// Where a write to `path` would go, even if nothing is there yet.
fs::path Resolve(fs::path path) {
  std::error_code error;
  for (int k = 0; k < kMaxLinks; ++k) {
    path = fs::weakly_canonical(fs::absolute(path, error), error);
    if (!fs::is_symlink(path, error)) break;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

using FileId = std::pair<dev_t, ino_t>;

// Nothing for a device or a pipe, which a write does not destroy.
std::optional<FileId> IdOf(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return FileId(status.st_dev, status.st_ino);
}

std::map<FileId, fs::path> FilesRead(absl::Span<const fs::path> inputs) {
  std::map<FileId, fs::path> files;
  for (const fs::path& input : inputs) {
    if (const auto id = IdOf(input == "-" ? "/dev/stdin" : input)) {
      files.emplace(*id, input);
    }
    std::error_code error;
    for (fs::recursive_directory_iterator entry(
             input, fs::directory_options::skip_permission_denied, error);
         !error && entry != end(entry); entry.increment(error)) {
      const fs::path extension = entry->path().extension();
      if (extension != ".hlo" && extension != ".txt") continue;
      if (const auto id = IdOf(*entry)) files.emplace(*id, *entry);
    }
  }
  return files;
}

bool IsOfStoredFinding(const fs::path& file) {
  const fs::path folder = file.parent_path();
  return absl::c_linear_search(kFilesOfAFinding, file.filename().string()) &&
         IdOf(folder / kFindingFile) && IdOf(folder / "before.hlo");
}

// An earlier report may have this name too, but has no settings of its own.
bool IsStoredCampaign(const fs::path& file) {
  if (file.filename() != kCampaignFile || !IdOf(file)) return false;
  const auto json = nlohmann::json::parse(ReadFile(file).value_or(""), nullptr,
                                          /*allow_exceptions=*/false);
  return json.is_discarded() || json.contains("settings");
}

bool WouldPassForResults(const fs::path& file,
                         absl::Span<const fs::path> inputs) {
  if (file.filename() != kCampaignFile && file.filename() != kFindingFile) {
    return false;
  }
  return absl::c_any_of(inputs, [&](const fs::path& input) {
    return file.string().starts_with((Resolve(input) / "").string());
  });
}

}  // namespace

absl::Status CheckNothingIsOverwritten(absl::Span<const fs::path> inputs,
                                       absl::Span<const fs::path> outputs) {
  std::optional<std::map<FileId, fs::path>> read;
  for (const fs::path& output : outputs) {
    const auto refuse = [&](std::string_view what) {
      return absl::InvalidArgumentError(
          absl::StrCat(output.string(), ": writing here would overwrite ", what,
                       "; choose another name"));
    };
    const fs::path file = Resolve(output);
    if (const std::optional<FileId> id = IdOf(file)) {
      if (!read) read = FilesRead(inputs);
      if (const auto input = read->find(*id); input != read->end()) {
        return refuse("the input " + input->second.string());
      }
    }
    if (IsOfStoredFinding(file)) return refuse("a stored finding");
    if (IsStoredCampaign(file)) return refuse("a stored campaign");
    if (WouldPassForResults(file, inputs)) return refuse("the stored results");
  }
  return absl::OkStatus();
}

}  // namespace hlocheck
