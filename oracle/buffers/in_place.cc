// Follows the shared memory forward through the op, or through a fusion's body,
// noting which of its elements each value's elements are made of.
#include "oracle/buffers/in_place.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "hlo/dims.h"
#include "interpreter/library/lower.h"
#include "oracle/match/view.h"

namespace hlocheck::buffers {
namespace {

using enum Opcode;

// Fusion repeats the few ops that compute a slice's start.
constexpr int kMostIndexOps = 8;

struct Reads {
  // In order of how much they stand in the way.
  enum class Kind : uint8_t {
    kNothing,
    // Each element is made of the one that `view` gives.
    kOne,
    // Elements were folded or permuted by an op that reads each before a
    // result of the same kernel takes its place.
    kConsumed,
    // Elements at places that only a run would tell.
    kUnknown,
    kOthers,
  };

  Kind kind = Kind::kNothing;
  // Into the memory; or into `window`, which is a slice of `source`.
  View view;
  const Instruction* window = nullptr;
  View source;
  // Whether the elements are those in memory, and so stay if written back.
  bool is_unchanged = false;
  // Whether an update read elsewhere in the array, which is safe only while
  // nothing else writes there.
  bool read_elsewhere = false;
  // Of a tuple: the element that this describes. The others are kConsumed.
  int64_t element = -1;
};
using Kind = Reads::Kind;

bool IsSame(const Instruction& a, const Instruction& b, int depth) {
  return &a == &b ||
         (depth > 0 && a.opcode() == b.opcode() && a.shape() == b.shape() &&
          a.attributes() == b.attributes() && a.callees() == b.callees() &&
          std::ranges::equal(a.operands(), b.operands(),
                             [&](const Instruction* x, const Instruction* y) {
                               return IsSame(*x, *y, depth - 1);
                             }));
}

// A bitcast moves elements alike whatever their types.
std::optional<View> ViewAs(Instruction op, const Shape& from,
                           const View& view) {
  const auto unpacked = [](const Shape& shape) {
    return Shape(ElementType::kU8, shape.dims())
        .WithLayout(shape.minor_to_major());
  };
  Instruction operand(kParameter, unpacked(from));
  op.set_shape(unpacked(op.shape()));
  op.mutable_operands() = {&operand};
  return IsView(op) ? ViewThrough(op, view) : std::nullopt;
}

// Where in memory each element of an array lies.
std::optional<View> InMemory(const Shape& shape) {
  const int64_t count = shape.element_count();
  return ViewAs(Instruction(kBitcast, shape), Shape(shape.type(), {count}),
                View::Whole(count));
}

// The part of an array that a slice reads or an update writes. Dimensions of
// size 1 are left out, since bitcasts add and drop them.
struct Window {
  Window(const Instruction& op, const Shape& shape) {
    const Shape& array = op.operand(0)->shape();
    const int64_t first = op.opcode() == kDynamicUpdateSlice ? 2 : 1;
    for (int64_t d = 0; d < array.rank(); ++d) {
      if (array.dim(d) == 1) continue;
      array_sizes.push_back(array.dim(d));
      sizes.push_back(shape.dim(d));
      const int64_t last = array.dim(d) - shape.dim(d);
      if (op.opcode() == kSlice) {
        is_dense &= op.attributes().slice[d].stride == 1;
        starts.push_back({nullptr, op.attributes().slice[d].start});
      } else if (op.operand_count() != first + array.rank() ||
                 !op.operand(first + d)->shape().is_scalar()) {
        is_dense = false;
      } else if (const auto& index =
                     op.operand(first + d)->attributes().literal;
                 index || last == 0) {
        starts.push_back(
            {nullptr,
             index ? std::clamp<int64_t>(index->GetInt(0), 0, last) : 0});
      } else {
        starts.push_back({op.operand(first + d), 0});
      }
    }
  }

