// What XLA writes today, and how people paste it.
#include <string>
#include <string_view>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/equality.h"
#include "hlo/error_position.h"
#include "hlo/text/load.h"
#include "hlo/text/parser.h"
#include "hlo/text/printer.h"
#include "hlo/verifier/verifier.h"
#include "hlo/verifier/xla_rules.h"

namespace hlocheck {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kCallees = R"(
  add { a = f32[] parameter(0)  b = f32[] parameter(1)  c = f32[] add(a, b) }
  less { a = f32[3] parameter(0)  b = f32[3] parameter(1)
         c = f32[3] subtract(a, b) })";

absl::StatusOr<std::unique_ptr<Module>> Load(std::string_view body) {
  return ParseAndVerify(absl::StrCat(kCallees, "\nENTRY e {\n", body, "\n}"));
}

// Also that what is printed reads back the same.
void ExpectSame(std::string_view body, std::string_view plain) {
  const auto module = Load(body);
  const auto expected = Load(plain);
  ASSERT_TRUE(module.ok()) << module.status();
  ASSERT_TRUE(expected.ok()) << expected.status();
  const std::string printed = PrintModule(**module);
  EXPECT_TRUE(SameStructure(*(*module)->entry(), *(*expected)->entry()))
      << printed;
  EXPECT_EQ(PrintModule(*ParseAndVerify(printed).value()), printed);
  EXPECT_EQ(VerifyXlaRules(**module), absl::OkStatus());
}

Attributes AttributesOf(std::string_view op) {
  const std::unique_ptr<Module> module =
      Load(absl::StrCat("x = f32[8,8] parameter(0)  r = ", op)).value();
  const Attributes& attributes = module->entry()->root()->attributes();
  const auto again = ParseModule(PrintModule(*module)).value();
  EXPECT_EQ(again->entry()->root()->attributes(), attributes) << op;
  EXPECT_EQ(absl::HashOf(again->entry()->root()->attributes()),
            absl::HashOf(attributes));
  return attributes;
}

std::vector<Dims> Groups(std::string_view text) {
  const Attributes attributes = AttributesOf(
      absl::StrCat("all-reduce(x), to_apply=add, replica_groups=", text));
  std::vector<Dims> groups;
  groups.reserve(attributes.replica_groups->count());
  for (int64_t i = 0; i < attributes.replica_groups->count(); ++i)
    groups.push_back(attributes.replica_groups->Group(i));
  return groups;
}

Spelled<Shardings> ShardingOf(std::string_view text) {
  return AttributesOf(absl::StrCat("copy(x), sharding={", text, "}")).sharding;
}

