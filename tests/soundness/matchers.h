// googletest matchers for a pass on one module. See docs/testing-a-pass.md.
//
//   EXPECT_THAT(CheckPass(MyPass(), kHlo), AllOf(Fired("my-rule"), IsSound()));
#ifndef HLOCHECK_TESTS_SOUNDNESS_MATCHERS_H_
#define HLOCHECK_TESTS_SOUNDNESS_MATCHERS_H_

#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "passes/pass.h"

namespace hlocheck {

struct PassCheck {
  // Nothing if the text is no module; then no matcher matches.
  std::optional<Judgement> judgement;
  bool changed = false;
  bool is_finding = false;
  std::vector<std::string> fired;
  // The module that the pass left.
  std::string after;
  // What a failing test prints.
  std::string description;
};

std::ostream& operator<<(std::ostream& out, const PassCheck& check);

// Runs the pass on HLO text and judges the result. A finding is saved among the
// test's undeclared outputs.
PassCheck CheckPass(const Pass& pass, std::string_view hlo,
                    const OracleOptions& options = {});

// The pass changed the module, the oracle could tell, and it found nothing: no
// miscompile, and no rule that did worse than its guarantee.
testing::Matcher<const PassCheck&> IsSound();
// IsSound, and no worse than `guarantee` on this module.
testing::Matcher<const PassCheck&> Preserves(Guarantee guarantee);
// IsSound, and the verdict holds for every input of this module's shapes.
testing::Matcher<const PassCheck&> IsProved();
// IsProved, or sound and proved the same with floats taken as real numbers.
testing::Matcher<const PassCheck&> IsProvedOverTheReals();
testing::Matcher<const PassCheck&> Fired(std::string rule);
// The pass ran, and left the module as it was.
testing::Matcher<const PassCheck&> IsUnchanged();

}  // namespace hlocheck

#endif  // HLOCHECK_TESTS_SOUNDNESS_MATCHERS_H_
