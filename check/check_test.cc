// Steps, their judgement, blame and the tally.
#include "check/check.h"

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_replace.h"
#include "check/blame.h"
#include "check/pipeline.h"
#include "check/step.h"
#include "check/tally.h"
#include "check/tally_json.h"
#include "check/testing/planted.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "finding/replay.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/element_type.h"
#include "hlo/module.h"
#include "hlo/opcode.h"
#include "hlo/shape.h"
#include "hlo/testing/parse.h"
#include "nlohmann/json.hpp"
#include "oracle/verdict.h"
#include "passes/pass.h"

namespace hlocheck {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kNegations = R"(ENTRY e {
  x = f32[4] parameter(0)
  a = f32[4] negate(x)
  ROOT b = f32[4] negate(a) })";

// Sound rules fire before and after the wrong one.
constexpr std::string_view kShift = R"(ENTRY e {
  x = s32[] parameter(0)
  a = s32[] negate(x)
  b = s32[] negate(a)
  one = s32[] constant(1)
  s = s32[] shift-right-arithmetic(b, one)
  zero = s32[] constant(0)
  t = s32[] add(s, zero)
  c = s32[] negate(t)
  ROOT d = s32[] negate(c) })";

constexpr std::string_view kNotLess = R"(ENTRY e {
  x = f32[4] parameter(0)
  y = f32[4] parameter(1)
  less = pred[4] compare(x, y), direction=LT
  ROOT r = pred[4] not(less) })";

constexpr std::string_view kAddZero = R"(ENTRY e {
  x = f32[] parameter(0)
  zero = f32[] constant(0)
  ROOT r = f32[] add(x, zero) })";

constexpr std::string_view kUnknownCall = R"(ENTRY e {
  x = f32[4] parameter(0)
  a = f32[4] negate(x)
  b = f32[4] negate(a)
  ROOT r = f32[4] custom-call(b, x), custom_call_target="unknown" })";

std::vector<StepResult> Check(std::string_view hlo, const Pipeline& pipeline,
                              const CheckOptions& options = {}) {
  return CheckModule(MustParse(hlo), pipeline, options).value();
}

Pass PassThat(absl::StatusOr<PassResult> (*edit)(Module&)) {
  return {.name = "odd", .run = [edit](Module& module, const PassOptions&) {
            return edit(module);
          }};
}

class PlantedTest : public testing::Test {
 protected:
  StepResult CheckOn(std::string_view hlo, const CheckOptions& options = {}) {
    return Check(hlo, *pipeline_, options).front();
  }

  Tally TallyOf(const std::vector<std::string_view>& modules) {
    Tally tally = Tally::For(*pipeline_);
    for (const std::string_view hlo : modules) {
      tally.Add(Check(hlo, *pipeline_, {.measure_costs = true}));
    }
    return tally;
  }

  std::shared_ptr<const Pipeline> pipeline_ = BuiltInPasses({&PlantedPass()});
};

TEST_F(PlantedTest, SoundRuleIsNoFinding) {
  const StepResult result = CheckOn(kNegations);
  EXPECT_TRUE(result.changed());
  EXPECT_EQ(result.judgement.verdict, Verdict::kIdentical);
  EXPECT_TRUE(result.judgement.proved || result.judgement.inputs > 0);
  EXPECT_FALSE(result.is_finding());
}

TEST_F(PlantedTest, WrongRuleIsBlamedAmongSoundOnes) {
  const StepResult result = CheckOn(kShift);
  ASSERT_TRUE(result.is_finding());
  ASSERT_GE(result.step.fired.size(), 4);
  const Finding finding = MakeFinding(result, {});
  EXPECT_EQ(finding.verdict, Verdict::kMiscompile);
  EXPECT_EQ(finding.pass, "planted");
  EXPECT_EQ(finding.rule, "logical-shift");
  ASSERT_EQ(finding.witness.size(), 1);
  EXPECT_LT(finding.witness[0].GetInt(0), 0);
}

TEST_F(PlantedTest, RuleIsHeldToItsOwnGuarantee) {
  const StepResult broken = CheckOn(kNotLess);
  EXPECT_EQ(broken.judgement.verdict, Verdict::kSpecialValues);
  ASSERT_TRUE(broken.is_finding());
  const Finding finding = MakeFinding(broken, {});
  EXPECT_EQ(finding.rule, "not-of-less");
  EXPECT_EQ(finding.allowed, Verdict::kIdentical);

  const StepResult kept = CheckOn(kAddZero);
  EXPECT_EQ(kept.judgement.verdict, Verdict::kSpecialValues);
  EXPECT_FALSE(kept.is_finding());

  EXPECT_FALSE(
      CheckOn(absl::StrReplaceAll(kNotLess, {{"f32", "s32"}})).is_finding());
}

