// What a run of modules exercised.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_COUNTS_H_
#define HLOCHECK_FUZZ_CAMPAIGN_COUNTS_H_

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "check/tally.h"
#include "hlo/element_type.h"
#include "hlo/module.h"
#include "hlo/opcode.h"

namespace hlocheck {

struct Counts {
  static constexpr int kTypeCount = static_cast<int>(ElementType::kBuffer) + 1;

  // Counts the module, its ops and its types. Its steps go into `tally`.
  void AddModule(const Module& module);
  void Abandon(std::string why);
  void Merge(const Counts& other);

  // By name. Ops that no interpreter could run alone, such as collectives, are
  // not listed.
  std::vector<std::string> OpsNeverReached() const;
  std::vector<std::string> TypesNeverReached() const;

  int64_t TotalSuppressed() const;

  bool operator==(const Counts&) const = default;

  int64_t modules = 0;
  Tally tally;
  // The modules that held each opcode, and each element type.
  std::array<int64_t, kOpcodeCount> ops = {};
  std::array<int64_t, kTypeCount> types = {};
  // Modules on which hlocheck itself, and no pass, died or ran out of time.
  int64_t abandoned = 0;
  // A line on each of the first few.
  std::vector<std::string> why_abandoned;
  // For each line of --suppress, the findings that it stood for.
  std::map<std::string, int64_t> suppressed;
};

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_COUNTS_H_
