#include "fuzz/campaign/store.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "finding/folder.h"
#include "fuzz/campaign/records.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;

absl::Status CreateFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  return absl::ErrnoToStatus(error.value(), folder.string());
}

// What stays behind does no harm.
void TryToRemove(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

absl::Status CheckSameSettings(const fs::path& folder, Settings saved,
                               Settings wanted) {
  const auto difference = [&](const std::string& key) {
    const auto describe = [&](const std::string& value) {
      return value.empty() ? "no " + key : absl::StrCat(key, " ", value);
    };
    if (key == kSuppressionsDigest)
      return std::string("with other faults in its --suppress file");
    if (key == kCorpusDigest)
      return std::string("with other modules in its --corpus");
    return absl::StrCat("with ", describe(saved[key]), ", and this one has ",
                        describe(wanted[key]));
  };
  // Another version also has other settings, so it is named first.
  std::vector<std::string> keys = {kVersionSetting};
  for (const Settings* settings : {&saved, &wanted}) {
    for (const auto& [key, value] : *settings) keys.push_back(key);
  }
  for (const std::string& key : keys) {
    if (saved[key] == wanted[key]) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        folder.string(), " holds a campaign ", difference(key),
        "; name another folder with --out. `hlocheck report` reads both"));
  }
  return absl::OkStatus();
}

std::string Label(const Finding& finding) {
  std::string label = finding.pass_command.empty() ? finding.pass : "command";
  if (!finding.rule.empty() && finding.rule != finding.pass) {
    absl::StrAppend(&label, "-", finding.rule);
  }
  return absl::StrCat(label, "-", Name(finding.verdict));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const fs::path& folder,
                                                   const CampaignPlan& plan) {
  RETURN_IF_ERROR(CreateFolder(folder));
  std::unique_ptr<Store> store(new Store(folder));
  RETURN_IF_ERROR(store->Lock());
  RETURN_IF_ERROR(store->Load(plan));
  TryToRemove(store->staging());
  RETURN_IF_ERROR(CreateFolder(store->staging()));
  RETURN_IF_ERROR(store->Save());
  return store;
}

// Workers do not inherit this kind of lock, so it goes the moment that we die.
absl::Status Store::Lock() {
  const fs::path file = folder_ / ".lock";
  lock_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) return absl::ErrnoToStatus(errno, file.string());
  locked_ = lockf(lock_, F_TLOCK, 0) == 0;
  if (locked_) return absl::OkStatus();
  if (errno != EACCES && errno != EAGAIN) {
    return absl::ErrnoToStatus(errno, file.string());
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "a campaign is running in ", folder_.string(), "; name another folder"));
}

absl::Status Store::Load(const CampaignPlan& plan) {
  if (std::error_code ignored; !fs::exists(folder_ / kCampaignFile, ignored)) {
    results_ = {.campaigns = {{folder_, plan.AllSettings()}},
                .counts = {.tally = Tally::For(*plan.pipeline)}};
    for (const Signature& line : plan.suppressed)
      results_.counts.suppressed[line.ToString()] = 0;
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(results_, ReadCampaign(folder_));
  return CheckSameSettings(folder_, results_.campaigns[0].settings,
                           plan.AllSettings());
}

absl::Status Store::Save() {
  CampaignInfo& info = results_.campaigns[0];
  info.modules = results_.counts.modules;
  CampaignRecord record = {info.settings, info.seconds, results_.counts};
  std::set<fs::path> listed;
  for (KnownFault& fault : results_.faults.all()) {
    SavedFinding& saved = fault.saved;
    if (saved.folder.empty()) {
      saved = SaveFinding(saved.finding, folder_ / kFindingsFolder,
                          Label(saved.finding));
      RETURN_IF_ERROR(saved.error);
    }
    listed.insert(saved.folder);
    record.findings.push_back(
        {saved.folder.filename(), saved.finding.count, fault.settled});
  }
  RETURN_IF_ERROR(
      WriteFileAtomically(folder_ / kCampaignFile, EncodeCampaign(record)));
  // Only now is nothing lost with those that a smaller finding has replaced.
  for (const fs::path& old : std::exchange(listed_, std::move(listed))) {
    if (!listed_.contains(old)) RemoveFindingIfUntouched(old);
  }
  return absl::OkStatus();
}

absl::Status Store::SaveInFull() {
  RETURN_IF_ERROR(Save());
  for (const KnownFault& fault : results_.faults.all()) {
    // The user may have moved it meanwhile.
    if (!HoldsFinding(fault.saved.folder)) continue;
    RETURN_IF_ERROR(UpdateFinding(fault.saved));
  }
  return absl::OkStatus();
}

Store::~Store() {
  if (locked_) TryToRemove(staging());
  if (lock_ >= 0) close(lock_);
}

}  // namespace hlocheck
