#include "fuzz/campaign/signature.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "check/words.h"
#include "fuzz/campaign/changes.h"
#include "hlo/text/parser.h"
#include "interpreter/devices/topology.h"
#include "oracle/first_fault.h"

namespace hlocheck {
namespace {

using Features = std::set<std::string>;

// What stands for a command, which may have any character in it.
constexpr char kCommand[] = "command";

Features OpsOf(const Finding& finding) {
  const auto module = ParseModule(finding.before_text);
  return module.ok() ? KindsOfOp(**module) : Features();
}

bool HasSiteOfCrash(const Finding& finding) {
  return finding.verdict == Verdict::kCrash && !finding.compiler.empty() &&
         absl::StrContains(finding.reason, kBeforeSiteOfCrash);
}

Features FeaturesOfCrash(const Finding& finding) {
  if (finding.compiler.empty()) {
    // A server has named the exception and its place.
    if (finding.reason.starts_with("the command raised ") &&
        absl::StrContains(finding.reason, " in "))
      return {finding.reason};
    const std::vector<std::string> words = PlainWords(finding.standard_error);
    Features features(words.begin(), words.end());
    features.insert(finding.reason);
    return features;
  }
  if (HasSiteOfCrash(finding)) {
    const std::pair<std::string_view, std::string_view> halves =
        absl::StrSplit(finding.reason, kBeforeSiteOfCrash);
    return {GistOf(halves.first), absl::StrCat("in ", halves.second)};
  }
  // A compiler's last words are in the reason. Without any, all its crashes
  // look alike but for the module.
  Features features;
  if (!absl::StrContains(finding.reason, ": ")) features = OpsOf(finding);
  features.insert(GistOf(finding.reason));
  if (const std::string check = FailedCheckOf(finding.reason); !check.empty())
    features.insert("in " + check);
  return features;
}

bool IsPartitioningStep(const Module& before, const Module& after) {
  return !devices::IsPartitioned(before) && devices::IsPartitioned(after);
}

Features FeaturesOf(const Finding& finding) {
  if (finding.verdict == Verdict::kCrash) return FeaturesOfCrash(finding);
  const auto before = ParseModule(finding.before_text);
  // Generated code has none of its module's instructions.
  const bool left_a_module =
      finding.observed.empty() && finding.buffer_assignment.empty();
  const auto after =
      ParseModule(left_a_module ? finding.after_text : "nothing = () tuple()");
  // One mistake in printing draws many complaints from the parser.
  if (!before.ok() || !after.ok()) return {"output that does not parse"};
  Features features = IsPartitioningStep(**before, **after)
                          ? KindsOfPartitioning(**before, **after)
                          : KindsOfChange(**before, **after);
  if (finding.compiler.empty()) return features;
  // What an expansion adds varies with every attribute.
  constexpr int64_t kMostAdded = 4;
  const auto is_added = [](const std::string& feature) {
    return feature.starts_with("added ");
  };
  if (std::ranges::count_if(features, is_added) > kMostAdded)
    std::erase_if(features, is_added);
  // A compiler has code of its own for these.
  features.merge(RareKindsOfType(**before));
  features.merge(KindsOfLoop(**before, **after));
  return features;
}

Features ChangesAtFault(const Finding& finding) {
  if (finding.verdict != Verdict::kMiscompile) return {};
  const auto before = ParseModule(finding.before_text);
  if (!before.ok()) return {};
  if (finding.pass == "codegen") return KindsOfKernel(**before, finding.kernel);
  const auto after = ParseModule(finding.after_text);
  const std::optional<Region> region =
      after.ok() ? FirstFaultyRegion(**before, **after) : std::nullopt;
  if (!region) return {};
  if (IsPartitioningStep(**before, **after))
    return KindsOfPartitioning(**before, region->before_name);
  Features changes = KindsOfChange(*region->before, *region->after);
  // Whatever a loop held goes with it.
  if (changes.contains("removed while")) return {};
  if (finding.compiler.empty()) return changes;
  // What one rule of a compiler leaves varies with types and shapes, and a
  // library call may mean the very ops that it replaced.
  Features replaced;
  for (const Instruction* op : region->before->entry()->instructions())
    replaced.insert(absl::StrCat("removed ", Name(op->opcode())));
  return replaced;
}

// As a line of a suppression file can hold it.
std::string Plain(std::string_view feature) {
  feature =
      absl::StripPrefix(absl::StripAsciiWhitespace(feature), "the command ");
  return absl::StrJoin(
      absl::StrSplit(feature, absl::ByAnyChar(",# \t\r\n"), absl::SkipEmpty()),
      " ");
}

// "attribute direction GE to LT" implies "attribute direction", and "gather to
// reshape" implies both "removed gather" and "added reshape".
bool Implies(std::string_view feature, std::string_view vague) {
  if (feature == vague) return true;
  if (absl::ConsumePrefix(&vague, "removed "))
    return feature.starts_with(absl::StrCat(vague, " to "));
  if (absl::ConsumePrefix(&vague, "added "))
    return feature.ends_with(absl::StrCat(" to ", vague));
  return vague.starts_with("attribute ") &&
         feature.starts_with(absl::StrCat(vague, " "));
}

bool IsOfSameStep(const Signature& a, const Signature& b) {
  return (a.pass == b.pass || (a.pass == kCommand && b.is_command)) &&
         a.rule == b.rule && a.verdict == b.verdict;
}

}  // namespace

std::optional<Signature> Signature::Parse(std::string_view text) {
  const std::pair<std::string_view, std::string_view> halves =
      absl::StrSplit(text, absl::MaxSplits(':', 1));
  const std::vector<std::string> words =
      absl::StrSplit(halves.first, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  if (words.size() != 2 && words.size() != 3) return std::nullopt;
  const std::optional<Verdict> verdict = VerdictNamed(words.back());
  if (!verdict) return std::nullopt;
  Signature signature = {words[0], words.size() == 3 ? words[1] : "", *verdict};
  for (const std::string_view feature :
       absl::StrSplit(halves.second, ',', absl::SkipWhitespace()))
    signature.features.insert(Plain(feature));
  return signature;
}

bool Signature::Covers(const Signature& other) const {
  return IsOfSameStep(*this, other) &&
         features.empty() == other.features.empty() &&
         std::ranges::includes(features, other.at_fault) &&
         std::ranges::all_of(features, [&](const std::string& feature) {
           return other.features.contains(feature) ||
                  other.circumstances.contains(feature);
         });
}

bool Signature::Resembles(const Signature& other) const {
  const auto is_named = [&](const std::string& change) {
    return features.empty() ||
           std::ranges::any_of(features, [&](const std::string& vague) {
             return Implies(change, vague);
           });
  };
  return IsOfSameStep(*this, other) &&
         std::ranges::all_of(other.at_fault, is_named) &&
         std::ranges::all_of(features, [&](const std::string& vague) {
           return std::ranges::any_of(other.features,
                                      [&](const std::string& feature) {
                                        return Implies(feature, vague);
                                      });
         });
}

std::string Signature::ToString() const {
  return absl::StrCat(is_command ? kCommand : pass, rule.empty() ? "" : " ",
                      rule, " ", Name(verdict), features.empty() ? "" : ": ",
                      absl::StrJoin(features, ", "));
}

Signature SignatureOf(const Finding& finding) {
  Signature signature = {finding.pass, finding.rule, finding.verdict};
  signature.is_command = !finding.pass_command.empty();
  // A finding of two modules alone has no pass at all.
  if (signature.is_command || !finding.compiler.empty() ||
      finding.pass.empty()) {
    for (const std::string& feature : FeaturesOf(finding))
      signature.features.insert(Plain(feature));
    if (signature.features.size() > 1) {
      std::ranges::set_intersection(
          signature.features, ChangesAtFault(finding),
          std::inserter(signature.at_fault, signature.at_fault.end()));
    }
  }
  if (HasSiteOfCrash(finding)) signature.circumstances = OpsOf(finding);
  return signature;
}

}  // namespace hlocheck
