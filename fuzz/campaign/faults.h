// Keeps one finding for each fault.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_FAULTS_H_
#define HLOCHECK_FUZZ_CAMPAIGN_FAULTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "finding/finding.h"
#include "fuzz/campaign/signature.h"
#include "oracle/verdict.h"

namespace hlocheck {

// Of input.hlo or else before.hlo, in all computations; 0 if it does not parse.
int64_t InstructionCount(const Finding& finding);

struct KnownFault {
  explicit KnownFault(SavedFinding finding);

  // The smallest finding; its `count` is that of them all.
  SavedFinding saved;
  Signature signature;
  int64_t instructions = 0;
  // Whether repeats are only counted. The first few are shrunk too, for as long
  // as the finding is not small.
  bool settled = false;
};

// In order of discovery.
class FaultList {
 public:
  const std::vector<KnownFault>& all() const { return faults_; }
  std::vector<KnownFault>& all() { return faults_; }

  // Whether a settled fault covers the signature.
  bool IsRepeat(const Signature& signature) const;
  // If so, counts it there.
  bool CountRepeat(const Signature& signature);
  // Adds a fault, or folds it into one that covers it. It absorbs those that it
  // covers itself.
  void Add(KnownFault fault);
  // The same, for one whose repeats may have been counted already.
  void AddUncounted(KnownFault fault);

 private:
  std::vector<KnownFault> faults_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_FAULTS_H_
