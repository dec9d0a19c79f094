// `--xla`, against the jaxlib of tools/xla.lock, which $XLA_PYTHON has.
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"
#include "tests/xla/known_faults.h"

namespace hlocheck {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Json = nlohmann::json;

// algsimp takes the square for non-negative.
constexpr char kSquare[] = R"(ENTRY e {
  x = (s8[4], f32[]) parameter(0)
  a = s8[4] get-tuple-element(x), index=0
  b = f32[] get-tuple-element(x), index=1
  ROOT r = tuple(tuple(tanh(b)), abs(multiply(a, a))) })";

class RealXlaTest : public ShellTest {
 protected:
  Ran Xla(std::string_view arguments) const {
    return Shell(absl::StrCat("hlocheck ", arguments,
                              " --xla --python \"$XLA_PYTHON\""));
  }

  std::vector<std::string> Blamed(std::string_view arguments) const {
    const Json result = Xla(absl::StrCat(arguments, " --json")).json();
    std::vector<std::string> blamed;
    for (const Json& finding : result.at("findings")) {
      blamed.push_back(absl::StrCat(finding["pass"].get<std::string>(), " ",
                                    finding["verdict"].get<std::string>()));
    }
    return blamed;
  }
};

TEST_F(RealXlaTest, ClearsARealProgramFromItsImportToItsCode) {
  const Ran ran = Xla("check $CORPUS/examples/transformer_f32.hlo --json");
  EXPECT_EQ(ran.status, 0) << ran.out;
  const Json result = ran.json();
  std::vector<std::string> judged;
  for (const Json& pass : result["passes"]) {
    if (pass["inputs"] > 0 || pass["proved"] > 0)
      judged.push_back(pass["name"]);
  }
  EXPECT_THAT(judged, testing::IsSupersetOf(
                          {"xla", "import", "algsimp", "fusion", "codegen"}));
}

TEST_F(RealXlaTest, CutsAFaultOfTheCodeDownToItsKernel) {
  Write("m.hlo", R"(ENTRY e {
    x = c64[3] parameter(0)
    y = c64[3] parameter(1)
    z = f32[4] parameter(2)
    ROOT r = tuple(negate(z), maximum(x, y)) })");
  const Json finding = Xla("check m.hlo --json").json()["findings"].at(0);
  EXPECT_THAT(finding["kernel"].get<std::string>(), HasSubstr("maximum"));
  EXPECT_EQ(finding["witness_arrays"], 2);
  EXPECT_EQ(Shell(finding["replay"].get<std::string>()).status, 1);
}

TEST_F(RealXlaTest, LapackGivesWhatItsCallsMean) {
  const Ran ran = Xla(
      "check $CORPUS/libraries/factorisations.hlo --passes codegen --inputs 2");
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST_F(RealXlaTest, AGpuNeedsTheCudaBuild) {
  const Ran ran =
      Xla("check $CORPUS/libraries/factorisations.hlo --target h100");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("jaxlib=0.10.2=cuda129*"));
}

TEST_F(RealXlaTest, BlamesOnePassAndOnlyAmongThoseNamed) {
  Write("m.hlo", kSquare);
  EXPECT_THAT(Blamed("check m.hlo"), ElementsAre("algsimp miscompile"));
  EXPECT_THAT(Blamed("check m.hlo --passes algsimp"),
              ElementsAre("algsimp miscompile"));
  EXPECT_THAT(Blamed("check m.hlo --passes cse,dce"), IsEmpty());
  EXPECT_THAT(Blamed("check m.hlo --passes codegen"), IsEmpty());
  EXPECT_THAT(Xla("check m.hlo --passes algsmip").err,
              HasSubstr("did you mean 'algsimp'"));
}

TEST_F(RealXlaTest, ShrinksWhatXlaWasGiven) {
  Write("m.hlo", kSquare);
  Xla("check m.hlo --out found");
  EXPECT_EQ(Xla("reduce found/* --json").json()["instructions"], 3);
  EXPECT_EQ(Xla("reduce m.hlo --json").json()["instructions"], 3);
}

