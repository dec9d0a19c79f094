#include "fuzz/campaign/results.h"

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "fuzz/campaign/records.h"
#include "fuzz/campaign/suppressions.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;

// What hlocheck dies on, or cannot judge, is no fair sample of the rest: a
// fault may lie just there. A sound campaign on generated modules abandons
// none, and leaves under 1% of its changes unjudged.
constexpr int64_t kMostAbandonedPercent = 1;
constexpr int64_t kMostUnjudgedPercent = 5;

void FindGaps(const Counts& counts, std::set<std::string>& gaps) {
  int64_t changes = 0;
  int64_t unjudged = -SuppressedSteps(counts.tally);
  for (const PassTally& pass : counts.tally.passes) {
    for (const int64_t count : pass.verdicts) changes += count;
    unjudged += pass.count(Verdict::kInconclusive);
  }
  const auto add = [&](int64_t part, const std::string& whole, const char* what,
                       int64_t percent) {
    gaps.insert(absl::StrCat(WithCommas(part), " of ", whole, " ", what,
                             ", which is more than ", percent, "%."));
  };
  if (100 * counts.abandoned > kMostAbandonedPercent * counts.modules)
    add(counts.abandoned, Counted(counts.modules, "module"),
        "had to be abandoned", kMostAbandonedPercent);
  if (TooManyUnjudged(unjudged, changes))
    add(unjudged, Counted(changes, "change"), "could not be judged",
        kMostUnjudgedPercent);
  if (changes == 0) {
    gaps.insert(absl::StrCat("No pass changed any of ",
                             Counted(counts.modules, "module"),
                             ", so nothing was compared."));
  }
}

}  // namespace

bool TooManyUnjudged(int64_t unjudged, int64_t changes) {
  return 100 * unjudged > kMostUnjudgedPercent * changes;
}

void Results::Suppress(absl::Span<const Signature> lines) {
  const auto suppress = [&](const Signature& line, const auto& fits) {
    std::erase_if(faults.all(), [&](const KnownFault& fault) {
      if (!fits(fault)) return false;
      CountAsSuppressed(line, fault.signature, fault.saved.finding.count,
                        counts);
      return true;
    });
  };
  for (const Signature& line : lines) {
    counts.suppressed.try_emplace(line.ToString(), 0);
    suppress(line, [&](const KnownFault& fault) {
      return line.Covers(fault.signature);
    });
  }
  for (const Signature& line : lines) {
    const auto fits = [&](const KnownFault& fault) {
      return line.Resembles(fault.signature);
    };
    const int64_t fitting = std::ranges::count_if(faults.all(), fits);
    if (fitting == 0) continue;
    if (fitting > 1 || counts.suppressed[line.ToString()] > 0) {
      notes.insert(absl::StrCat(
          "The suppression '", line.ToString(),
          "' fits more than one fault. Replace it by the `fault` of each "
          "finding that is known."));
      continue;
    }
    notes.insert(absl::StrCat(
        "The suppression '", line.ToString(),
        "' could stand for other faults too. It was taken for '",
        std::ranges::find_if(faults.all(), fits)->signature.ToString(),
        "': if that is the known one, write it so."));
    suppress(line, fits);
  }
}

void Results::Conclude() {
  std::vector<Signature> lines;
  for (const auto& [text, count] : counts.suppressed) {
    if (std::optional<Signature> line = Signature::Parse(text))
      lines.push_back(*std::move(line));
  }
  Suppress(lines);
  FindGaps(counts, why_inconclusive);
}

Verdict Results::Worst() const {
  Verdict worst = Verdict::kIdentical;
  for (PassTally pass : counts.tally.passes) {
    pass.verdicts[static_cast<int>(Verdict::kInconclusive)] = 0;
    worst = std::max(worst, pass.Worst().value_or(worst));
  }
  if (faults.all().empty() && !why_inconclusive.empty())
    worst = std::max(worst, Verdict::kInconclusive);
  for (const KnownFault& fault : faults.all())
    worst = std::max(worst, fault.signature.verdict);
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

}  // namespace hlocheck
