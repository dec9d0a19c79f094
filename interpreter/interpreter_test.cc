#include "interpreter/interpreter.h"

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"

namespace hlocheck {
namespace {

using enum ElementType;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kCountToTen = R"(
  below { i = s32[] parameter(0) ROOT more = pred[] compare(i, s32[] constant(10)), direction=LT }
  step { i = s32[] parameter(0) ROOT next = s32[] add(i, s32[] constant(1)) }
  ENTRY e { start = s32[] parameter(0) ROOT loop = s32[] while(start), condition=below, body=step })";

void ExpectRefusal(const Module& module, absl::Span<const Literal> arguments,
                   const EvaluationLimits& limits, std::string_view message) {
  for (const bool reference : {true, false}) {
    const absl::Status status =
        Evaluate(module, arguments, {limits, reference}).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kResourceExhausted) << status;
    EXPECT_THAT(status.message(), HasSubstr(message));
  }
}

TEST(InterpreterTest, RefusesArgumentsThatDoNotFit) {
  const auto module = MustParse(kCountToTen);
  EXPECT_EQ(Evaluate(*module, {}).status(),
            absl::InvalidArgumentError("expected 1 arguments, got 0"));
  EXPECT_EQ(Evaluate(*module, {Literal::Scalar(kF32, 1)}).status(),
            absl::InvalidArgumentError(
                "parameter 0 (start) is s32[], but its argument is f32[]"));
}

TEST(InterpreterTest, EvaluatesOnlyWhatTheRootNeeds) {
  const auto module = MustParse(R"(ENTRY e {
    unused = f32[] custom-call(), custom_call_target="mine"
    ROOT r = s32[] constant(3) })");
  EXPECT_FALSE(CanEvaluate(*module->entry()->instructions()[0]));
  EXPECT_TRUE(CanEvaluate(*module->entry()->root()));
  EXPECT_EQ(Evaluate(*module, {})->GetInt(0), 3);
}

TEST(InterpreterTest, LeavesArgumentsAndConstantsAlone) {
  const auto module = MustParse(R"(ENTRY e {
    x = s32[2] parameter(0)
    c = s32[2] constant({5, 6})
    ROOT r = add(negate(x), s32[2] dynamic-update-slice(negate(c), s32[1] constant({1}), s32[] constant(0))) })");
  const Shape shape(kS32, {2});
  const Literal x = Literal::Of(shape, {1, 2});
  Interpreter interpreter;
  for (int run = 0; run < 2; ++run) {
    EXPECT_TRUE(*interpreter.Run(*module->entry(), {x}) ==
                Literal::Of(shape, {0, -8}));
  }
}

TEST(InterpreterTest, AnObserverSeesInsideLoopsAndMayReplaceResults) {
  const auto module = MustParse(kCountToTen);
  std::vector<int64_t> seen;
  const Observer doubles = [&](const Instruction& instruction,
                               Literal& result) {
    if (instruction.name() != "next") return;
    seen.push_back(result.GetInt(0));
    result.SetInt(0, 2 * result.GetInt(0));
  };
  Interpreter interpreter;
  const Literal zero = Literal::Scalar(kS32, 0);
  EXPECT_EQ(interpreter.Run(*module->entry(), {zero})->GetInt(0), 10);
  EXPECT_EQ(interpreter.Run(*module->entry(), {zero}, doubles)->GetInt(0), 14);
  EXPECT_THAT(seen, ElementsAre(1, 3, 7));
}

TEST(InterpreterTest, AnObserverSeesEveryLargeResultButNoCombiner) {
  const auto module = MustParse(R"(
    sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) }
    ENTRY e { one = f32[] constant(1)
      ones = f32[5000] broadcast(one), dimensions={}
      twos = add(ones, ones)
      fours = multiply(twos, twos)
      ROOT r = f32[] reduce(fours, one), dimensions={0}, to_apply=sum })");
  for (const bool reference : {true, false}) {
    std::vector<std::string> seen;
    const absl::StatusOr<Literal> result =
        Interpreter({.reference = reference})
            .Run(*module->entry(), {},
                 [&](const Instruction& instruction, Literal&) {
                   seen.push_back(instruction.name());
                 });
    EXPECT_EQ(result->GetDouble(0), 20001);
    EXPECT_THAT(seen, ElementsAre("one", "ones", "twos", "fours", "r"));
  }
}

TEST(InterpreterTest, AppliesOneInstructionUnlessItsResultIsBelowItsBounds) {
  const auto module = MustParse(
      "ENTRY e { x = s8[2] parameter(0) n = s32[] parameter(1) r = "
      "set-dimension-size(x, n), dimensions={0} }");
  const Literal x = Literal::Of(Shape(kS8, {2}), {3, 4});
  const auto apply = [&](double size) {
    return Interpreter().Apply(*module->entry()->root(),
                               {x, Literal::Scalar(kS32, size)});
  };
  EXPECT_TRUE(*apply(2) == x);
  EXPECT_EQ(apply(1).status().code(), absl::StatusCode::kUnimplemented);
}