TEST_F(PlantedTest, UsersBarCanBeStricterThanTheGuarantee) {
  const StepResult result =
      CheckOn(kAddZero, {.oracle = {.allowed = Verdict::kRounding}});
  EXPECT_TRUE(result.is_finding());
  EXPECT_FALSE(result.broke_guarantee);
}

TEST_F(PlantedTest, SameFindingIsSavedInTheSameFolder) {
  const std::filesystem::path parent = testing::TempDir() + "/saved";
  const Finding shift = MakeFinding(CheckOn(kShift), {});
  const SavedFinding saved = SaveFinding(shift, parent, "../a b");
  EXPECT_EQ(saved.folder.parent_path(), parent);
  EXPECT_EQ(ReadFinding(saved.folder).value().rule, "logical-shift");
  EXPECT_EQ(SaveFinding(shift, parent, "../a b").folder, saved.folder);
  EXPECT_NE(
      SaveFinding(MakeFinding(CheckOn(kNotLess), {}), parent, "../a b").folder,
      saved.folder);
}

TEST_F(PlantedTest, TallyCountsVerdictsRulesAndCosts) {
  const Tally tally = TallyOf({kNegations, kShift, kAddZero});
  const PassTally& pass = tally.passes.at(0);
  EXPECT_EQ(pass.checks, 3);
  EXPECT_EQ(pass.changed, 3);
  EXPECT_EQ(pass.findings, 1);
  EXPECT_THAT(pass.verdicts, ElementsAre(1, 0, 1, 0, 0, 1, 0, 0));
  EXPECT_THAT(pass.rules, ElementsAre(NamedCount{"double-negation", 3},
                                      NamedCount{"add-zero", 2},
                                      NamedCount{"not-of-less", 0},
                                      NamedCount{"logical-shift", 1}));
  EXPECT_THAT(pass.rules_proved, ElementsAre(NamedCount{"double-negation", 1}));
  EXPECT_THAT(pass.rules_proved_over_reals,
              testing::Contains(testing::Field(&NamedCount::name, "add-zero")));
  EXPECT_EQ(pass.flops.before, 8 + 6 + 1);
  EXPECT_LT(pass.flops.after, pass.flops.before);
  EXPECT_EQ(tally.Worst(), Verdict::kMiscompile);
}

TEST_F(PlantedTest, TallyCountsAModuleOnceForARepeatedPass) {
  pipeline_ = BuiltInPasses({&PlantedPass(), &PlantedPass()});
  const Tally tally = TallyOf({kNegations});
  ASSERT_EQ(tally.passes.size(), 1);
  EXPECT_EQ(tally.passes[0].checks, 1);
  EXPECT_EQ(tally.passes[0].changed, 1);
}

TEST_F(PlantedTest, TallyLeavesOutRulesThatAreOff) {
  pipeline_ = BuiltInPasses(
      {&PlantedPass()},
      {.disabled_rules = {"logical-shift"}, .weakest = Guarantee::kRounding});
  EXPECT_THAT(TallyOf({kShift}).passes[0].rules,
              ElementsAre(NamedCount{"double-negation", 2},
                          NamedCount{"not-of-less", 0}));
}

TEST_F(PlantedTest, TalliesMergeAndSurviveJson) {
  Tally merged = TallyOf({kShift});
  merged.Merge(TallyOf({kNegations, kAddZero}));
  EXPECT_EQ(merged, TallyOf({kAddZero, kNegations, kShift}));
  EXPECT_EQ(TallyFromJson(TallyToJson(merged)).value(), merged);
  for (const char* text : {"{}", "[1]", R"([{"name": "a"}])"}) {
    EXPECT_FALSE(TallyFromJson(nlohmann::ordered_json::parse(text)).ok());
  }
}

TEST_F(PlantedTest, CampaignIsInconclusiveOnlyIfNothingWasSettled) {
  pipeline_ = PassCommand("sed 's/unknown/other/'");
  Tally tally = TallyOf({kUnknownCall});
  EXPECT_EQ(tally.WorstSettled(), Verdict::kInconclusive);
  ASSERT_EQ(tally.passes[0].causes.size(), 1);
  EXPECT_EQ(TallyFromJson(TallyToJson(tally)).value(), tally);

  pipeline_ = BuiltInPasses({&PlantedPass()});
  tally.Merge(TallyOf({kAddZero}));
  EXPECT_EQ(tally.Worst(), Verdict::kInconclusive);
  EXPECT_EQ(tally.WorstSettled(), Verdict::kSpecialValues);
}

