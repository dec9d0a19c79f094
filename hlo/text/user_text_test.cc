// Files as people bring them, and input that is bad or big.
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/text/load.h"
#include "hlo/text/printer.h"

namespace hlocheck {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr std::string_view kClean = R"(HloModule m

ENTRY e {
  x = f32[2] constant({1, nan(0x1)}), backend_config={"a": [1]}
  ROOT y = f32[2] negate(x), metadata={op_name="négatif"}
}
)";

std::string Outcome(const absl::StatusOr<std::unique_ptr<Module>>& module) {
  return module.ok() ? PrintModule(**module) : module.status().ToString();
}

// The printed module, or the error.
std::string Read(std::string_view text, const ParseLimits& limits = {}) {
  return Outcome(ParseAndVerify(text, "m.hlo", limits));
}

std::string Edited(std::string_view from, std::string_view to) {
  return absl::StrReplaceAll(kClean, {{from, to}});
}

std::string Repeated(std::string_view piece, int count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

TEST(UserTextTest, SavedAndPastedFilesReadAsTheCleanOne) {
  const std::string variants[] = {
      Edited("\n", "\r\n"),
      Edited("\n", " // é\r"),
      Edited("  ", "\t"),
      Edited("  ", "\xC2\xA0\xC2\xA0"),
      Edited("\n", " /* è */\n    "),
      std::string(kClean.substr(0, kClean.size() - 1)),
      absl::StrCat("\xEF\xBB\xBF", kClean),
      absl::StrCat("```\n", kClean, "```"),
      absl::StrCat("It's this:\r\n  ```hlo\r\n", kClean, "  ```\r\nAny idea?"),
      absl::StrCat("```hlo\n", kClean),
      absl::StrCat(kClean, "```\n"),
      absl::StrCat("// ```\n", kClean),
  };
  for (const std::string& variant : variants) {
    EXPECT_EQ(Read(variant), kClean) << variant;
  }
}

TEST(UserTextTest, LinesKeepTheirNumbersInsideAFence) {
  EXPECT_THAT(
      Read(absl::StrCat("Look:\n```\n", Edited("negate", "minus"), "```")),
      HasSubstr("m.hlo:7:19: unknown opcode 'minus'"));
}

TEST(UserTextTest, OtherFormatsAreNamed) {
  using std::string_literals::operator""s;
  const std::pair<std::string, std::string_view> cases[] = {
      {"", "the file is empty"},
      {" // nothing\n", "the file is empty"},
      {"\xFF\xFEH\0l\0o\0"s, "not UTF-8"},
      {"H\0l\0o\0"s, "not UTF-8"},
      {"module @jit_f attributes {} {}", "StableHLO"},
      {"// RUN\nfunc.func @main() {}", "StableHLO"},
      {"#loc1 = loc(\"x\")\nmodule {}", "StableHLO"},
      {"ML\xEFR\x0D", "StableHLO"},
      {"name: \"jit_f\"\nentry_computation_name: \"main\"", "text proto"},
      {"\x0A\x05jit_f\x12\x04main", "if it is an HLO proto"},
      {"\x1F\x8B\x08", "compressed"},
      {"\x93NUMPY\x01", "--args"},
      {Repeated(absl::StrCat("```\n", kClean, "```\n"), 2),
       "second Markdown code block"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(Read(text), AllOf(StartsWith("INVALID_ARGUMENT: m.hlo:"),
                                  HasSubstr(cause)));
  }
}

TEST(UserTextTest, EveryCutIsRefused) {
  for (size_t length = 0; length <= kClean.rfind('}'); ++length) {
    EXPECT_THAT(Read(kClean.substr(0, length)), StartsWith("INVALID_ARGUMENT"));
  }
  for (const std::string_view last :
       {"ENTRY e {\n", "{1, ", "[1", "neg", "(x", "nég"}) {
    EXPECT_THAT(Read(kClean.substr(0, kClean.find(last) + last.size())),
                HasSubstr("is the file cut off?"));
  }
}

// Each way to nest, `depth` deep.
std::vector<std::string> NestedModules(int depth) {
  const auto nest = [&](std::string_view open, std::string_view core,
                        std::string_view close) {
    return absl::StrCat(Repeated(open, depth), core, Repeated(close, depth));
  };
  std::string chain = "t0 = f32[] parameter(0)";
  for (int i = 0; i < depth; ++i) {
    absl::StrAppend(&chain, " t", i + 1, " = tuple(t", i, ")");
  }
  std::vector<std::string> modules = {
      absl::StrCat("x = ", nest("(", "f32[]", ")"), " constant(",
                   nest("(", "1", ")"), ")"),
      absl::StrCat("x = f32[1", Repeated(",1", depth - 1), "] constant(",
                   nest("{", "1", "}"), ")"),
      absl::StrCat("x = f32[] parameter(0) y = abs(", nest("abs(", "x", ")"),
                   ")"),
      nest("x = call(), to_apply={", "x = tuple()", "}"),
      absl::StrCat("x = tuple(), backend_config=", nest("{", "", "}")),
      chain,
  };
  for (std::string& body : modules) body = absl::StrCat("e {", body, "}");
  return modules;
}

TEST(LimitsTest, DeepNestingIsRefusedWhateverTheLimit) {
  for (const std::string& text : NestedModules(100000)) {
    EXPECT_THAT(
        Read(text, {.max_nesting = 1000000}),
        AllOf(StartsWith("RESOURCE_EXHAUSTED"), HasSubstr("--max-nesting")));
  }
}

TEST(LimitsTest, TheNestingLimitCanBeRaised) {
  constexpr int kDepth = 200;
  for (const std::string& text : NestedModules(kDepth)) {
    EXPECT_THAT(Read(text), HasSubstr("--max-nesting"));
    EXPECT_THAT(Read(text, {.max_nesting = kDepth}), StartsWith("HloModule"));
  }
}

TEST(LimitsTest, InferredShapesCannotDoubleForEver) {
  std::string text = "e { t0 = f32[] parameter(0)";
  for (int i = 0; i < 80; ++i) {
    absl::StrAppend(&text, " t", i + 1, " = tuple(t", i, ", t", i, ")");
  }
  EXPECT_THAT(Read(text + "}"), HasSubstr("far larger than the text"));
}

TEST(LimitsTest, ConstantsCountTogether) {
  EXPECT_THAT(Read("f64[1000000000000] constant(1)"),
              HasSubstr("--max-constant-bytes"));
  EXPECT_THAT(Read("f64[1000000000000] constant({...})"),
              StartsWith("HloModule"));
  constexpr std::string_view kTwo =
      "e { a = f32[2] constant({1, 2}) b = f32[2] constant({3, 4}) }";
  EXPECT_THAT(Read(kTwo, {.max_constant_bytes = 16}), StartsWith("HloModule"));
  EXPECT_THAT(Read(kTwo, {.max_constant_bytes = 15}),
              HasSubstr("--max-constant-bytes"));
}

TEST(LimitsTest, ALongChainIsNoNesting) {
  std::string text = "e { x0 = f32[] parameter(0)";
  for (int i = 0; i < 200000; ++i) {
    absl::StrAppend(&text, " x", i + 1, " = f32[] abs(x", i, ")");
  }
  EXPECT_THAT(Read(text + "}"), HasSubstr("ROOT x200000 = f32[] abs(x199999)"));
}

TEST(FilesTest, LoadsWhatWasWrittenOrSaysWhyNot) {
  const std::string folder = absl::StrCat(::testing::TempDir(), "/dossier é");
  std::filesystem::create_directory(folder);
  const std::string path = absl::StrCat(folder, "/m.hlo");
  EXPECT_THAT(Outcome(LoadModule(path)),
              HasSubstr("m.hlo: cannot read: No such file"));
  EXPECT_THAT(Outcome(LoadModule(folder)), HasSubstr("this is a folder"));

  ASSERT_EQ(WriteFileAtomically(path, "old"), absl::OkStatus());
  ASSERT_EQ(WriteFileAtomically(path, kClean), absl::OkStatus());
  EXPECT_EQ(Outcome(LoadModule(path)), kClean);
  EXPECT_THAT(Outcome(LoadModule(path, {.max_file_bytes = 10})),
              HasSubstr("--max-file-bytes"));

  ASSERT_NE(std::freopen(path.c_str(), "r", stdin), nullptr);
  EXPECT_EQ(Outcome(LoadModule("-")), kClean);
}

TEST(FilesTest, AFailedWriteLeavesNothingBehind) {
  const std::string parent = absl::StrCat(::testing::TempDir(), "/parent");
  std::filesystem::create_directories(parent + "/folder");
  EXPECT_THAT(WriteFileAtomically(parent + "/folder", "x").message(),
              HasSubstr("cannot write"));
  for (const auto& entry : std::filesystem::directory_iterator(parent)) {
    EXPECT_THAT(entry.path().string(), Not(HasSubstr("partial")));
  }
}

}  // namespace
}  // namespace hlocheck
