#include "oracle/regions/seams.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "base/random.h"
#include "hlo/dims.h"
#include "interpreter/interpreter.h"
#include "interpreter/work.h"
#include "oracle/match/view.h"
#include "oracle/regions/boundaries.h"
#include "oracle/regions/copies.h"

namespace hlocheck {
namespace {

using enum Opcode;

// These bound the time that a region takes. Marks are kept for each array.
constexpr size_t kMostMarks = 256;
constexpr size_t kMostCrossedMarks = 8;
constexpr size_t kMostDifferences = 8;
constexpr size_t kMostComparedConstants = 8;
// A later slice may cut off the place at which one line crosses a seam.
constexpr int kLinesAcrossASeam = 3;
constexpr int kMostMasks = 8;
constexpr int kMarksOfUpdates = 6;
constexpr double kWorkForConstants = 2e6;

// An element beside a seam.
struct Mark {
  static constexpr int64_t kNowhere = -1;

  int64_t offset;
  // The dimension that crosses the seam, while that is known.
  int64_t along = -1;
  // The seam's coordinate where it arose. It tells which both sides have.
  int64_t place = kNowhere;
  bool is_changed = false;
  // Where it first went into a fold.
  const Instruction* term = nullptr;
  int64_t term_offset = 0;
};
using Marks = std::vector<Mark>;

bool CanMark(const Instruction& array) {
  return array.shape().is_array() && array.shape().is_static() &&
         array.shape().element_count() > 1;
}

int64_t WithCoordinate(const Shape& shape, int64_t offset, int64_t d,
                       int64_t place) {
  const int64_t stride = RowMajorStrides(shape.dims())[d];
  return offset + (place - offset / stride % shape.dim(d)) * stride;
}

void Trim(Marks& marks) {
  std::ranges::stable_partition(marks, &Mark::is_changed);
  absl::flat_hash_set<std::tuple<int64_t, const Instruction*, int64_t>> seen;
  std::erase_if(marks, [&](const Mark& mark) {
    return seen.size() == kMostMarks ||
           !seen.emplace(mark.offset, mark.term, mark.term_offset).second;
  });
}

// One module of a region.
class Side {
 public:
  Side(const Module& module, uint64_t seed)
      : module_(module),
        entry_(*module.entry()),
        marks_(entry_.size()),
        random_(seed) {}

  const Computation& entry() const { return entry_; }
  Marks& marks(const Instruction& array) { return marks_[array.id()]; }

  void MarkSeams() {
    for (const Instruction* op : entry_.instructions()) {
      const Attributes& attributes = op->attributes();
      if (op->opcode() == kParameter) MarkEnds(*op);
      if (op->opcode() == kConcatenate) {
        const int64_t d = op->dimensions()[0];
        int64_t end = 0;
        for (const Instruction* operand : op->operands())
          MarkAcross(*op, d, end += operand->shape().dim(d));
      }
      for (int64_t d = 0; const PadDim& padding : attributes.padding) {
        MarkAcross(*op, d, padding.low);
        MarkAcross(*op, d, op->shape().dim(d) - padding.high);
        if (padding.interior > 0) MarkAcross(*op, d, padding.low + 1);
        ++d;
      }
      for (int64_t d = 0; const SliceDim& slice : attributes.slice) {
        MarkAcross(*op->operand(0), d, slice.start);
        MarkAcross(*op->operand(0), d++, slice.limit);
      }
      if (op->opcode() == kScatter) MarkUpdates(*op->operands().back());
      if (op->opcode() == kDynamicUpdateSlice) MarkUpdates(*op->operand(1));
    }
  }

