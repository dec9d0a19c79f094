// The graphs, the picture and the witness of a finding.
#include "report/finding/illustration.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "report/finding/layout.h"
#include "report/finding/witness.h"

namespace hlocheck::report {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Shape F32(Dims dims) { return Shape(ElementType::kF32, std::move(dims)); }

Finding LostAbs() {
  constexpr char kBefore[] = R"(ENTRY e {
    x = f32[2,3] parameter(0)
    a = f32[2,3] abs(x)
    ROOT r = f32[2,3] negate(a)
  })";
  return {.before_text = kBefore,
          .after_text = absl::StrReplaceAll(kBefore, {{"abs", "copy"}}),
          .witness = {Literal::Of(F32({2, 3}), {1, 2, -3, -4, 5, 6})},
          .symptom = Symptom{.index = {1, 0}},
          .divergence = Divergence{"a", "a"}};
}

std::vector<std::string> Having(const Graph& graph, bool GraphNode::* flag) {
  std::vector<std::string> names;
  for (const GraphNode& node : graph.nodes) {
    if (node.*flag) names.push_back(node.name);
  }
  return names;
}

TEST(IllustrationTest, MarksTheDivergenceAndWhereTheOutputDiffers) {
  const Illustration illustration = MakeIllustration(LostAbs());
  EXPECT_TRUE(illustration.diff.rows.at(2).after.marked);
  EXPECT_THAT(Having(illustration.before.value(), &GraphNode::marked),
              ElementsAre("a"));
  EXPECT_THAT(Having(illustration.after.value(), &GraphNode::changed),
              ElementsAre("a"));
  EXPECT_EQ(illustration.after->edges.size(), 2);

  const Picture& picture = illustration.picture.value();
  EXPECT_THAT(picture.map, ElementsAre("..x", "x.."));
  const ValuePair& value = picture.rows.at(1).values.at(0);
  EXPECT_TRUE(value.marked);
  EXPECT_EQ(value.before, "-4");
  EXPECT_EQ(value.after, "4");
}

TEST(IllustrationTest, MarksTheLineThatIsInvalid) {
  Finding finding = {.verdict = Verdict::kInvalid,
                     .before_text = LostAbs().before_text};
  finding.after_text =
      absl::StrReplaceAll(finding.before_text, {{"a = f32", "a = s32"}});
  EXPECT_THAT(
      Having(MakeIllustration(finding).after.value(), &GraphNode::marked),
      ElementsAre("a"));

  finding.after_text = absl::StrReplaceAll(finding.before_text, {{"abs", "?"}});
  const Illustration illustration = MakeIllustration(finding);
  EXPECT_FALSE(illustration.after.has_value());
  EXPECT_TRUE(illustration.diff.rows.at(2).after.marked);
}

TEST(IllustrationTest, SaysWhyAnEditedFindingHasNoPicture) {
  const auto why = [](void (*edit)(Finding&)) {
    Finding finding = LostAbs();
    edit(finding);
    return MakeIllustration(finding).picture.status().ToString();
  };
  EXPECT_THAT(why([](Finding& f) { f.witness.clear(); }), HasSubstr("not fit"));
  EXPECT_THAT(why([](Finding& f) { f.symptom->output = 1; }),
              HasSubstr("no such output"));
  EXPECT_THAT(why([](Finding& f) { f.symptom->index = {2, 0}; }),
              HasSubstr("no such element"));
  EXPECT_THAT(why([](Finding& f) { f.symptom->index = {0}; }),
              HasSubstr("no such element"));
  EXPECT_THAT(why([](Finding& f) { f.after_text = "?"; }),
              HasSubstr("after.hlo:1:"));
}

TEST(IllustrationTest, DrawsOnlyTheSurroundingsInALargeModule) {
  std::string text = "ENTRY e {\nv0 = f32[] parameter(0)\n";
  for (int k = 1; k < 5000; ++k)
    absl::StrAppend(&text, "v", k, " = f32[] abs(v", k - 1, ")\n");
  text += "}";
  const Graph graph =
      MakeIllustration({.before_text = text,
                        .after_text = text,
                        .divergence = Divergence{"v900", "v900"}})
          .before.value();
  EXPECT_EQ(graph.hidden + std::ssize(graph.nodes), 5000);
  EXPECT_THAT(Having(graph, &GraphNode::marked), ElementsAre("v900"));
  EXPECT_THAT(Having(graph, &GraphNode::cut), ElementsAre("v896"));
  EXPECT_THAT(Having(graph, &GraphNode::changed), IsEmpty());
  EXPECT_EQ(graph.nodes.back().name, "v901");
}

