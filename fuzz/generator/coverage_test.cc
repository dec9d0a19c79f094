// Fails when the generator stops reaching an op, a type, an attribute value or
// a structure. Only instructions that the result depends on count.
#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/functional/function_ref.h"
#include "base/random.h"
#include "fuzz/generator/generator.h"
#include "gtest/gtest.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Feature = absl::FunctionRef<bool(const Instruction&)>;

constexpr int kModuleCount = 9000;
// Often enough for a campaign of some thousands to expose a fault in it.
constexpr int kOften = kModuleCount / 300;

struct Census {
  std::vector<std::unique_ptr<Module>> modules;
  // By opcode: each live instruction, with the number of its module.
  std::array<std::vector<std::pair<int, const Instruction*>>, kOpcodeCount>
      live;
};

void Enter(Census& census, int number) {
  const Module& module = *census.modules[number];
  std::vector<bool> is_called(module.computations().size());
  is_called[module.entry()->id()] = true;
  std::vector<Computation*> order = module.CalleesFirst();
  std::ranges::reverse(order);
  for (const Computation* computation : order) {
    if (!is_called[computation->id()]) continue;
    const std::vector<bool> feeds_root = computation->FeedsRoot();
    for (const Instruction* op : computation->instructions()) {
      if (!feeds_root[op->id()]) continue;
      census.live[static_cast<int>(op->opcode())].emplace_back(number, op);
      for (const Computation* callee : op->callees()) {
        is_called[callee->id()] = true;
      }
    }
  }
}

const Census& TheCensus() {
  static const absl::NoDestructor<Census> kCensus([] {
    const Generator generator;
    Census census;
    for (int i = 0; i < kModuleCount; ++i) {
      census.modules.push_back(generator.FromSeed(MixSeed(1, i)));
      Enter(census, i);
    }
    return census;
  }());
  return *kCensus;
}

int ModulesWith(Opcode opcode, Feature feature) {
  int count = 0;
  int last = -1;
  for (const auto& [number, op] : TheCensus().live[static_cast<int>(opcode)]) {
    if (number == last || !feature(*op)) continue;
    last = number;
    ++count;
  }
  return count;
}

// `condition` may read the instruction `op` and its attributes `a`.
#define EXPECT_OFTEN(opcode, condition)                                     \
  EXPECT_GE(ModulesWith(opcode,                                             \
                        [&](const Instruction& op) {                        \
                          [[maybe_unused]] const auto& a = op.attributes(); \
                          return static_cast<bool>(condition);              \
                        }),                                                 \
            kOften)                                                         \
      << Name(opcode) << " with " #condition " "
// Whether `condition` holds for some element `d` of a list.
#define ANY(list, condition) \
  std::ranges::any_of(list, [&](const auto& d) { return condition; })

TEST(CoverageTest, ReachesEveryOpThatHasAValue) {
  for (const OpcodeInfo& info : OpcodeTable()) {
    if (info.family == OpFamily::kCollective ||
        info.family == OpFamily::kEffect ||
        info.opcode == Opcode::kSparseConvolution) {
      EXPECT_EQ(ModulesWith(info.opcode, [](auto&) { return true; }), 0);
    } else {
      EXPECT_OFTEN(info.opcode, true);
    }
  }
}

TEST(CoverageTest, ReachesEveryType) {
  for (const ElementType type : AllArrayTypes()) {
    EXPECT_OFTEN(kParameter, op.type() == type) << Name(type);
  }
}

TEST(CoverageTest, CountsNothingThatIsNotGenerated) {
  EXPECT_EQ(ModulesWith(kPad, [](auto& op) { return op.shape().is_scalar(); }),
            0);
}

TEST(CoverageTest, ReachesEveryValueOfEachEnum) {
  for (int i = 0; i < 6; ++i) {
    EXPECT_OFTEN(kCompare, a.direction == static_cast<Direction>(i)) << i;
  }
  for (int i = 0; i < 5; ++i) {
    EXPECT_OFTEN(kCompare, a.comparison_type == static_cast<ComparisonType>(i))
        << i;
  }
  for (int i = 0; i < 4; ++i) {
    EXPECT_OFTEN(kFft, a.fft_type == static_cast<FftType>(i)) << i;
    EXPECT_OFTEN(kFusion, a.fusion_kind == static_cast<FusionKind>(i)) << i;
  }
  for (int i = 0; i < 3; ++i) {
    EXPECT_OFTEN(
        kTriangularSolve,
        a.transpose_a == static_cast<TransposeA>(i) && IsComplex(op.type()))
        << i;
    EXPECT_OFTEN(kRngBitGenerator,
                 a.rng_algorithm == static_cast<RngAlgorithm>(i))
        << i;
  }
}

