// Judges one region, whatever the size of its arrays.
#ifndef HLOCHECK_ORACLE_REGIONS_SAMPLE_H_
#define HLOCHECK_ORACLE_REGIONS_SAMPLE_H_

#include "oracle/judgement.h"

namespace hlocheck {

struct RegionSample {
  // Its `region` is the pair that was run, which may be a projection.
  Judgement judgement;
  // An estimate of the work that it took.
  double work = 0;
};

// `options.ranges` are those of the region's inputs, and `most_work` bounds one
// run. A costly region whose sides are far apart is called a miscompile at
// once, with no difference: most are wrong guesses, and ShowRegion judges the
// rest in full.
RegionSample SampleRegion(const Region& region, const OracleOptions& options,
                          double most_work);

// The same, for a reader: at its real size if the witness stays small, and else
// as the one element that shows the verdict.
Judgement ShowRegion(const Region& region, const OracleOptions& options,
                     double most_work);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_SAMPLE_H_
