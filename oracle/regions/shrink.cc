#include "oracle/regions/shrink.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "hlo/builder/builder.h"
#include "hlo/dims.h"
#include "hlo/number_format.h"

namespace hlocheck {
namespace {

using enum Opcode;

Dims WithoutOnes(Dims sizes) {
  sizes.erase(std::ranges::remove(sizes, 1).begin(), sizes.end());
  return sizes;
}

bool MeansTheSameAtAnySize(const Instruction* instruction) {
  const Shape& shape = instruction->shape();
  const Opcode opcode = instruction->opcode();
  if (!shape.is_array() || !shape.is_static() || shape.element_count() == 0)
    return false;
  if (opcode == kConstant) return shape.is_scalar();
  if (opcode == kReshape || opcode == kBitcastConvert)
    return WithoutOnes(shape.dims()) ==
           WithoutOnes(instruction->operand(0)->shape().dims());
  constexpr Opcode kOthers[] = {kBroadcast, kDot,     kParameter,
                                kReduce,    kReverse, kTranspose};
  return IsElementwise(opcode) || std::ranges::count(kOthers, opcode) > 0;
}

// The sizes of the dimensions that it sums over.
Dims SummedSizes(const Instruction& op) {
  if (op.opcode() == kDot)
    return Pick(op.operand(0)->shape().dims(),
                op.attributes().dot.lhs_contracting);
  if (op.opcode() == kReduce &&
      std::ranges::count(op.callee()->instructions(), kAdd,
                         &Instruction::opcode) > 0)
    return Pick(op.operand(0)->shape().dims(), op.dimensions());
  return {};
}

// Whether a weight may be beyond its type, as beyond f16.
bool WouldOverflow(const Instruction* instruction) {
  return IsInexact(instruction->type()) &&
         FormatOf(instruction->type()).max < 0x1p63;
}

// Multiplies by a power of two, which rounds nothing.
Instruction* Scaled(Builder& b, Instruction* value, int64_t weight) {
  Literal factor = Literal::Scalar(value->type(), static_cast<double>(weight));
  if (IsInteger(value->type())) factor.SetInt(0, weight);
  return b.Binary(kMultiply, value, b.Constant(std::move(factor)));
}

// `entry` is `original` at the sizes that `small` gives.
void WeighSums(const Computation& original,
               const std::map<int64_t, int64_t>& small, Computation& entry) {
  Builder b(&entry);
  entry.Rewrite([&](Instruction& sum) -> Instruction* {
    int64_t weight = 1;
    for (const int64_t size : SummedSizes(*original.instructions()[sum.id()]))
      weight *=
          std::bit_floor<uint64_t>(std::max<int64_t>(1, size / small.at(size)));
    if (weight == 1 || sum.type() == ElementType::kPred) return nullptr;
    if (sum.opcode() == kDot) return Scaled(b, &sum, weight);
    sum.mutable_operands()[0] = Scaled(b, sum.operand(0), weight);
    return nullptr;
  });
}

// Of a fold of one array by one op, in its own type.
std::optional<Opcode> CombinerOf(const Instruction& fold) {
  const Instruction& root = *fold.callee()->root();
  const bool is_plain =
      fold.operand_count() == 2 && fold.callee()->size() == 3 &&
      root.type() == fold.type() && IsCommutative(root.opcode()) &&
      root.operand(0) != root.operand(1);
  return is_plain ? std::optional(root.opcode()) : std::nullopt;
}

// Whether a reduce is of windows that hold each element once, and that only
// fold ahead what it would.
bool FoldsTiles(const Instruction& reduce) {
  const Instruction& tiles = *reduce.operand(0);
  if (tiles.opcode() != kReduceWindow ||
      tiles.operand(1) != reduce.operand(1) ||
      tiles.type() != tiles.operand(0)->type())
    return false;
  const std::optional<Opcode> combiner = CombinerOf(reduce);
  const std::optional<Literal>& init = tiles.operand(1)->attributes().literal;
  const bool may_repeat_init =
      combiner == kMaximum || combiner == kMinimum || combiner == kAnd ||
      combiner == kOr ||
      (combiner == kAdd && init && init->GetComplex(0) == 0.0);
  if (!may_repeat_init || CombinerOf(tiles) != combiner) return false;
  for (int64_t d = 0; const WindowDim& window : tiles.attributes().window) {
    const WindowDim tile = {window.size, window.size, window.pad_low,
                            window.pad_high};
    const bool covers = window == tile && window.pad_low >= 0 &&
                        window.pad_high >= 0 &&
                        tiles.shape().dim(d) * window.size >=
                            window.pad_low + tiles.operand(0)->shape().dim(d);
    if (!(Contains(reduce.dimensions(), d) ? covers : window == WindowDim()))
      return false;
    ++d;
  }
  return true;
}

// Null if it has none.
std::shared_ptr<const Module> WithoutTrees(const Module& module) {
  std::shared_ptr<Module> flat = module.Clone();
  bool has_any = false;
  for (Instruction* op : flat->entry()->instructions()) {
    while (op->opcode() == kReduce && FoldsTiles(*op)) {
      op->mutable_operands()[0] = op->operand(0)->operand(0);
      has_any = true;
    }
  }
  flat->entry()->RemoveDead();
  return has_any ? flat : nullptr;
}

}  // namespace

std::optional<Region> WithoutReductionTrees(const Region& region) {
  Region flat = {WithoutTrees(*region.before), WithoutTrees(*region.after)};
  if (flat.before == nullptr && flat.after == nullptr) return std::nullopt;
  if (flat.before == nullptr) flat.before = region.before;
  if (flat.after == nullptr) flat.after = region.after;
  return flat;
}

std::optional<Region> Shrink(const Region& region, int64_t smallest,
                             bool weighted) {
  for (const Module* module : {region.before.get(), region.after.get()})
    weighted &=
        std::ranges::none_of(module->entry()->instructions(), WouldOverflow);
  std::map<int64_t, int64_t> small = {{1, 1}};
  const auto shrink = [&](const Module& original) -> std::unique_ptr<Module> {
    if (!std::ranges::all_of(original.entry()->instructions(),
                             MeansTheSameAtAnySize))
      return nullptr;
    std::unique_ptr<Module> module = original.Clone();
    for (Instruction* instruction : module->entry()->instructions()) {
      Dims sizes = instruction->shape().dims();
      for (int64_t& size : sizes)
        size = small.try_emplace(size, smallest + 2 * (std::ssize(small) - 1))
                   .first->second;
      instruction->set_shape(Shape(instruction->type(), std::move(sizes)));
    }
    if (weighted) WeighSums(*original.entry(), small, *module->entry());
    return module;
  };
  Region shrunk = {shrink(*region.before), shrink(*region.after)};
  if (shrunk.before == nullptr || shrunk.after == nullptr) return std::nullopt;
  return shrunk;
}

}  // namespace hlocheck
