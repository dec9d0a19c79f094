#include "fuzz/campaign/faults.h"

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "fuzz/campaign/suppressions.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace hlocheck {
namespace {

using ::testing::ElementsAre;
using ::testing::SizeIs;

constexpr std::string_view kModule = R"(
  sum {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    ROOT s = f32[] add(a, b)
  }
  ENTRY e {
    x = f32[4,4] parameter(0)
    zero = f32[] constant(0)
    flip = f32[4,4] reverse(x), dimensions={0}
    less = f32[4,4] subtract(flip, x)
    pool = f32[4,4] reduce-window(less, zero), to_apply=sum,
        window={size=2x2 pad=0_1x0_1}
    ROOT r = f32[4] reduce(pool, zero), dimensions={0}, to_apply=sum
  })";

using Replacements = std::vector<std::pair<std::string_view, std::string_view>>;

Finding OfCommand(const Replacements& replacements,
                  std::string_view module = kModule) {
  return {.before_text = std::string(module),
          .after_text = absl::StrReplaceAll(module, replacements),
          .pass = "my-opt",
          .pass_command = "my-opt"};
}

TEST(SignatureTest, ACrashOfACompilerIsKnownByItsSiteWhateverTheOps) {
  const auto crash = [](const char* op, const std::string& site) {
    return SignatureOf(
        {.verdict = Verdict::kCrash,
         .reason = "XLA was killed by signal 11 (Segmentation fault) in the "
                   "function " +
                   site,
         .before_text = absl::StrReplaceAll(
             "ENTRY e { x = c64[] parameter(0) r = OP(x) }", {{"OP", op}}),
         .pass = "codegen",
         .compiler = "XLA"});
  };
  const Signature first = crash("acos", "xla::Emit");
  EXPECT_EQ(first.ToString(), crash("sinh", "xla::Emit").ToString());
  EXPECT_TRUE(
      Signature::Parse(first.ToString())->Covers(crash("sinh", "xla::Emit")));
  EXPECT_FALSE(first.Covers(crash("acos", "xla::Fuse")));

  const Signature by_ops = *Signature::Parse(
      "codegen crash: XLA was killed by signal Segmentation fault, with acos");
  EXPECT_TRUE(by_ops.Covers(first));
  EXPECT_FALSE(by_ops.Covers(crash("sinh", "xla::Emit")));
}

TEST(SignatureTest, AFailedCheckIsKnownByItsFileAndCondition) {
  const auto crash = [](const std::string& line) {
    return SignatureOf({.verdict = Verdict::kCrash,
                        .reason = "XLA was killed by signal 6: " + line,
                        .pass = "p",
                        .compiler = "XLA"});
  };
  const Signature first = crash("a.cc:12] Check failed: x.n == y.n (1 vs. 2)");
  EXPECT_EQ(first, crash("a.cc:15] Check failed: x.n == y.n (0 vs. 7)"));
  EXPECT_FALSE(first.Covers(crash("b.cc:12] Check failed: x.n == y.n")));
  EXPECT_FALSE(first.Covers(crash("a.cc:12] Check failed: !x.empty() ")));
}

TEST(SignatureTest, ReadsBackFromAFileAsWindowsSavesIt) {
  const Signature met = SignatureOf(OfCommand({{"subtract", "add"}}));
  const std::vector<Signature> known =
      ParseSuppressions(
          "\xEF\xBB\xBF# Ours\r\n\r\n " + met.ToString() + " # why\r\n",
          "known")
          .value();
  ASSERT_THAT(known, SizeIs(1));
  EXPECT_TRUE(known[0].Covers(met));
  EXPECT_FALSE(
      known[0].Covers(SignatureOf(OfCommand({{"subtract", "divide"}}))));
  EXPECT_THAT(ParseSuppressions("\nalgsimp wrong", "known").status().message(),
              testing::StartsWith("known:2: "));
}

