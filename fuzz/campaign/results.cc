#include "fuzz/campaign/results.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "fuzz/campaign/records.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;

bool Holds(const fs::path& folder, const char* file) {
  std::error_code ignored;
  return fs::is_regular_file(folder / file, ignored);
}

// Adds the folders of campaigns and of findings, in order of their paths.
absl::Status FindResults(const fs::path& folder, std::vector<fs::path>& found) {
  if (Holds(folder, kCampaignFile) || Holds(folder, "finding.json")) {
    found.push_back(folder);
    return absl::OkStatus();
  }
  std::error_code error;
  std::set<fs::path> inner;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder, error)) {
    // What is hidden is still being written, or is not ours.
    std::error_code ignored;
    if (fs::is_directory(entry.symlink_status(ignored)) &&
        !entry.path().filename().string().starts_with('.')) {
      inner.insert(entry.path());
    }
  }
  if (error) return absl::ErrnoToStatus(error.value(), folder.string());
  for (const fs::path& each : inner) RETURN_IF_ERROR(FindResults(each, found));
  return absl::OkStatus();
}

// Each once, however often and by whatever path it is named.
absl::StatusOr<std::vector<fs::path>> FindAllResults(
    absl::Span<const std::string> folders) {
  std::vector<fs::path> found;
  for (const std::string& folder : folders) {
    const size_t before = found.size();
    RETURN_IF_ERROR(FindResults(folder, found));
    if (found.size() == before) {
      return absl::NotFoundError(
          absl::StrCat(folder, ": holds no campaign and no finding"));
    }
  }
  std::set<fs::path> seen;
  std::erase_if(found, [&](const fs::path& folder) {
    std::error_code ignored;
    return !seen.insert(fs::canonical(folder, ignored)).second;
  });
  return found;
}

void AddUnlessRepeated(Results campaign, std::vector<Results>& parts) {
  for (Results& part : parts) {
    if (part.campaigns.empty() ||
        part.campaigns[0].settings != campaign.campaigns[0].settings) {
      continue;
    }
    if (campaign.counts.modules > part.counts.modules) {
      part = std::move(campaign);
    }
    return;
  }
  parts.push_back(std::move(campaign));
}

}  // namespace

Verdict Results::Worst() const {
  Verdict worst = counts.tally.WorstSettled();
  // The modules that survive a hlocheck so broken are no fair sample.
  if (faults.all().empty() && 2 * counts.abandoned >= counts.modules) {
    worst = std::max(worst, Verdict::kInconclusive);
  }
  for (const KnownFault& fault : faults.all()) {
    worst = std::max(worst, fault.signature.verdict);
  }
  return worst;
}

absl::StatusOr<Results> ReadCampaign(const fs::path& folder) {
  const std::string file = folder / kCampaignFile;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
  absl::StatusOr<CampaignRecord> record = DecodeCampaign(text);
  if (!record.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(file, ": ", record.status().message()));
  }
  Results results = {.campaigns = {{folder, record->settings,
                                    record->counts.modules, record->seconds}},
                     .counts = std::move(record->counts)};
  for (const CampaignRecord::FindingEntry& entry : record->findings) {
    // A campaign deletes and rewrites its findings, so they must be its own.
    const fs::path name = fs::path(entry.folder).filename();
    if (name != entry.folder || entry.folder.starts_with('.')) {
      return absl::InvalidArgumentError(absl::StrCat(
          file, ": '", entry.folder, "' is not the name of a finding"));
    }
    const fs::path path = folder / kFindingsFolder / name;
    // The user may have moved it into a corpus.
    if (std::error_code ignored; !fs::exists(path, ignored)) continue;
    ASSIGN_OR_RETURN(Finding finding, ReadFinding(path));
    finding.count = entry.count;
    KnownFault fault({std::move(finding), path});
    fault.settled = entry.settled;
    results.faults.all().push_back(std::move(fault));
  }
  return results;
}

absl::StatusOr<Results> MergeResults(absl::Span<const std::string> folders) {
  ASSIGN_OR_RETURN(const std::vector<fs::path> found, FindAllResults(folders));
  std::vector<Results> parts;
  for (const fs::path& folder : found) {
    if (Holds(folder, kCampaignFile)) {
      ASSIGN_OR_RETURN(Results campaign, ReadCampaign(folder));
      AddUnlessRepeated(std::move(campaign), parts);
    } else {
      ASSIGN_OR_RETURN(Finding finding, ReadFinding(folder));
      parts.emplace_back().faults.Add(KnownFault({std::move(finding), folder}));
    }
  }
  Results merged;
  for (Results& part : parts) {
    std::ranges::move(part.campaigns, std::back_inserter(merged.campaigns));
    merged.counts.Merge(part.counts);
    for (KnownFault& fault : part.faults.all())
      merged.faults.Add(std::move(fault));
  }
  return merged;
}

}  // namespace hlocheck