TEST(CheckTest, MisbehavingPassIsAFindingAndItsOutputIsPassedOver) {
  using Result = absl::StatusOr<PassResult>;
  const struct {
    Result (*edit)(Module&);
    Verdict verdict;
    std::string_view reason;
  } cases[] = {
      {[](Module&) -> Result { return absl::InternalError("stuck"); },
       Verdict::kCrash, "stuck"},
      {[](Module& module) -> Result {
         module.entry()->root()->set_opcode(Opcode::kAbs);
         throw std::out_of_range("too far");
       },
       Verdict::kCrash, "too far"},
      {[](Module& module) -> Result {
         module.entry()->root()->set_opcode(Opcode::kAbs);
         return PassResult{.changed = false};
       },
       Verdict::kInvalid, "said that it had not"},
      {[](Module& module) -> Result {
         module.entry()->root()->set_shape(Shape(ElementType::kF32, {5}));
         return PassResult{.changed = true};
       },
       Verdict::kInvalid, "f32[5]"},
  };
  for (const auto& [edit, verdict, reason] : cases) {
    SCOPED_TRACE(reason);
    const Pass pass = PassThat(edit);
    const std::vector<StepResult> results =
        Check(kNegations, *BuiltInPasses({&pass, &PlantedPass()}));
    ASSERT_TRUE(results[0].is_finding());
    const Finding finding = MakeFinding(results[0], {});
    EXPECT_EQ(finding.verdict, verdict);
    EXPECT_THAT(finding.reason, HasSubstr(reason));
    EXPECT_EQ(results[1].step.before, results[0].step.before);
    EXPECT_TRUE(results[1].changed());
    EXPECT_FALSE(results[1].is_finding());
  }
}

using PassOutcome = absl::StatusOr<PassResult>;

PassOutcome MakeRootAbs(Module& module) {
  module.entry()->root()->set_opcode(Opcode::kAbs);
  return PassResult{.changed = true};
}

TEST(CheckTest, OnlyTheStepThatWentWrongIsAFinding) {
  const Pass wrong = PassThat(MakeRootAbs);
  std::vector<std::string> begun;
  const std::vector<StepResult> results = Check(
      kNegations, *BuiltInPasses({&wrong, &PlantedPass(), &wrong}),
      {.on_pass = [&](std::string_view pass) { begun.emplace_back(pass); }});
  EXPECT_THAT(begun, ElementsAre("odd", "planted", "odd"));
  EXPECT_EQ(results[0].judgement.verdict, Verdict::kMiscompile);
  EXPECT_TRUE(results[1].is_idle());
  EXPECT_EQ(results[2].judgement.verdict, Verdict::kIdentical);
}

TEST(CheckTest, GuardedPassThatDiesIsACrashThatReplaysWithItsFlags) {
  const Pass dying = PassThat([](Module&) -> PassOutcome { std::abort(); });
  const std::vector<StepResult> results = Check(
      kNegations,
      *BuiltInPasses({&dying, &PlantedPass()}, {.disabled_rules = {"add-zero"}})
           ->Guarded(7));
  EXPECT_EQ(results[0].judgement.verdict, Verdict::kCrash);
  EXPECT_TRUE(results[1].changed());
  EXPECT_EQ(ReplayCommand(MakeFinding(results[0], {}), ""),
            "hlocheck check before.hlo --passes odd --pass-timeout 7 "
            "--disable-rules add-zero");
}

TEST(CheckTest, CommandsComplaintNamesNoTemporaryFile) {
  const Finding finding = MakeFinding(
      Check(kNegations, *PassCommand("echo {}:3: no >&2; false"))[0], {});
  EXPECT_EQ(finding.standard_error, "before.hlo:3: no\n");
}

TEST(CheckTest, CommandThatOnlyRespellsChangesNothing) {
  EXPECT_FALSE(
      Check(kNegations, *PassCommand("sed 's/ = /  =  /'"))[0].changed());
}

TEST(CheckTest, AChangeToTheHeaderAloneIsJudged) {
  EXPECT_TRUE(
      Check(kNegations, *PassCommand("sed '1s/$/, replica_count=2/'"))[0]
          .changed());
}

TEST(CheckTest, OutputBeyondTheParsersLimitIsNotCalledInvalid) {
  const auto command = PassCommand("sed 's/constant(0)/constant(1)/'", {},
                                   {.max_constant_bytes = 1});
  EXPECT_EQ(Check(kAddZero, *command)[0].judgement.verdict,
            Verdict::kInconclusive);
}

}  // namespace
}  // namespace hlocheck