TEST(SignatureTest, AnOlderLineResemblesItsFault) {
  const auto resembles = [](std::string_view line) {
    return Signature::Parse(line)->Resembles(
        *Signature::Parse("import miscompile: added slice, gather to reshape"));
  };
  EXPECT_TRUE(resembles("import miscompile: added slice, removed gather"));
  EXPECT_TRUE(resembles("import miscompile: added reshape"));
  EXPECT_FALSE(resembles("import miscompile: removed reshape"));
}

TEST(SignatureTest, NamesWhatACommandChanged) {
  const struct {
    Replacements replacements;
    std::set<std::string> features;
  } cases[] = {
      {{{"subtract", "add"}}, {"subtract to add"}},
      {{{"dimensions={0}", "dimensions={1}"}}, {"attribute dimensions"}},
      {{{"0_1x0_1", "1_0x0_1"}}, {"attribute pad"}},
      {{{"(flip, x)", "(x, flip)"}}, {"operands of subtract"}},
      {{{"constant(0)", "constant(1)"}}, {"constant"}},
      {{{"f32", "f64"}}, {"shape"}},
      {{{"flip", "other"}, {"reverse(x), dimensions={0}", "copy(x)"}},
       {"added copy", "operands of subtract", "removed reverse"}},
      {{{"ROOT r", "ROOT renamed"}}, {"wiring"}},
      {{{"ENTRY", "?"}}, {"output that does not parse"}},
  };
  for (const auto& [replacements, features] : cases) {
    EXPECT_EQ(SignatureOf(OfCommand(replacements)).features, features);
  }
}

TEST(SignatureTest, TellsCrashesApartByTheirWordsAlone) {
  const auto crash = [](std::string standard_error) {
    return SignatureOf({.verdict = Verdict::kCrash,
                        .reason = "the command exited with status 1",
                        .pass_command = "my-opt",
                        .standard_error = std::move(standard_error)});
  };
  EXPECT_EQ(crash("12:01 bad rank in pad.3 (pad, f32[2]) of /tmp/ab"),
            crash("12:07 bad rank in sort.9 (sort, s8[]) of /tmp/xy"));
  EXPECT_FALSE(crash("bad rank").Covers(crash("null pointer")));
}

TEST(SignatureTest, TellsACompilersFaultsOfLoopsApart) {
  const auto removed = [](std::string_view direction, const char* root = "") {
    constexpr std::string_view kLoop = R"(ENTRY e {
      x = s32[] parameter(0)
      ROOT w = s32[] while(x), body={ b = negate(s32[] parameter(0)) },
          condition={ c = compare(s32[] parameter(0), s32[] constant(0)),
                          direction=? } })";
    Finding finding = {
        .before_text = absl::StrReplaceAll(kLoop, {{"?", direction}}),
        .after_text =
            std::string("ENTRY e { x = s32[] parameter(0) ") + root + "}",
        .pass = "simplify-while-loops"};
    finding.compiler = "XLA";
    return SignatureOf(finding);
  };
  EXPECT_THAT(removed("LT").features,
              testing::Contains("with a loop on direction=LT"));
  EXPECT_FALSE(removed("LE").Covers(removed("LT")));
  EXPECT_FALSE(removed("LT", "b = negate(x)").Covers(removed("LT")));
}

TEST(FaultListTest, FoldsRepeatsIntoTheSmallestFinding) {
  constexpr std::string_view kSmall =
      "ENTRY e { x = f32[] parameter(0)  ROOT d = f32[] subtract(x, x) }";
  const Finding two_changes =
      OfCommand({{"subtract", "add"}, {"(a, b)", "(b, a)"}});
  FaultList faults;
  faults.Add(KnownFault({two_changes}));
  EXPECT_FALSE(faults.IsRepeat(SignatureOf(two_changes))) << "not yet small";
  faults.Add(KnownFault({OfCommand({{"subtract", "add"}})}));
  faults.Add(KnownFault({OfCommand({{"subtract", "add"}}, kSmall)}));
  EXPECT_TRUE(faults.CountRepeat(SignatureOf(two_changes)));

  ASSERT_THAT(faults.all(), SizeIs(1));
  const KnownFault& fault = faults.all()[0];
  EXPECT_THAT(fault.signature.features, ElementsAre("subtract to add"));
  EXPECT_EQ(fault.saved.finding.before_text, kSmall);
  EXPECT_EQ(fault.saved.finding.count, 4);
}

