// Enclosures enclose: on generated modules, whatever an evaluation gives that
// takes the liberty of rounding lies in the balls.
#include <cmath>
#include <set>
#include <string>

#include "base/random.h"
#include "fuzz/generator/arbitrary.h"
#include "fuzz/generator/generator.h"
#include "gtest/gtest.h"
#include "hlo/number_format.h"
#include "hlo/testing/parse.h"
#include "oracle/enclosure/encloser.h"
#include "oracle/sampling/compare/wide.h"
#include "oracle/sampling/inputs.h"
#include "rapidcheck.h"

namespace hlocheck {
namespace {

const Relaxations kRounding = {
    .rounds = [](const Instruction&) { return true; }};
// An overflow makes f64 and a narrower type part ways.
const Relaxations kRoundingAndOverflow = {.rounds = kRounding.rounds,
                                          .special_values = true};

// The first element of `result` that is outside its ball, or "".
std::string FirstOutside(const std::vector<Enclosure>& balls,
                         const Literal& result) {
  const std::vector<Literal> leaves = result.Leaves();
  for (size_t k = 0; k < leaves.size(); ++k) {
    for (int64_t i = 0; i < leaves[k].size(); ++i) {
      // The other evaluation may round in f64 itself.
      const double slack =
          IsInexact(leaves[k].type()) && IsFiniteAt(leaves[k], i)
              ? 1e-15 * MagnitudeAt(leaves[k], i)
              : 0;
      if (Distance(balls[k].center(), i, leaves[k], i) <=
          balls[k].radius(i) + slack)
        continue;
      return (testing::Message()
              << "output " << k << " at " << i << ": "
              << leaves[k].ElementToString(i) << " is not within "
              << balls[k].radius(i) << " of "
              << balls[k].center().ElementToString(i))
          .GetString();
    }
  }
  return "";
}

// Moves the results of f32 elementary functions, as another library might.
Observer RoundOtherwise(Random& random) {
  return [&random](const Instruction& instruction, Literal& result) {
    if (result.type() != ElementType::kF32 ||
        !IsTranscendental(instruction.opcode()))
      return;
    for (float& value : result.mutable_data<float>()) {
      if (std::isnormal(value))
        value *= 1 - 0x1p-23F * static_cast<float>(random.Below(5));
    }
  };
}

// Draws an input, and asserts that the balls hold what other evaluations give.
std::vector<Enclosure> CheckBalls(const Module& module,
                                  const Relaxations& relaxations) {
  const uint8_t seed = *rc::gen::arbitrary<uint8_t>();
  const Arguments arguments = InputSource({&module}, seed).Draw(seed % 3);
  const absl::StatusOr<Literal> plain = Evaluate(module, arguments);
  RC_PRE(plain.ok());

  const std::vector<Enclosure> exact = Enclose(module, arguments, {}).value();
  RC_ASSERT(AllExact(exact));
  RC_ASSERT(FirstOutside(exact, *plain) == "");

  // The interpreter's choice is a permitted one.
  const std::vector<Enclosure> permitted =
      Enclose(module, arguments, {.unspecified = true}).value();
  for (size_t k = 0; k < exact.size(); ++k) {
    for (int64_t i = 0; i < exact[k].size(); ++i)
      RC_ASSERT(Overlap(permitted[k], exact[k], i));
  }

  std::vector<Enclosure> balls =
      Enclose(module, arguments, relaxations).value();
  const Literal wide = Evaluate(*Widen(module).module,
                                Widen(Literal::Tuple(arguments)).elements())
                           .value();
  RC_ASSERT(FirstOutside(balls, wide) == "");
  Random random(seed);
  const Literal other =
      Interpreter()
          .Run(*module.entry(), arguments, RoundOtherwise(random))
          .value();
  RC_ASSERT(FirstOutside(balls, other) == "");
  return balls;
}

// BUILD gives the seed and the number of modules.
TEST(EnclosureTest, HoldsTheRealResultAndOtherRoundings) {
  const Generator generator;
  const rc::Gen<GeneratedModule> modules = ArbitraryModule(generator);
  std::set<Opcode> reached;
  int64_t count = 0;
  int64_t bounded = 0;
  ASSERT_TRUE(rc::check([&] {
    const GeneratedModule drawn = *modules;
    for (const Enclosure& ball :
         CheckBalls(*drawn.module, kRoundingAndOverflow))
      bounded +=
          ball.size() > 0 && ball.radius(0) > 0 && ball.radius(0) < kOpen;
    ++count;
    for (const Computation* computation : drawn.module->computations()) {
      for (const Instruction* instruction : computation->instructions())
        reached.insert(instruction->opcode());
    }
  }));
  // Open balls would pass, and so would ops that were never met.
  EXPECT_GT(bounded, count / 4);
  for (const Opcode opcode : generator.ops())
    EXPECT_TRUE(reached.contains(opcode)) << Name(opcode);
}

TEST(EnclosureTest, ShrinksAModuleThatLeavesBallsWithoutRounding) {
  const rc::Gen<GeneratedModule> modules = ArbitraryModule();
  int64_t smallest = 0;
  EXPECT_FALSE(rc::check([&] {
    const GeneratedModule drawn = *modules;
    try {
      CheckBalls(*drawn.module, {.special_values = true});
    } catch (...) {
      smallest = drawn.module->InstructionCount();
      throw;
    }
  }));
  EXPECT_LE(smallest, 8);
}

TEST(EnclosureTest, DoesNotHoldAResultThatIsSlightlyWrong) {
  const auto scaled_sum = [](const std::string& factor) {
    return MustParse(
        "ENTRY e { x = f32[16] parameter(0) d = dot(x, x), "
        "lhs_contracting_dims={0}, rhs_contracting_dims={0}"
        " r = multiply(d, f32[] constant(" +
        factor + ")) }");
  };
  const std::unique_ptr<Module> module = scaled_sum("3");
  const Arguments arguments = OrdinaryArguments(*module, 1);
  EXPECT_NE(FirstOutside(Enclose(*module, arguments, kRounding).value(),
                         Evaluate(*scaled_sum("3.0001"), arguments).value()),
            "");
}

}  // namespace
}  // namespace hlocheck
