#include "fuzz/reducer/reducer.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "fuzz/generator/generator.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "hlo/text/printer.h"
#include "hlo/verifier/verifier.h"
#include "hlo/verifier/xla_rules.h"
#include "interpreter/interpreter.h"

namespace hlocheck {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Each element of an argument is its own offset.
Specimen SpecimenOf(std::string_view text) {
  Specimen specimen = {MustParse(text)};
  for (const Instruction* parameter : specimen.module->entry()->Parameters()) {
    Literal& argument = specimen.arguments.emplace_back(parameter->shape());
    if (!argument.shape().is_array()) continue;
    for (int64_t i = 0; i < argument.size(); ++i) {
      argument.SetDouble(i, static_cast<double>(i));
    }
  }
  return specimen;
}

// Holds the reducer to its promises about every candidate.
Specimen ReduceChecked(std::string_view text, ReducePredicate holds,
                       ReduceOptions options = {}) {
  options.limits.max_loop_trips = 100;
  const auto check = [&](Specimen& candidate) {
    EXPECT_TRUE(Verify(*candidate.module).ok());
    const absl::Status run = Evaluate(*candidate.module, candidate.arguments,
                                      {.limits = options.limits})
                                 .status();
    EXPECT_FALSE(absl::IsInvalidArgument(run)) << run;
    return holds(candidate);
  };
  return Reduce(SpecimenOf(text), check, options);
}

Specimen ReduceKeeping(std::string_view text, std::string_view needle,
                       const ReduceOptions& options = {}) {
  const auto has_needle = [&](Specimen& candidate) {
    return absl::StrContains(PrintModule(*candidate.module), needle);
  };
  return ReduceChecked(text, has_needle, options);
}

TEST(ReducerTest, TakesAwayDevicesAndSplitDimensions) {
  const auto is_split = [](Specimen& candidate) {
    return candidate.module->header.attributes.num_partitions > 1 &&
           VerifyXlaRules(*candidate.module).ok() &&
           absl::StrContains(PrintModule(*candidate.module), "devices=");
  };
  const Specimen small = ReduceChecked(R"(HloModule m, num_partitions=12
    ENTRY e { x = s32[6,4] parameter(0)
      ROOT s = s32[6,4] custom-call(x), custom_call_target="Sharding",
          sharding={devices=[3,4]<=[4,3]T(1,0)} })",
                                       is_split);
  EXPECT_LE(small.module->header.attributes.num_partitions, 3);
  EXPECT_THAT(PrintModule(*small.module), Not(HasSubstr("T(")));
}

constexpr char kLoop[] = R"(
  cond {
    s = (s32[], f64[6,5], s8[3]) parameter(0)
    i = s32[] get-tuple-element(s), index=0
    n = s32[] constant(3)
    ROOT go = pred[] compare(i, n), direction=LT
  }
  body {
    s = (s32[], f64[6,5], s8[3]) parameter(0)
    i = s32[] get-tuple-element(s), index=0
    x = f64[6,5] get-tuple-element(s), index=1
    y = s8[3] get-tuple-element(s), index=2
    one = s32[] constant(1)
    next = s32[] add(i, one)
    t = f64[6,5]{0,1} tanh(x)
    z = s8[3] popcnt(y)
    ROOT r = (s32[], f64[6,5], s8[3]) tuple(next, t, z)
  }
  ENTRY e {
    x = f64[6,5] parameter(0)
    y = s8[3] parameter(1)
    zero = s32[] constant(0)
    init = (s32[], f64[6,5], s8[3]) tuple(zero, x, y)
    w = (s32[], f64[6,5], s8[3]) while(init), condition=cond, body=body
    out = f64[6,5] get-tuple-element(w), index=1
    ROOT r = f64[5,6] transpose(out), dimensions={1,0}
  })";

constexpr char kCallees[] = R"(
  add {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    ROOT s = f32[] add(a, b)
  }
  greater {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    ROOT c = pred[] compare(a, b), direction=GE
  }
  pairs {
    a = f32[] parameter(0)
    i = s32[] parameter(1)
    b = f32[] parameter(2)
    j = s32[] parameter(3)
    m = f32[] maximum(a, b)
    k = s32[] minimum(i, j)
    ROOT t = (f32[], s32[]) tuple(m, k)
  }
  by_key {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    i = s32[] parameter(2)
    j = s32[] parameter(3)
    ROOT c = pred[] compare(a, b), direction=LT
  })";

struct Case {
  const char* name;
  std::string module;
  // What the predicate asks for.
  const char* needle;
  int64_t instructions;
  // What else the result holds.
  const char* expected;
};

std::string WithCallees(std::string_view entry) {
  return absl::StrCat(kCallees, "\nENTRY e {", entry, "}");
}