  // What computes it, or else its value.
  struct Start {
    const Instruction* index;
    int64_t value;
  };
  Dims array_sizes;
  Dims sizes;
  std::vector<Start> starts;
  bool is_dense = true;
};

// Of an update that reads a window of what it updates.
Kind CompareWindows(const Instruction& update, const Reads& reads,
                    bool rest_is_unchanged) {
  const Window from(*reads.window, reads.window->shape());
  const Window to(update, update.operand(1)->shape());
  if (!from.is_dense || !to.is_dense || from.array_sizes != to.array_sizes)
    return Kind::kUnknown;
  bool is_same_start = true;
  bool is_known = true;
  for (size_t d = 0; d < from.starts.size(); ++d) {
    const auto [read_index, read] = from.starts[d];
    const auto [written_index, written] = to.starts[d];
    if (read_index != nullptr || written_index != nullptr) {
      is_known &= read_index != nullptr && written_index != nullptr &&
                  IsSame(*read_index, *written_index, kMostIndexOps);
    } else if (read + from.sizes[d] <= written ||
               written + to.sizes[d] <= read) {
      return rest_is_unchanged ? Kind::kOne : Kind::kUnknown;
    } else {
      is_same_start &= read == written;
    }
  }
  if (!is_known) return Kind::kUnknown;
  return is_same_start && from.sizes == to.sizes &&
                 reads.view == View::Whole(Product(from.sizes))
             ? Kind::kOne
             : Kind::kOthers;
}

Reads ThroughUpdate(const Instruction& op, absl::Span<const Reads> operands) {
  const Reads& whole = operands[0];
  const Reads& update = operands[1];
  if (whole.kind > Kind::kOne) return {whole.kind};
  if (whole.read_elsewhere || update.read_elsewhere) return {Kind::kUnknown};
  const bool reads = std::ranges::any_of(
      operands.subspan(1),
      [](const Reads& other) { return other.kind != Kind::kNothing; });
  // A single element is written once all has been read.
  if (whole.is_unchanged && whole.window == nullptr &&
      op.operand(1)->shape().element_count() == 1)
    return {.kind = Kind::kOne, .view = whole.view, .read_elsewhere = reads};
  if (whole.window != nullptr ||
      std::ranges::any_of(operands.subspan(2), [](const Reads& index) {
        return index.kind != Kind::kNothing;
      }))
    return {Kind::kUnknown};
  if (update.kind == Kind::kNothing) return {whole.kind, whole.view};
  if (update.kind != Kind::kOne) return {Kind::kUnknown};
  const View& view = update.window != nullptr ? update.source : update.view;
  if (whole.kind == Kind::kOne && whole.view != view) return {Kind::kUnknown};
  if (update.window != nullptr) {
    const Kind kind = CompareWindows(op, update, whole.is_unchanged);
    return {
        .kind = kind,
        .view = view,
        .read_elsewhere =
            kind != CompareWindows(op, update, /*rest_is_unchanged=*/false)};
  }
  return {op.operand(1)->shape().dims() == op.shape().dims() ? Kind::kOne
                                                             : Kind::kOthers,
          view};
}

Reads ThroughElementwise(absl::Span<const Reads> operands) {
  Reads result;
  for (const Reads& operand : operands) {
    if (operand.read_elsewhere) return {Kind::kOthers};
    if (operand.kind == Kind::kOne && result.kind == Kind::kOne) {
      const bool is_same_window =
          operand.window == result.window ||
          (operand.window != nullptr && result.window != nullptr &&
           IsSame(*operand.window, *result.window, kMostIndexOps));
      if (!is_same_window) return {Kind::kUnknown};
      if (operand.view != result.view) return {Kind::kOthers};
    } else if (operand.kind > result.kind) {
      result = operand;
    }
  }
  result.is_unchanged = false;
  return result;
}

// Which element of its result the op is made to write over operand k: -1 for
// the whole.
std::optional<int64_t> UpdatedBy(const Instruction& op, int64_t k) {
  for (const Alias& alias : op.attributes().output_to_operand_aliasing) {
    if (alias.number == k && alias.input.empty() && alias.output.size() <= 1)
      return alias.output.empty() ? -1 : alias.output[0];
  }
  if (LibraryWorksInPlace(op, k)) return op.shape().is_tuple() ? 0 : -1;
  const Opcode opcode = op.opcode();
  if (opcode == kSort || opcode == kAllReduce || opcode == kAllReduceStart ||
      (opcode == kScatter && k < op.operand_count() / 2))
    return op.shape().is_tuple() ? k : -1;
  const bool permutes_in_place = op.operand_count() == 4 && k == 1;
  if (opcode == kCollectivePermuteStart && permutes_in_place &&
      op.operand(2)->shape().is_tuple())
    return 1;
  if ((opcode == kSetDimensionSize && k == 0) ||
      ((opcode == kTriangularSolve || opcode == kRaggedAllToAll) && k == 1) ||
      (opcode == kCollectivePermute && permutes_in_place))
    return -1;
  return std::nullopt;
}

Reads Element(Reads tuple, int64_t index) {
  if (tuple.kind != Kind::kOne) return tuple;
  return std::exchange(tuple.element, -1) == index ? tuple
                                                   : Reads{Kind::kConsumed};
}

Reads Through(const Instruction& op, absl::Span<const Reads> operands) {
  Dims reading;
  Kind worst = Kind::kNothing;
  for (int64_t k = 0; k < std::ssize(operands); ++k) {
    if (operands[k].kind != Kind::kNothing) reading.push_back(k);
    worst = std::max(worst, operands[k].kind);
  }
  if (reading.empty()) return {};
  const Opcode opcode = op.opcode();
  if (opcode == kDynamicUpdateSlice) return ThroughUpdate(op, operands);
  if (IsElementwise(opcode) || opcode == kMap)
    return ThroughElementwise(operands);
  // The whole of a fold is then needed before the first element is written.
  if (worst == Kind::kConsumed && opcode == kBroadcast &&
      op.shape().element_count() > op.operand(0)->shape().element_count())
    return {Kind::kOthers};
  if (worst != Kind::kOne) return {worst};

  Reads first = operands[reading[0]];
  if (opcode == kGetTupleElement) return Element(first, op.attributes().index);
  if (opcode == kCopy) return first;
  if (opcode == kReduce) {
    const bool is_in_order = std::ranges::all_of(reading, [&](int64_t k) {
      return operands[k].window == nullptr &&
             operands[k].view == InMemory(op.operand(k)->shape());
    });
    return {is_in_order ? Kind::kConsumed : Kind::kUnknown};
  }
  for (const int64_t k : reading) {
    const std::optional<int64_t> element = UpdatedBy(op, k);
    if (!element) continue;
    // Only a library knows whether it reads that other operand in time.
    if (reading.size() > 1)
      return {opcode == kCustomCall ? Kind::kUnknown : Kind::kOthers};
    first.element = *element;
    first.is_unchanged = false;
    return first;
  }
  if (opcode == kFusion || opcode == kCall || opcode == kTuple ||
      (opcode == kDynamicSlice && reading != Dims{0}))
    return {Kind::kUnknown};
  if (opcode == kSlice || opcode == kDynamicSlice) {
    if (op.shape().dims() == op.operand(0)->shape().dims()) return first;
    if (first.window == nullptr) {
      return {Kind::kOne, View::Whole(op.shape().element_count()), &op,
              first.view};
    }
  }
  if (op.operand_count() != 1 || !op.shape().is_array()) return {Kind::kOthers};
  const std::optional<View> view =
      ViewAs(op, op.operand(0)->shape(), first.view);
  if (!view) return {opcode == kBitcast ? Kind::kUnknown : Kind::kOthers};
  first.view = *view;
  return first;
}

// Of one of the op's results, each element of which is written as it is made.
InPlace Judge(const Reads& reads, const Shape& shape, bool takes_the_place) {
  if (reads.kind == Kind::kNothing) return InPlace::kSafe;
  if (reads.kind == Kind::kUnknown) return InPlace::kUnknown;
  const bool is_safe = reads.kind == Kind::kConsumed
                           ? !takes_the_place
                           : reads.kind == Kind::kOne &&
                                 reads.window == nullptr &&
                                 reads.view == InMemory(shape);
  return is_safe ? InPlace::kSafe : InPlace::kUnsafe;
}

class Analysis {
 public:
  explicit Analysis(DimSpan result) : result_(result) {}

