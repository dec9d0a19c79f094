// The ops that move data. Those whose indices are fixed are read off the
// interpreter's own index maps.
#include "interpreter/ops/movement.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "hlo/dims.h"
#include "interpreter/ops/bitcast.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/index.h"
#include "oracle/solver/encoder.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;

TermList PickTerms(const TermList& index, DimSpan positions) {
  TermList picked;
  for (const int64_t d : positions) picked.push_back(index[d]);
  return picked;
}

// For each index i of the box, the result at `to + i * step` is the operand at
// the offset `from + i . strides`.
struct Copy {
  int64_t operand;
  Dims box;
  Dims to;
  Dims step;
  int64_t from;
  Dims strides;
};

// Learns the affine functions of an index map from their values at the origin
// and next to it. It takes only maps that write each dimension in order.
class CopyRecorder final : public ops::IndexMap {
 public:
  explicit CopyRecorder(const ops::Op& op) : op_(op) {}

  void Copy(int64_t k, DimSpan box, Function from, Function to) override {
    if (ops::IsEmpty(box)) return;
    const ops::Index origin(box.size(), 0);
    const auto offset = [&](const ops::Index& i) {
      return ops::OffsetOf(from(i), op_.sizes(k));
    };
    solver::Copy& copy =
        copies.emplace_back(k, Dims(box.begin(), box.end()), to(origin),
                            Dims(box.size(), 1), offset(origin), origin);
    for (size_t d = 0; d < box.size(); ++d) {
      if (box[d] == 1) continue;
      ops::Index next = origin;
      next[d] = 1;
      copy.step[d] = to(next)[d] - copy.to[d];
      copy.strides[d] = offset(next) - copy.from;
    }
  }
  void StartAs(int64_t k) override {
    const Dims& sizes = op_.shape.dims();
    copies.push_back({k, sizes, Dims(sizes.size(), 0), Dims(sizes.size(), 1), 0,
                      RowMajorStrides(sizes)});
  }

  std::vector<solver::Copy> copies;

 private:
  const ops::Op& op_;
};

}  // namespace

Encoder::Result Encoder::Move(const Instruction& instruction,
                              Operands operands) {
  const Shape& shape = instruction.shape();
  const int64_t data_operands = std::min<int64_t>(
      ops::DefinitionOf(instruction).data_operands, std::ssize(operands));
  for (int64_t k = 0; k < data_operands; ++k) {
    if (!shape.is_array() || operands[k].shape().type() != shape.type())
      return absl::UnimplementedError("a change of type");
  }
  Value operand = operands[0];
  switch (instruction.opcode()) {
    case kReshape:
      return Make(shape,
                  [=, this](Term offset) { return At(operand, offset); });
    case kBroadcast:
    case kConcatenate:
    case kPad:
    case kReverse:
    case kSlice:
    case kTranspose:
      return MoveByIndexMap(instruction, std::move(operands));
    case kBitcast:
      if (!ops::OnlyReorders(instruction)) break;
      return Bitcast(instruction, operand);
    case kDynamicSlice:
      return Make(shape, [=, this](Term offset) {
        TermList index = ClampedStart(absl::MakeSpan(operands).subspan(1),
                                      shape.dims(), operand.sizes());
        const TermList within = offsets_.Unravel(offset, shape.dims());
        for (size_t d = 0; d < index.size(); ++d)
          index[d] = offsets_.Add(index[d], within[d]);
        return At(operand, index);
      });
    case kDynamicUpdateSlice:
      if (ops::IsEmpty(operands[1].sizes())) return operand;
      return Make(shape, [=, this](Term offset) {
        const Dims& box = operands[1].sizes();
        const TermList start = ClampedStart(absl::MakeSpan(operands).subspan(2),
                                            box, shape.dims());
        TermList index = offsets_.Unravel(offset, shape.dims());
        Term is_updated = terms_.Bool(true);
        for (size_t d = 0; d < index.size(); ++d) {
          const Term within = offsets_.Add(index[d], start[d], -1);
          is_updated = terms_.And(is_updated, offsets_.IsBelow(within, box[d]));
          index[d] = offsets_.Clamp(within, 0, box[d] - 1);
        }
        if (terms_.Is(is_updated, 0)) return At(operand, offset);
        const Term update = At(operands[1], index);
        if (terms_.Is(is_updated, 1)) return update;
        return terms_.Select(is_updated, update, At(operand, offset));
      });
    case kGather:
      // A false indices_are_sorted leaves every element open.
      if (ops::IsEmpty(operand.sizes()) ||
          instruction.attributes().indices_are_sorted)
        return Uninterpreted(instruction, std::move(operands));
      return Make(shape, [=, this, &instruction](Term offset) {
        auto [index, within, box] =
            InWindow(instruction.attributes().indexing, operand.sizes(),
                     operands[1], shape.dims(), offset);
        for (size_t d = 0; d < index.size(); ++d) {
          index[d] = offsets_.Add(
              offsets_.Clamp(index[d], 0, operand.sizes()[d] - box[d]),
              within[d]);
        }
        return At(operand, index);
      });
    default:
      break;
  }
  return absl::UnimplementedError("a movement of another kind");
}

