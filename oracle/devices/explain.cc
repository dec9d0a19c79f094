#include "oracle/devices/explain.h"

#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "hlo/text/source_location.h"
#include "interpreter/devices/signature.h"
#include "oracle/devices/partitioning.h"
#include "oracle/devices/plain_pair.h"
#include "oracle/explain/explain.h"
#include "oracle/sampling/sampling.h"

namespace hlocheck {

Judgement OnPlainestWholeArrays(const Module& before, const Module& after,
                                const Judgement& judgement,
                                const OracleOptions& options) {
  const absl::StatusOr<PlainPair> pair = PlainPair::Of(before, after);
  if (!pair.ok()) return judgement;
  OracleOptions replay = options;
  replay.inputs = 0;
  replay.given = {judgement.difference->witness};
  const Judgement plain =
      JudgeBySampling(pair->before(), pair->after(), replay);
  if (plain.verdict != judgement.verdict || !plain.difference) return judgement;
  return pair->Restated(
      OnPlainestWitness(pair->before(), pair->after(), plain, options));
}

Region FirstDivergenceOnDevices(const Module& before, const Module& after,
                                const Arguments& witness,
                                const OracleOptions& options) {
  if (IsPartitioning(before, after)) {
    if (std::optional<Region> wrong = FindWrongShards(before, after, options))
      return *std::move(wrong);
  }
  Counterparts first = {before.entry()->root(), after.entry()->root()};
  const absl::StatusOr<PlainPair> pair = PlainPair::Of(before, after);
  if (pair.ok() && !IsPartitioning(before, after)) {
    if (auto wholes = devices::WholeArguments(Literal::Tuple(witness).Leaves(),
                                              before, pair->signature())) {
      first = pair->Originals(FirstDivergence(pair->before(), pair->after(),
                                              {.witness = *std::move(wholes)},
                                              options.interpreter));
    }
  }
  Region place = {.before_name = first.before->name(),
                  .after_name = first.after->name(),
                  .source = SourceLocation(before, *first.before)};
  if (place.source.empty()) place.source = SourceLocation(after, *first.after);
  return place;
}

}  // namespace hlocheck
