#include "oracle/regions/indices.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <ranges>
#include <set>
#include <utility>

#include "hlo/builder/builder.h"
#include "hlo/dims.h"
#include "interpreter/interpreter.h"
#include "interpreter/work.h"
#include "oracle/regions/copies.h"
#include "oracle/regions/seams.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

// For computing the indices once.
constexpr double kMostWork = 5e7;
// Random draws go on until they have held this many indices, within two rounds
// of the profiles and a third of one.
constexpr int64_t kIndicesToDraw = 4096;
constexpr int64_t kFewestDraws = 6;
constexpr int64_t kMostDraws = 36;
constexpr int64_t kMostDrawsAtSeams = 8;

// By id: whether it is an index, and whether one is computed from it.
struct Indexing {
  explicit Indexing(const Computation& entry)
      : is_index(entry.size()), feeds_index(entry.size()) {
    for (const Instruction* op : std::views::reverse(entry.instructions())) {
      for (const Instruction* index : IndexOperands(*op))
        is_index[index->id()] = feeds_index[index->id()] = true;
      if (!feeds_index[op->id()]) continue;
      for (const Instruction* operand : op->operands())
        feeds_index[operand->id()] = true;
    }
  }

  std::vector<bool> is_index;
  std::vector<bool> feeds_index;
};

// The fewest places that a window has, along a dimension in which it can move.
int64_t LeastRoom(const Region& region) {
  int64_t least = std::numeric_limits<int32_t>::max();
  for (const Module* module : {region.before.get(), region.after.get()}) {
    for (const Instruction* op : module->entry()->instructions()) {
      if (IndexOperands(*op).empty()) continue;
      const Attributes& attributes = op->attributes();
      const Dims& sizes = op->operand(0)->shape().dims();
      const Dims& window = op->opcode() == Opcode::kDynamicUpdateSlice
                               ? op->operand(1)->shape().dims()
                               : attributes.slice_sizes;
      const Dims& indexed = attributes.indexing.index_map;
      for (const int64_t d :
           indexed.empty() ? Sequence(std::ssize(sizes)) : indexed) {
        const int64_t room = sizes[d] - (window.empty() ? 1 : window[d]);
        if (room > 0) least = std::min(least, room);
      }
    }
  }
  return least;
}

std::unique_ptr<Module> Fixed(const Module& module, const IndexInputs& inputs,
                              const InterpreterOptions& options) {
  const Indexing indexing(*module.entry());
  std::vector<Literal> values(module.entry()->size());
  Interpreter interpreter(options);
  std::unique_ptr<Module> fixed = module.Clone();
  Builder b(fixed->entry());
  bool failed = false;
  fixed->entry()->Rewrite([&](Instruction& copy) -> Instruction* {
    const Instruction& op = *module.entry()->instructions()[copy.id()];
    Literal& value = values[op.id()];
    if (op.opcode() == Opcode::kParameter) {
      const auto input = inputs.find(op.attributes().index);
      return input == inputs.end() ? nullptr
                                   : b.Constant(value = input->second);
    }
    if (failed || !indexing.feeds_index[op.id()]) return nullptr;
    std::vector<Literal> operands;
    operands.reserve(op.operand_count());
    for (const Instruction* operand : op.operands())
      operands.push_back(values[operand->id()]);
    absl::StatusOr<Literal> result = interpreter.Apply(op, operands);
    failed = !result.ok();
    if (failed) return nullptr;
    value = *std::move(result);
    return indexing.is_index[op.id()] ? b.Constant(value) : nullptr;
  });
  if (failed || !b.ok()) return nullptr;
  fixed->entry()->RemoveDead();
  return fixed;
}

}  // namespace

bool HasVariableIndices(const Region& region) {
  for (const Module* module : {region.before.get(), region.after.get()}) {
    for (const Instruction* op : module->entry()->instructions()) {
      for (const Instruction* index : IndexOperands(*op)) {
        if (!index->attributes().literal) return true;
      }
    }
  }
  return false;
}

std::vector<IndexInputs> DrawIndexInputs(const Region& region,
                                         const OracleOptions& options,
                                         bool with_profiles) {
  std::set<int64_t> numbers;
  double work = 0;
  for (const Module* module : {region.before.get(), region.after.get()}) {
    const Indexing indexing(*module->entry());
    for (const Instruction* op : module->entry()->instructions()) {
      if (!indexing.feeds_index[op->id()]) continue;
      work += EstimateWork(*op) + BytesOf(op->shape());
      if (op->opcode() == Opcode::kParameter)
        numbers.insert(op->attributes().index);
      if (!op->shape().is_static()) return {};
    }
  }
  if (work > kMostWork) return {};
  if (numbers.empty()) return {{}};

  // A module of just these parameters, so that no other is drawn.
  Module signature;
  Builder b(signature.AddComputation("indices"));
  const std::vector<Instruction*> parameters =
      region.before->entry()->Parameters();
  ValueRanges ranges;
  int64_t count = 1;
  for (int64_t k = 0; const int64_t number : numbers) {
    if (options.ranges.contains(number)) ranges[k] = options.ranges.at(number);
    count = std::max(count, parameters[number]->shape().element_count());
    b.Parameter(k++, parameters[number]->shape());
  }
  const InputSource source(
      {&signature, region.before.get(), region.after.get()}, options.seed,
      ranges);

  std::vector<IndexInputs> draws;
  const auto add = [&](const Arguments& arguments) {
    IndexInputs& draw = draws.emplace_back();
    for (const int64_t number : numbers)
      draw.emplace(number, arguments[draw.size()]);
  };
  const auto add_with = [&](const auto& index) {
    Arguments arguments = source.Draw(0);
    for (Literal& array : arguments) {
      for (int64_t i = 0; IsInteger(array.type()) && i < array.size(); ++i)
        array.SetInt(i, index(i, array.size()));
    }
    add(source.Confined(arguments));
  };
  const int64_t room = LeastRoom(region);
  add_with([&](int64_t i, int64_t size) {
    const int64_t step = room / size;
    return step == 0 ? i : i * step + step / 2;
  });
  const Dims seams =
      FindSeams(region, /*with_masks=*/true, options.seed).indices;
  for (int64_t first = 0;
       first < std::min(std::ssize(seams), kMostDrawsAtSeams * count);
       first += count)
    add_with(
        [&](int64_t i, int64_t) { return seams[(first + i) % seams.size()]; });
  for (int64_t k = 0; with_profiles && k < std::clamp(kIndicesToDraw / count,
                                                      kFewestDraws, kMostDraws);
       ++k) {
    // Edges and repeats matter most.
    add(k < 2 ? source.Draw(k == 0 ? Profile::kEdges : Profile::kTies, k)
              : source.Draw(k - 2));
  }
  return draws;
}

std::optional<Region> FixIndices(const Region& region,
                                 const IndexInputs& inputs,
                                 const InterpreterOptions& options) {
  Region fixed = {Fixed(*region.before, inputs, options),
                  Fixed(*region.after, inputs, options)};
  if (fixed.before == nullptr || fixed.after == nullptr) return std::nullopt;
  return fixed;
}

}  // namespace hlocheck