  // `maker` is the op, or the instruction of its body, that makes this part of
  // the result.
  InPlace JudgeResults(const Instruction& maker, const Reads& reads,
                       const Shape& shape, const Dims& index) const {
    if (shape.is_array()) return Judge(reads, shape, index == result_);
    InPlace worst = InPlace::kSafe;
    for (int64_t k = 0; k < std::ssize(shape.elements()); ++k) {
      const bool is_built = maker.opcode() == kTuple;
      const Instruction& part = is_built ? *maker.operand(k) : maker;
      worst = std::max(
          worst,
          JudgeResults(part, is_built ? body[part.id()] : Element(reads, k),
                       shape.element(k), Concat(index, {k})));
    }
    return worst;
  }

  std::vector<Reads> body;  // By id.

 private:
  DimSpan result_;
};

InPlace Analyse(const Instruction& op, const Shape& written, DimSpan result,
                DimSpan operands) {
  std::vector<Reads> inputs(op.operand_count());
  for (const int64_t k : operands) {
    const Shape& shape = op.operand(k)->shape();
    if (!shape.is_array()) return InPlace::kUnknown;
    if (StoredBits(shape) != StoredBits(written)) return InPlace::kUnsafe;
    const std::optional<View> view = InMemory(shape);
    if (!view || shape.layout_details().tiles != written.layout_details().tiles)
      return InPlace::kUnknown;
    inputs[k] = {.kind = Kind::kOne, .view = *view, .is_unchanged = true};
  }
  Analysis analysis(result);
  if (op.opcode() != kFusion)
    return analysis.JudgeResults(op, Through(op, inputs), op.shape(), {});

  std::vector<Reads>& body = analysis.body;
  for (const Instruction* inner : op.callee()->instructions()) {
    std::vector<Reads> reads;
    for (const Instruction* operand : inner->operands())
      reads.push_back(body[operand->id()]);
    body.push_back(inner->opcode() == kParameter
                       ? inputs[inner->attributes().index]
                       : Through(*inner, reads));
  }
  const Instruction& root = *op.callee()->root();
  return analysis.JudgeResults(root, body[root.id()], op.shape(), {});
}

}  // namespace

int64_t StoredBits(const Shape& array) {
  const int64_t packed = array.layout_details().element_size_in_bits;
  return packed > 0 ? packed : 8 * ByteWidth(array.type());
}

InPlace WritingInPlace(const Instruction& op, DimSpan result,
                       DimSpan operands) {
  const Shape* written = &op.shape();
  for (const int64_t k : result) written = &written->element(k);
  const auto is_declared = [&](int64_t k) {
    return std::ranges::any_of(
        op.attributes().output_to_operand_aliasing, [&](const Alias& alias) {
          return alias.number == k && alias.output == result;
        });
  };
  if (!std::ranges::all_of(operands, is_declared))
    return Analyse(op, *written, result, operands);
  if (op.opcode() != kFusion) return InPlace::kSafe;
  // A kernel that is not made by the general emitters may read in another
  // order.
  const InPlace body = Analyse(op, *written, result, operands);
  return op.attributes().fusion_kind == FusionKind::kCustom
             ? std::min(body, InPlace::kUnknown)
             : body;
}

}  // namespace hlocheck::buffers
