// The fast paths give the definitions' bits on generated modules and on the
// example programs.
#include <filesystem>
#include <memory>

#include "fuzz/generator/arbitrary.h"
#include "gtest/gtest.h"
#include "hlo/text/load.h"
#include "interpreter/testing/agreement.h"
#include "rapidcheck.h"

namespace hlocheck {
namespace {

// BUILD gives the seed and the number of modules.
TEST(FastPathsPropertyTest, AgreeOnGeneratedModules) {
  const rc::Gen<GeneratedModule> modules = ArbitraryModule();
  EXPECT_TRUE(rc::check([&] {
    const GeneratedModule drawn = *modules;
    const uint8_t seed = *rc::gen::arbitrary<uint8_t>();
    RC_ASSERT(CheckFastPaths(*drawn.module, seed).ToString() == "OK");
  }));
}

TEST(FastPathsPropertyTest, AgreeOnTheExamples) {
  for (const auto& file :
       std::filesystem::directory_iterator("corpus/examples")) {
    const absl::StatusOr<std::unique_ptr<Module>> module =
        LoadModule(file.path());
    ASSERT_EQ(module.status(), absl::OkStatus());
    EXPECT_EQ(CheckFastPaths(**module,
                             RandomArguments(**module, Mixture::kOrdinary, 1)),
              absl::OkStatus())
        << file.path();
  }
}

}  // namespace
}  // namespace hlocheck
