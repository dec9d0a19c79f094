// Making a finding, and putting it in words. finding_files.cc stores it.
#include "oracle/finding.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/shell.h"
#include "hlo/dims.h"
#include "hlo/text/printer.h"
#include "hlo/text/source_location.h"
#include "oracle/explain/explain.h"
#include "oracle/sampling/inputs.h"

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

Finding ExplainAsItIs(const Module& before, const Module& after,
                      const Judgement& judgement,
                      const OracleOptions& options) {
  Finding finding{.verdict = judgement.verdict,
                  .reason = judgement.reason,
                  .allowed = options.allowed,
                  .before_text = PrintModule(before),
                  .after_text = PrintModule(after)};
  if (!judgement.difference) {
    if (CheckArgumentsFit(before, options.interpreter.limits).ok())
      finding.witness = LeavesOf(OrdinaryArguments(before, options.seed));
    return finding;
  }
  const Difference& difference = *judgement.difference;
  finding.witness = LeavesOf(difference.witness);
  finding.symptom = {difference.output,
                     difference.index,
                     difference.before.ElementToString(0),
                     difference.after.ElementToString(0),
                     difference.allowed,
                     difference.differing};
  return finding;
}

Finding Explain(const Module& before, const Module& after,
                const Judgement& judgement, const OracleOptions& options) {
  if (!judgement.difference)
    return ExplainAsItIs(before, after, judgement, options);
  const Judgement plain = OnPlainestWitness(before, after, judgement, options);
  Finding finding = ExplainAsItIs(before, after, plain, options);
  const Counterparts first =
      FirstDivergence(before, after, *plain.difference, options.interpreter);
  finding.divergence = {first.before->name(), first.after->name(),
                        SourceLocation(before, *first.before)};
  if (finding.divergence->source.empty())
    finding.divergence->source = SourceLocation(after, *first.after);
  return finding;
}

std::string ReplayCommand(const Finding& finding,
                          const std::filesystem::path& folder) {
  const auto file = [&](const char* name) {
    return ShellQuote((folder / name).string());
  };
  // Where the two modules alone show nothing, the pass has to run again.
  if (!finding.symptom && !finding.input_text.empty()) {
    return absl::StrCat(
        "hlocheck check ", file("input.hlo"), " --xla",
        finding.compiler_passes.empty()
            ? ""
            : " --passes " + ShellQuote(finding.compiler_passes));
  }
  if (!finding.symptom && !finding.fault.empty() && finding.compiler.empty()) {
    return absl::StrCat(
        "hlocheck check ", file("before.hlo"),
        finding.pass_command.empty()
            ? " --passes " + ShellQuote(finding.pass)
            : " --pass-cmd " + ShellQuote(finding.pass_command));
  }
  std::string command = absl::StrCat("hlocheck equiv ", file("before.hlo"), " ",
                                     file("after.hlo"),
                                     finding.witness.empty() && !finding.symptom
                                         ? ""
                                         : " --args " + file("witness.npz"),
                                     " --inputs 0");
  if (finding.verdict < Verdict::kInconclusive) {
    // A rule's guarantee may be stricter than what the user allows.
    const auto next_best =
        static_cast<Verdict>(static_cast<int>(finding.verdict) - 1);
    absl::StrAppend(&command, " --allow ",
                    Name(std::min(finding.allowed, next_best)));
  }
  return command;
}

std::string Describe(const Finding& finding,
                     const std::filesystem::path& folder) {
  std::string text(Name(finding.verdict));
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
    for (int64_t k = 0; k < std::min(std::ssize(finding.witness), kShownArrays);
         ++k) {
      const Literal& array = finding.witness[k];
      AppendLine(
          text, k == 0 ? "witness" : "",
          absl::StrCat("arg", k, " = ", array.shape().WithDefaultLayout(), " ",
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
  // A traceback or a failed check has its cause at the end.
  const std::vector<std::string_view> lines =
      absl::StrSplit(finding.standard_error, '\n', absl::SkipWhitespace());
  const int64_t first = std::max<int64_t>(0, std::ssize(lines) - kShownLines);
  for (int64_t k = first; k < std::ssize(lines); ++k)
    AppendLine(text, k == first ? "stderr" : "",
               lines[k].substr(0, kShownColumns));
  if (!folder.empty())
    AppendLine(text, "replay", ReplayCommand(finding, folder));
  return text;
}

}  // namespace hlocheck
