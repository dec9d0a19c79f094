// The matcher, the solver and the cutting of regions, held to the interpreter
// on generated modules.
#include "oracle/match/matcher.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/random.h"
#include "fuzz/generator/generator.h"
#include "gtest/gtest.h"
#include "hlo/text/printer.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/interpreter.h"
#include "oracle/regions/extract.h"
#include "oracle/regions/indices.h"
#include "oracle/regions/projection.h"
#include "oracle/regions/seams.h"
#include "oracle/sampling/inputs.h"
#include "oracle/solver/solver.h"
#include "passes/registry.h"

namespace hlocheck {
namespace {

constexpr uint64_t kModules = 1000;
const InterpreterOptions kOptions = {.limits = {.max_loop_trips = 200}};

void EditAttribute(Instruction& instruction, Random& random) {
  Attributes a = instruction.attributes();
  random.Shuffle(a.dimensions);
  random.Shuffle(a.dot.lhs_contracting);
  random.Shuffle(a.indexing.index_map);
  if (a.literal && a.literal->shape().is_array() && a.literal->size() > 0)
    a.literal->SetDouble(random.Below(a.literal->size()), 3);
  for (SliceDim& slice : a.slice)
    slice = {0, slice.limit - slice.start, slice.stride};
  for (PadDim& pad : a.padding) std::swap(pad.low, pad.high);
  for (WindowDim& window : a.window) std::swap(window.pad_low, window.pad_high);
  switch (instruction.opcode()) {
    case Opcode::kCompare:
      a.direction = static_cast<Direction>(random.Below(6));
      break;
    case Opcode::kGetTupleElement:
      a.index = random.Below(3);
      break;
    case Opcode::kIota:
      a.iota_dimension = random.Below(2);
      break;
    case Opcode::kTopk:
      a.largest = !a.largest;
      break;
    case Opcode::kReducePrecision:
      ++a.mantissa_bits;
      break;
    default:
      break;
  }
  instruction.set_attributes(std::move(a));
}

// Changes one thing of one instruction. The module may no longer verify.
void Mutate(Module& module, Random& random) {
  const Computation& computation = *random.Pick(module.computations());
  Instruction& instruction = *random.Pick(computation.instructions());
  InstructionList& operands = instruction.mutable_operands();
  const int64_t choice = random.Below(6);
  if (choice == 0) {
    const Opcode other = static_cast<Opcode>(random.Below(kOpcodeCount));
    if (Family(other) == Family(instruction.opcode()) && IsElementwise(other))
      instruction.set_opcode(other);
  } else if (choice == 1) {
    random.Shuffle(operands);
    random.Shuffle(instruction.mutable_callees());
  } else if (choice == 2 && !operands.empty()) {
    operands[random.Below(std::ssize(operands))] =
        computation.instructions()[random.Below(instruction.id())];
  } else if (choice == 3 && instruction.shape().is_array()) {
    Dims layout = instruction.shape().minor_to_major();
    random.Shuffle(layout);
    instruction.set_shape(instruction.shape().WithLayout(layout));
  } else {
    EditAttribute(instruction, random);
  }
}

bool EvaluateAlike(const Module& a, const Module& b, uint64_t seed) {
  const InputSource source({&a}, seed);
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int k) {
    const auto x = Evaluate(a, source.Draw(k), kOptions);
    const auto y = Evaluate(b, source.Draw(k), kOptions);
    return !x.ok() || !y.ok() || SameValue(*x, *y);
  });
}

// How many mutants `proves` accepts, and how many of those evaluate otherwise.
std::pair<int, int> TryMutants(
    const std::function<bool(const Module&, const Module&)>& proves) {
  const Generator generator;
  int proved = 0;
  int wrong = 0;
  for (uint64_t seed = 0; seed < kModules; ++seed) {
    const std::unique_ptr<Module> before = generator.FromSeed(seed);
    Random random(seed);
    // So that the mutant is not just the same list of instructions.
    const std::unique_ptr<Module> moved = before->Clone();
    const Pass& pass = *random.Pick(DefaultPipeline());
    if (!pass.run(*moved, {}).ok()) continue;
    for (int k = 0; k < 6; ++k) {
      const std::unique_ptr<Module> after = moved->Clone();
      Mutate(*after, random);
      if (!Verify(*after).ok() ||
          !Compatible(before->entry()->root()->shape(),
                      after->entry()->root()->shape()) ||
          !proves(*before, *after))
        continue;
      ++proved;
      if (!EvaluateAlike(*before, *after, seed)) ++wrong;
    }
  }
  return {proved, wrong};
}