std::vector<Case> Cases() {
  return {
      {"LoopBodyIsHoisted", kLoop, " tanh(", 2, "f32[] tanh(p0)"},
      {"ConditionIsHoisted", kLoop, "direction=LT", 3, "compare(p0, p1)"},
      {"LoopStateIsUnwrapped", kLoop, " while(", 5, "[] while(p0)"},
      {"ComparatorIsHoisted", WithCallees(R"(
         x = f32[9] parameter(0)
         ROOT s = f32[9] sort(x), dimensions={0}, to_apply=greater)"),
       "direction=GE", 3, "compare(p0, p1)"},
      {"SortKeepsOneArray", WithCallees(R"(
         x = f32[4,9] parameter(0)
         i = s32[4,9] iota(), iota_dimension=1
         s = (f32[4,9], s32[4,9]) sort(x, i), dimensions={1}, to_apply=by_key
         ROOT r = s32[4,9] get-tuple-element(s), index=1)"),
       " sort(", 5, "32[1] sort(p0), dimensions={0}"},
      {"ReduceKeepsOneArray", WithCallees(R"(
         x = f32[4,9] parameter(0)
         i = s32[4,9] parameter(1)
         a = f32[] constant(0)
         b = s32[] constant(0)
         ROOT r = (f32[4], s32[4]) reduce(x, i, a, b), dimensions={1},
             to_apply=pairs)"),
       " reduce(", 5, "32[] reduce(p0, p1)"},
      {"SourceFollowsTheWindow", WithCallees(R"(
         x = f32[8,6] parameter(0)
         s = f32[4,2] parameter(1)
         z = f32[] constant(0)
         ROOT r = f32[8,6] select-and-scatter(x, s, z),
             window={size=2x3 stride=2x3}, select=greater, scatter=add)"),
       " select-and-scatter(", 8, "f32[] select-and-scatter("},
      {"ScatterShrinksWithItsIndices", WithCallees(R"(
         x = f32[7,5] parameter(0)
         i = u8[3,1] parameter(1)
         u = f32[3,5] parameter(2)
         ROOT r = f32[7,5] scatter(x, i, u), update_window_dims={1},
             inserted_window_dims={0}, scatter_dims_to_operand_dims={0},
             index_vector_dim=1, unique_indices=true, to_apply=add)"),
       " scatter(", 6, "f32[1] scatter("},
      {"ConvolutionKeepsOneSpatialDimension", R"(ENTRY e {
         x = bf16[2,9,7,4] parameter(0)
         k = bf16[3,2,2,6] parameter(1)
         c = bf16[2,5,6,6] convolution(x, k), dim_labels=b01f_01io->b01f,
             feature_group_count=2,
             window={size=3x2 stride=2x1 pad=1_1x0_0 rhs_reversal=1x0}
         ROOT n = bf16[2,5,6,6] negate(c) })",
       "rhs_reversal=1", 3, "f32[1,1,1] convolution("},
      {"DotLosesItsDimensions", R"(ENTRY e {
         x = s8[2,3,4] parameter(0)
         y = s8[2,4,5] parameter(1)
         ROOT d = s8[2,3,5] dot(x, y), lhs_batch_dims={0}, rhs_batch_dims={0},
             lhs_contracting_dims={2}, rhs_contracting_dims={1} })",
       " dot(", 3, "s32[] dot(p0, p1)"},
      {"SolveLosesItsBatch", R"(ENTRY e {
         a = c128[3,4,4] parameter(0)
         b = c128[3,4,2] parameter(1)
         ROOT s = c128[3,4,2] triangular-solve(a, b), left_side=true,
             unit_diagonal=true, transpose_a=ADJOINT })",
       "ADJOINT", 3, "f32[1,1] triangular-solve("},
      {"StartIndicesGoWithTheirDimensions", R"(ENTRY e {
         x = f32[5,6,7] parameter(0)
         i = s32[] parameter(1)
         j = s32[] parameter(2)
         ROOT d = f32[2,3,4] dynamic-slice(x, i, j, i),
             dynamic_slice_sizes={2,3,4} })",
       "4}", 3, "f32[4] dynamic-slice(p0, p1)"},
      {"PaddingGoes", R"(ENTRY e {
         x = f32[5,6] parameter(0)
         z = f32[] parameter(1)
         ROOT p = f32[16,5] pad(x, z), padding=1_2_2x-1_0 })",
       "-1_0", 3, "f32[0] pad(p0, p1), padding=-1_0"},
      {"ArraysInATupleLoseTheirDimensions", R"(ENTRY e {
         t = (f32[2,3], u8[4], s32[]) parameter(0)
         ROOT x = f32[2,3] get-tuple-element(t), index=0 })",
       " get-tuple-element(", 2, "p0 = (f32[]) parameter(0)"},
      {"CallLosesItsArguments", WithCallees(R"(
         x = f32[] parameter(0)
         y = f32[] parameter(1)
         ROOT c = f32[] call(x, y), to_apply=add)"),
       " call(", 2, "call()"},
  };
}

class ReducerCaseTest : public testing::TestWithParam<Case> {};

