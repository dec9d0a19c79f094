// Each labelled rewrite in corpus/pairs gets its verdict, with no witness
// given.
#include "tests/oracle/pairs.h"

#include <string>
#include <vector>

#include "finding/finding.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "oracle/oracle.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

using enum Verdict;

std::vector<Verdict> VerdictsFor(const std::string& label) {
  if (label == "exact") return {kIdentical};
  if (label == "real")
    return {kIdentical, kRounding, kSpecialValues, kUnspecified};
  if (label == "miscompile")
    return {kMiscompile, kInvalid};  // If a shape changed.
  return {VerdictNamed(label).value()};
}

class PairsTest : public testing::TestWithParam<LabelledPair> {};

TEST_P(PairsTest, GetsItsVerdictAndAWitnessThatShowsTheFaultAlone) {
  const LabelledPair& pair = GetParam();
  const Judgement judgement =
      Judge(*pair.before, *pair.after, {.given = pair.stress});
  ASSERT_THAT(VerdictsFor(pair.label), testing::Contains(judgement.verdict))
      << Name(judgement.verdict) << ": " << judgement.reason;
  if (judgement.verdict != kMiscompile) return;

  const Finding finding = Explain(*pair.before, *pair.after, judgement, {});
  const Arguments witness =
      WithLeaves(judgement.difference->witness, finding.witness);
  EXPECT_EQ(Judge(*pair.before, *pair.after,
                  {.seed = 99, .inputs = 0, .given = {witness}})
                .verdict,
            kMiscompile);
}

INSTANTIATE_TEST_SUITE_P(Corpus, PairsTest,
                         testing::ValuesIn(LoadLabelledPairs()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace hlocheck
