// `--xla --target`, against the CUDA build of jaxlib that $XLA_GPU_PYTHON has.
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"
#include "tests/xla/known_faults.h"

namespace hlocheck {
namespace {

class GpuTest : public ShellTest {
 protected:
  Ran Gpu(std::string_view arguments, std::string_view target = "h100") const {
    return Shell(absl::StrCat("hlocheck ", arguments, " --xla --target ",
                              target, " --python \"$XLA_GPU_PYTHON\" --json"));
  }
};

TEST_F(GpuTest, ClearsARealProgramOnEachCard) {
  for (const char* card : {"a100", "h100", "b200"}) {
    const Ran ran = Gpu("check $CORPUS/examples/cnn_pool_grad.hlo", card);
    EXPECT_EQ(ran.status, 0) << card << ran.out << ran.err;
  }
}

TEST_F(GpuTest, FindsAndReducesTheScaleThatMissesABias) {
  Write("m.hlo", R"(ENTRY e {
    x = f32[32,64] parameter(0)
    w = f32[64,48] parameter(1)
    b = f32[48] parameter(2)
    d = f32[32,48] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    bias = f32[32,48] broadcast(b), dimensions={1}
    two = f32[32,48] broadcast(f32[] constant(2)), dimensions={}
    ROOT r = multiply(add(d, bias), two) })");
  const nlohmann::json finding = Gpu("check m.hlo").json()["findings"].at(0);
  EXPECT_EQ(finding["pass"], "cublas-gemm-rewriter");
  EXPECT_EQ(Gpu("reduce " + finding["path"].get<std::string>()).status, 1);
}

TEST_F(GpuTest, EachKnownFaultStillShows) {
  for (const std::string& fault : KnownFaultsOf(/*gpu=*/true)) {
    const nlohmann::json again = Gpu("check $CORPUS/xla/" + fault).json();
    ASSERT_EQ(again["findings"].size(), 1) << fault;
    if (again["verdict"] != "crash") continue;
    const Ran ran = Shell(RunScriptOf(fault, "$XLA_GPU_PYTHON"));
    if (ran.status > kSignalBase) continue;
    EXPECT_THAT(ran.err, testing::HasSubstr("RuntimeError")) << fault;
  }
}

}  // namespace
}  // namespace hlocheck
