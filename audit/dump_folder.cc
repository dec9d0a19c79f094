#include "audit/dump_folder.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "audit/dump_names.h"
#include "base/files.h"
#include "base/shell.h"
#include "base/status_macros.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;

// Copying a folder may reorder its files' times, but hardly so that all the
// early steps come this much after all the late ones.
constexpr std::chrono::seconds kTimeBetweenRuns{1};

constexpr std::string_view kArchives[] = {".zip", ".tar", ".gz",  ".tgz", ".xz",
                                          ".bz2", ".zst", ".txz", ".7z"};
// What stands in place of `.txt` in other formats.
constexpr std::string_view kOtherFormats[] = {
    ".txt.gz", ".hlo.pb", ".hlo.pb.gz", ".pb", ".riegeli", ".html", ".dot"};

bool IsArchive(const fs::path& file) {
  return absl::c_linear_search(kArchives, file.extension().string());
}

struct Tree {
  std::set<fs::path> entered;
  std::vector<fs::path> files;
  // One for each subfolder that cannot be read.
  std::vector<Dump> unreadable;
};

// The files at any depth, through links. A folder is entered once.
absl::Status ListFiles(const fs::path& folder, Tree& tree) {
  std::error_code code;
  if (!tree.entered.insert(fs::canonical(folder, code)).second)
    return absl::OkStatus();
  std::set<fs::path> subfolders;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code)) {
    if (std::error_code ignored; entry->is_directory(ignored)) {
      subfolders.insert(entry->path());
    } else {
      tree.files.push_back(entry->path());
    }
  }
  for (const fs::path& subfolder : subfolders) {
    if (const absl::Status status = ListFiles(subfolder, tree); !status.ok())
      tree.unreadable.push_back(
          {subfolder, {{subfolder}}, std::string(status.message())});
  }
  return absl::ErrnoToStatus(code.value(), folder.string());
}

// The files of the compilations that have one number, in one folder. Each run
// numbers its compilations from the start.
struct Numbered {
  std::vector<DumpFile> text;
  std::vector<DumpFile> other_formats;
};
using Listing = std::map<std::tuple<fs::path, int64_t, int64_t>, Numbered>;

void Note(const fs::path& path, Listing& listing) {
  const std::string file = path.filename();
  std::string_view stem = file;
  const bool is_text = absl::ConsumeSuffix(&stem, ".txt");
  if (!is_text && absl::c_none_of(kOtherFormats, [&](std::string_view suffix) {
        return absl::ConsumeSuffix(&stem, suffix);
      })) {
    return;
  }
  if (std::optional<DumpName> name = ParseDumpName(stem)) {
    Numbered& numbered =
        listing[{path.parent_path(), name->timestamp, name->id}];
    (is_text ? numbered.text : numbered.other_formats)
        .push_back({path, *std::move(name)});
  }
}

std::map<std::string, std::vector<DumpFile>> ByModuleName(
    std::vector<DumpFile> files) {
  std::map<std::string, std::vector<DumpFile>> named;
  for (const DumpFile& file : files) {
    if (file.name.step != DumpName::kLast && !file.name.module.empty())
      named[file.name.module];
  }
  for (DumpFile& file : files) {
    const std::string own = file.name.module;
    // The longest name that may be its own: only a long one is left out.
    std::optional<std::string> best;
    for (const auto& [name, others] : named) {
      const bool fits =
          own.empty() || own == name ||
          (file.name.step == DumpName::kLast && own.starts_with(name + "."));
      if (fits && (!best || name.size() > best->size())) best = name;
    }
    named[best.value_or(own)].push_back(std::move(file));
  }
  return named;
}

// The value of a flag in a `.debug_options` file, which lists those set.
std::string FlagIn(std::string_view options, std::string_view flag) {
  for (std::string_view line :
       absl::StrSplit(options, absl::ByAnyChar("\r\n"))) {
    if (absl::ConsumePrefix(&line, absl::StrCat(flag, ": \"")))
      return std::string(absl::StripSuffix(line, "\""));
  }
  return "";
}

// A later run that stopped early, or dumped less, has overwritten the start.
bool StartIsMuchNewer(const std::vector<DumpFile>& files) {
  std::vector<fs::file_time_type> times;
  for (const DumpFile& file : files) {
    std::error_code code;
    times.push_back(fs::last_write_time(file.path, code));
    if (code) return false;
  }
  for (auto rest = times.begin() + 2; rest < times.end(); ++rest) {
    if (*std::min_element(times.begin(), rest) >
        *std::max_element(rest, times.end()) + kTimeBetweenRuns) {
      return true;
    }
  }
  return false;
}

// How the files show that they are of more than one run, if they do.
std::string SignOfTwoRuns(const std::vector<DumpFile>& files,
                          std::string_view options) {
  const auto step = [](const DumpFile& file) { return file.name.step; };
  if (const auto repeated = std::ranges::adjacent_find(files, {}, step);
      repeated != files.end()) {
    return absl::StrCat("it has both ", repeated[0].path.filename().string(),
                        " and ", repeated[1].path.filename().string());
  }
  const auto is_step = [](const DumpFile& file) { return file.name.is_step(); };
  if (absl::c_none_of(files, is_step)) return "";
  if (!FlagIn(options, "xla_dump_to").empty() &&
      FlagIn(options, "xla_dump_hlo_pass_re").empty()) {
    return "the last run dumped no passes, yet there are some";
  }
  return files.size() > 2 && StartIsMuchNewer(files)
             ? "the first steps were written after the last"
             : "";
}

