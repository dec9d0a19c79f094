#include "finding/text.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/wording.h"
#include "finding/replay.h"
#include "hlo/dims.h"

namespace hlocheck {
namespace {

// Beyond these, the witness is for its file and not for a terminal.
constexpr int64_t kShownArrays = 6;
constexpr int64_t kShownElements = 12;
// Likewise for what a pass wrote to standard error.
constexpr int64_t kShownLines = 4;
constexpr size_t kShownColumns = 200;

std::string DescribeArray(const Literal& array) {
  if (array.IsUniform())
    return absl::StrCat(array.size() > 1 ? "all " : "",
                        array.ElementToString(0));
  std::vector<std::string> shown;
  if (array.size() <= kShownElements) {
    for (int64_t i = 0; i < array.size(); ++i)
      shown.push_back(array.ElementToString(i));
    return absl::StrCat("{", absl::StrJoin(shown, ", "), "}");
  }
  for (int64_t i = 0; i < array.size(); ++i) {
    if (array.GetComplex(i) == 0.0) continue;
    if (std::ssize(shown) == kShownElements / 2) return "(in witness.npz)";
    shown.push_back(absl::StrCat(
        array.ElementToString(i), " at [",
        absl::StrJoin(Unravel(i, array.shape().dims()), ","), "]"));
  }
  shown.emplace_back("else 0");
  return absl::StrJoin(shown, ", ");
}

void AppendLine(std::string& text, std::string_view label,
                std::string_view value) {
  constexpr size_t kLabelWidth = 10;
  if (!value.empty())
    absl::StrAppend(&text, "  ", label,
                    std::string(kLabelWidth - label.size(), ' '), value, "\n");
}

}  // namespace

std::string Describe(const SavedFinding& saved) {
  const Finding& finding = saved.finding;
  std::string text = !saved.is_known ? "" : *saved.is_known ? "known " : "new ";
  text += Name(finding.verdict);
  if (!finding.pass.empty()) absl::StrAppend(&text, " in ", finding.pass);
  if (!finding.rule.empty()) absl::StrAppend(&text, ", rule ", finding.rule);
  if (finding.count > 1)
    absl::StrAppend(&text, " (met ", finding.count, " times)");
  absl::StrAppend(&text, ": ", finding.reason, "\n");

  if (const std::optional<Symptom>& symptom = finding.symptom) {
    AppendLine(
        text, "where",
        absl::StrCat(
            "output ", symptom->output,
            symptom->index.empty()
                ? ""
                : absl::StrCat(", element [",
                               absl::StrJoin(symptom->index, ","), "]"),
            symptom->differing > 1
                ? absl::StrCat(" (", symptom->differing, " elements differ)")
                : ""));
    AppendLine(
        text, "before",
        absl::StrCat(symptom->before, " (allows ", symptom->allowed, ")"));
    AppendLine(text, "after", symptom->after);
    const std::vector<std::string> names = WitnessNames(finding);
    for (int64_t k = 0; k < std::min(std::ssize(finding.witness), kShownArrays);
         ++k) {
      const Literal& array = finding.witness[k];
      AppendLine(
          text, k == 0 ? "witness" : "",
          absl::StrCat(names[k], " = ", array.shape().WithDefaultLayout(), " ",
                       DescribeArray(array)));
    }
    if (std::ssize(finding.witness) > kShownArrays)
      AppendLine(text, "", "and more, in witness.npz");
  }
  if (const std::optional<Divergence>& divergence = finding.divergence) {
    AppendLine(text, "diverges",
               absl::StrCat("at ", divergence->before,
                            divergence->after == divergence->before
                                ? ""
                                : ", now " + divergence->after));
    AppendLine(text, "source", divergence->source);
  }
  AppendLine(text, "kernel", finding.kernel);
  for (const std::string& source : finding.other_sources)
    AppendLine(text, "also at", source);
  // A traceback or a failed check has its cause at the end.
  const std::vector<std::string_view> lines =
      absl::StrSplit(finding.standard_error, '\n', absl::SkipWhitespace());
  const int64_t first = std::max<int64_t>(0, std::ssize(lines) - kShownLines);
  for (int64_t k = first; k < std::ssize(lines); ++k)
    AppendLine(text, k == first ? "stderr" : "",
               KeepStart(lines[k], kShownColumns));
  if (finding.fault.find(':') != std::string::npos)
    AppendLine(text, "fault", finding.fault);
  if (!saved.folder.empty())
    AppendLine(text, "replay", ReplayCommand(finding, saved.folder));
  if (!saved.error.ok())
    absl::StrAppend(&text, "  not saved: ", saved.error.message(), "\n");
  return text;
}

}  // namespace hlocheck
