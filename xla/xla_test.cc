// What needs no XLA. tests/xla has the rest.
#include <cmath>
#include <memory>
#include <string>
#include <vector>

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
using ::testing::SizeIs;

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

Verdict VerdictOnCode(double argument, double returned) {
  const std::shared_ptr<const Module> module =
      MustParse("ENTRY e { x = f32[] parameter(0) ROOT r = tanh(x) }");
  const auto scalar = [](double x) {
    return Arguments{Literal::Scalar(ElementType::kF32, x)};
  };
  return JudgeCode(module, {scalar(argument)}, {ToBuffers(scalar(returned))},
                   {})
      .judgement.verdict;
}

TEST(CodegenTest, TellsALibrarysRoundingFromAFault) {
  const double right = std::tanh(0.5);
  EXPECT_EQ(VerdictOnCode(0.5, right), kIdentical);
  EXPECT_EQ(VerdictOnCode(0.5, right * (1 + 3e-7)), kRounding);
  EXPECT_EQ(VerdictOnCode(0.5, right * 1.001), kMiscompile);
}

TEST(CodegenTest, ExcusesANanOnlyOnAnExtremeInput) {
  EXPECT_EQ(VerdictOnCode(0.5, NAN), kMiscompile);
  EXPECT_EQ(VerdictOnCode(1e30, NAN), kSpecialValues);
}

TEST(CodegenTest, RunsNoInputOnWhichALoopDoesNotEnd) {
  const std::shared_ptr<const Module> module = MustParse(R"(
    same { ROOT p = pred[] parameter(0) }
    body { ROOT p = pred[] parameter(0) }
    ENTRY e { p = pred[] parameter(0)
              ROOT w = pred[] while(p), condition=same, body=body })");
  const Literal no = Literal::Scalar(ElementType::kPred, 0);
  const std::vector<Arguments> inputs = InputsForCode(
      *module, {.inputs = 0,
                .given = {{Literal::Scalar(ElementType::kPred, 1)}, {no}},
                .interpreter = {.limits = {.max_loop_trips = 10}}});
  ASSERT_THAT(inputs, SizeIs(1));
  EXPECT_EQ(inputs[0][0], no);
}

TEST(FailuresTest, CountsWhatIsDeclinedByAReasonWithoutNamesOrShapes) {
  const StepFailure failure = Classify(
      {.error = "UNIMPLEMENTED: fft of f16[3] is not there: %fft.12\nmore"},
      /*was_imported=*/true);
  EXPECT_EQ(failure.verdict, kInconclusive);
  EXPECT_EQ(failure.obstacle, "declined: UNIMPLEMENTED fft of is not there");
}

TEST(FailuresTest, AnErrorIsACrashOnceXlaHasAcceptedTheModule) {
  const Failure error = {.error = "INTERNAL: shapes differ"};
  EXPECT_EQ(Classify(error, /*was_imported=*/false).verdict, kInconclusive);
  EXPECT_EQ(Classify(error, /*was_imported=*/true).verdict, kCrash);
}

TEST(FailuresTest, QuotesAFailedCheckWithoutItsTime) {
  EXPECT_EQ(Classify({.death = "was killed",
                      .printed = "I0101 noise\nF0101 10:00:00.5  77 "
                                 "shape.cc:9] Check failed: ok\nstack"},
                     /*was_imported=*/false)
                .reason,
            "XLA was killed: shape.cc:9] Check failed: ok");
}

}  // namespace
}  // namespace hlocheck::xla
