// Holds conversions and elementary functions to exact arithmetic.
#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/number_format.h"
#include "interpreter/interpreter.h"

namespace hlocheck {
namespace {

using ElementType::kF32;
using ElementType::kF64;
using ElementType::kF8E8M0FNU;
using ElementType::kPred;
using enum Opcode;

Literal Apply(Opcode opcode, ElementType type,
              const std::vector<Literal>& operands, bool reference = true) {
  Instruction parameter(kParameter, operands[0].shape());
  const Instruction instruction(opcode, operands[0].shape().WithType(type),
                                InstructionList(operands.size(), &parameter));
  return *Interpreter({.reference = reference}).Apply(instruction, operands);
}

Literal VectorOf(ElementType type, const std::vector<double>& values) {
  return Literal::Of(Shape(type, {std::ssize(values)}), values);
}

Literal EveryCode(ElementType type) {
  Literal codes(Shape(type, {type == kPred ? 2 : 1 << BitWidth(type)}));
  for (int64_t i = 0; i < codes.size(); ++i) codes.SetBits(i, i);
  return codes;
}

std::vector<ElementType> SmallTypes() {
  std::vector<ElementType> types;
  for (const ElementType type : AllArrayTypes()) {
    if (BitWidth(type) <= 16) types.push_back(type);
  }
  return types;
}

TEST(ConversionTest, EveryCodeSurvivesAWiderTypeAndABitcast) {
  for (const ElementType type : SmallTypes()) {
    const Literal codes = EveryCode(type);
    for (const bool reference : {true, false}) {
      const Literal wide = Apply(kConvert, kF32, {codes}, reference);
      EXPECT_TRUE(Apply(kConvert, type, {wide}, reference) == codes)
          << Name(type);
    }
    if (const auto bits = IntegerType(BitWidth(type), false);
        bits && type != kPred) {
      EXPECT_TRUE(Apply(kBitcastConvert, *bits, {codes}) == EveryCode(*bits))
          << Name(type);
      EXPECT_TRUE(Apply(kBitcastConvert, type, {EveryCode(*bits)}) == codes)
          << Name(type);
    }
  }
}

// Rounding can only go wrong where it changes: at each midpoint between two
// neighbours, and at the numbers next to it.
TEST(ConversionTest, EveryMidpointRoundsToTheEvenNeighbour) {
  for (const ElementType type : SmallTypes()) {
    if (!IsFloat(type)) continue;
    const Literal codes = EveryCode(type);
    std::vector<double> inputs;
    std::vector<double> expected;
    for (int64_t code = 0; codes.GetDouble(code) < FormatOf(type).max; ++code) {
      const double low = codes.GetDouble(code);
      const double high = codes.GetDouble(code + 1);
      const double middle = (low + high) / 2;
      // With no mantissa, a tie goes up.
      const double tie = code % 2 == 0 && type != kF8E8M0FNU ? low : high;
      inputs.insert(inputs.end(), {std::nextafter(middle, low), middle,
                                   std::nextafter(middle, high)});
      expected.insert(expected.end(), {low, tie, high});
      if (low == 0 || !FormatOf(type).has_sign) continue;
      inputs.push_back(-middle);
      expected.push_back(-tie);
    }
    for (const bool reference : {true, false}) {
      const Literal rounded =
          Apply(kConvert, type, {VectorOf(kF64, inputs)}, reference);
      EXPECT_TRUE(Apply(kConvert, kF64, {rounded}) == VectorOf(kF64, expected))
          << Name(type);
    }
  }
}

// An f64 holds every small number, so going through one must change nothing.
TEST(ConversionTest, EverySmallTypeConvertsToEveryOtherByValue) {
  for (const ElementType from : SmallTypes()) {
    const Literal codes = EveryCode(from);
    const Literal values = Apply(kConvert, kF64, {codes});
    for (const ElementType to : SmallTypes()) {
      Literal expected = Apply(kConvert, to, {values});
      if (IsInteger(to) && !IsFloat(from)) {
        for (int64_t i = 0; i < codes.size(); ++i)
          expected.SetInt(i, codes.GetInt(i));
      }
      EXPECT_TRUE(SameValue(Apply(kConvert, to, {codes}, /*reference=*/false),
                            expected))
          << Name(from) << " to " << Name(to);
    }
  }
}

class Exact {
 public:
  explicit Exact(double value = 0) {
    mpfr_init2(number_, 100);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;
  ~Exact() { mpfr_clear(number_); }
  mpfr_ptr get() { return number_; }

 private:
  mpfr_t number_;
};

double UlpsOff(ElementType type, double actual, Exact& exact) {
  const FloatFormat& format = FormatOf(type);
  const double nearest = RoundFloat(type, mpfr_get_d(exact.get(), MPFR_RNDN));
  if (!std::isfinite(nearest) || !std::isfinite(actual)) {
    return actual == nearest || (std::isnan(actual) && std::isnan(nearest))
               ? 0
               : INFINITY;
  }
  const int exponent =
      std::ilogb(std::max(std::fabs(nearest), format.min_normal));
  Exact error;
  mpfr_sub_d(error.get(), exact.get(), actual, MPFR_RNDN);
  mpfr_mul_2si(error.get(), error.get(), format.mantissa_bits - exponent,
               MPFR_RNDN);
  return std::fabs(mpfr_get_d(error.get(), MPFR_RNDN));
}

int ExactLogistic(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_neg(result, x, mode);
  mpfr_exp(result, result, mode);
  mpfr_add_ui(result, result, 1, mode);
  return mpfr_ui_div(result, 1, result, mode);
}

// Of both signs: near 1 in size, out to where exp overflows, and of any size.
Literal Samples(ElementType type, uint64_t seed) {
  Random random(seed);
  Literal samples(Shape(type, {3000}));
  for (int64_t i = 0; i < samples.size(); ++i) {
    const double spans[] = {1, 4, 40, type == kF64 ? 750.0 : 110.0};
    if (i % 5 == 4) {
      samples.SetBits(i, WrapUnsigned(random.Bits(), BitWidth(type)));
    } else {
      samples.SetDouble(i, (2 * random.Unit() - 1) * spans[i % 5]);
    }
  }
  return samples;
}

struct Function {
  Opcode opcode;
  // The most that it is off in f64, in units in the last place.
  double ulps;
  int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
};

const Function kFunctions[] = {
    {kAcos, 1, mpfr_acos},         {kAcosh, 3, mpfr_acosh},
    {kAsin, 1, mpfr_asin},         {kAsinh, 2, mpfr_asinh},
    {kAtanh, 2, mpfr_atanh},       {kAtan2, 1, nullptr, mpfr_atan2},
    {kCbrt, 1, mpfr_cbrt},         {kCosh, 2, mpfr_cosh},
    {kCosine, 1, mpfr_cos},        {kErf, 1, mpfr_erf},
    {kExponential, 2, mpfr_exp},   {kExponentialMinusOne, 1, mpfr_expm1},
    {kLog, 1, mpfr_log},           {kLogPlusOne, 1, mpfr_log1p},
    {kLogistic, 3, ExactLogistic}, {kPower, 1, nullptr, mpfr_pow},
    {kRsqrt, 2, mpfr_rec_sqrt},    {kSine, 1, mpfr_sin},
    {kSinh, 2, mpfr_sinh},         {kSqrt, 0.5, mpfr_sqrt},
    {kTan, 1, mpfr_tan},           {kTanh, 3, mpfr_tanh},
};

double WorstError(const Function& function, ElementType type) {
  std::vector<Literal> operands = {Samples(type, 1)};
  if (function.binary) operands.push_back(Samples(type, 2));
  const Literal results = Apply(function.opcode, type, operands);
  double worst = 0;
  for (int64_t i = 0; i < results.size(); ++i) {
    Exact x(operands.front().GetDouble(i));
    Exact y(operands.back().GetDouble(i));
    Exact exact;
    function.binary ? function.binary(exact.get(), x.get(), y.get(), MPFR_RNDN)
                    : function.unary(exact.get(), x.get(), MPFR_RNDN);
    worst = std::max(worst, UlpsOff(type, results.GetDouble(i), exact));
  }
  return worst;
}

TEST(ElementaryFunctionTest, StayWithinTheirDocumentedErrors) {
  const std::string manual = *ReadFile("docs/semantics.md");
  for (const Function& function : kFunctions) {
    SCOPED_TRACE(Name(function.opcode));
    EXPECT_LE(WorstError(function, kF64), function.ulps);
    EXPECT_LE(WorstError(function, kF32), 0.500001);
    EXPECT_THAT(manual, ::testing::ContainsRegex(
                            absl::StrCat("\n[|] ", function.ulps, " [|][^\n]*`",
                                         Name(function.opcode), "`")));
  }
}

TEST(ElementaryFunctionTest, AreAllMeasured) {
  for (const OpcodeInfo& info : OpcodeTable()) {
    EXPECT_EQ(std::ranges::count(kFunctions, info.opcode, &Function::opcode),
              IsTranscendental(info.opcode))
        << info.name;
  }
}

TEST(ElementaryFunctionTest, AnErrorOfOnePlaceIsMeasuredAsOne) {
  Exact one(1);
  EXPECT_EQ(UlpsOff(kF32, 1 + 0x1p-23, one), 1);
  EXPECT_EQ(UlpsOff(kF64, NAN, one), INFINITY);
}

}  // namespace
}  // namespace hlocheck
