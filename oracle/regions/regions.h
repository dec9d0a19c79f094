// Judges values that differ by cutting out their regions and sampling those.
// See docs/regions.md.
#ifndef HLOCHECK_ORACLE_REGIONS_REGIONS_H_
#define HLOCHECK_ORACLE_REGIONS_REGIONS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "interpreter/devices/signature.h"
#include "oracle/devices/device_region.h"
#include "oracle/devices/replication.h"
#include "oracle/judgement.h"
#include "oracle/match/matcher.h"
#include "oracle/regions/cut.h"
#include "oracle/regions/extract.h"
#include "oracle/regions/refutation.h"

namespace hlocheck {

// What is kept of a region's judgement.
struct RegionVerdict {
  Verdict verdict = Verdict::kIdentical;
  Verdict guarantee = Verdict::kIdentical;
  std::string reason;
  std::string cause;
  int64_t inputs = 0;
  bool proved = false;
  bool proved_over_reals = false;
  // Of a miscompile, or of one that this region did not refute.
  Rarity rarity = Rarity::kTentative;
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

  std::optional<Mismatch> Compare(ValuePair values,
                                  std::optional<Rarity> fault) override;
  std::optional<Trips> CountTrips(const OpenLoop& loop) override;

  // Of all the regions that Compare has accepted.
  Judgement Accepted();
  // Whether one of them holds a loop that could not be matched trip by trip.
  bool has_accepted_a_loop() const { return has_accepted_a_loop_; }
  // Adds what is proved of them all to the judgement of the step.
  void AddProofs(Judgement& judgement) const;
  // With the smallest region that shows it, if one does. Sampling each may take
  // `work`.
  Judgement Show(const Mismatch& mismatch, double work);
  // An input of the whole modules on which the two values differ, if sampling
  // finds one. It does not look inside a loop or a callee, or across devices.
  std::optional<Arguments> Reach(const Mismatch& mismatch) const;

 private:
  // A harmless verdict must refute the suspicion, if there is one.
  RegionVerdict Judge(const Cut& cut, const std::optional<Suspicion>& suspicion,
                      double most_work);
  // `sampled` is what sampling the region, or a projection of it, gave.
  Judgement Solve(const Region& region, const OracleOptions& options,
                  const Judgement& sampled);
  RegionVerdict Judge(const Region& region, const OracleOptions& options,
                      const std::optional<Suspicion>& suspicion,
                      double most_work);
  RegionVerdict Widen(const Cut& narrow, RegionVerdict verdict,
                      std::optional<Suspicion> suspicion);
  std::vector<int64_t> KindOf(const Cut& cut) const;
  OracleOptions OptionsFor(absl::Span<const Value> inputs) const;
  // The cut's region or, if it spans devices, those of the devices.
  absl::StatusOr<std::vector<DeviceCase>> CasesOf(const Cut& cut, Names names);
  bool SpansDevices(const Cut& cut) const;
  absl::StatusOr<Replication*> replication();
  Judgement ShowFirstCase(const Cut& cut, Verdict wanted, double work);
  Judgement Show(ValuePair values, ValuePair place, const Judgement& judgement,
                 double work);

  const Matcher& matcher_;
  const ValueGraph& graph_;
  const Module& before_;
  const Module& after_;
  const OracleOptions& options_;
  RegionCache& cache_;
  double most_work_;
  // Made for the first region that spans devices.
  devices::Signature signature_;
  std::unique_ptr<Replication> replication_;
  KnownRanges ranges_;
  // Of loops: the state whose first value is infinite or NaN.
  absl::flat_hash_set<Value> special_states_;
  Cutter cutter_{matcher_, ranges_};
  absl::flat_hash_map<std::vector<int64_t>, RegionVerdict> kinds_;
  double work_ = 0;
  int64_t solver_steps_ = 0;

  Judgement accepted_;
  bool has_accepted_a_loop_ = false;
  bool are_proved_ = true;
  bool are_proved_over_reals_ = true;
  // The values that earned its verdict.
  ValuePair worst_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_REGIONS_H_
