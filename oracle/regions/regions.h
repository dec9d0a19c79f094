// Judges values that differ by cutting out their regions and sampling those.
// See docs/regions.md.
#ifndef HLOCHECK_ORACLE_REGIONS_REGIONS_H_
#define HLOCHECK_ORACLE_REGIONS_REGIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "oracle/judgement.h"
#include "oracle/match/matcher.h"
#include "oracle/regions/cut.h"

namespace hlocheck {

// What is kept of a region's judgement.
struct RegionVerdict {
  Verdict verdict = Verdict::kIdentical;
  Verdict guarantee = Verdict::kIdentical;
  std::string reason;
  std::string cause;
  int64_t inputs = 0;
  bool exhaustive = false;
};

// By the regions' text. It holds for one set of options.
struct RegionCache {
  absl::flat_hash_map<std::string, RegionVerdict> verdicts;
};

class Regions : public RegionJudge {
 public:
  // The matcher is that of the modules. All outlive it. Once the regions have
  // taken `most_work`, the rest are not judged.
  Regions(const Matcher& matcher, const Module& before, const Module& after,
          const OracleOptions& options, RegionCache& cache, double most_work);

  std::optional<Mismatch> Compare(ValuePair values, bool is_widening) override;
  std::optional<int64_t> CountTrips(const OpenLoop& loop) override;

  // Of all the regions that Compare has accepted.
  Judgement Accepted();
  // With the smallest region that shows it, if one does.
  Judgement Show(const Mismatch& mismatch);

 private:
  // With `must_agree`, a harmless verdict also needs AgreeOverTheReals.
  RegionVerdict Judge(const Cut& cut, bool must_agree, double most_work);
  RegionVerdict Widen(const Cut& narrow, RegionVerdict verdict);
  std::vector<int64_t> KindOf(const Cut& cut) const;
  OracleOptions OptionsFor(const Cut& cut) const;
  Judgement Show(ValuePair values, ValuePair place, const Judgement& judgement);

  const Matcher& matcher_;
  const ValueGraph& graph_;
  const Module& before_;
  const Module& after_;
  const OracleOptions& options_;
  RegionCache& cache_;
  double most_work_;
  KnownRanges ranges_;
  // Of loops: the state whose first value is infinite or NaN.
  absl::flat_hash_set<Value> special_states_;
  Cutter cutter_{matcher_, ranges_};
  absl::flat_hash_map<std::vector<int64_t>, RegionVerdict> kinds_;
  double work_ = 0;

  Judgement accepted_ = {.proved = true};
  // The values that earned its verdict.
  ValuePair worst_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_REGIONS_H_
