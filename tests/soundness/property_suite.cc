// The property test of each pass of a plan.
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "check/pipeline.h"
#include "fuzz/generator/generator.h"
#include "gtest/gtest.h"
#include "tests/soundness/fixture.h"
#include "tests/soundness/property.h"
#include "tests/soundness/suite_report.h"

namespace hlocheck {
namespace {

using PropertyTest = testing::TestWithParam<size_t>;

TEST_P(PropertyTest, KeepsShapesAndResults) {
  const absl::StatusOr<std::vector<Generator>> generators = PlannedGenerators();
  ASSERT_TRUE(generators.ok()) << generators.status().message();
  const absl::Status status =
      HoldsOnRandomModules(*BuiltInPasses({&ThePlan().passes[GetParam()]}),
                           {.seed = ThePlan().seed,
                            .modules = ThePlan().modules,
                            .generators = *generators,
                            .on_result = [](const StepResult& result) {
                              CountForReport({&result, 1});
                            }});
  EXPECT_TRUE(status.ok()) << status.message();
}

INSTANTIATE_TEST_SUITE_P(Passes, PropertyTest,
                         testing::Range<size_t>(0, ThePlan().passes.size()),
                         [](const auto& test) {
                           return TestName(test.index,
                                           ThePlan().passes[test.index].name);
                         });

}  // namespace
}  // namespace hlocheck
