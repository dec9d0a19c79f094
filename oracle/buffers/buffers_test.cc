#include "oracle/buffers/buffers.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"

namespace hlocheck {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using Offsets = std::vector<std::pair<std::string, int>>;

// The verdict and its reason. Each value takes 16 bytes of one allocation.
std::string Judged(std::string_view hlo, const Offsets& offsets,
                   std::string_view header = "") {
  std::string text =
      "BufferAssignment:\r\nallocation 0: size 160, maybe-live-out:\r\n";
  for (const auto& [name, offset] : offsets) {
    absl::StrAppend(&text, " value: <0 ", name, " @0> (size=16,offset=", offset,
                    "): f32[4]{0}\r\n");
  }
  const Judgement judgement = JudgeBufferAssignment(
      *MustParse(
          absl::StrCat("HloModule m, is_scheduled=true", header, "\n", hlo)),
      text);
  return absl::StrCat(Name(judgement.verdict),
                      judgement.reason.empty() ? "" : ": ", judgement.reason);
}

constexpr char kChain[] = R"(ENTRY e {
  x = f32[4] parameter(0)
  a = f32[4] negate(x)
  b = f32[4] abs(x)
  ROOT r = f32[4] add(a, b) })";

TEST(BuffersTest, NamesBothValuesAndTheirBytes) {
  EXPECT_EQ(Judged(kChain, {{"x", 0}, {"a", 16}, {"b", 32}, {"r", 16}}),
            "identical");
  EXPECT_EQ(Judged(kChain, {{"x", 0}, {"a", 16}, {"b", 28}, {"r", 48}}),
            "miscompile: b is written over a, which r reads later: they share "
            "bytes 28 to 31 of allocation 0");
}

TEST(BuffersTest, OnlyADonatedParameterMayBeOverwritten) {
  const Offsets offsets = {{"x", 0}, {"a", 16}, {"b", 0}, {"r", 0}};
  constexpr char kDonated[] = ", input_output_alias={ {}: (0, {}, may-alias) }";
  EXPECT_THAT(Judged(kChain, offsets), HasSubstr("the caller did not donate"));
  EXPECT_EQ(Judged(kChain, offsets, kDonated), "identical");
  EXPECT_THAT(
      Judged(kChain, {{"x", 0}, {"a", 16}, {"b", 32}, {"r", 16}}, kDonated),
      HasSubstr("miscompile: input_output_alias needs r and x in one place"));
}

TEST(BuffersTest, CublasLtMayOverwriteItsAddendAndNoFactor) {
  constexpr char kProduct[] = R"(ENTRY e {
    x = f32[2,2] parameter(0)
    a = f32[2,2] negate(x)
    c = f32[2,2] abs(x)
    ROOT r = f32[2,2] custom-call(a, x, c), custom_call_target="__cublas$lt$matmul" })";
  EXPECT_EQ(Judged(kProduct, {{"x", 0}, {"a", 16}, {"c", 32}, {"r", 32}}),
            "identical");
  EXPECT_THAT(Judged(kProduct, {{"x", 0}, {"a", 16}, {"c", 32}, {"r", 16}}),
              StartsWith("miscompile"));
}

TEST(BuffersTest, AnIncompleteFileIsNoEvidence) {
  EXPECT_EQ(Judged(kChain, {{"x", 0}, {"a", 16}, {"r", 16}}),
            "inconclusive: the buffer assignment has no place for b");
  EXPECT_THAT(Judged(kChain, {{"x", 0}, {"other", 16}}),
              StartsWith("inconclusive"));
  EXPECT_THAT(Judged(kChain, {{"x", 0}, {"a", 16}, {"b", 32}, {"r", 150}}),
              HasSubstr("miscompile: r lies in bytes 150 to 165"));
}

TEST(BuffersTest, AnArrayIsReadInTheLayoutThatItHas) {
  EXPECT_THAT(Judged(R"(ENTRY e {
      x = (f32[2,2]{0,1}) parameter(0)
      ROOT r = f32[2,2]{1,0} get-tuple-element(x), index=0 })",
                     {{"x{0}", 0}}),
              HasSubstr("miscompile: r passes an array on in another layout"));
}