TEST(CoverageTest, ReachesBothValuesOfEachFlag) {
  for (const bool value : {false, true}) {
    SCOPED_TRACE(value);
    EXPECT_OFTEN(kCholesky, a.lower == value);
    EXPECT_OFTEN(kTriangularSolve, a.lower == value);
    EXPECT_OFTEN(kTriangularSolve, a.left_side == value);
    EXPECT_OFTEN(kTriangularSolve, a.unit_diagonal == value);
    EXPECT_OFTEN(kSort, a.is_stable == value);
    EXPECT_OFTEN(kTopk, a.largest == value);
    EXPECT_OFTEN(kScan, a.is_reverse == value);
    EXPECT_OFTEN(kGather, a.indices_are_sorted == value);
    EXPECT_OFTEN(kScatter, a.indices_are_sorted == value);
    EXPECT_OFTEN(kScatter, a.unique_indices == value);
  }
}

TEST(CoverageTest, ReachesEachFieldOfAWindow) {
  for (const Opcode opcode : {kConvolution, kReduceWindow}) {
    EXPECT_OFTEN(opcode, ANY(a.window, d.base_dilation > 1));
    EXPECT_OFTEN(opcode, ANY(a.window, d.window_dilation > 1 && d.size > 1));
    EXPECT_OFTEN(opcode, ANY(a.window, d.pad_low < 0 || d.pad_high < 0));
  }
  for (const Opcode opcode : {kConvolution, kReduceWindow, kSelectAndScatter}) {
    EXPECT_OFTEN(opcode, ANY(a.window, d.stride > 1));
    EXPECT_OFTEN(opcode, ANY(a.window, d.pad_low > 0 && d.pad_high > 0));
  }
  EXPECT_OFTEN(kConvolution, ANY(a.window, d.reversed && d.size > 1));
  EXPECT_OFTEN(kConvolution, a.feature_group_count > 1);
  EXPECT_OFTEN(kConvolution, a.batch_group_count > 1);
}

TEST(CoverageTest, ReachesTheCornersOfDimensionLists) {
  EXPECT_OFTEN(kPad, ANY(a.padding, d.low < 0));
  EXPECT_OFTEN(kPad, ANY(a.padding, d.high < 0));
  EXPECT_OFTEN(kPad, ANY(a.padding, d.interior > 0));
  EXPECT_OFTEN(kSlice, ANY(a.slice, d.stride > 1));
  EXPECT_OFTEN(kBroadcast, !std::ranges::is_sorted(a.dimensions));
  EXPECT_OFTEN(kReduce, !std::ranges::is_sorted(a.dimensions));
  EXPECT_OFTEN(kIota, a.iota_dimension > 0);
  EXPECT_OFTEN(kDot, !a.dot.lhs_batch.empty());
  EXPECT_OFTEN(kDot, a.dot.lhs_contracting.size() > 1);
  EXPECT_OFTEN(kDot, op.type() != op.operand(0)->type());
  EXPECT_OFTEN(kBitcastConvert,
               op.shape().rank() != op.operand(0)->shape().rank());
  for (const Opcode opcode : {kGather, kScatter}) {
    EXPECT_OFTEN(opcode, !a.indexing.operand_batching.empty());
    EXPECT_OFTEN(opcode, !std::ranges::is_sorted(a.indexing.index_map));
    EXPECT_OFTEN(opcode, BitWidth(op.operand(1)->type()) == 8);
  }
}

bool Holds(const Computation& computation, Opcode opcode) {
  return ANY(computation.instructions(), d->opcode() == opcode);
}

bool SharesCallee(const Instruction& op) {
  return ANY(op.callee()->module().entry()->instructions(),
             d != &op && d->callees() == op.callees());
}

TEST(CoverageTest, ReachesNestingSharingAndLayouts) {
  EXPECT_OFTEN(kWhile, Holds(*op.callee(1), kWhile));
  EXPECT_OFTEN(kWhile, SharesCallee(op));
  EXPECT_OFTEN(kCall, SharesCallee(op));
  EXPECT_OFTEN(kReduce, SharesCallee(op));
  EXPECT_OFTEN(kConditional, op.callees().size() > 2);
  EXPECT_OFTEN(kTuple, ANY(op.shape().elements(), d.is_tuple()));
  EXPECT_OFTEN(kParameter, !op.shape().has_default_layout());
  EXPECT_OFTEN(kBitcast, !op.operand(0)->shape().has_default_layout());
  for (const Opcode opcode : {kReduce, kReduceWindow, kScatter, kSort}) {
    EXPECT_OFTEN(opcode, op.shape().is_tuple());
  }
  for (const int64_t size : {0, 1}) {
    EXPECT_OFTEN(kParameter, ANY(op.shape().dims(), d == size)) << size;
  }
  EXPECT_OFTEN(kParameter, ANY(op.shape().dims(), d > 255));
}

TEST(CoverageTest, MostModulesAreSmall) {
  std::vector<int64_t> sizes;
  sizes.reserve(kModuleCount);
  for (const auto& module : TheCensus().modules) {
    sizes.push_back(module->InstructionCount());
  }
  std::ranges::sort(sizes);
  EXPECT_GE(sizes[kModuleCount / 10], 15);
  EXPECT_LE(sizes[kModuleCount / 2], 30);
  EXPECT_LE(sizes[kModuleCount * 9 / 10], 50);
}

}  // namespace
}  // namespace hlocheck