  void MarkMasks() {
    MarkIotas();
    std::vector<bool> has_iota(entry_.size());
    int masks = 0;
    for (const Instruction* op : entry_.instructions()) {
      has_iota[op->id()] =
          op->opcode() == kIota ||
          std::ranges::any_of(op->operands(), [&](const Instruction* operand) {
            return has_iota[operand->id()];
          });
      if (!has_iota[op->id()] || !CanMark(*op) ||
          !(op == entry_.root() ||
            (op->opcode() == kCompare && ++masks <= kMostMasks)))
        continue;
      const Dims strides = RowMajorStrides(op->shape().dims());
      for (const auto [element, d] :
           FindBoundaries(module_, *op, random_.Bits())) {
        const int64_t place = element / strides[d] % op->shape().dim(d);
        marks(*op).insert(marks(*op).end(), {{element, d, place},
                                             {element - strides[d], d, place}});
      }
    }
  }

  // The arrays that depend on no input, as far as they are cheap.
  std::vector<std::pair<const Instruction*, Literal>> Constants() const {
    std::vector<std::pair<const Instruction*, Literal>> arrays;
    std::vector<std::optional<Literal>> values(entry_.size());
    Interpreter interpreter;
    double work = 0;
    for (const Instruction* op : entry_.instructions()) {
      std::vector<Literal> operands;
      for (const Instruction* operand : op->operands()) {
        if (values[operand->id()]) operands.push_back(*values[operand->id()]);
      }
      if (op->opcode() == kParameter ||
          std::ssize(operands) < op->operand_count() ||
          work + EstimateWork(*op) > kWorkForConstants)
        continue;
      work += EstimateWork(*op);
      const absl::StatusOr<Literal> value = interpreter.Apply(*op, operands);
      if (!value.ok()) continue;
      values[op->id()] = *value;
      if (CanMark(*op)) arrays.emplace_back(op, *value);
    }
    return arrays;
  }

  // Gives each array the marks of the elements that it reads.
  void Spread() {
    for (const Instruction* op : entry_.instructions()) {
      const std::optional<int64_t> terms = TermsPerElement(*op);
      if (terms && IsElementwise(op->opcode()) && op->operand_count() > 1)
        Cross(*op);
      for (int64_t k = 0; terms && k < op->operand_count(); ++k)
        Inherit(*op, k, *terms > 1);
      Trim(marks(*op));
    }
  }

 private:
  // Bisection passes over a mask that repeats, but a constant tells its period.
  void MarkIotas() {
    std::set<int64_t> places;
    for (const Instruction* op : entry_.instructions()) {
      const std::optional<Literal>& literal = op->attributes().literal;
      if (literal && IsInteger(op->type()) && literal->size() == 1)
        places.insert(literal->GetInt(0));
    }
    for (const Instruction* op : entry_.instructions()) {
      if (op->opcode() != kIota) continue;
      for (const int64_t place : places)
        MarkAcross(*op, op->attributes().iota_dimension, place);
    }
  }

  // Between `place` and the one before it.
  void MarkAcross(const Instruction& array, int64_t d, int64_t place) {
    const Shape& shape = array.shape();
    if (!CanMark(array) || place <= 0 || place >= shape.dim(d)) return;
    const int64_t any = random_.Below(shape.element_count());
    for (const int64_t at : {place, place - 1})
      marks(array).push_back({WithCoordinate(shape, any, d, at), d, place});
  }

  void MarkEnds(const Instruction& array) {
    if (CanMark(array))
      marks(array).insert(marks(array).end(),
                          {{array.shape().element_count() - 1}, {0}});
  }

  void MarkUpdates(const Instruction& updates) {
    const int64_t count = updates.shape().element_count();
    for (int k = 0; count > 0 && k < kMarksOfUpdates; ++k) {
      marks(updates).push_back({.offset = k == 0   ? count - 1
                                          : k == 1 ? 0
                                                   : random_.Below(count),
                                .is_changed = true});
    }
  }

  void Inherit(const Instruction& op, int64_t k, bool is_fold) {
    const Marks& sources = marks(*op.operand(k));
    if (sources.empty()) return;
    Offsets offsets(sources.size());
    std::ranges::transform(sources, offsets.begin(), &Mark::offset);
    const Offsets readers = ReadersOf(op, k, offsets, random_);
    for (size_t i = 0; i < readers.size(); ++i) {
      if (readers[i] == kUnread) continue;
      Mark& mark = marks(op).emplace_back(sources[i]);
      if (is_fold && mark.term == nullptr) {
        mark.term = op.operand(k);
        mark.term_offset = mark.offset;
      }
      mark.offset = readers[i];
      if (mark.along >= 0 && !IsElementwise(op.opcode()))
        mark.along =
            op.opcode() == kBroadcast ? op.dimensions()[mark.along] : -1;
    }
  }