TEST_F(RealXlaTest, GoesOnAfterACrashAndCallsAHangACrash) {
  Write("crash.hlo", "ENTRY e { z = s32[] constant(0) ROOT r = divide(z, z) }");
  Write("m.hlo", kSquare);
  EXPECT_THAT(Blamed("check crash.hlo m.hlo"),
              ElementsAre("import crash", "algsimp miscompile"));
  EXPECT_THAT(Xla("check m.hlo --pass-timeout 0.001").out,
              HasSubstr("did not finish in time"));
}

// XLA's verifier speaks only after constant folding has changed it too.
TEST_F(RealXlaTest, BlamesThePassThatMadeAModuleInvalid) {
  Write("m.hlo", R"(ENTRY e {
    x = bf16[4] parameter(0)
    wide = f64[] bitcast-convert(x)
    halves = f32[2] bitcast-convert(wide)
    c = s32[1,1] constant({{1}})
    s = (s32[1,1,1], s32[1,1]) scan(s32[1,1,1] parameter(1), c), dimensions={0},
        num_carries=1, to_apply={
      a = s32[1,1] parameter(0)
      b = s32[1,1] parameter(1)
      one = s32[1,1] constant({{1}})
      ROOT t = tuple(one, one) }
    ROOT r = tuple(halves, s) })");
  EXPECT_THAT(Blamed("check m.hlo"), ElementsAre("algsimp crash"));
}

TEST_F(RealXlaTest, AFusedMultiplyAddIsRounding) {
  Write("m.hlo", R"(ENTRY e {
    x = f32[2,1] parameter(0)
    y = f32[2] parameter(1)
    ROOT r = batch-norm-training(x, y, y), epsilon=0.5, feature_index=0 })");
  EXPECT_THAT(Blamed("check m.hlo"), IsEmpty());
}

TEST_F(RealXlaTest, WhatXlaDeclinesIsNoFinding) {
  Write("m.hlo", "ENTRY e { x = s32[] parameter(0) ROOT r = mulhi(x, x) }");
  const Ran ran = Xla("check m.hlo");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out, HasSubstr("XLA declined the module"));
}

TEST_F(RealXlaTest, IsNotBlamedForWhatItCannotBeGiven) {
  Write("bitcast.hlo",
        "ENTRY e { x = s32[2,3] parameter(0) ROOT y = s32[3,2]{0,1} bitcast(x) "
        "}");
  Write("print.hlo", R"(ENTRY e { x = f32[2] parameter(0)
    p = () custom-call(x), custom_call_target="xla_ffi_python_cpu_callback",
        custom_call_has_side_effect=true, api_version=API_VERSION_TYPED_FFI,
        sharding={{maximal device=0}}, backend_config={index = 0 : ui64}
    ROOT r = negate(x) })");
  for (const char* file :
       {"bitcast.hlo", "print.hlo", "$CORPUS/optimised/cond_switch.hlo"}) {
    const Ran ran = Xla(absl::StrCat("check ", file));
    EXPECT_EQ(ran.status, 3) << ran.out << ran.err;
  }
}

TEST_F(RealXlaTest, SaysThatTheCodeWasNotJudged) {
  Write("m.hlo", R"(ENTRY e { x = f32[2] parameter(0)
    ROOT r = f32[2] custom-call(x), custom_call_target="f", api_version=API_VERSION_TYPED_FFI })");
  EXPECT_THAT(Xla("check m.hlo").out,
              HasSubstr("inconclusive: codegen on m.hlo"));
}

TEST_F(RealXlaTest, IgnoresTheDumpFlagsOfTheUser) {
  Write("m.hlo", kSquare);
  const Ran ran = Shell(
      R"(XLA_FLAGS='--xla_dump_to=mine --xla_dump_hlo_pipeline_re=fusion --xla_dump_hlo_as_proto' \
      hlocheck check m.hlo --xla --python "$XLA_PYTHON" --json)");
  EXPECT_EQ(ran.json()["findings"].at(0)["pass"], "algsimp");
  EXPECT_NE(Shell("ls mine").status, 0);
}

