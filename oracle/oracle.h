// May one module stand for another? See docs/verdicts.md.
#ifndef HLOCHECK_ORACLE_ORACLE_H_
#define HLOCHECK_ORACLE_ORACLE_H_

#include <memory>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// `before` must verify, and `options.given` must fit its parameters. An `after`
// that does not verify is `invalid`.
Judgement Judge(const Module& before, const Module& after,
                const OracleOptions& options = {});

struct RegionCache;

// Judges many pairs, such as the steps of a pipeline, and each kind of region
// in them once. Not thread-safe.
class Oracle {
 public:
  explicit Oracle(OracleOptions options);

  // The conditions are those of the function Judge.
  Judgement Judge(const std::shared_ptr<const Module>& before,
                  const std::shared_ptr<const Module>& after);

 private:
  OracleOptions options_;
  std::shared_ptr<RegionCache> cache_;
};

// Does `module`, which must verify, allow `result` on `arguments`? A result of
// another shape is `invalid`.
Judgement JudgeResult(const Module& module, const Arguments& arguments,
                      const Literal& result, const OracleOptions& options = {});

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ORACLE_H_
