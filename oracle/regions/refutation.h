// When a harmless sample of a wider region refutes the fault that a narrower
// one showed. The ops that were added may only make the fault hard to meet.
#ifndef HLOCHECK_ORACLE_REGIONS_REFUTATION_H_
#define HLOCHECK_ORACLE_REGIONS_REFUTATION_H_

#include <cstdint>
#include <optional>

#include "oracle/judgement.h"
#include "oracle/match/matcher.h"

namespace hlocheck {

// Of a miscompile, by what sampling alone made of its region.
Rarity RarityOf(const Judgement& sampled);

// The fault of a narrower region.
struct Suspicion {
  Rarity rarity = Rarity::kTentative;
  // Whether the wider region ends at a later op, which may undo the fault.
  bool ends_later = false;
  // Whether that op is a comparison, an argmax or the like.
  bool meets_a_decision = false;
  // Whether it starts at earlier ops, which may rule the fault out.
  bool starts_earlier = false;

  int64_t Key() const {
    return static_cast<int64_t>(rarity) << 3 | ends_later << 2 |
           meets_a_decision << 1 | starts_earlier;
  }
};

// Whether it is a pred, or an integer that is made of floats or picks a place.
bool IsDecision(const ValueGraph& graph, Value value);

// A harmless sample's region on the inputs that random ones hardly resemble, if
// one of them shows a miscompile. Adds what that took to `work`.
std::optional<Judgement> Confirm(const Suspicion& suspicion,
                                 const Judgement& sampled,
                                 const OracleOptions& options, double& work);

struct Objection {
  const char* reason;
  // Whether the fault is then Rarity::kDoubted.
  bool leaves_doubt = false;
};

// Nothing if the fault is refuted. `solved` is the harmless sample, with what
// the solver added.
std::optional<Objection> ObjectionTo(const Suspicion& suspicion,
                                     const Judgement& sampled,
                                     const Judgement& solved,
                                     const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_REFUTATION_H_
