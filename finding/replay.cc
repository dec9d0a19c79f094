#include "finding/replay.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/shell.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// A name that begins with a dash would be read as a flag.
std::string FileIn(const fs::path& folder, const char* name) {
  const std::string path = folder / name;
  return path.starts_with('-') ? "./" + path : path;
}

// Where the two modules alone show nothing, the pass has to run again.
bool NeedsThePass(const Finding& finding) {
  if (finding.symptom || !finding.observed.empty() ||
      !finding.buffer_assignment.empty())
    return false;
  // A finding of a dump has no fault, and its compiler may be for any device.
  return !finding.fault.empty() &&
         (finding.compiler.empty() || !finding.input_text.empty());
}

Words RunThePass(const Finding& finding, const fs::path& folder) {
  Words words;
  if (!finding.compiler.empty()) {
    words = {"check", FileIn(folder, "input.hlo"), "--xla"};
    if (!finding.compiler_passes.empty())
      words.insert(words.end(), {"--passes", finding.compiler_passes});
  } else if (!finding.pass_command.empty()) {
    words = {"check", FileIn(folder, "before.hlo"), "--pass-cmd",
             finding.pass_command};
  } else {
    words = {"check", FileIn(folder, "before.hlo"), "--passes", finding.pass};
  }
  words.insert(words.end(), finding.step_flags.begin(),
               finding.step_flags.end());
  return words;
}

Words JudgeTheFiles(const Finding& finding, const fs::path& folder) {
  const std::string before = FileIn(folder, "before.hlo");
  const std::string witness = FileIn(folder, "witness.npz");
  Words words;
  if (!finding.observed.empty()) {
    words = {"explain", before,       "--args",
             witness,   "--observed", FileIn(folder, "observed.npz")};
    if (!finding.compiler.empty()) words.emplace_back("--full-precision");
  } else if (!finding.buffer_assignment.empty()) {
    words = {"equiv", before, FileIn(folder, "buffer-assignment.txt"),
             "--inputs", "0"};
  } else {
    words = {"equiv", before, FileIn(folder, "after.hlo")};
    if (!finding.witness.empty() || finding.symptom)
      words.insert(words.end(), {"--args", witness});
    words.insert(words.end(), {"--inputs", "0"});
  }
  if (finding.verdict < Verdict::kInconclusive) {
    // A rule's guarantee may be stricter than what the user allows.
    const auto next_best =
        static_cast<Verdict>(static_cast<int>(finding.verdict) - 1);
    words.emplace_back("--allow");
    words.emplace_back(Name(std::min(finding.allowed, next_best)));
  }
  return words;
}

}  // namespace

std::string ReplayCommand(const Finding& finding, const fs::path& folder) {
  Words words = NeedsThePass(finding) ? RunThePass(finding, folder)
                                      : JudgeTheFiles(finding, folder);
  words.insert(words.end(), finding.limit_flags.begin(),
               finding.limit_flags.end());
  std::ranges::transform(words, words.begin(), ShellQuote);
  if (NeedsThePass(finding) && !finding.xla_flags.empty()) {
    return absl::StrCat("XLA_FLAGS=", ShellQuote(finding.xla_flags),
                        " hlocheck ", absl::StrJoin(words, " "));
  }
  return "hlocheck " + absl::StrJoin(words, " ");
}

}  // namespace hlocheck
