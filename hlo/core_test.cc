// The values and the graph: number formats, shapes, literals and modules.
#include <cmath>
#include <limits>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/dims.h"
#include "hlo/equality.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/number_format.h"

namespace hlocheck {
namespace {

using enum ElementType;
using ::testing::ElementsAre;

constexpr double kInf = std::numeric_limits<double>::infinity();

TEST(NumberFormatTest, EverySmallCodeSurvivesDecodingAndRounding) {
  for (const ElementType type : AllArrayTypes()) {
    if (!IsFloat(type) || BitWidth(type) > 16) continue;
    for (uint32_t code = 0; code < 1U << BitWidth(type); ++code) {
      const float value = DecodeFloat(type, code);
      ASSERT_EQ(EncodeFloat(type, value), code) << Name(type);
      if (!std::isnan(value))
        ASSERT_EQ(RoundFloat(type, value), value) << Name(type);
    }
  }
}

TEST(NumberFormatTest, RoundsTiesToEvenAndOverflowsAsEachTypeCan) {
  EXPECT_EQ(RoundFloat(kF16, 2049), 2048);
  EXPECT_EQ(RoundFloat(kF16, 2051), 2052);
  EXPECT_EQ(RoundFloat(kF16, 65519), 65504);
  EXPECT_EQ(RoundFloat(kF16, -65520), -kInf);
  EXPECT_EQ(RoundFloat(kF16, 0x1p-25), 0);
  EXPECT_EQ(RoundFloat(kF8E4M3FN, 464), 448);
  EXPECT_TRUE(std::isnan(RoundFloat(kF8E4M3FN, 465)));
  EXPECT_EQ(RoundFloat(kF4E2M1FN, kInf), 6);
  EXPECT_TRUE(std::isnan(RoundFloat(kF8E8M0FNU, 0)));
  EXPECT_FALSE(std::signbit(RoundFloat(kF8E4M3FNUZ, -0.0)));
}

TEST(ShapeTest, PrintsAndComparesLayouts) {
  const Shape plain(kF32, {2, 3});
  const Shape tiled = plain.WithLayout({0, 1}, {.tiles = {{8}}}).WithDynamic(1);
  EXPECT_EQ(Shape::Tuple({plain, tiled, Shape()}).ToString(),
            "(f32[2,3], f32[2,<=3]{0,1:T(8)}, ())");
  EXPECT_EQ(plain.WithLayout({1, 0}), plain);
  EXPECT_NE(tiled, plain);
  EXPECT_TRUE(Compatible(tiled, plain));
  EXPECT_EQ(tiled.WithDefaultLayout().WithDynamic(1, false), plain);
  EXPECT_EQ(Shape(kF32, {int64_t{1} << 40, 0, int64_t{1} << 40})
                .CheckedElementCount(),
            std::nullopt);
}

TEST(DimsTest, IndexArithmetic) {
  EXPECT_THAT(Unravel(7, {2, 2, 3}), ElementsAre(1, 0, 1));
  EXPECT_THAT(InversePermutation({2, 0, 1}), ElementsAre(1, 2, 0));
  EXPECT_THAT(OtherDims(4, {2}, {0}), ElementsAre(1, 3));
  EXPECT_FALSE(IsPermutation({0, 0}));
}

TEST(LiteralTest, ACopyIsNotChangedByWritingTheOriginal) {
  Literal original = Literal::Of(Shape(kS8, {2}), {1, 300});
  const Literal copy = original;
  original.SetInt(0, 200);
  EXPECT_THAT(original.data<int64_t>(), ElementsAre(-56, 127));
  EXPECT_THAT(copy.data<int64_t>(), ElementsAre(1, 127));
  EXPECT_EQ(Literal::FromBytes(original.shape(), original.ToBytes()), original);
}

TEST(LiteralTest, PrintsTheFewestDigits) {
  EXPECT_EQ(Literal::Scalar(kF32, 0.1).ElementToString(0), "0.1");
  EXPECT_EQ(Literal::Scalar(kBF16, 3.14159).ElementToString(0), "3.14");
  EXPECT_EQ(Literal::Scalar(kF64, 1e300).ElementToString(0), "1e+300");
  EXPECT_EQ(Literal::Scalar(kC64, -0.0).ElementToString(0), "(-0.0, 0)");
  EXPECT_EQ(Literal::Scalar(kC64, -FormatOf(kF32).max).ElementToString(0),
            "(-3.4028234e+38, 0)");
  Literal nan{Shape(kF16)};
  nan.SetBits(0, 0xfc01);
  EXPECT_EQ(nan.ElementToString(0), "-nan(0x1)");
}

TEST(LiteralTest, SameValueJoinsNansAndPartsZeros) {
  EXPECT_TRUE(
      SameValue(Literal::Scalar(kF32, NAN), Literal::Scalar(kF32, -NAN)));
  EXPECT_NE(Literal::Scalar(kF32, NAN), Literal::Scalar(kF32, -NAN));
  EXPECT_FALSE(
      SameValue(Literal::Scalar(kF32, 0.0), Literal::Scalar(kF32, -0.0)));
}

// abs(negate(x))
Computation* AddChain(Module& module) {
  Computation* chain = module.AddComputation(module.FreshName("chain"));
  Instruction* x = chain->Add(Instruction(Opcode::kParameter, Shape(kF32)));
  Instruction* negated =
      chain->Add(Instruction(Opcode::kNegate, Shape(kF32), {x}));
  chain->Add(Instruction(Opcode::kAbs, Shape(kF32), {negated}));
  return chain;
}

TEST(ModuleTest, RewriteRedirectsUsesAndLeavesTheCloneAlone) {
  Module module;
  Computation* chain = AddChain(module);
  const std::unique_ptr<Module> clone = module.Clone();
  EXPECT_TRUE(SameModule(module, *clone));

  EXPECT_TRUE(chain->Rewrite([&](Instruction& instruction) -> Instruction* {
    if (instruction.opcode() != Opcode::kNegate) return nullptr;
    return chain->Add(
        Instruction(Opcode::kSine, Shape(kF32), instruction.operands()));
  }));
  EXPECT_TRUE(chain->RemoveDead());
  EXPECT_EQ(chain->size(), 3);
  EXPECT_EQ(chain->root()->operand(0)->opcode(), Opcode::kSine);
  EXPECT_EQ(chain->root()->id(), 2);
  EXPECT_FALSE(SameModule(module, *clone));
  EXPECT_FALSE(SameStructure(*chain, *clone->entry()));
}

TEST(ModuleTest, OrdersCopiesAndRemovesComputations) {
  Module module;
  Computation* caller = module.AddComputation("caller.41");
  module.set_entry(caller);
  Computation* callee = AddChain(module);
  Computation* unused = AddChain(module);
  Instruction* x = caller->Add(Instruction(Opcode::kParameter, Shape(kF32)));
  caller->Add(Instruction(Opcode::kCall, Shape(kF32), {x}, {}, {callee}));

  EXPECT_EQ(callee->name(), "chain.42");
  EXPECT_THAT(module.CalleesFirst(), ElementsAre(callee, caller, unused));
  EXPECT_TRUE(SameStructure(*callee, *unused));
  Module other;
  EXPECT_TRUE(SameStructure(*other.AddDeepCopy(*caller), *caller));
  EXPECT_TRUE(module.RemoveUnusedComputations());
  EXPECT_THAT(module.computations(), ElementsAre(caller, callee));
}

TEST(OpcodeTest, EveryNameFindsItsOpcode) {
  for (const OpcodeInfo& info : OpcodeTable())
    EXPECT_EQ(OpcodeNamed(info.name), info.opcode);
  EXPECT_EQ(OpcodeNamed("plus"), std::nullopt);
}

}  // namespace
}  // namespace hlocheck