TEST(MatcherTest, WhatIsProvedEvaluatesTheSame) {
  const auto [proved, wrong] =
      TryMutants([](const Module& before, const Module& after) {
        return Matcher(before, after).Prove();
      });
  EXPECT_GT(proved, kModules);
  EXPECT_EQ(wrong, 0);
}

TEST(MatcherTest, WhatOnlyTheSolverProvesEvaluatesTheSame) {
  const auto [proved, wrong] = TryMutants([](const Module& before,
                                             const Module& after) {
    return !Matcher(before, after).Prove() &&
           SolveModules(before, after,
                        {.interpreter = kOptions, .solver_steps = 20'000}, {})
               .proved;
  });
  EXPECT_GT(proved, kModules / 10);
  EXPECT_EQ(wrong, 0);
}

TEST(MatcherTest, AMatcherThatOnlyCountsInstructionsIsCaught) {
  EXPECT_GT(TryMutants([](const Module& before, const Module& after) {
              return before.InstructionCount() == after.InstructionCount();
            }).second,
            0);
}

bool MayRepeatItsInit(const Instruction* instruction) {
  return instruction->opcode() == Opcode::kReduceWindow &&
         std::ranges::any_of(
             instruction->attributes().window, [](const WindowDim& w) {
               return w.pad_low > 0 || w.pad_high > 0 || w.base_dilation > 1;
             });
}

// Integers, whose sums do not depend on their order.
TEST(ProjectionTest, GivesTheChosenElementsOfTheExtractedModule) {
  using enum Opcode;
  const Generator generator =
      Generator::Create({.ops = {kAdd,
                                 kBitcast,
                                 kBroadcast,
                                 kCall,
                                 kConcatenate,
                                 kConditional,
                                 kConvolution,
                                 kDot,
                                 kDynamicSlice,
                                 kDynamicUpdateSlice,
                                 kGather,
                                 kScatter,
                                 kGetTupleElement,
                                 kIota,
                                 kMultiply,
                                 kPad,
                                 kReduce,
                                 kReduceWindow,
                                 kReshape,
                                 kReverse,
                                 kSlice,
                                 kTranspose,
                                 kTuple},
                         .types = {ElementType::kS32, ElementType::kPred}})
          .value();
  int projected = 0;
  for (uint64_t seed = 0; seed < kModules; ++seed) {
    const std::unique_ptr<Module> module = generator.FromSeed(seed);
    Numbering numbering;
    const Trace trace = numbering.TraceEntry(*module);
    const Values results = numbering.graph().Leaves(trace.result);
    Values inputs;
    for (const Instruction* parameter : module->entry()->Parameters()) {
      const auto step =
          std::ranges::find(trace.steps, parameter, &Trace::Step::instruction);
      for (const Value leaf : numbering.graph().Leaves(step->value))
        inputs.push_back(leaf);
    }
    if (results.empty()) continue;
    const std::shared_ptr<const Module> extracted =
        Extract(numbering.graph(), {results[0]}, inputs, Names::kKept);
    ASSERT_TRUE(Verify(*extracted).ok()) << PrintModule(*extracted);
    const Arguments arguments = OrdinaryArguments(*module, seed);
    const Literal expected = Evaluate(*module, arguments).value().Leaves()[0];
    ASSERT_EQ(Evaluate(*extracted, LeavesOf(arguments)).value(), expected)
        << PrintModule(*module);
    if (expected.size() == 0 ||
        std::ranges::any_of(extracted->entry()->instructions(),
                            MayRepeatItsInit))
      continue;

    // With constants for parameters, a projection needs no inputs of its own.
    const std::shared_ptr<Module> closed = extracted->Clone();
    for (Instruction* parameter : closed->entry()->Parameters()) {
      parameter->set_attributes(
          {.literal = LeavesOf(arguments)[parameter->attributes().index]});
      parameter->set_opcode(kConstant);
    }
    std::optional<Region> fixed = FixIndices({closed, closed}, {}, {});
    ASSERT_TRUE(fixed) << PrintModule(*closed);
    const std::optional<Projection> projection =
        Project(fixed.value_or(Region()),
                ChooseElements(expected.shape(), {}, 5, seed), 1e9);
    if (!projection) continue;
    const Offsets& elements = projection->elements;
    ++projected;
    const Literal got = Evaluate(*projection->region.before, {}).value();
    for (int64_t k = 0; k < got.size(); ++k)
      ASSERT_TRUE(SameElement(got, k, expected, elements[k]))
          << PrintModule(*closed);
  }
  EXPECT_GT(projected, kModules / 2);
}

}  // namespace
}  // namespace hlocheck