TEST(InterpreterTest, RunsALongChain) {
  Module module;
  Computation& entry = *module.AddComputation("e");
  Instruction* last =
      entry.Add(Instruction(Opcode::kParameter, Shape(kS32, {1000})));
  for (int i = 0; i < 20'001; ++i) {
    last = entry.Add(Instruction(Opcode::kNegate, last->shape(), {last}));
  }
  // Room for a few of its arrays, not for all.
  const absl::StatusOr<Literal> result =
      Evaluate(module, {Literal::Filled(last->shape(), 7)},
               {.limits = {.max_bytes = 30'000}});
  ASSERT_EQ(result.status(), absl::OkStatus());
  EXPECT_TRUE(*result == Literal::Filled(last->shape(), -7));
}

TEST(LimitsTest, CountsLoopTripsAnewInEachRun) {
  const auto module = MustParse(kCountToTen);
  const Literal zero = Literal::Scalar(kS32, 0);
  ExpectRefusal(*module, {zero}, {.max_loop_trips = 9},
                "the loop loop has not ended");
  Interpreter interpreter({.limits = {.max_loop_trips = 10}});
  EXPECT_TRUE(interpreter.Run(*module->entry(), {zero}).ok());
  EXPECT_TRUE(interpreter.Run(*module->entry(), {zero}).ok());
}

TEST(LimitsTest, RefusesAHugeArrayBeforeAllocatingIt) {
  ExpectRefusal(*MustParse("ENTRY e { ROOT huge = f32[1000000,1000000] iota(), "
                           "iota_dimension=0 }"),
                {}, {}, "out of memory at huge");
}

TEST(LimitsTest, CountsWhatATupleKeepsAlive) {
  const auto module = MustParse(R"(ENTRY e {
    a = f32[100] iota(), iota_dimension=0
    first = tuple(a)
    b = f32[100] iota(), iota_dimension=0
    ROOT both = tuple(first, b) })");
  ExpectRefusal(*module, {}, {.max_bytes = 799}, "--max-bytes");
  EXPECT_TRUE(Evaluate(*module, {}, {.limits = {.max_bytes = 800}}).ok());
}

TEST(LimitsTest, RefusesHugeWorkOnSmallArrays) {
  ExpectRefusal(*MustParse(R"(
    sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) }
    ENTRY e { ROOT wide = f32[1] reduce-window(f32[1] constant({1}), f32[] constant(0)),
      window={size=1000000000001 pad=0_1000000000000}, to_apply=sum })"),
                {}, {}, "too much work at wide");
}

TEST(LimitsTest, RefusesCallsThatMultiply) {
  std::string text = "f0 { ROOT x = s32[] parameter(0) }";
  for (int i = 1; i < 60; ++i) {
    absl::StrAppend(&text, "f", i,
                    " { x = s32[] parameter(0) y = s32[] call(x), to_apply=f",
                    i - 1, " ROOT z = s32[] call(y), to_apply=f", i - 1, " }");
  }
  ExpectRefusal(*MustParse(text), {Literal::Scalar(kS32, 0)},
                {.max_work = 1'000'000}, "--max-work");
}

// A row of the manual's table, without its ops.
std::string KindsTakenBy(Opcode opcode) {
  if (Family(opcode) == OpFamily::kCollective ||
      Family(opcode) == OpFamily::kEffect)
    return "none";
  constexpr std::pair<ElementType, std::string_view> kKinds[] = {
      {kPred, "pred"},
      {kS32, "signed"},
      {kU32, "unsigned"},
      {kF32, "float"},
      {kC64, "complex"}};
  std::vector<std::string_view> names;
  for (const auto& [type, name] : kKinds) {
    if (Accepts(opcode, type)) names.push_back(name);
  }
  return names.size() == std::size(kKinds) ? "all" : absl::StrJoin(names, ", ");
}

TEST(ManualTest, ListsEveryOpAndType) {
  const std::string manual = *ReadFile("docs/semantics.md");
  std::map<std::string, std::string> rows;
  for (const OpcodeInfo& info : OpcodeTable()) {
    absl::StrAppend(&rows[KindsTakenBy(info.opcode)], " `", info.name, "`");
  }
  for (const auto& [kinds, ops] : rows) {
    const std::string row = absl::StrCat("\n| ", kinds, " |", ops, " |\n");
    EXPECT_NE(manual.find(row), manual.npos)
        << "docs/semantics.md needs the row" << row;
  }
  for (const ElementType type : AllArrayTypes()) {
    EXPECT_NE(manual.find(absl::StrCat("`", Name(type), "`")), manual.npos)
        << Name(type);
  }
}

// A missing case would otherwise wait for a user's module to be found.
TEST(ManualTest, EveryUnaryAndBinaryOpRunsOnEveryTypeThatItLists) {
  for (const OpcodeInfo& info : OpcodeTable()) {
    if (info.family != OpFamily::kUnary && info.family != OpFamily::kBinary)
      continue;
    for (const ElementType type : AllArrayTypes()) {
      if (!Accepts(info.opcode, type)) continue;
      if (info.opcode == Opcode::kComplex && BitWidth(type) < 32) continue;
      const auto module = MustParse(absl::StrCat(
          "ENTRY e { x = ", Name(type), "[1] parameter(0) r = ", info.name,
          info.arity == 1 ? "(x)" : "(x, x)",
          info.opcode == Opcode::kCompare ? ", direction=EQ }" : "}"));
      const absl::StatusOr<Literal> result =
          Evaluate(*module, {Literal::Filled(Shape(type, {1}), 1)});
      ASSERT_EQ(result.status(), absl::OkStatus());
      EXPECT_TRUE(Literal::FromBytes(result->shape(), result->ToBytes()) ==
                  *result)
          << info.name << " gives a number that is no " << Name(type);
    }
  }
}

}  // namespace
}  // namespace hlocheck