TEST(LayoutTest, KeepsBoxesApartAndLinksPointingDown) {
  const std::vector<int> widths = {200, 90, 200, 150, 200, 60, 120};
  const std::vector<Link> links = {{0, 5}, {1, 5}, {2, 5}, {3, 5},
                                   {4, 5}, {5, 6}, {0, 6}, {0, 6}};
  const Layout layout = LayOut(widths, links);
  EXPECT_EQ(layout.paths.size(), links.size());
  for (const auto [from, to] : links)
    EXPECT_LT(layout.corners[from].y + kBoxHeight, layout.corners[to].y);
  for (size_t a = 0; a < widths.size(); ++a) {
    const auto [x, y] = layout.corners[a];
    EXPECT_TRUE(x >= 0 && x + widths[a] <= layout.width) << a;
    EXPECT_TRUE(y >= 0 && y + kBoxHeight <= layout.height) << a;
    for (size_t b = 0; b < a; ++b) {
      const auto [other_x, other_y] = layout.corners[b];
      EXPECT_TRUE(y != other_y || x + widths[a] < other_x ||
                  other_x + widths[b] < x)
          << a << " meets " << b;
    }
  }
}

TEST(PictureTest, TellsTheLastBitsFromADifference) {
  const Picture picture =
      MakePicture(Literal::Of(F32({4}), {1, 1, 0, 1}),
                  Literal::Of(F32({4}), {1, 1 + 0x1p-22, -0.0, 2}), {3});
  EXPECT_THAT(picture.map, ElementsAre(".oxx"));
  EXPECT_EQ(picture.different, 2);
  EXPECT_EQ(picture.close, 1);
}

TEST(PictureTest, LosesNoElementOfALargeArray) {
  const Literal before(F32({10, 100, 1000}));
  Literal after = before;
  after.SetDouble(after.size() - 1, 1);
  const Picture picture = MakePicture(before, after, {9, 99, 999});
  EXPECT_LE(std::ssize(picture.map), kMaxMapRows);
  EXPECT_LE(std::ssize(picture.map.front()), kMaxMapColumns);
  EXPECT_EQ(picture.map.at(picture.marked_row).at(picture.marked_column), 'x');
  EXPECT_EQ(picture.rows.back().index, "9,99");
  EXPECT_EQ(picture.columns.back(), 999);
}

TEST(PictureTest, WrapsAVectorAndTakesAScalar) {
  const Literal zeros(F32({65}));
  EXPECT_EQ(MakePicture(zeros, zeros, {64}).map.at(1),
            "." + std::string(63, ' '));
  EXPECT_THAT(MakePicture(Literal::Scalar(ElementType::kS8, 1),
                          Literal::Scalar(ElementType::kS8, 2), {})
                  .map,
              ElementsAre("x"));
}

TEST(WitnessTest, ShowsWhatTellsAnArrayApart) {
  EXPECT_EQ(SummariseValues(Literal::Scalar(ElementType::kS8, 3)), "3");
  EXPECT_EQ(SummariseValues(Literal::Of(F32({2, 2}), {1, 2, 3, 4})),
            "{{1, 2}, {3, 4}}");
  EXPECT_EQ(SummariseValues(Literal(F32({0}))), "{}");
  Literal large(F32({10, 10}));
  EXPECT_EQ(SummariseValues(large), "all 0");
  large.SetDouble(98, 5);
  EXPECT_EQ(SummariseValues(large), "5 at [9,8], else 0");
  for (int i = 0; i < 50; ++i) large.SetDouble(i, 1);
  EXPECT_THAT(SummariseValues(large), HasSubstr("1, … 68 more"));
}

}  // namespace
}  // namespace hlocheck::report
