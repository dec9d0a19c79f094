// What needs no XLA. tests/xla has the rest.
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/step.h"
#include "finding/folder.h"
#include "finding/replay.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/interpreter.h"
#include "oracle/sampling/inputs.h"
#include "xla/codegen.h"
#include "xla/failures.h"
#include "xla/flatten.h"

namespace hlocheck::xla {
namespace {

using enum Verdict;

TEST(FlattenTest, KeepsTheOrderOfLeaves) {
  const std::shared_ptr<const Module> nested = MustParse(R"(ENTRY e {
    last = s32[] parameter(1)
    pair = (f32[2], (s32[])) parameter(0)
    ROOT r = tuple(tuple(negate(last)), pair) })");
  const std::shared_ptr<const Module> flat = Flatten(nested);
  ASSERT_EQ(Verify(*flat), absl::OkStatus());
  const Arguments arguments = OrdinaryArguments(*nested, 3);
  EXPECT_EQ(Evaluate(*flat, LeavesOf(arguments)).value(),
            Literal::Tuple(Evaluate(*nested, arguments)->Leaves()));
  EXPECT_EQ(Flatten(flat), flat);
}

TEST(FlattenTest, UnwrapsALoneLeafEvenOfAParameter) {
  const std::shared_ptr<const Module> flat =
      Flatten(MustParse("ENTRY e { ROOT p = ((f32[2])) parameter(0) }"));
  ASSERT_EQ(Verify(*flat), absl::OkStatus());
  EXPECT_EQ(flat->entry()->root()->shape().ToString(), "f32[2]");
}

StepResult JudgeCode(double argument, double returned) {
  const std::shared_ptr<const Module> module =
      MustParse("ENTRY e { x = f32[] parameter(0) ROOT r = tanh(x) }");
  const auto scalar = [](double x) {
    return Arguments{Literal::Scalar(ElementType::kF32, x)};
  };
  const Executed planned =
      PlanRuns(*module, {.inputs = 0, .given = {scalar(argument)}}).value();
  return Driver({}, nullptr)
      .Judge({.before = module,
              .outcome = WithResults(planned, {ToBuffers(scalar(returned))},
                                     *module)});
}

TEST(CodegenTest, TellsALibrarysRoundingFromAFault) {
  const double right = std::tanh(0.5);
  EXPECT_EQ(JudgeCode(0.5, right).judgement.verdict, kIdentical);
  EXPECT_EQ(JudgeCode(0.5, right * (1 + 3e-7)).judgement.verdict, kRounding);
  EXPECT_EQ(JudgeCode(0.5, right * 1.001).judgement.verdict, kMiscompile);
  EXPECT_EQ(JudgeCode(0.5, NAN).judgement.verdict, kMiscompile);
}

TEST(CodegenTest, FindingKeepsTheResultAsAnArray) {
  const SavedFinding saved = SaveFinding(MakeFinding(JudgeCode(0.5, 3), {}),
                                         testing::TempDir(), "code");
  const Finding finding = ReadFinding(saved.folder).value();
  EXPECT_EQ(finding.observed,
            std::vector{Literal::Scalar(ElementType::kF32, 3)});
  EXPECT_EQ(
      ReplayCommand(finding, ""),
      "hlocheck explain before.hlo --args witness.npz --observed observed.npz");
}

TEST(CodegenTest, RunsNoInputOnWhichALoopDoesNotEnd) {
  const std::shared_ptr<const Module> module = MustParse(R"(
    same { ROOT p = pred[] parameter(0) }
    body { ROOT p = pred[] parameter(0) }
    ENTRY e { p = pred[] parameter(0)
              ROOT w = pred[] while(p), condition=same, body=body })");
  OracleOptions options = {.interpreter = {.limits = {.max_loop_trips = 10}}};
  const Executed planned = PlanRuns(*module, options).value();
  for (const Executed::Run& run : planned.runs)
    EXPECT_EQ(run.input[0].GetInt(0), 0);

  // Generated inputs do not stand in for the user's.
  options.given = {{Literal::Scalar(ElementType::kPred, 1)}};
  EXPECT_FALSE(PlanRuns(*module, options).ok());
}

Outcome OutcomeOf(const Failure& failure, bool was_imported,
                  std::string_view root = "negate(x)") {
  return Classify(
      failure, was_imported,
      *MustParse(absl::StrCat(
          "ENTRY e { x = f32[] parameter(0)\nROOT r = f32[] ", root, " }")));
}

TEST(FailuresTest, CountsWhatIsDeclinedByAReasonWithoutNamesOrShapes) {
  const Outcome outcome = OutcomeOf(
      {.error = "UNIMPLEMENTED: fft of f16[3] is not there: %fft.12\nmore"},
      /*was_imported=*/true);
  EXPECT_EQ(std::get<NotJudged>(outcome).cause,
            "declined: UNIMPLEMENTED fft of is not there");
}

TEST(FailuresTest, AnErrorIsACrashOnceXlaHasAcceptedTheModule) {
  const Failure error = {.error = "INTERNAL: shapes differ"};
  EXPECT_TRUE(std::holds_alternative<NotJudged>(
      OutcomeOf(error, /*was_imported=*/false)));
  EXPECT_TRUE(
      std::holds_alternative<Crashed>(OutcomeOf(error, /*was_imported=*/true)));
  EXPECT_TRUE(std::holds_alternative<NotJudged>(OutcomeOf(
      error, /*was_imported=*/true,
      R"(custom-call(x), custom_call_target="xla_ffi_python_cpu_callback")")));
}

TEST(FailuresTest, AnOptimisedModuleIsNotGivenToXla) {
  EXPECT_FALSE(
      WhyXlaCannotTake(*MustParse("ENTRY e { ROOT x = f32[2] parameter(0) }")));
  EXPECT_TRUE(
      WhyXlaCannotTake(*MustParse("HloModule m, is_scheduled=true\nENTRY e { "
                                  "ROOT x = f32[2] parameter(0) }")));
  EXPECT_TRUE(WhyXlaCannotTake(*MustParse(
      "ENTRY e { x = f32[2] parameter(0) ROOT r = f32[1,2] bitcast(x) }")));
}

TEST(FailuresTest, QuotesAFailedCheckWithoutItsTime) {
  EXPECT_EQ(std::get<Crashed>(
                OutcomeOf({.death = "was killed",
                           .printed = "I0101 noise\nF0101 10:00:00.5  77 "
                                      "shape.cc:9] Check failed: ok\nstack"},
                          /*was_imported=*/false))
                .reason,
            "XLA was killed: shape.cc:9] Check failed: ok");
}

}  // namespace
}  // namespace hlocheck::xla
