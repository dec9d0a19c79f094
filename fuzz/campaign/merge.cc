#include "fuzz/campaign/merge.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "fuzz/campaign/shard.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMostMissingShardsShown = 12;

fs::path Canonical(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

// Reads each folder once, by whatever path it is reached.
class FolderReader {
 public:
  // False if nothing is stored there.
  bool Read(const fs::path& folder) {
    const fs::path place = Canonical(folder);
    if (const auto [known, is_new] = holds_results_.try_emplace(place, false);
        !is_new && !place.empty()) {
      return known->second;
    }
    std::error_code error;
    const bool is_campaign = fs::is_regular_file(folder / kCampaignFile, error);
    if (is_campaign) Keep(ReadCampaign(folder), campaigns);
    if (HoldsFinding(folder)) findings.push_back(folder);
    bool holds = is_campaign || HoldsFinding(folder);

    std::set<fs::path> inner;
    for (fs::directory_iterator entry(folder, error);
         !error && entry != end(entry); entry.increment(error)) {
      // What is hidden is still being written, or is not ours.
      std::error_code ignored;
      if (entry->is_directory(ignored) &&
          !entry->path().filename().string().starts_with('.')) {
        inner.insert(entry->path());
      }
    }
    if (error)
      errors.push_back(absl::ErrnoToStatus(error.value(), folder.string()));
    for (const fs::path& each : inner) holds |= Read(each);
    return holds_results_[place] = holds;
  }

  template <typename T>
  void Keep(absl::StatusOr<T> read, std::vector<T>& list) {
    if (read.ok()) {
      list.push_back(*std::move(read));
    } else {
      errors.push_back(read.status());
    }
  }

  std::vector<Results> campaigns;
  std::vector<fs::path> findings;
  std::vector<absl::Status> errors;

 private:
  std::map<fs::path, bool> holds_results_;
};

// The campaigns of a group give the same results on a module that they share.
Settings GroupOf(const Results& campaign) {
  Settings settings = campaign.campaigns[0].settings;
  settings.erase("--shard");
  // A file may have another path on another machine.
  if (settings.contains(kCorpusDigest)) settings.erase("--corpus");
  if (settings.contains(kSuppressionsDigest)) settings.erase("--suppress");
  return settings;
}

Shard ShardOf(const CampaignInfo& campaign) {
  const auto text = campaign.settings.find("--shard");
  return text == campaign.settings.end()
             ? Shard()
             : Shard::Parse(text->second).value_or(Shard());
}

void Append(Results part, Results& whole) {
  std::ranges::move(part.campaigns, std::back_inserter(whole.campaigns));
  whole.counts.Merge(part.counts);
  for (KnownFault& fault : part.faults.all())
    whole.faults.Add(std::move(fault));
  whole.why_inconclusive.merge(part.why_inconclusive);
  whole.notes.merge(part.notes);
}

void NoteMissingShards(Results& group) {
  std::vector<Shard> present;
  present.reserve(group.campaigns.size());
  for (const CampaignInfo& campaign : group.campaigns)
    present.push_back(ShardOf(campaign));
  std::vector<std::string> names;
  for (const Shard& shard : MissingShards(present, kMostMissingShardsShown + 1))
    names.push_back(shard.ToString());
  if (names.empty()) return;
  if (std::ssize(names) > kMostMissingShardsShown) names.back() = "...";
  group.notes.insert(absl::StrCat("Shards are missing beside ",
                                  group.campaigns[0].folder.string(), ": ",
                                  absl::StrJoin(names, ", "), "."));
}

Results MergeGroup(std::vector<Results> parts) {
  std::ranges::stable_sort(parts, std::greater(), [](const Results& part) {
    return part.counts.modules;
  });
  Results group;
  std::vector<Results> uncounted;
  for (Results& part : parts) {
    const CampaignInfo& info = part.campaigns[0];
    const auto overlap =
        std::ranges::find_if(group.campaigns, [&](const CampaignInfo& counted) {
          return ShareAModule(ShardOf(info), info.modules, ShardOf(counted),
                              counted.modules);
        });
    if (overlap == group.campaigns.end()) {
      Append(std::move(part), group);
      continue;
    }
    part.notes.insert(absl::StrCat(
        info.folder.string(), " shares modules with ", overlap->folder.string(),
        ", so its ", Counted(info.modules, "module"),
        " are not counted. Its findings are."));
    uncounted.push_back(std::move(part));
  }
  group.Conclude();
  // The pass may have changed in between, so each has its own say.
  for (Results& part : uncounted) {
    part.Conclude();
    for (KnownFault& fault : part.faults.all())
      group.faults.AddUncounted(std::move(fault));
    part.faults = {};
    part.counts = {};
    Append(std::move(part), group);
  }
  NoteMissingShards(group);
  std::ranges::sort(group.campaigns, {}, &CampaignInfo::folder);
  return group;
}

// Adds the findings that no campaign lists.
void AddFindings(FolderReader& reader, const std::set<fs::path>& listed,
                 Results& merged) {
  for (const fs::path& folder : reader.findings) {
    const fs::path place = Canonical(folder);
    if (listed.contains(place)) continue;
    absl::StatusOr<Finding> finding = ReadFinding(folder);
    if (!finding.ok()) {
      reader.errors.push_back(finding.status());
      continue;
    }
    KnownFault fault({*std::move(finding), folder});
    // A campaign leaves a finding that it has replaced, if it holds notes.
    if (listed.contains(place.parent_path().parent_path())) {
      merged.faults.AddUncounted(std::move(fault));
    } else {
      merged.faults.Add(std::move(fault));
    }
  }
}

}  // namespace

absl::StatusOr<Results> MergeResults(absl::Span<const std::string> folders) {
  FolderReader reader;
  for (const std::string& folder : folders) {
    const size_t errors = reader.errors.size();
    if (reader.Read(folder) || reader.errors.size() > errors) continue;
    reader.errors.push_back(absl::NotFoundError(
        absl::StrCat(folder, ": holds no campaign and no finding")));
  }

  // The campaigns' folders, and those of their findings.
  std::set<fs::path> listed;
  std::vector<std::vector<Results>> groups;
  std::map<Settings, size_t> group_numbers;
  for (Results& campaign : reader.campaigns) {
    listed.insert(Canonical(campaign.campaigns[0].folder));
    for (const KnownFault& fault : campaign.faults.all())
      listed.insert(Canonical(fault.saved.folder));
    const size_t number =
        group_numbers.emplace(GroupOf(campaign), groups.size()).first->second;
    groups.resize(group_numbers.size());
    groups[number].push_back(std::move(campaign));
  }
  Results merged;
  for (std::vector<Results>& group : groups)
    Append(MergeGroup(std::move(group)), merged);
  AddFindings(reader, listed, merged);

  for (const absl::Status& error : reader.errors) {
    if (merged.faults.all().empty()) return error;
    merged.why_inconclusive.insert(
        absl::StrCat("Not read: ", error.message(), "."));
  }
  return merged;
}

}  // namespace hlocheck