TEST_P(ReducerCaseTest, EndsSmall) {
  const Case& c = GetParam();
  const Specimen result = ReduceKeeping(c.module, c.needle);
  const std::string text = PrintModule(*result.module);
  EXPECT_THAT(text, HasSubstr(c.needle));
  EXPECT_THAT(text, HasSubstr(c.expected));
  EXPECT_EQ(result.module->InstructionCount(), c.instructions) << text;
}

INSTANTIATE_TEST_SUITE_P(All, ReducerCaseTest, testing::ValuesIn(Cases()),
                         [](const auto& info) { return info.param.name; });

// Nothing but the carried value could make the predicate true.
TEST(ReducerTest, CarriesTheWitnessThroughCutsAndCrops) {
  const auto negates_1369 = [](Specimen& candidate) {
    const absl::StatusOr<Literal> result =
        Evaluate(*candidate.module, candidate.arguments);
    bool found = false;
    for (int64_t i = 0; i < result->size(); ++i) {
      found |= result->GetDouble(i) == -1369;
    }
    return found &&
           candidate.module->entry()->root()->opcode() == Opcode::kNegate;
  };
  const Specimen result = ReduceChecked(R"(ENTRY e {
      x = s64[8,8] parameter(0)
      square = s64[8,8] multiply(x, x)
      ROOT n = s64[8,8] negate(square) })",
                                        negates_1369);
  EXPECT_THAT(result.arguments,
              testing::ElementsAre(Literal::Scalar(ElementType::kS32, 1369)));
}

TEST(ReducerTest, BringsAnyOpOfAGeneratedModuleDownToAFewInstructions) {
  const Generator generator;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const std::unique_ptr<Module> module = generator.FromSeed(seed);
    const std::vector<Instruction*>& all = module->entry()->instructions();
    const std::string needle =
        absl::StrCat(" ", Name(all[all.size() * 3 / 4]->opcode()), "(");
    const Specimen result = ReduceKeeping(PrintModule(*module), needle);
    EXPECT_LE(result.module->InstructionCount(), kSmallEnough)
        << PrintModule(*result.module);
  }
}

TEST(ReducerTest, KeepsDeadCodeOnlyIfItIsNeeded) {
  constexpr char kText[] = R"(ENTRY e {
      x = f32[4] parameter(0)
      dead = f32[4] sine(x)
      also_dead = f32[4] cosine(x)
      ROOT n = f32[4] negate(x) })";
  const auto has_both = [](Specimen& candidate) {
    const std::string text = PrintModule(*candidate.module);
    return absl::StrContains(text, " sine(") &&
           absl::StrContains(text, " negate(");
  };
  const std::string text = PrintModule(*ReduceChecked(kText, has_both).module);
  EXPECT_THAT(text, HasSubstr("f32[] sine("));
  EXPECT_THAT(text, Not(HasSubstr("cosine")));
}

TEST(ReducerTest, KeepsEntryLayoutsThatAreNeeded) {
  const Specimen result = ReduceKeeping(R"(
      HloModule m, entry_computation_layout={(f32[2], f32[3,4]{0,1})->f32[3,4]}
      ENTRY e {
        unused = f32[2] parameter(0)
        x = f32[3,4] parameter(1)
        ROOT n = f32[3,4] negate(x) })",
                                        "[3,4]{0,1})->");
  EXPECT_EQ(result.module->InstructionCount(), 1);
}

TEST(ReducerTest, TakesFewTriesOnALongChain) {
  std::string text = "ENTRY e { v0 = f32[3] parameter(0)\n";
  for (int i = 1; i <= 1000; ++i) {
    absl::StrAppend(&text, "v", i, " = f32[3] ", i == 700 ? "floor" : "negate",
                    "(v", i - 1, ")\n");
  }
  const Specimen result =
      ReduceKeeping(text + "}", " floor(", {.max_tries = 100});
  EXPECT_EQ(result.module->InstructionCount(), 2);
}

TEST(ReducerTest, KeepsToItsBudgetAndStopsWhenAsked) {
  int tries = 0;
  const auto never = [&](Specimen&) { return ++tries < 0; };
  EXPECT_EQ(PrintModule(*ReduceChecked(kLoop, never, {.max_tries = 5}).module),
            PrintModule(*MustParse(kLoop)));
  EXPECT_EQ(tries, 5);
  ReduceChecked(kLoop, never, {.should_stop = [&] { return tries == 8; }});
  EXPECT_EQ(tries, 8);
}

TEST(ReducerTest, OffersTheSameCandidatesEachTime) {
  std::string offered[2];
  for (std::string& log : offered) {
    ReduceChecked(kLoop, [&](Specimen& candidate) {
      const std::string text = PrintModule(*candidate.module);
      log += text;
      return absl::StrContains(text, " while(");
    });
  }
  EXPECT_EQ(offered[0], offered[1]);
}

}  // namespace
}  // namespace hlocheck
