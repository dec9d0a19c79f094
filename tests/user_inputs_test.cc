// The user's own inputs: --args, --range and `explain`.
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/literal.h"
#include "hlo/numpy/numpy.h"
#include "hlo/shape.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Json = nlohmann::json;

class UserInputsTest : public ShellTest {
 protected:
  // `x` has two elements.
  void WriteModule(const std::string& file, std::string_view body,
                   std::string_view name = "jit_f") const {
    Write(file, absl::StrCat("HloModule ", name,
                             "\nENTRY e {\nx.1 = f32[2] parameter(0)\n", body,
                             "\n}\n"));
  }
  void WriteArrays(const std::string& file, std::string_view prefix,
                   const std::vector<std::vector<double>>& arrays) const {
    std::vector<Literal> literals;
    literals.reserve(arrays.size());
    for (const std::vector<double>& values : arrays)
      literals.push_back(
          Literal::Of(Shape(ElementType::kF32, {std::ssize(values)}), values));
    ASSERT_EQ(WriteNpz(folder_ / file, prefix, literals), absl::OkStatus());
  }
  // The passes are `first` and `second`.
  void WriteDump(std::string_view stem, const std::vector<std::string>& bodies,
                 std::string_view name = "jit_f") const {
    Shell("mkdir -p dump");
    const auto write = [&](std::string_view place, const std::string& body) {
      WriteModule(absl::StrCat("dump/", stem, ".", place, ".txt"), body, name);
    };
    write("before_optimizations", bodies[0]);
    write("0000.p.after_first.before_x", bodies[1]);
    write("0001.p.after_second.before_y", bodies[2]);
    write("after_optimizations", bodies[2]);
  }
};

constexpr char kSource[] =
    R"(, metadata={source_file="model.py" source_line=8})";

TEST_F(UserInputsTest, ASurplusArrayIsRefused) {
  WriteModule("m.hlo", "r = abs(x.1)");
  WriteArrays("a.npz", "arg", {{1, 2}, {-1, -2}});
  for (const char* command :
       {"run m.hlo", "check m.hlo", "equiv m.hlo m.hlo"}) {
    const Ran ran = Shell(absl::StrCat("hlocheck ", command, " --args a.npz"));
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, AllOf(HasSubstr("arg1"), HasSubstr("keep_unused")));
  }
}

TEST_F(UserInputsTest, SaysWhichModulesTheyWereUsedOn) {
  WriteArrays("a.npz", "arr_", {{1, 2}});
  const std::string two = "y = f32[2] parameter(1)\nr = add(x.1, y)";
  WriteDump("module_0000.jit_multiply",
            std::vector<std::string>(3, "r = multiply(x.1, x.1)"),
            "jit_multiply");
  WriteDump("module_0001.jit_g", {two, two, two});
  const Ran refused = Shell("hlocheck audit dump --args a.npz");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("helper"), HasSubstr("jit_g")));

  WriteDump("module_0002.jit_f", std::vector<std::string>(3, "r = abs(x.1)"));
  const Json result = Shell("hlocheck audit dump --args a.npz --json").json();
  EXPECT_EQ(result["inputs_used_on"], Json({"module_0002.jit_f"}));
  EXPECT_EQ(result["inputs_not_used_on"].size(), 2);
  EXPECT_THAT(Shell("hlocheck audit dump --args a.npz").out,
              AllOf(HasSubstr("--args on module_0002.jit_f"),
                    HasSubstr("not used on module_0001.jit_g")));
}

TEST_F(UserInputsTest, SaysHowFarTheResultMoved) {
  WriteModule("before.hlo", "r = log(abs(x.1))");
  WriteModule("after.hlo", "r = log(x.1)");
  WriteArrays("a.npz", "arg", {{2, -1}});
  const std::string equiv = "hlocheck equiv before.hlo after.hlo --args a.npz";
  const Json given = Shell(equiv + " --json").json()["given"].at(0);
  EXPECT_EQ(given["index"], Json({1}));
  EXPECT_EQ(given["before"], "0");
  EXPECT_EQ(given["became_nan"], 1);
  EXPECT_THAT(Shell(equiv).out, AllOf(HasSubstr("output 0[1] went from 0 to"),
                                      HasSubstr("1 element became NaN")));
}

TEST_F(UserInputsTest, AProvedStepGivesAnAccountToo) {
  WriteModule("m.hlo", "r = abs(x.1)");
  WriteArrays("a.npz", "arg", {{-2, -2}});
  const Json result =
      Shell("hlocheck equiv m.hlo m.hlo --args a.npz --json").json();
  EXPECT_EQ(result["proved"], true);
  EXPECT_EQ(result["given"].at(0)["after"], "2");
}

TEST_F(UserInputsTest, ARangeBoundsTheInputs) {
  WriteModule("before.hlo", "r = abs(x.1)");
  WriteModule("after.hlo", "r = copy(x.1)");
  WriteArrays("a.npz", "arg", {{0.1, -1}});
  const auto equiv = [&](std::string_view flags) {
    return Shell(absl::StrCat("hlocheck equiv before.hlo after.hlo ", flags));
  };
  EXPECT_EQ(equiv("--range 0=-1:1").status, 1);
  EXPECT_EQ(equiv("--range 0=0.5:1e9").status, 0);
  EXPECT_EQ(equiv("--range x=0.5:inf").status, 0);
  EXPECT_EQ(equiv("--range x=-1:0.1 --args a.npz").status, 1);
  EXPECT_THAT(equiv("--range x=0:1 --args a.npz").err, HasSubstr("holds -1"));
  EXPECT_THAT(equiv("--range y=0:1").err, HasSubstr("no parameter y"));
  EXPECT_THAT(equiv("--range x=0:1 --range 0=2:3").err,
              HasSubstr("two ranges"));
  for (const char* text :
       {"x", "x=1e60:1e70", "x=1", "x=2:1", "=0:1", "x=nan:1", "0:1"})
    EXPECT_EQ(equiv(absl::StrCat("--range ", text)).status, 2) << text;
}

