// The matchers and the property catch planted faults, and nothing else.
#include <string>
#include <string_view>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/str_replace.h"
#include "check/pipeline.h"
#include "check/testing/planted.h"
#include "fuzz/generator/generator.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "passes/pass.h"
#include "tests/soundness/matchers.h"
#include "tests/soundness/property.h"

namespace hlocheck {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kNotLess = R"(ENTRY e {
  x = f32[4] parameter(0)
  y = f32[4] parameter(1)
  less = pred[4] compare(x, y), direction=LT
  ROOT r = pred[4] not(less) })";

PassCheck CheckEdited(std::string_view from, std::string_view to) {
  return CheckPass(PlantedPass(), absl::StrReplaceAll(kNotLess, {{from, to}}));
}

std::shared_ptr<const Pipeline> PlantedWithout(
    const std::vector<std::string>& rules) {
  return BuiltInPasses({&PlantedPass()}, {.disabled_rules = rules});
}

TEST(MatcherTest, SoundChangeMatches) {
  EXPECT_THAT(
      CheckEdited("f32", "s32"),
      AllOf(Fired("not-of-less"), Not(Fired("add-zero")), IsSound(), IsProved(),
            Preserves(Guarantee::kIdentical), Not(IsUnchanged())));
}

TEST(MatcherTest, BrokenGuaranteeIsUnsoundAndExplained) {
  const PassCheck check = CheckPass(PlantedPass(), kNotLess);
  EXPECT_THAT(check, AllOf(Fired("not-of-less"), Not(IsSound()),
                           Not(Preserves(Guarantee::kSpecialValues))));
  EXPECT_THAT(testing::PrintToString(check),
              AllOf(HasSubstr("not-of-less"), HasSubstr("nan"),
                    HasSubstr("direction=GE")));
}

TEST(MatcherTest, PreservesCanAskForMoreThanTheRulePromises) {
  EXPECT_THAT(CheckPass(PlantedPass(), R"(ENTRY e {
                x = f32[] parameter(0)
                zero = f32[] constant(0)
                ROOT r = f32[] add(x, zero) })"),
              AllOf(IsSound(), Preserves(Guarantee::kSpecialValues),
                    Not(Preserves(Guarantee::kRounding)), Not(IsProved()),
                    IsProvedOverTheReals()));
}

TEST(MatcherTest, NoChangeIsNoEvidenceOfSoundness) {
  EXPECT_THAT(CheckEdited("LT", "EQ"), AllOf(IsUnchanged(), Not(IsSound())));
}

TEST(MatcherTest, TextThatIsNoModuleMatchesNothing) {
  const PassCheck check = CheckEdited("not(less)", "not(lesser)");
  EXPECT_THAT(check, Not(AnyOf(IsSound(), IsUnchanged(), IsProvedOverTheReals(),
                               Preserves(Guarantee::kSpecialValues))));
  EXPECT_THAT(check.description, HasSubstr("lesser"));
}

TEST(PropertyTest, CatchesAWrongRuleAndShrinksItsModule) {
  const absl::Status status =
      HoldsOnRandomModules(*PlantedWithout({"not-of-less"}), {.modules = 5000});
  EXPECT_THAT(status.message(),
              AllOf(HasSubstr("miscompile"), HasSubstr("logical-shift"),
                    HasSubstr("Before:")));
  // Both modules, each of one op and its operands, and the explanation.
  EXPECT_LT(absl::c_count(status.message(), '\n'), 35) << status.message();
}

TEST(PropertyTest, MutatedExamplesReachARarePattern) {
  const Generator mutator =
      Generator::Create({.corpus = {MustParse(kNotLess)}}).value();
  EXPECT_THAT(HoldsOnRandomModules(*PlantedWithout({"logical-shift"}),
                                   {.generators = {mutator}})
                  .message(),
              HasSubstr("not-of-less"));
}

TEST(PropertyTest, SoundRulesHold) {
  EXPECT_EQ(
      HoldsOnRandomModules(*PlantedWithout({"not-of-less", "logical-shift"})),
      absl::OkStatus());
}

TEST(PropertyTest, PassThatChangesNothingIsNotTested) {
  const auto idle = BuiltInPasses({&PlantedPass()}, {.max_firings = 0});
  EXPECT_THAT(HoldsOnRandomModules(*idle, {.modules = 20}).message(),
              HasSubstr("made no change"));
}

}  // namespace
}  // namespace hlocheck