  // Where a seam of one operand meets one of the next, as at a mask's corner.
  void Cross(const Instruction& op) {
    const Shape& shape = op.shape();
    const auto some = [&](int64_t k) {
      return marks(*op.operand(k)) |
             std::views::filter([](const Mark& m) { return m.along >= 0; }) |
             std::views::take(kMostCrossedMarks);
    };
    for (const Mark& a : some(0)) {
      for (const Mark& b : some(1)) {
        if (a.along == b.along) continue;
        marks(op).push_back(
            {.offset = WithCoordinate(shape, a.offset, b.along,
                                      Unravel(b.offset, shape.dims())[b.along]),
             .along = a.along,
             .is_changed = a.is_changed || b.is_changed});
      }
    }
  }

  const Module& module_;
  const Computation& entry_;
  std::vector<Marks> marks_;  // By id.
  Random random_;
};

using Sides = std::array<Side, 2>;

void NoteWhichChanged(Sides& sides) {
  std::array<std::set<int64_t>, 2> places;
  const auto for_each = [&](const auto& visit) {
    for (const int s : {0, 1}) {
      for (const Instruction* op : sides[s].entry().instructions()) {
        for (Mark& mark : sides[s].marks(*op)) visit(s, mark);
      }
    }
  };
  for_each([&](int s, Mark& mark) { places[s].insert(mark.place); });
  for_each([&](int s, Mark& mark) {
    mark.is_changed |=
        mark.place != Mark::kNowhere && !places[1 - s].contains(mark.place);
  });
}

bool IsUneven(const Instruction* instruction) {
  const std::optional<Literal>& literal = instruction->attributes().literal;
  return literal && literal->shape().is_array() && !literal->IsUniform();
}

// Only a constant can differ from what it stands for in arbitrary elements.
void MarkChangedConstants(Sides& sides) {
  if (std::ranges::none_of(sides[0].entry().instructions(), IsUneven) &&
      std::ranges::none_of(sides[1].entry().instructions(), IsUneven))
    return;
  const std::array constants = {sides[0].Constants(), sides[1].Constants()};
  const auto lacking = [&](int s) {
    auto own = constants[s];
    std::erase_if(own, [&](const auto& array) {
      return std::ranges::any_of(constants[1 - s], [&](const auto& other) {
        return SameValue(array.second, other.second);
      });
    });
    // The last are the likeliest to stand for each other.
    own.erase(own.begin(),
              own.end() - std::min(own.size(), kMostComparedConstants));
    return own;
  };
  const auto made = lacking(1);
  for (const auto& [before, x] : lacking(0)) {
    for (const auto& [after, y] : made) {
      if (!Compatible(x.shape(), y.shape())) continue;
      size_t found = 0;
      for (int64_t i = 0; i < x.size() && found < kMostDifferences; ++i) {
        if (SameElement(x, i, y, i)) continue;
        ++found;
        sides[0].marks(*before).push_back({.offset = i, .is_changed = true});
        sides[1].marks(*after).push_back({.offset = i, .is_changed = true});
      }
    }
  }
}

// What one side slices off an input, the other may read.
void ShareMarksOfInputs(Sides& sides) {
  const std::vector<Instruction*> from = sides[0].entry().Parameters();
  const std::vector<Instruction*> to = sides[1].entry().Parameters();
  for (size_t k = 0; k < from.size(); ++k) {
    Marks& marks = sides[0].marks(*from[k]);
    Marks& others = sides[1].marks(*to[k]);
    marks.insert(marks.end(), others.begin(), others.end());
    others = marks;
  }
}

void AppendIndices(Side& side, bool changed, Dims& indices) {
  for (const Instruction* op : side.entry().instructions()) {
    if (IndexOperands(*op).empty()) continue;
    const Shape& shape = op->operand(0)->shape();
    const Dims indexed = op->opcode() == kGather || op->opcode() == kScatter
                             ? op->attributes().indexing.index_map
                             : Sequence(shape.rank());
    for (const Mark& mark : side.marks(*op->operand(0))) {
      if (mark.is_changed != changed ||
          (!changed && mark.place == Mark::kNowhere))
        continue;
      for (const int64_t index :
           Pick(Unravel(mark.offset, shape.dims()), indexed)) {
        if (!Contains(indices, index)) indices.push_back(index);
      }
    }
  }
}

bool TreatsAllElementsAlike(const Instruction* instruction) {
  if (instruction->attributes().literal) return !IsUneven(instruction);
  constexpr Opcode kRegular[] = {kCopy, kDot, kParameter, kReduce};
  return IsElementwise(instruction->opcode()) || IsView(*instruction) ||
         std::ranges::count(kRegular, instruction->opcode()) > 0;
}

}  // namespace

Seams FindSeams(const Region& region, bool with_masks, uint64_t seed) {
  Sides sides = {Side(*region.before, seed), Side(*region.after, seed)};
  for (Side& side : sides) {
    for (int line = 0; line < kLinesAcrossASeam; ++line) side.MarkSeams();
    if (with_masks) side.MarkMasks();
  }
  NoteWhichChanged(sides);
  MarkChangedConstants(sides);
  ShareMarksOfInputs(sides);
  for (Side& side : sides) side.Spread();

  Seams seams;
  for (const bool changed : {true, false}) {
    // The sides take turns.
    for (size_t k = 0; k < kMostMarks; ++k) {
      for (Side& side : sides) {
        const Marks& marks = side.marks(*side.entry().root());
        if (k >= marks.size() || marks[k].is_changed != changed) continue;
        const Mark& mark = marks[k];
        seams.elements.push_back(mark.offset);
        if (mark.term != nullptr)
          seams.terms.push_back(
              {&side.entry(), mark.term, mark.term_offset, mark.offset});
      }
    }
    for (Side& side : sides) AppendIndices(side, changed, seams.indices);
  }
  return seams;
}

bool HasSeams(const Region& region) {
  return !std::ranges::all_of(region.before->entry()->instructions(),
                              TreatsAllElementsAlike) ||
         !std::ranges::all_of(region.after->entry()->instructions(),
                              TreatsAllElementsAlike);
}

Offsets ChooseElements(const Shape& shape, const Offsets& seams, int64_t count,
                       uint64_t seed) {
  const int64_t size = shape.element_count();
  Random random(seed);
  const auto any = [&] { return random.Below(size); };
  const auto with = [&](int64_t offset, int64_t d, int64_t place) {
    return WithCoordinate(shape, offset, d, place);
  };
  Offsets corners = {size - 1, 0};
  for (int64_t d = 0; d < shape.rank(); ++d) {
    const int64_t last = shape.dim(d) - 1;
    corners.insert(corners.end(), {with(any(), d, 0), with(any(), d, last)});
    // On a diagonal and beside it, where a causal mask ends.
    for (int64_t e = 0; e < d; ++e) {
      const int64_t room = std::min(last, shape.dim(e) - 1);
      if (room < 1) continue;
      const int64_t place = random.Below(room);
      for (const auto& [i, j] : {std::pair{0, 0}, {0, 1}, {1, 0}})
        corners.push_back(with(with(any(), d, place + i), e, place + j));
    }
  }

  Offsets chosen;
  absl::flat_hash_set<int64_t> seen;
  for (int64_t k = 0; k < 2 * count && std::ssize(chosen) < count; ++k) {
    const Offsets& special = k % 3 == 2 ? seams : corners;
    const int64_t element = size <= count ? k % size
                            : k % 3 != 0 && k / 3 < std::ssize(special)
                                ? special[k / 3]
                                : any();
    if (seen.insert(element).second) chosen.push_back(element);
  }
  return chosen;
}

}  // namespace hlocheck