TEST_F(RealXlaTest, ACrashReplaysWithItsFlags) {
  Write("m.hlo", kSquare);
  const std::string replay = Xla("check m.hlo --pass-timeout 0.001 --json")
                                 .json()["findings"]
                                 .at(0)["replay"];
  EXPECT_EQ(Shell(replay).status, 1) << replay;
}

TEST_F(RealXlaTest, ACampaignFindsAFaultWhateverTheJobsUnlessItIsKnown) {
  const std::string fuzz = "fuzz --ops abs,multiply --types s8 --count 40";
  const std::vector<std::string> found = Blamed(fuzz + " --jobs 1 --out a");
  EXPECT_THAT(found, Contains("algsimp miscompile"));
  EXPECT_EQ(Blamed(fuzz + " --jobs 2 --out b"), found);
  EXPECT_EQ(Shell("diff -r a/findings b/findings").out, "");

  Write("known.txt", "algsimp miscompile\n");
  const Ran ran = Xla(fuzz + " --suppress known.txt --out c");
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_THAT(ran.out, HasSubstr("a known fault, suppressed"));
}

TEST_F(RealXlaTest, ASegmentationFaultIsOneFaultWhateverItsOp) {
  Shell(
      "cp $CORPUS/xla/fused_complex_acos/input.hlo a.hlo; sed 's/ acos(/ "
      "sinh(/' a.hlo >b.hlo");
  EXPECT_EQ(Blamed("check a.hlo b.hlo --out found").size(), 2);
  const Json merged = Shell("hlocheck report found --json").json();
  ASSERT_EQ(merged["findings"].size(), 1);
  EXPECT_THAT(merged["findings"][0]["fault"], HasSubstr("in xla::emitters::"));
}

TEST_F(RealXlaTest, ABugReportFailsHoweverNearTheWrongValueIs) {
  // Without the test of closeness, only that of the wrong element is left.
  Shell("cp $CORPUS/xla/complex_maximum/* .");
  Xla("check input.hlo --args witness.npz --out found");
  const Ran ran = Shell(
      R"sh(hlocheck report found/* | sed -n '/^```python$/,/^```$/p' | grep -v '^```\|allclose' >show.py && "$XLA_PYTHON" show.py)sh");
  EXPECT_THAT(ran.err, HasSubstr("AssertionError: output 0")) << ran.out;
}

TEST_F(RealXlaTest, LeavesNothingBehindWhenItIsKilled) {
  const Ran ran = Shell(R"sh(
    mkdir tmp; export TMPDIR=$PWD/tmp
    hlocheck fuzz --xla --python "$XLA_PYTHON" --time 600 --out a & pid=$!
    until [ -e a/campaign.json ] && [ -n "$(ls tmp)" ]; do sleep 0.1; done
    kill -9 $pid; unset TMPDIR
    left() { ls tmp; grep -lsF "TMPDIR=$PWD/tmp" /proc/[0-9]*/environ; }
    for i in $(seq 300); do [ -z "$(left)" ] && break; sleep 0.1; done
    left)sh");
  EXPECT_EQ(ran.out, "");
}

class KnownFaultTest : public RealXlaTest,
                       public testing::WithParamInterface<std::string> {};

TEST_P(KnownFaultTest, ItsBugReportShowsItWithJaxlibAlone) {
  const Ran ran = Shell(RunScriptOf(GetParam(), "$XLA_PYTHON"));
  if (ran.status > kSignalBase) return;
  EXPECT_THAT(ran.err, testing::ContainsRegex("AssertionError|JaxRuntimeError"))
      << ran.out;
}

INSTANTIATE_TEST_SUITE_P(Corpus, KnownFaultTest,
                         testing::ValuesIn(KnownFaultsOf(/*gpu=*/false)),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace hlocheck