TEST(TodaysTextTest, CompactTupleElements) {
  constexpr std::string_view kTuple =
      "p = ((s32[], s32[]), s32[]) parameter(0)";
  ExpectSame(absl::StrCat(kTuple, " r = subtract(%p#0#1, s32[] %p#1)"),
             absl::StrCat(kTuple, R"( t = get-tuple-element(p), index=0
                                      a = get-tuple-element(t), index=1
                                      b = get-tuple-element(p), index=1
                                      r = subtract(a, b))"));
  EXPECT_THAT(
      Load(absl::StrCat(kTuple, " r = negate(p#1#0)")).status().message(),
      HasSubstr("s32[] has no element 0"));
}

TEST(TodaysTextTest, AnAsyncOpStartsWhereItIsBound) {
  constexpr std::string_view kXy =
      "x = f32[3] parameter(0)  y = f32[3] parameter(1) ";
  const auto chain = [&](std::string_view op, std::string_view start,
                         std::string_view callee) {
    return absl::StrCat(kXy, "s = ", start, " ", op, "-start(x",
                        start.size() > 30 ? ", y)" : ")", callee);
  };
  constexpr std::string_view kBound = "((f32[3], f32[3]), f32[3], s32[])";
  for (const auto& [op, callee] :
       {std::pair("async", ", calls=less"),
        std::pair("call", ", to_apply=less"), std::pair("subtract", "")}) {
    const std::string plain =
        absl::StrCat(chain(op, kBound, callee), " r = f32[3] ", op, "-done(s)");
    for (const std::string_view later : {"f32[3]", "()"}) {
      ExpectSame(absl::StrCat(chain(op, "((f32[3]), (), s32[])", callee),
                              " u = ((f32[3], f32[3]), ", later, ", s32[]) ",
                              op, "-update(s, y)  r = f32[3] ", op, "-done(u)"),
                 plain);
    }
  }
}

TEST(TodaysTextTest, MixedPrecisionsWorkInTheWidest) {
  constexpr std::string_view kXy =
      "x = f32[3] parameter(0)  y = bf16[3] parameter(1) ";
  const std::string mixed = absl::StrCat(kXy, "r = bf16[3] add(x, y)");
  ExpectSame(mixed, absl::StrCat(
                        kXy, "r = bf16[3] convert(add(x, f32[3] convert(y)))"));
  ExpectSame(absl::StrCat(kXy, R"(z = bf16[] constant(0)
          r = bf16[] reduce(y, z), dimensions={0}, to_apply=add)"),
             absl::StrCat(kXy, R"(z = bf16[] constant(0)
          s = reduce(f32[3] convert(y), f32[] convert(z)), dimensions={0},
              to_apply=add
          r = bf16[] convert(s))"));
  const std::string text = absl::StrCat("ENTRY e {", mixed, "}");
  EXPECT_FALSE(Verify(*ParseModuleAsWritten(text).value()).ok());
  EXPECT_FALSE(Load(absl::StrCat(kXy, "r = f32[4] add(x, y)")).ok());
}

TEST(TodaysTextTest, AnUnsortedScatterWindowIsATranspose) {
  const auto scatter = [](std::string_view updates, std::string_view window) {
    return absl::StrCat(R"(x = f32[4,5] parameter(0)  i = s32[6,1] parameter(1)
        u = f32[6,3,2] parameter(2)
        t = f32[6,2,3] transpose(u), dimensions={0,2,1}
        r = f32[4,5] scatter(x, i, )",
                        updates, "), update_window_dims=", window,
                        R"(, inserted_window_dims={}, index_vector_dim=1,
        scatter_dims_to_operand_dims={0}, to_apply=add)");
  };
  ExpectSame(scatter("u", "{2,1}"), scatter("t", "{1,2}"));
}

TEST(TodaysTextTest, SparseConvolutions) {
  const auto convolution = [](std::string_view operands, std::string_view how) {
    return absl::StrCat(R"(x = f32[1,8] parameter(0)  w = f32[2,3] parameter(1)
        i = s32[2,3] parameter(2)
        r = f32[1,3] convolution()",
                        operands, "), dim_labels=bf_io->bf, sparsity_config=",
                        "{rhs={dimension=0 stride=1 ", how, "}}");
  };
  for (const std::string& text :
       {convolution("x, w, i", "sparsity=1x4 idx=2"),
        convolution("x, tuple(w, i)", "sparsity=1x4")})
    ExpectSame(text, text);
  EXPECT_FALSE(Load(convolution("x, w, i", "sparsity=1x2 idx=2")).ok());
  EXPECT_FALSE(Load(convolution("x, w, i", "sparsity=1x4 idx=3")).ok());
}

TEST(TodaysTextTest, NewAttributes) {
  EXPECT_TRUE(AttributesOf("topk(x), k=2").topk_is_stable);
  EXPECT_FALSE(AttributesOf("topk(x), k=2, is_stable=false").topk_is_stable);
  EXPECT_TRUE(AttributesOf("f32[8,8] collective-broadcast(x, s32[1] "
                           "constant({0})), has_dynamic_root=true")
                  .has_dynamic_root);
  EXPECT_EQ(AttributesOf("convolution(x, x), dim_labels=bf_io->bf, "
                         "algorithm=dot_tf32_tf32_f32")
                .dot_algorithm,
            DotAlgorithm::kTf32Tf32F32);
  EXPECT_EQ(ParseModule(R"(HloModule m, debug_attributes={{"x"}:({op_id=1})}
                           ENTRY e { x = f32[] parameter(0) })")
                .status(),
            absl::OkStatus());
}

TEST(TypedAttributesTest, PrecisionsAndAccuracy) {
  const auto dot = [](std::string_view more) {
    return AttributesOf(absl::StrCat("dot(x, x)", more));
  };
  EXPECT_EQ(dot(", operand_precision={default,default}"), dot(""));
  EXPECT_EQ(PrecisionOf(dot(", operand_precision={high,HIGHEST}"), 1),
            Precision::kHighest);
  EXPECT_EQ(
      AttributesOf("sine(x), result_accuracy={tolerance={rtol=1e-3,ulps=2}}")
          .result_accuracy,
      (ResultAccuracy{.rtol = 1e-3, .ulps = 2}));
}

TEST(TypedAttributesTest, EverySpellingOfGroups) {
  const std::vector<Dims> columns = {{0, 3}, {1, 4}, {2, 5}};
  EXPECT_EQ(Groups("{{0,3},{1,4},{2,5}}"), columns);
  EXPECT_EQ(Groups("[3,2]<=[2,3]T(1,0)"), columns);
  EXPECT_EQ(Groups("mesh['x'=2,'y'=3] {'x'}"), columns);
  EXPECT_EQ(Groups("mesh['x'=6] {'x':(1)2}"), columns);
  EXPECT_EQ(Groups("mesh['x'=3,'y'=2], device_ids=([2,3]T(1,0)) {'y'}"),
            columns);
  EXPECT_THAT(Groups("{{0},{2,1}}"), ElementsAre(Dims{0}, Dims{2, 1}));
  EXPECT_THAT(Groups("{}"), ElementsAre());
}

TEST(TypedAttributesTest, ShardingsAreComparedByMeaning) {
  const Spelled<Shardings> listed =
      ShardingOf("devices=[1,2,2]0,2,1,3 last_tile_dim_replicate");
  EXPECT_EQ(listed->OfLeaf(0).tiles, (Dims{1, 2}));
  EXPECT_EQ(listed->OfLeaf(0).devices[1], 2);
  EXPECT_EQ(listed, ShardingOf("devices=[1,2,2]<=[2,2]T(1,0) "
                               "last_tile_dims={replicated}"));
  EXPECT_EQ(listed, ShardingOf("mesh['x'=2,'y'=2], [{},{'y'}]"));
  EXPECT_NE(listed, ShardingOf("mesh['x'=2,'y'=2], [{},{'x'}]"));
  EXPECT_EQ(ShardingOf("replicated"), ShardingOf("mesh['x'=2], [{},{}]"));
  EXPECT_EQ(ShardingOf("maximal device=3"),
            ShardingOf("maximal_mesh[device_id=3]"));
}

TEST(TypedAttributesTest, IllFormedDevicesAreRefusedWithTheirPlace) {
  for (const std::string_view sharding :
       {"devices=[2,2]<=[3]", "devices=[2,1]<=[2]T(1)", "maximal",
        "devices=[99999999999,99999999999]<=[4]", "mesh['x'=4], [{'z'}]",
        "mesh['x'=4], [{'x'},{'x':(1)2}]", "mesh['x'=4], [{'x':(1)3}]"}) {
    const absl::Status status =
        ParseModule(absl::StrCat("\n\nx = f32[4,4] parameter(0), sharding={",
                                 sharding, "}"))
            .status();
    EXPECT_EQ(PositionOf(status).line, 3) << sharding;
  }
}

TEST(TypedAttributesTest, EachInstructionKeepsItsOwnSpelling) {
  const auto module = Load(R"(x = f32[2] parameter(0)
      a = copy(x), sharding={devices=[2]0,1}
      b = copy(x), sharding={devices=[2]<=[2]})");
  EXPECT_THAT(PrintModule(*module.value()),
              testing::AllOf(HasSubstr("[2]0,1"), HasSubstr("[2]<=[2]")));
}

TEST(TypedAttributesTest, HostComputeHasAnEffect) {
  EXPECT_TRUE(
      AttributesOf("f32[] host-compute(x)").custom_call_has_side_effect);
}

TEST(TypedAttributesTest, Tiles) {
  const auto module =
      ParseModule("x = s4[8,8]{0,1:T(8,128)(*,1)E(4)S(1)} parameter(0)");
  const Shape& shape = module.value()->entry()->root()->shape();
  EXPECT_EQ(shape.layout_details(),
            (LayoutDetails{.tiles = {{8, 128}, {LayoutDetails::kCombined, 1}},
                           .element_size_in_bits = 4,
                           .memory_space = 1}));
  EXPECT_EQ(shape.ToString(), "s4[8,8]{0,1:T(8,128)(*,1)E(4)S(1)}");
}

constexpr std::string_view kClean = R"(HloModule m

ENTRY e {
  x = f32[2] parameter(0)
  ROOT r = f32[2] negate(x)
}
)";

std::string Read(std::string_view text) {
  const auto module = ParseModule(text, "m");
  return module.ok() ? PrintModule(**module)
                     : std::string(module.status().message());
}

TEST(PastedTextTest, FromALog) {
  for (const std::string prefix :
       {"I0000 00:00:1766980800.123456   4242 compiler.cc:101] ",
        "2026-01-02 12:00:00.123456: I external/xla/xla/service/a.cc:7] "}) {
    const std::string log =
        absl::StrCat(prefix, "Compiling\n", prefix, "After algsimp: ",
                     absl::StrReplaceAll(kClean, {{"\n", "\r\n" + prefix}}),
                     "Done in 2 ms\n");
    EXPECT_EQ(Read(log), kClean);
    EXPECT_EQ(Read(absl::StrCat("See:\n```\n", log, "```\n")), kClean);
    EXPECT_EQ(Read(absl::StrCat(prefix, kClean)), kClean);
    EXPECT_THAT(Read(log + log), HasSubstr("expected"));
    EXPECT_THAT(Read(absl::StrReplaceAll(log, {{"negate", "minus"}})),
                HasSubstr("m:6:"));
  }
}

TEST(PastedTextTest, FromACppTest) {
  const std::string raw = absl::StrCat(
      "TEST_F(T, A) {\n  auto* hlo = R\"hlo(\n", kClean, ")hlo\";\n");
  EXPECT_EQ(Read(raw), kClean);
  EXPECT_EQ(Read(raw + "Check(R\"(// CHECK: r = f32[2]{0} negate)\"); }"),
            kClean);
  EXPECT_EQ(Read(absl::StrCat("R\"(", kClean, ")\"")), kClean);
  EXPECT_EQ(Read(absl::StrCat(kClean, "  )\";\n")), kClean);
  EXPECT_THAT(Read(raw + raw), HasSubstr("second"));
}

TEST(PastedTextTest, WithoutItsCallees) {
  EXPECT_THAT(Read("ENTRY e { r = f32[] fusion(), kind=kLoop, calls=f }"),
              HasSubstr("'f' is missing"));
}

}  // namespace
}  // namespace hlocheck
