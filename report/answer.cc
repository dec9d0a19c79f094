#include "report/answer.h"

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/wording.h"

namespace hlocheck::report {
namespace {

// A command's name is the whole command.
constexpr size_t kMaxNameBytes = 48;

Totals AddUp(absl::Span<const PassStatus> passes) {
  Totals totals;
  for (const PassStatus& pass : passes) {
    totals.passes_tested += pass.trust != Trust::kUntested;
    totals.passes_failed += pass.trust == Trust::kFailed;
    for (const int64_t count : pass.tally.verdicts) totals.changes += count;
    totals.proved += pass.tally.proved;
    totals.inconclusive += pass.unjudged;
    totals.inputs += pass.tally.inputs;
    totals.set_aside += pass.tally.set_aside;
    for (const RuleStatus& rule : pass.rules) {
      ++totals.rules;
      totals.rules_fired += rule.trust != Trust::kUntested;
    }
  }
  return totals;
}

std::string WhatWentWrong(const PassStatus& pass) {
  const std::string name = pass.tally.name.empty()
                               ? "A rewrite"
                               : KeepStart(pass.tally.name, kMaxNameBytes);
  switch (pass.verdict.value_or(Verdict::kMiscompile)) {
    case Verdict::kCrash:
      return name + " crashed";
    case Verdict::kInvalid:
      return name + " left an invalid module";
    case Verdict::kMiscompile:
      return name + " changed what a program means";
    default:
      return name + " changed results more than it may";
  }
}

// "2 crash, 1 miscompile".
std::string ByVerdict(const Facts& facts) {
  std::map<Verdict, int64_t, std::greater<>> counts;
  for (const SavedFinding& saved : facts.findings)
    ++counts[saved.finding.verdict];
  return absl::StrJoin(counts, ", ", [](std::string* out, const auto& count) {
    absl::StrAppend(out, WithCommas(count.second), " ", Name(count.first));
  });
}

std::string OfFindings(const Facts& facts, const Totals& totals) {
  if (facts.findings.empty()) return "The findings' folders are gone.";
  std::string text = Counted(std::ssize(facts.findings), "finding");
  if (facts.baseline)
    absl::StrAppend(&text, " (", WithCommas(facts.NewFindings()), " new)");
  if (facts.findings.size() > 1) absl::StrAppend(&text, ": ", ByVerdict(facts));
  const auto& divergence = facts.findings.front().finding.divergence;
  if (facts.findings.size() == 1 && divergence) {
    absl::StrAppend(&text, ". Results first diverge at ",
                    KeepStart(divergence->before, kMaxNameBytes));
    if (!divergence->source.empty()) {
      absl::StrAppend(&text, ", from ",
                      KeepEnd(divergence->source, 2 * kMaxNameBytes));
    }
  }
  text += ".";
  if (const int64_t others = totals.passes_tested - totals.passes_failed) {
    absl::StrAppend(&text, " Nothing was found against ",
                    Counted(others, "other pass"), ".");
  }
  return text;
}

std::string OfNoFinding(const Totals& totals) {
  const int64_t sampled =
      std::max<int64_t>(0, totals.changes - totals.inconclusive -
                               totals.proved - totals.suppressed);
  std::vector<std::string> sentences;
  if (totals.proved > 0)
    sentences.push_back(absl::StrCat(
        "Proved ", Counted(totals.proved, "change"), " for every input."));
  if (sampled > 0) {
    sentences.push_back(
        absl::StrCat("Judged ", Counted(sampled, "change"), " on ",
                     Counted(totals.inputs - totals.set_aside, "input"),
                     ", which is evidence and not proof."));
  }
  if (totals.inconclusive > 0)
    sentences.push_back(absl::StrCat(
        "Could not judge ", WithCommas(totals.inconclusive), " more."));
  return absl::StrJoin(sentences, " ");
}

std::string OfGaps(const Facts& facts, const Totals& totals) {
  if (!facts.why_inconclusive.empty())
    return absl::StrJoin(facts.why_inconclusive, " ");
  return Counted(std::max(totals.inconclusive, std::ssize(facts.unjudged)),
                 "step") +
         " could not be judged.";
}

Answer Decide(const Facts& facts, absl::Span<const PassStatus> passes,
              const Totals& totals) {
  if (facts.HasOnlyKnownFindings()) {
    const std::string known =
        absl::StrCat(Counted(std::ssize(facts.findings), "finding"),
                     ", known from the baseline.");
    if (facts.IsIncomplete())
      return {Trust::kInconclusive, "Could not tell",
              absl::StrCat(known, " ", OfGaps(facts, totals))};
    return {Trust::kPassed, "No new fault found", known};
  }
  if (totals.passes_failed > 0) {
    return {Trust::kFailed,
            totals.passes_failed == 1
                ? WhatWentWrong(passes.front())
                : absl::StrCat(totals.passes_failed, " passes went wrong"),
            OfFindings(facts, totals)};
  }
  if (facts.verdict == Verdict::kInconclusive)
    return {Trust::kInconclusive, "Could not tell", OfGaps(facts, totals)};
  if (totals.passes_tested == 0) {
    return {Trust::kUntested, "Nothing was tested",
            "No pass changed a module, so nothing was compared."};
  }
  return {Trust::kPassed,
          absl::StrCat(totals.suppressed > 0 ? "No new fault found in "
                                             : "No fault found in ",
                       totals.passes_tested == 1
                           ? KeepStart(passes.front().tally.name, kMaxNameBytes)
                           : Counted(totals.passes_tested, "pass")),
          OfNoFinding(totals)};
}

}  // namespace

Answer MakeAnswer(const Facts& facts, absl::Span<const PassStatus> passes) {
  Totals totals = AddUp(passes);
  totals.suppressed = facts.counts.TotalSuppressed();
  Answer answer = Decide(facts, passes, totals);
  answer.totals = totals;
  if (totals.suppressed > 0) {
    answer.evidence = absl::StrCat(Counted(totals.suppressed, "finding"),
                                   " suppressed. ", answer.evidence);
  }
  if (facts.baseline && !facts.baseline->fixed.empty()) {
    absl::StrAppend(&answer.evidence, " ",
                    Counted(std::ssize(facts.baseline->fixed), "fault"),
                    " of the baseline fixed.");
  }
  return answer;
}

}  // namespace hlocheck::report
