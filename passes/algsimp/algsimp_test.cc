// Each rule is run alone, and held to its guarantee by the oracle.
#include "passes/algsimp/algsimp.h"

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "hlo/text/load.h"
#include "hlo/text/printer.h"
#include "oracle/oracle.h"

namespace hlocheck {
namespace {

using ::testing::ElementsAre;

const Rule& RuleNamed(std::string_view name) {
  const auto rule = std::ranges::find(AlgsimpRules(), name, &Rule::name);
  CHECK(rule != AlgsimpRules().end()) << name;
  return *rule;
}

// Enough for nearly all that the default budget proves here, in far less time.
const OracleOptions kQuick = {.solver_steps = 300'000};

// Returns whether the rule fired on `before`, and expects its guarantee if so.
bool FiresSoundly(const Rule& rule, const Module& before,
                  const OracleOptions& options = kQuick) {
  constexpr Verdict kPromised[] = {Verdict::kIdentical, Verdict::kRounding,
                                   Verdict::kSpecialValues};
  const std::unique_ptr<Module> after = before.Clone();
  const auto result = MakeRulePass("one", "", {rule}).run(*after, {});
  EXPECT_EQ(result.status(), absl::OkStatus()) << PrintModule(before);
  if (!result.ok() || !result->changed) return false;
  const Judgement judgement = Judge(before, *after, options);
  EXPECT_TRUE(!IsFinding(judgement.verdict) &&
              judgement.guarantee <=
                  kPromised[static_cast<int>(rule.guarantee)])
      << rule.name << " is " << Name(judgement.verdict) << ": "
      << judgement.reason << "\n"
      << PrintModule(before) << PrintModule(*after);
  return true;
}

TEST(AlgsimpTest, RulesHaveNamesAndFormulasOfTheirOwn) {
  std::set<std::string_view> texts;
  for (const Rule& rule : AlgsimpRules()) {
    EXPECT_TRUE(texts.insert(rule.name).second) << rule.name;
    EXPECT_TRUE(texts.insert(rule.formula).second) << rule.formula;
  }
}

class RuleExampleTest : public testing::TestWithParam<Rule> {};

TEST_P(RuleExampleTest, FiresAloneAndKeepsItsGuarantee) {
  EXPECT_TRUE(FiresSoundly(GetParam(), *MustParse(GetParam().example)));
}

TEST_P(RuleExampleTest, FiresAmongTheOthersWhichThenSettle) {
  const std::unique_ptr<Module> before = MustParse(GetParam().example);
  const std::unique_ptr<Module> after = before->Clone();
  const Pass& pass = AlgsimpPass();
  EXPECT_TRUE(std::ranges::any_of(
      pass.run(*after, {}).value().fired,
      [&](int r) { return pass.rules[r].name == GetParam().name; }));
  EXPECT_LE(Judge(*before, *after, {.solver_steps = 0}).verdict,
            Verdict::kSpecialValues);
  EXPECT_FALSE(pass.run(*after, {}).value().changed);
}

// The type of the example's first array is replaced with each other in turn.
TEST_P(RuleExampleTest, KeepsItsGuaranteeInEveryType) {
  const std::string_view example = GetParam().example;
  const size_t bracket = example.find('[');
  const size_t start = example.rfind(' ', bracket) + 1;
  const std::string_view original = example.substr(start, bracket + 1 - start);
  for (const ElementType type : AllArrayTypes()) {
    const auto module = ParseAndVerify(absl::StrReplaceAll(
        example, {{original, absl::StrCat(Name(type), "[")}}));
    if (module.ok()) {
      FiresSoundly(GetParam(), **module, {.inputs = 16, .search = false});
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, RuleExampleTest, testing::ValuesIn(AlgsimpRules()),
                         [](const testing::TestParamInfo<Rule>& info) {
                           return absl::StrReplaceAll(info.param.name,
                                                      {{"-", "_"}});
                         });

// A rule's example with `from` replaced by `to`.
struct Variation {
  std::string_view rule;
  std::string_view from;
  std::string_view to;
};

bool FiresSoundlyOn(const Variation& variation) {
  const Rule& rule = RuleNamed(variation.rule);
  const std::string text =
      absl::StrReplaceAll(rule.example, {{variation.from, variation.to}});
  EXPECT_NE(text, rule.example);
  return FiresSoundly(rule, *MustParse(text));
}

TEST(AlgsimpTest, LeavesNearMissesAlone) {
  constexpr Variation kNearMisses[] = {
      {"multiply-by-zero", "s32", "f32"},
      {"subtract-self", "s32", "f32"},
      {"double-negation", "f32", "f8e8m0fnu"},
      {"signed-divide-as-shifts", "(8)", "(-2147483648)"},
      {"signed-divide-as-shifts", "(8)", "(-8)"},
      {"remainder-as-mask", "u32", "s32"},
      {"divide-by-constant", "(41)", "(3e38)"},
      {"divide-by-constant", "(41)", "(1e-39)"},
      {"divide-of-divide", "f32", "s32"},
      {"log-of-exp", "f32", "c64"},
      {"sqrt-of-square", "f32", "c64"},
      {"abs-of-nonnegative", "f32", "s8"},
      {"repeated-operand", "f32", "c64"},
      {"shift-everything-out", "shift-left", "shift-right-arithmetic"},
      {"compare-self", "s32", "f32"},
      {"not-of-comparison", "s32", "f32"},
      {"equality-with-offset", "EQ", "LT"},
      {"compare-widened", "s32", "u32"},
      {"select-as-minimum", "s32", "f32"},
      {"convert-of-widening", "s8", "s64"},
      {"reduce-no-precision", "exponent_bits=8", "exponent_bits=5"},
      {"same-layout", "{0,1} copy", "{1,0} copy"},
      {"slice-of-one-piece", "[3:5]", "[2:4]"},
      {"slice-of-padded-data", "[4:7:2]", "[4:6]"},
      {"slice-of-padding", "[0:1]}", "[2:3]}"},
      {"pad-of-pad", "1_0_1", "-1_0_1"},
      {"rejoin-slices", "[1:3]", "[0:2]"},
      {"read-back-update", "(y, i)", "(y, negate(i))"},
      {"gather-from-iota", "s32", "u2"},
      {"scatter-identities", "add", "multiply"},
      {"reduce-of-reduce", "constant(0)", "constant(10)"},
      {"reduce-of-reduce", "add(a, b)", "subtract(a, b)"},
      {"reduce-of-reduce", "add(a, b)", "add(a, a)"},
      {"sum-of-copies", "constant(0)", "constant(1)"},
      {"pad-into-reduce-window", "2_1", "-2_1"},
      {"pad-into-reduce-window", "constant(0)", "constant(1)"},
      {"pad-into-convolution", "constant(0)", "constant(1)"},
  };
  for (const Variation& miss : kNearMisses) {
    EXPECT_FALSE(FiresSoundlyOn(miss)) << miss.rule << " with " << miss.to;
  }
}

TEST(AlgsimpTest, IsRightInCorners) {
  constexpr Variation kCorners[] = {
      {"subtract-constant", "2.5", "0"},
      {"shift-everything-out", "(32)", "(-1)"},
      {"shift-of-shift", "(2)", "(7)"},
      {"redundant-bound", "LT", "GE"},
      {"redundant-bound", "and", "or"},
      {"select-as-minimum", "compare(x, y)", "compare(y, x)"},
      {"crop-as-slice", "-1_2_1", "-9_5_1"},
      {"pad-of-pad", "2_1", "-8_5"},
      {"dynamic-slice-as-slice", "s32[] constant(5)",
       "u32[] constant(4294967295)"},
      {"dynamic-slice-of-dynamic-slice", "s32", "u64"},
      {"dynamic-slice-of-dynamic-slice", "s32", "s2"},
      {"update-as-pad", "constant(2)", "constant(-1)"},
      {"update-as-pad", "constant(2)", "constant(9)"},
      {"scatter-at-constant", "{2}", "{4}"},
      {"scatter-at-constant", "{2}", "{-1}"},
      {"reduce-of-reduce", "add(a, b)", "maximum(b, a)"},
      {"pad-into-reduce-window", "2_1", "2_1_2"},
      {"pad-into-reduce-window", "pad=1_0", "pad=-3_0"},
  };
  for (const Variation& corner : kCorners) {
    EXPECT_TRUE(FiresSoundlyOn(corner)) << corner.rule << " with " << corner.to;
  }
}

TEST(AlgsimpTest, RenumbersReducedDimensionsInAnyOrderOfListing) {
  const std::unique_ptr<Module> module = MustParse(R"(
      f { c = maximum(s32[] parameter(0), s32[] parameter(1)) }
      g { c = maximum(s32[] parameter(0), s32[] parameter(1)) }
      ENTRY e {
        x = s32[2,3,4,5,6] parameter(0)
        y = s32[3,4,6] reduce(x, s32[] constant(10)),
            dimensions={3,0}, to_apply=f
        r = s32[4] reduce(y, s32[] constant(10)),
            dimensions={2,0}, to_apply=g })");
  EXPECT_TRUE(FiresSoundly(RuleNamed("reduce-of-reduce"), *module));
  ASSERT_TRUE(AlgsimpPass().run(*module, {}).ok());
  EXPECT_THAT(module->entry()->root()->dimensions(), ElementsAre(0, 1, 3, 4));
}

}  // namespace
}  // namespace hlocheck
