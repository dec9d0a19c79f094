#include "oracle/regions/copies.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "hlo/dims.h"
#include "interpreter/fast/copy.h"
#include "interpreter/fast/strided.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/indexing.h"
#include "interpreter/ops/movement.h"

namespace hlocheck {
namespace {

using enum Opcode;

// Where the element that lies at `offset` in one view of a box lies in another.
// Along a dimension that the first repeats, `random` chooses.
std::optional<int64_t> Translate(DimSpan box, const fast::View& in,
                                 const fast::View& out, int64_t offset,
                                 Random* random) {
  int64_t rest = offset - in.offset;
  int64_t span = 0;
  for (size_t d = 0; d < box.size(); ++d) {
    rest -= (box[d] - 1) * std::min<int64_t>(in.strides[d], 0);
    span += (box[d] - 1) * std::abs(in.strides[d]);
  }
  if (rest < 0 || rest > span) return std::nullopt;
  Dims order = Sequence(std::ssize(box));
  std::ranges::sort(order, {}, [&](int64_t d) {
    return std::pair(-std::abs(in.strides[d]), d);
  });
  int64_t result = out.offset;
  for (const int64_t d : order) {
    const int64_t step = std::abs(in.strides[d]);
    const int64_t i = step == 0 ? random->Below(box[d]) : rest / step;
    if (i >= box[d]) return std::nullopt;
    rest -= i * step;
    result += (in.strides[d] < 0 ? box[d] - 1 - i : i) * out.strides[d];
  }
  return rest == 0 ? std::optional(result) : std::nullopt;
}

Copies Whole(int64_t operand, int64_t count) {
  return {operand, fast::Block({count}, {0, {1}}, {0, {1}})};
}

class Recorder final : public ops::IndexMap {
 public:
  explicit Recorder(const ops::Op& op) : op_(op) {}

  void Copy(int64_t k, DimSpan box, Function from, Function to) override {
    if (ops::IsEmpty(box)) return;
    copies.push_back({k, fast::Block(box, fast::ViewOf(box, from, op_.sizes(k)),
                                     fast::ViewOf(box, to, op_.shape.dims()))});
  }
  void StartAs(int64_t k) override {
    copies.push_back(Whole(k, op_.shape.element_count()));
  }

  std::vector<Copies> copies;

 private:
  const ops::Op& op_;
};

// Gather's result, or scatter's updates.
const Dims& PackOf(const Instruction& op) {
  return (op.opcode() == kGather ? op : *op.operands().back()).shape().dims();
}

ops::IndexedWindows WindowsOf(const Instruction& op) {
  return {op.operand(0)->shape().dims(),
          *IndexOperands(op)[0]->attributes().literal, PackOf(op),
          op.attributes().indexing};
}

Copies CopiesOfWindows(const Instruction& op) {
  const bool is_gather = op.opcode() == kGather;
  const ops::IndexedWindows windows = WindowsOf(op);
  Copies copies = {
      is_gather ? 0 : 2,
      fast::FirstWindow(windows, op.operand(0)->shape().dims(), PackOf(op)),
      {}};
  if (!is_gather) std::swap(copies.block.from, copies.block.to);
  windows.ForEach([&](const ops::IndexedWindows::Window& at) {
    copies.places.push_back(
        is_gather ? Copies::Place{at.in_operand, at.in_pack}
                  : Copies::Place{at.in_pack, at.in_operand, at.fits});
  });
  return copies;
}

bool HasConstantIndices(const Instruction& instruction) {
  return std::ranges::all_of(IndexOperands(instruction),
                             [](const Instruction* index) {
                               return index->attributes().literal.has_value();
                             });
}

}  // namespace

std::optional<int64_t> Copies::Source(const Place& place,
                                      int64_t target) const {
  const std::optional<int64_t> source =
      Translate(block.sizes, block.to, block.from, target - place.to, nullptr);
  return source ? std::optional(*source + place.from) : std::nullopt;
}

std::optional<int64_t> Copies::Target(const Place& place, int64_t source,
                                      Random& random) const {
  const std::optional<int64_t> target = Translate(
      block.sizes, block.from, block.to, source - place.from, &random);
  return target ? std::optional(*target + place.to) : std::nullopt;
}

absl::Span<Instruction* const> IndexOperands(const Instruction& instruction) {
  const absl::Span<Instruction* const> all = instruction.operands();
  if (instruction.opcode() == kScatter) return all.subspan(all.size() / 2, 1);
  const ops::Definition& definition = ops::DefinitionOf(instruction);
  if (definition.index_map == nullptr) return {};
  return all.subspan(std::min<size_t>(definition.data_operands, all.size()));
}

bool HasUnspecifiedIndices(const Instruction& instruction) {
  const Attributes& attributes = instruction.attributes();
  const bool is_scatter = instruction.opcode() == kScatter;
  if (!(is_scatter || attributes.indices_are_sorted) ||
      !HasConstantIndices(instruction))
    return false;
  const Dims& sizes = instruction.operand(0)->shape().dims();
  const ops::IndexedWindows windows = WindowsOf(instruction);
  bool is_unspecified = false;
  Dims last;
  windows.ForEach([&](const ops::IndexedWindows::Window& at) {
    bool overlaps = is_scatter && !at.fits;
    for (size_t d = 0; overlaps && d < sizes.size(); ++d)
      overlaps = at.start[d] > -windows.sizes()[d] && at.start[d] < sizes[d];
    is_unspecified |= overlaps;
    if (!attributes.indices_are_sorted) return;
    Dims vector = Pick(at.start, attributes.indexing.index_map);
    is_unspecified |= vector < last;
    last = std::move(vector);
  });
  return is_unspecified;
}

bool HasCopies(const Instruction& instruction) {
  if (instruction.opcode() != kScatter &&
      ops::DefinitionOf(instruction).index_map == nullptr)
    return false;
  return instruction.operand(0)->type() == instruction.type() &&
         HasConstantIndices(instruction) && !HasUnspecifiedIndices(instruction);
}

std::vector<Copies> CopiesOf(const Instruction& instruction) {
  const Shape& shape = instruction.shape();
  if (instruction.opcode() == kGather) return {CopiesOfWindows(instruction)};
  if (instruction.opcode() == kScatter)
    return {Whole(0, shape.element_count()), CopiesOfWindows(instruction)};
  // An index map reads the values of indices, and only the sizes of the rest.
  std::vector<Literal> operands;
  operands.reserve(instruction.operand_count());
  for (const Instruction* operand : instruction.operands()) {
    operands.push_back(operand->attributes().literal.value_or(
        Literal().Reshaped(operand->shape())));
  }
  const ops::Op op = {instruction, shape, absl::MakeSpan(operands)};
  Recorder recorder(op);
  ops::DefinitionOf(instruction).index_map(op, recorder);
  return std::move(recorder.copies);
}

}  // namespace hlocheck