Dump MakeDump(const fs::path& root, const std::string& name,
              std::vector<DumpFile> files) {
  absl::c_sort(files, [](const DumpFile& a, const DumpFile& b) {
    return std::tie(a.name.step, a.path) < std::tie(b.name.step, b.path);
  });
  const DumpFile& first = files.front();
  const std::string stem = absl::StrCat(
      first.name.timestamp != 0 ? absl::StrCat(first.name.timestamp, ".") : "",
      absl::StrFormat("module_%04d", first.name.id), name.empty() ? "" : ".",
      name);
  const fs::path path = first.path.parent_path() / stem;
  const std::string options =
      ReadFile(path.string() + ".debug_options").value_or("");
  Dump dump = {.module = path.lexically_relative(root)};
  if (const std::string sign = SignOfTwoRuns(files, options); !sign.empty()) {
    dump.defect = absl::StrCat(
        "more than one run wrote this module's files: ", sign,
        ". Dump into an empty folder, or add --xla_dump_include_timestamp");
  }

  const std::string pattern = FlagIn(options, "xla_dump_hlo_pass_re");
  const bool is_filtered =
      !pattern.empty() && pattern != ".*" && pattern != ".+";
  std::vector<DumpName> names;
  names.reserve(files.size());
  for (const DumpFile& file : files) names.push_back(file.name);
  const std::vector<std::string> charged = PassesToCharge(names, is_filtered);
  const std::vector<LayoutStage> stages = LayoutStages(names);
  for (size_t i = 0; i < files.size(); ++i) {
    files[i].charged = charged[i];
    files[i].layouts = stages[i];
  }
  fs::path assignment = files.back().path;
  assignment.replace_extension().concat(
      absl::StrCat("-", kBufferAssignment, ".txt"));
  if (std::error_code ignored; fs::exists(assignment, ignored))
    dump.buffer_assignment = std::move(assignment);
  dump.files = std::move(files);
  return dump;
}

// A GPU's autotuner tries the library on a copy of each fusion. What it keeps
// shows in its own step of the real module.
bool IsOfATrial(const DumpFile& file) {
  return file.name.pipeline.ends_with("_rewriter_pipeline");
}

absl::Status NothingToAudit(const fs::path& folder, std::string_view cause) {
  const std::string flags = absl::StrCat(
      "--xla_dump_to=", folder.string(),
      " --xla_dump_hlo_pass_re=.* --xla_dump_large_constants=true");
  return absl::InvalidArgumentError(
      absl::StrCat(folder.string(), ": ", cause,
                   "; run your program with XLA_FLAGS=", ShellQuote(flags)));
}

absl::Status Packed(const fs::path& archive) {
  return absl::InvalidArgumentError(absl::StrCat(
      archive.string(), ": is an archive; unpack it, and name the folder"));
}

}  // namespace

absl::StatusOr<std::vector<Dump>> ListDumps(const fs::path& folder) {
  if (std::error_code ignored; fs::is_regular_file(folder, ignored)) {
    if (IsArchive(folder)) return Packed(folder);
    return absl::InvalidArgumentError(absl::StrCat(
        folder.string(),
        ": is a file; name the folder that XLA dumped into, or use `hlocheck "
        "check FILE --xla`"));
  }
  Tree tree;
  RETURN_IF_ERROR(ListFiles(folder, tree));
  std::vector<fs::path>& paths = tree.files;
  absl::c_sort(paths);
  Listing listing;
  for (const fs::path& path : paths) Note(path, listing);

  constexpr char kNoText[] =
      "the modules are protos, HTML, graphs or compressed, and not plain text; "
      "add --xla_dump_hlo_as_text to XLA_FLAGS, or unpack them";
  std::vector<Dump> dumps;
  bool has_text = false;
  bool has_a_step = false;
  for (auto& [key, numbered] : listing) {
    const bool is_text = !numbered.text.empty();
    has_text |= is_text;
    for (auto& [name, files] : ByModuleName(
             std::move(is_text ? numbered.text : numbered.other_formats))) {
      if (absl::c_all_of(files, IsOfATrial)) continue;
      const Dump& dump =
          dumps.emplace_back(MakeDump(folder, name, std::move(files)));
      has_a_step |=
          is_text && (dump.files.size() > 1 || !dump.buffer_assignment.empty());
      if (!is_text) dumps.back().defect = kNoText;
    }
  }
  if (has_a_step) {
    dumps.insert(dumps.end(), tree.unreadable.begin(), tree.unreadable.end());
    return dumps;
  }
  if (!has_text && !dumps.empty())
    return absl::InvalidArgumentError(
        absl::StrCat(folder.string(), ": ", kNoText));
  if (const auto archive = absl::c_find_if(paths, IsArchive);
      !has_text && archive != paths.end()) {
    return Packed(*archive);
  }
  return NothingToAudit(folder, "has no per-pass files");
}

}  // namespace hlocheck