// A fusion of p and i whose result has the place of p.
std::string InPlace(std::string_view body, int shift = 0,
                    std::string_view kind = "kLoop") {
  const std::string judged =
      Judged(absl::StrCat(R"(f {
    p = f32[2,2] parameter(0)
    i = s32[] parameter(1)
    zero = s32[] constant(0)
    one = s32[] constant(1)
    )",
                          body, R"( }
  ENTRY e {
    x = f32[2,2] parameter(0)
    n = s32[] parameter(1)
    a = f32[2,2] negate(x)
    ROOT r = f32[2,2] fusion(a, n), calls=f, kind=)",
                          kind, "}"),
             {{"x", 0}, {"n", 16}, {"a", 32}, {"r", 32 + shift}});
  return judged.substr(0, judged.find(':'));
}

TEST(BuffersTest, AResultInPlaceReadsNoElementThatItHasWritten) {
  EXPECT_EQ(InPlace("y = add(p, tanh(p))"), "identical");
  EXPECT_EQ(InPlace("y = add(p, tanh(p))", 4), "miscompile");
  EXPECT_EQ(InPlace("y = f32[2,2] transpose(p), dimensions={1,0}"),
            "miscompile");
  EXPECT_EQ(InPlace("t = f32[2,2] transpose(p), dimensions={1,0}\n"
                    "y = f32[2,2] transpose(abs(t)), dimensions={1,0}"),
            "identical");
  EXPECT_EQ(InPlace("t = f32[2,2]{0,1} copy(p)\ny = f32[2,2]{1,0} bitcast(t)"),
            "miscompile");
  EXPECT_EQ(InPlace("y = f32[2,2] dot(p, p), lhs_contracting_dims={1}, "
                    "rhs_contracting_dims={0}"),
            "miscompile");
}

TEST(BuffersTest, ADeclaredAliasDoesNotMakeAFusionSafe) {
  constexpr char kTranspose[] = "y = f32[2,2] transpose(p), dimensions={1,0}";
  const auto aliased = [](std::string_view kind) {
    return absl::StrCat(kind, ", output_to_operand_aliasing={{}: (0, {})}");
  };
  EXPECT_EQ(InPlace("y = tanh(p)", 0, aliased("kLoop")), "identical");
  EXPECT_EQ(InPlace(kTranspose, 0, aliased("kLoop")), "miscompile");
  EXPECT_EQ(InPlace(kTranspose, 0, aliased("kCustom")), "inconclusive");
}

TEST(BuffersTest, AnUpdateInPlaceMayReadItsOwnWindow) {
  const auto update = [](std::string_view from, std::string_view to) {
    return InPlace(absl::StrCat("w = f32[1,2] dynamic-slice(p, ", from,
                                ", zero), dynamic_slice_sizes={1,2}\n"
                                "y = f32[2,2] dynamic-update-slice(p, abs(w), ",
                                to, ", zero)"));
  };
  EXPECT_EQ(update("i", "i"), "identical");
  EXPECT_EQ(update("zero", "one"), "identical");
  EXPECT_EQ(update("zero", "i"), "inconclusive");
  EXPECT_EQ(InPlace("w = f32[1,2] slice(p), slice={[0:1],[0:2]}\n"
                    "v = f32[1,2] reverse(w), dimensions={1}\n"
                    "y = f32[2,2] dynamic-update-slice(p, v, zero, zero)"),
            "miscompile");
}

TEST(BuffersTest, WhatAnUpdateReadElsewhereMustStay) {
  constexpr char kUpdate[] =
      "w = f32[1,2] slice(p), slice={[0:1],[0:2]}\n"
      "u = f32[2,2] dynamic-update-slice(p, w, one, zero)\n";
  EXPECT_EQ(InPlace(kUpdate), "identical");
  EXPECT_EQ(InPlace(absl::StrCat(kUpdate, "y = negate(u)")), "miscompile");
}

