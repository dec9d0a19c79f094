#include "fuzz/campaign/store.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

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
  const auto describe = [](const std::string& flag, const std::string& value) {
    return value.empty() ? "no " + flag : absl::StrCat(flag, " ", value);
  };
  Settings all = saved;
  all.insert(wanted.begin(), wanted.end());
  for (const auto& [flag, unused] : all) {
    if (saved[flag] == wanted[flag]) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        folder.string(), " holds a campaign with ", describe(flag, saved[flag]),
        ", and this one has ", describe(flag, wanted[flag]),
        "; name another folder with --out, or delete that one"));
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
    if (!listed_.contains(old)) TryToRemove(old);
  }
  return absl::OkStatus();
}

absl::Status Store::SaveInFull() {
  RETURN_IF_ERROR(Save());
  for (const KnownFault& fault : results_.faults.all()) {
    RETURN_IF_ERROR(WriteFinding(fault.saved.finding, fault.saved.folder));
  }
  return absl::OkStatus();
}

Store::~Store() {
  if (locked_) TryToRemove(staging());
  if (lock_ >= 0) close(lock_);
}

}  // namespace hlocheck