TEST_F(UserInputsTest, TheWitnessOfARegionStaysInItsRange) {
  const auto scaled = [](std::string_view op) {
    return absl::StrCat(
        "ENTRY e { x = f32[131072,131072] parameter(0) s = f32[] parameter(1)\n"
        "b = f32[131072,131072] broadcast(",
        op, "(s)), dimensions={}\nr = multiply(x, b) }");
  };
  Write("before.hlo", scaled("sqrt"));
  Write("after.hlo", scaled("cbrt"));
  EXPECT_THAT(
      Shell("hlocheck equiv before.hlo after.hlo --range s=7.5:7.5").out,
      HasSubstr("s = f32[] 7.5"));
}

TEST_F(UserInputsTest, ReduceKeepsARangeWithItsParameter) {
  WriteModule("m.hlo", "y = f32[2] parameter(1)\na = abs(y)\nr = add(x.1, a)");
  const auto reduce = [&](std::string_view range) {
    return Shell(absl::StrCat(
        "hlocheck reduce m.hlo --pass-cmd 'sed s/abs/copy/' --range ", range));
  };
  EXPECT_THAT(reduce("y=0.5:9").err, HasSubstr("nothing to shrink"));
  EXPECT_THAT(reduce("1=-7.5:-7.5").out,
              AllOf(HasSubstr("to 2 instructions"), HasSubstr("-7.5")));
}

TEST_F(UserInputsTest, FuzzKeepsToARange) {
  const auto fuzz = [&](std::string_view flags) {
    return Shell(absl::StrCat("hlocheck fuzz --count 12 --jobs 1 --ops abs "
                              "--types f32 --pass-cmd 'sed s/abs\\(/copy\\(/' ",
                              flags))
        .status;
  };
  EXPECT_EQ(fuzz(""), 1);
  EXPECT_EQ(fuzz("$(for k in $(seq 0 15); do echo --range $k=1:2; done)"), 0);
}

TEST_F(UserInputsTest, ExplainNamesTheFaultThoughRoundingComesFirst) {
  const std::string three = "c = f32[2] constant({3, 3})\nq = divide(x.1, c)\n";
  const std::string third =
      "c = f32[2] constant({0.333333343, 0.333333343})\nq = multiply(x.1, c)\n";
  const std::string abs = absl::StrCat("r = abs(q)", kSource);
  WriteDump("module_0000.jit_f",
            {three + abs, third + abs, third + "r = copy(q)"});

  WriteArrays("a.npz", "arg", {{5, 1}});
  const Ran harmless = Shell("hlocheck explain dump --args a.npz --json");
  EXPECT_EQ(harmless.status, 0);
  EXPECT_EQ(harmless.json()["verdict"], "rounding");
  EXPECT_EQ(harmless.json()["cause"]["pass"], "first");
  EXPECT_EQ(harmless.json()["cause"]["instruction"], "q");

  WriteArrays("a.npz", "arg", {{5, -1}});
  const Json wrong = Shell("hlocheck explain dump --args a.npz --json").json();
  EXPECT_EQ(wrong["verdict"], "miscompile");
  EXPECT_EQ(wrong["cause"]["pass"], "second");
  EXPECT_EQ(wrong["cause"]["source"], "model.py:8");
  const Ran ran = Shell("hlocheck explain dump --args a.npz");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("--xla_disable_hlo_passes=second"));
}

TEST_F(UserInputsTest, ExplainNamesTheSumThatCancels) {
  WriteModule("m.hlo",
              "a = exponential(x.1) b = cosh(x.1) c = sinh(x.1) s = add(b, c) "
              "d = subtract(a, s) r = negate(d)");
  WriteArrays("a.npz", "arg", {{1, 2}});
  WriteArrays("o.npz", "out", {{1e-7, 1e-7}});
  EXPECT_EQ(Shell("hlocheck explain m.hlo --args a.npz --observed o.npz --json")
                .json()["cause"]["instruction"],
            "d");
}

TEST_F(UserInputsTest, ExplainJudgesAnObservedResult) {
  WriteModule("m.hlo", "r = exponential(x.1)");
  WriteArrays("a.npz", "arg", {{0, 1}});
  const auto verdict = [&](double e) {
    WriteArrays("o.npz", "out", {{1, e}});
    return Shell("hlocheck explain m.hlo --args a.npz --observed o.npz --json")
        .json()["verdict"];
  };
  EXPECT_EQ(verdict(2.718281828), "identical");
  EXPECT_EQ(verdict(2.718282), "rounding");
  EXPECT_EQ(verdict(2.72), "miscompile");
  EXPECT_EQ(
      Shell("hlocheck explain m.hlo --args a.npz --observed a.npz").status, 2);

  WriteDump("module_0000.jit_f",
            std::vector<std::string>(3, "r = exponential(x.1)"));
  EXPECT_EQ(Shell("hlocheck explain dump --args a.npz --observed o.npz --json")
                .json()["cause"]["pass"],
            "codegen");
}

TEST_F(UserInputsTest, ExplainSaysWhenTheProgramItselfMakesTheNan) {
  WriteModule("m.hlo",
              absl::StrCat("l = log(x.1)", kSource, "\nr = negate(l)"));
  WriteArrays("a.npz", "arg", {{1, -1}});
  EXPECT_THAT(Shell("hlocheck explain m.hlo --args a.npz --passes default").out,
              HasSubstr("the module gives a NaN, first at l, from model.py:8"));
}

}  // namespace
}  // namespace hlocheck