TEST(BuffersTest, AFoldBesideAResultInPlaceIsNotSpreadAgain) {
  const auto judged = [](std::string_view second) {
    return Judged(absl::StrCat(R"(
      sum { ROOT s = add(f32[] parameter(0), f32[] parameter(1)) }
      f { p = f32[2,2] parameter(0)
          t = f32[2] reduce(p, f32[] constant(0)), dimensions={1}, to_apply=sum
          b = f32[2,2] broadcast(t), dimensions={0}
          ROOT o = tuple(negate(p), )",
                               second, R"() }
      ENTRY e { x = f32[2,2] parameter(0) a = abs(x)
          ROOT r = fusion(a), kind=kLoop, calls=f })"),
                  {{"x", 0}, {"a", 16}, {"r{0}", 16}, {"r{1}", 32}});
  };
  EXPECT_EQ(judged("t"), "identical");
  EXPECT_THAT(judged("divide(p, b)"), StartsWith("miscompile"));
}

TEST(BuffersTest, AParameterIsWhereItsCallerPutsIt) {
  const auto judged = [](std::string_view first, std::string_view second) {
    return JudgeBufferAssignment(
               *MustParse(R"(HloModule m, is_scheduled=true
      ENTRY e { x = f32[] parameter(0) y = f32[] parameter(1) ROOT r = subtract(x, y) })"),
               absl::StrCat("allocation 0: size 4, ", first,
                            ":\nvalue: <0 x @0> (size=4,offset=0)\n"
                            "allocation 1: size 4, ",
                            second,
                            ":\nvalue: <1 y @0> (size=4,offset=0)\n"
                            "allocation 2: size 4, maybe-live-out:\n"
                            "value: <2 r @0> (size=4,offset=0)"))
        .verdict;
  };
  EXPECT_EQ(judged("parameter 0", "parameter 1"), Verdict::kIdentical);
  EXPECT_EQ(judged("parameter 1", "parameter 0"), Verdict::kMiscompile);
  EXPECT_EQ(judged("parameter 0", "preallocated-temp"), Verdict::kMiscompile);
}

TEST(BuffersTest, ALoopOverwritesItsFirstState) {
  const auto judged = [](std::string_view root, int next) {
    return Judged(absl::StrCat(R"(
      test { s = f32[4] parameter(0)
             ROOT no = pred[] constant(false) }
      body { t = f32[4] parameter(0)
             ROOT next = f32[4] negate(t) }
      ENTRY e {
        x = f32[4] parameter(0)
        a = f32[4] abs(x)
        w = f32[4] while(a), condition=test, body=body
        ROOT r = f32[4] )",
                               root, "}"),
                  {{"x", 0},
                   {"no", 16},
                   {"a", 32},
                   {"next", next},
                   {"w (phi)", 32},
                   {"r", 64}});
  };
  EXPECT_EQ(judged("add(w, x)", 32), "identical");
  EXPECT_THAT(judged("add(w, a)", 32),
              HasSubstr("next is written over a, which r reads later"));
  EXPECT_THAT(judged("add(w, x)", 48),
              HasSubstr("the loop w needs next and a in one place"));
}

TEST(BuffersTest, EveryBranchCounts) {
  const auto judged = [](int temporary, int second) {
    return Judged(R"(
      yes { s = f32[4] parameter(0)
            t = f32[4] abs(s)
            ROOT first = f32[4] negate(t) }
      no { u = f32[4] parameter(0)
           ROOT second = f32[4] tanh(u) }
      ENTRY e {
        x = f32[4] parameter(0)
        p = pred[] parameter(1)
        a = f32[4] negate(x)
        c = f32[4] conditional(p, x, x), true_computation=yes, false_computation=no
        ROOT r = f32[4] add(c, a) })",
                  {{"x", 0},
                   {"p", 16},
                   {"a", 32},
                   {"t", temporary},
                   {"first", 48},
                   {"second", second},
                   {"r", 64}});
  };
  EXPECT_EQ(judged(64, 48), "identical");
  EXPECT_THAT(judged(32, 48), HasSubstr("t is written over a"));
  EXPECT_THAT(judged(64, 80), HasSubstr("c needs second and first in one"));
}

TEST(BuffersTest, AnAsynchronousOpHoldsItsOperand) {
  const auto judged = [](int meanwhile) {
    return Judged(R"(ENTRY e {
        x = f32[4] parameter(0)
        a = f32[4] negate(x)
        start = (f32[4], f32[4], u32[]) copy-start(a)
        b = f32[4] abs(x)
        done = f32[4] copy-done(start)
        ROOT r = f32[4] add(done, b) })",
                  {{"x", 0},
                   {"a", 16},
                   {"start{0}", 32},
                   {"start{2}", 48},
                   {"b", meanwhile},
                   {"r", 16}});
  };
  EXPECT_EQ(judged(64), "identical");
  EXPECT_THAT(judged(16),
              HasSubstr("b is written over a, which start holds until done"));
}

}  // namespace
}  // namespace hlocheck
