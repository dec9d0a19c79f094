#include "report/finding/diff.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "report/finding/align.h"

namespace hlocheck::report {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Chain(int length, std::string_view op) {
  std::string text;
  for (int k = 1; k <= length; ++k)
    absl::StrAppend(&text, "v", k, " = ", op, "(v", k - 1, ")\n");
  return text;
}

TEST(AlignTest, KeepsTheLongestRunInPlaceWhenOneMoves) {
  EXPECT_THAT(Align({"x", "a", "b"}, {"a", "b", "x"}),
              ElementsAre(Pairing{0, -1}, Pairing{1, 0}, Pairing{2, 1},
                          Pairing{-1, 2}));
}

TEST(AlignTest, GivesEachPositionOnceAndInOrder) {
  constexpr std::string_view kKeys = "abcdefghijkl";
  for (uint64_t seed = 0; seed < 500; ++seed) {
    const auto draw = [&](uint64_t state) {
      std::vector<std::string_view> keys(state % 20);
      for (std::string_view& key : keys) {
        state = MixSeed(state, seed);
        key = kKeys.substr(state % kKeys.size(), 1);
      }
      return keys;
    };
    const auto before = draw(MixSeed(seed, 0));
    const auto after = draw(MixSeed(seed, 1));
    Pairing next = {0, 0};
    for (const Pairing pair : Align(before, after)) {
      if (pair.before >= 0) ASSERT_EQ(pair.before, next.before++) << seed;
      if (pair.after >= 0) ASSERT_EQ(pair.after, next.after++) << seed;
    }
    ASSERT_EQ(next, (Pairing{std::ssize(before), std::ssize(after)})) << seed;
  }
}

TEST(DiffTest, PairsInstructionsByNameAndPicksOutWholeWords) {
  const Diff diff = MakeDiff({"a = f()\nb = add(a, x.10)\nROOT c = g(b)\n"},
                             {"b = add(a, x.12)\nROOT d = g(b)\n"});
  ASSERT_EQ(diff.rows.size(), 3);
  EXPECT_EQ(diff.rows[1].before.change, "x.10");
  EXPECT_EQ(diff.rows[1].after.change, "x.12");
  EXPECT_EQ(diff.rows[2].after.change, "d");
  EXPECT_EQ(Unified(diff),
            "-a = f()\n-b = add(a, x.10)\n-ROOT c = g(b)\n"
            "+b = add(a, x.12)\n+ROOT d = g(b)\n");
}

TEST(DiffTest, PairsRenamedInstructionsByValue) {
  const Diff diff =
      MakeDiff({"ENTRY e {\nx = f32[] parameter(0)\na = f32[] abs(x)\nb = "
                "f32[] sine(x)\nROOT r = f32[] add(a, b)\n}\n"},
               {"ENTRY e {\nx = f32[] parameter(0)\nc = f32[] sine(x)\nROOT r "
                "= f32[] add(x, c)\n}\n"});
  ASSERT_EQ(diff.rows.size(), 6);
  EXPECT_EQ(diff.rows[3].before.change, "b");
  EXPECT_EQ(diff.rows[3].after.change, "c");
}

TEST(DiffTest, LeavesOutMetadataAndNothingElse) {
  const Diff diff = MakeDiff(
      {R"(a = f(), k=", metadata={1}", metadata={op_name="}\"{"}, z=1)"},
      {R"(a = f(), k=", metadata={1}", z=1)"});
  EXPECT_EQ(diff.changes, 0);
  EXPECT_EQ(Unified(diff), " a = f(), k=\", metadata={1}\", z=1\n");
}

TEST(DiffTest, ShowsOnlyTheSurroundingsOfAChange) {
  const std::string rest = Chain(1000, "abs");
  const Diff diff =
      MakeDiff({rest + "w = f()\n" + rest}, {rest + "w = g()\n" + rest});
  ASSERT_EQ(diff.rows.size(), 7);
  EXPECT_EQ(diff.rows.front().skipped, 997);
  EXPECT_EQ(diff.skipped_at_end, 997);
}

TEST(DiffTest, KeepsTheMarksAmongThousandsOfChanges) {
  const Diff diff =
      MakeDiff({Chain(50'000, "abs"), 700}, {Chain(50'000, "negate"), 41'000});
  EXPECT_EQ(std::ssize(diff.rows), kMaxDiffRows);
  EXPECT_EQ(diff.hidden_changes, 50'000 - kMaxDiffRows);
  EXPECT_EQ(std::ranges::count_if(diff.rows,
                                  [](const DiffRow& row) {
                                    return row.before.marked ||
                                           row.after.marked;
                                  }),
            2);
}

TEST(DiffTest, ShortensALongLineAroundItsChange) {
  std::string zeros;
  for (int k = 0; k < 10'000; ++k) zeros += "0, ";
  const std::string unified =
      Unified(MakeDiff({absl::StrCat("c = {", zeros, "7, ", zeros, "0}")},
                       {absl::StrCat("c = {", zeros, "8, ", zeros, "0}")}));
  EXPECT_LT(unified.size(), 1500);
  EXPECT_THAT(unified, HasSubstr("0, 7, 0"));
  EXPECT_THAT(unified, HasSubstr("0, 8, 0"));
}

TEST(DiffTest, TakesEmptyTexts) {
  EXPECT_EQ(Unified(MakeDiff({""}, {""})), "");
  EXPECT_EQ(Unified(MakeDiff({""}, {"a"})), "+a\n");
}

}  // namespace
}  // namespace hlocheck::report