Value Encoder::MoveByIndexMap(const Instruction& instruction,
                              Operands operands) {
  // These maps ask their operands only for their sizes.
  std::vector<Literal> sized;
  sized.reserve(operands.size());
  for (const Value& operand : operands)
    sized.push_back(Literal().Reshaped(operand.shape()));
  const ops::Op op = {instruction, instruction.shape(), absl::MakeSpan(sized)};
  CopyRecorder recorder(op);
  if (!ops::IsEmpty(op.shape.dims()))
    ops::DefinitionOf(instruction).index_map(op, recorder);

  return Make(op.shape, [this, &instruction, operands = std::move(operands),
                         copies = std::move(recorder.copies)](Term offset) {
    const TermList index = offsets_.Unravel(offset, instruction.shape().dims());
    // Later copies overwrite earlier ones, and together they cover the result.
    std::vector<std::pair<Term, Term>> candidates;
    for (auto copy = copies.rbegin(); copy != copies.rend(); ++copy) {
      Term is_inside = terms_.Bool(true);
      Term from = offsets_.Of(copy->from);
      for (size_t d = 0; d < index.size(); ++d) {
        const auto [i, gap] = offsets_.Divide(
            offsets_.Add(index[d], offsets_.Of(copy->to[d]), -1),
            copy->step[d]);
        const bool is_whole = copy->box[d] == instruction.shape().dim(d);
        if (!is_whole) {
          is_inside = terms_.And(is_inside,
                                 terms_.And(offsets_.IsBelow(i, copy->box[d]),
                                            terms_.Equal(gap, offsets_.Of(0))));
        }
        from = offsets_.Add(
            from, is_whole ? i : offsets_.Clamp(i, 0, copy->box[d] - 1),
            copy->strides[d]);
      }
      if (terms_.Is(is_inside, 0)) continue;
      candidates.emplace_back(is_inside, At(operands[copy->operand], from));
      if (terms_.Is(is_inside, 1)) break;
    }
    if (candidates.empty())
      return Refuse(instruction.type(), "an offset out of bounds");
    Term element = candidates.back().second;
    for (auto next = candidates.rbegin(); ++next != candidates.rend();)
      element = terms_.Select(next->first, next->second, element);
    return element;
  });
}

// Both sides are the same elements, in the order of their layouts.
Value Encoder::Bitcast(const Instruction& instruction, Value operand) {
  return Make(instruction.shape(), [this, &instruction,
                                    operand = std::move(operand)](Term offset) {
    const Shape& to = instruction.shape();
    const Dims to_order = ops::MajorToMinor(to);
    const Dims from_order = ops::MajorToMinor(instruction.operand(0)->shape());
    const Term in_memory =
        offsets_.Ravel(PickTerms(offsets_.Unravel(offset, to.dims()), to_order),
                       Pick(to.dims(), to_order));
    return At(operand,
              PickTerms(offsets_.Unravel(in_memory,
                                         Pick(operand.sizes(), from_order)),
                        InversePermutation(from_order)));
  });
}

// The starts are scalars, or one vector.
TermList Encoder::ClampedStart(absl::Span<const Value> starts, DimSpan box,
                               DimSpan sizes) {
  TermList start(sizes.size());
  for (size_t d = 0; d < sizes.size(); ++d) {
    const Term asked = starts.size() == 1 ? At(starts[0], offsets_.Of(d))
                                          : At(starts[d], offsets_.Of(0));
    start[d] = offsets_.Clamp(asked, 0, sizes[d] - box[d]);
  }
  return start;
}

Encoder::WindowElement Encoder::InWindow(const IndexingDims& dims,
                                         DimSpan operand, const Value& indices,
                                         DimSpan pack, Term offset) {
  const int64_t rank = std::ssize(operand);
  const TermList index = offsets_.Unravel(offset, pack);
  WindowElement element = {TermList(rank, offsets_.Of(0)),
                           TermList(rank, offsets_.Of(0)), Dims(rank, 1)};
  for (size_t w = 0; const int64_t d :
                     OtherDims(rank, dims.collapsed, dims.operand_batching)) {
    element.within[d] = index[dims.window[w]];
    element.sizes[d] = pack[dims.window[w++]];
  }
  // The pack's other dimensions list the index vectors, as the indices' do.
  TermList in_indices =
      PickTerms(index, OtherDims(std::ssize(pack), dims.window));
  const int64_t along = dims.index_vector_dim;
  const bool is_implied = along == indices.shape().rank();
  if (!is_implied)
    in_indices.insert(in_indices.begin() + along, offsets_.Of(0));
  for (size_t b = 0; const int64_t d : dims.operand_batching)
    element.start[d] = in_indices[dims.indices_batching[b++]];
  for (int64_t k = 0; const int64_t d : dims.index_map) {
    if (!is_implied) in_indices[along] = offsets_.Of(k++);
    element.start[d] = At(indices, in_indices);
  }
  return element;
}

}  // namespace hlocheck::solver