TEST(FaultListTest, AFaultDoesNotMaskOneWhoseChangesIncludeItsOwn) {
  const Finding one_change = OfCommand({{"subtract", "add"}});
  const Finding more_at_the_same_place =
      OfCommand({{"subtract(flip, x)", "add(negate(flip), x)"}});
  FaultList faults;
  faults.Add(KnownFault({one_change}));
  faults.Add(KnownFault({more_at_the_same_place}));
  EXPECT_THAT(faults.all(), SizeIs(2));
  const Signature line =
      *Signature::Parse("command miscompile: subtract to add");
  EXPECT_FALSE(line.Covers(SignatureOf(more_at_the_same_place)));
  EXPECT_FALSE(line.Resembles(SignatureOf(more_at_the_same_place)));
}

TEST(SignatureTest, AFaultOfCodeIsInItsKernel) {
  const auto of_kernel = [](const char* kernel) {
    const Literal scalar = Literal::Scalar(ElementType::kF32, 0);
    Finding finding = {.before_text = R"(
        f { r = sine(f32[] parameter(0)) }
        g { r = cosine(f32[] parameter(0)) }
        ENTRY e { x = f32[] parameter(0)
                  first = f32[] fusion(x), kind=kLoop, calls=f
                  second = f32[] fusion(first), kind=kLoop, calls=g })",
                       .pass = "codegen",
                       .compiler = "XLA"};
    finding.observed = {scalar};
    finding.kernel = kernel;
    return SignatureOf(finding);
  };
  const Signature line = *Signature::Parse("codegen miscompile: removed sine");
  EXPECT_TRUE(line.Covers(of_kernel("first")));
  EXPECT_FALSE(line.Covers(of_kernel("second")));
}

TEST(SignatureTest, AFaultOfThePartitionerIsInItsFirstWrongOp) {
  const auto with = [](const Replacements& fault) {
    return SignatureOf(
        {.before_text = R"(HloModule m, num_partitions=2
          ENTRY e { x = f32[4] parameter(0), sharding={devices=[2]<=[2]}
            s = f32[4] sine(x), sharding={devices=[2]<=[2]}
            ROOT c = f32[4] cosine(s), sharding={devices=[2]<=[2]} })",
         .after_text = absl::StrReplaceAll(R"(HloModule m, num_partitions=2
          ENTRY e_spmd { x = f32[2] parameter(0), sharding={devices=[2]<=[2]}
            s = f32[2] sine(x)
            ROOT c = f32[2] cosine(s), sharding={devices=[2]<=[2]} })",
                                           fault),
         .pass = "spmd",
         .compiler = "XLA"});
  };
  const Signature line = *Signature::Parse("spmd miscompile: with sine");
  EXPECT_TRUE(line.Covers(with({{"sine(x)", "tan(x)"}})));
  EXPECT_FALSE(line.Covers(with({{"cosine(s)", "tan(s)"}})));
}

TEST(FaultListTest, KeepsOtherFaultsApart) {
  FaultList faults;
  for (const Finding& finding : {
           OfCommand({{"subtract", "add"}}),
           OfCommand({{"subtract", "divide"}}),
           Finding{.pass = "p", .rule = "a"},
           Finding{.pass = "p", .rule = "b"},
           Finding{.pass = "q", .rule = "b"},
           Finding{.verdict = Verdict::kInvalid, .pass = "q", .rule = "b"},
       }) {
    faults.Add(KnownFault({finding}));
  }
  EXPECT_THAT(faults.all(), SizeIs(6));
}

}  // namespace
}  // namespace hlocheck
