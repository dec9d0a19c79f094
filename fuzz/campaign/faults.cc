#include "fuzz/campaign/faults.h"

#include <algorithm>
#include <memory>
#include <set>
#include <string_view>
#include <utility>

#include "fuzz/reducer/specimen.h"
#include "hlo/text/parser.h"

namespace hlocheck {
namespace {

// How many findings of a fault are shrunk in the hope of a small one.
constexpr int64_t kMostShrunk = 4;

bool IsSmaller(const KnownFault& a, const KnownFault& b) {
  return std::pair(a.instructions, a.saved.finding.before_text.size()) <
         std::pair(b.instructions, b.saved.finding.before_text.size());
}

void Absorb(KnownFault& kept, const KnownFault& other) {
  Finding& finding = kept.saved.finding;
  const Finding& repeat = other.saved.finding;
  finding.count += repeat.count;
  std::set<std::string>& sources = finding.other_sources;
  sources.insert(repeat.other_sources.begin(), repeat.other_sources.end());
  if (repeat.divergence) sources.insert(repeat.divergence->source);
  if (finding.divergence) sources.erase(finding.divergence->source);
  sources.erase("");
  kept.settled |= other.settled || finding.count >= kMostShrunk;
}

auto FindSettled(auto& faults, const Signature& signature) {
  return std::ranges::find_if(faults, [&](const KnownFault& fault) {
    return fault.settled && fault.signature.Covers(signature);
  });
}

}  // namespace

int64_t InstructionCount(const Finding& finding) {
  const auto before = ParseModule(
      finding.input_text.empty() ? finding.before_text : finding.input_text);
  return before.ok() ? (*before)->InstructionCount() : 0;
}

KnownFault::KnownFault(SavedFinding finding)
    : saved(std::move(finding)),
      signature(SignatureOf(saved.finding)),
      instructions(InstructionCount(saved.finding)),
      settled(instructions <= kSmallEnough) {
  saved.finding.fault = signature.ToString();
}

bool FaultList::IsRepeat(const Signature& signature) const {
  return FindSettled(faults_, signature) != faults_.end();
}

bool FaultList::CountRepeat(const Signature& signature) {
  const auto known = FindSettled(faults_, signature);
  if (known == faults_.end()) return false;
  ++known->saved.finding.count;
  return true;
}

void FaultList::Add(KnownFault fault) {
  for (KnownFault& known : faults_) {
    if (!known.signature.Covers(fault.signature)) continue;
    if (known.signature == fault.signature && IsSmaller(fault, known)) {
      std::swap(known, fault);
    }
    return Absorb(known, fault);
  }
  std::erase_if(faults_, [&](const KnownFault& known) {
    if (!fault.signature.Covers(known.signature)) return false;
    Absorb(fault, known);
    return true;
  });
  faults_.push_back(std::move(fault));
}

void FaultList::AddUncounted(KnownFault fault) {
  if (std::ranges::any_of(faults_, [&](const KnownFault& known) {
        return known.signature.Covers(fault.signature);
      })) {
    fault.saved.finding.count = 0;
  }
  Add(std::move(fault));
}

}  // namespace hlocheck
