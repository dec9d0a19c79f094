// A dimension is known by its size, so an array with two of that size rules it
// out.
#include "oracle/regions/batch.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "hlo/verifier/verifier.h"

namespace hlocheck {
namespace {

using enum Opcode;

constexpr int64_t kSmallBatch = 2;
constexpr int64_t kLongBatch = 8;
constexpr int64_t kNowhere = -1;

// Of an array, or of a tuple's first.
int64_t PlaceOf(int64_t size, const Shape& shape) {
  if (shape.is_tuple())
    return shape.elements().empty() ? kNowhere
                                    : PlaceOf(size, shape.element(0));
  const auto* found = std::ranges::find(shape.dims(), size);
  return found == shape.dims().end() ? kNowhere : found - shape.dims().begin();
}

bool Has(int64_t size, const Shape& shape) {
  return std::ranges::any_of(shape.Leaves(), [&](const Shape& leaf) {
    return PlaceOf(size, leaf) != kNowhere;
  });
}

// Whether the windows of a gather or a scatter span the dimension whole, and no
// index refers to it. `windows` is the result, or the updates.
bool SpansWhole(int64_t size, const IndexingDims& dims, const Shape& array,
                const Shape& windows) {
  const Dims kept =
      OtherDims(array.rank(), dims.collapsed, dims.operand_batching);
  const int64_t place = PlaceOf(size, array);
  for (size_t k = 0; k < kept.size(); ++k) {
    if (kept[k] == place)
      return windows.dim(dims.window[k]) == size &&
             !Contains(dims.index_map, place);
  }
  return false;
}

bool RepeatsAlong(int64_t size, const Instruction& op) {
  const auto has = [&](const Instruction* value) {
    return Has(size, value->shape());
  };
  if (!has(&op) && std::ranges::none_of(op.operands(), has)) return true;
  if (std::ranges::any_of(op.shape().Leaves(), [&](const Shape& leaf) {
        return std::ranges::count(leaf.dims(), size) > 1 || !leaf.is_static();
      }))
    return false;
  const auto place_in = [&](int64_t k) {
    return PlaceOf(size, op.operand(k)->shape());
  };
  const int64_t place = PlaceOf(size, op.shape());
  const Attributes& attributes = op.attributes();
  switch (op.opcode()) {
    case kBroadcast:
    case kCall:
    case kConditional:
    case kCopy:
    case kGetTupleElement:
    case kMap:
    case kParameter:
    case kTranspose:
    case kTuple:
    case kWhile:
      return true;
    case kIota:
      return place != attributes.iota_dimension;
    case kReshape:
      return place != kNowhere && place_in(0) != kNowhere &&
             Product(DimSpan(op.shape().dims()).first(place)) ==
                 Product(
                     DimSpan(op.operand(0)->shape().dims()).first(place_in(0)));
    case kConcatenate:
    case kReduce:
    case kReverse:
    case kSort:
      return place != kNowhere && place_in(0) != kNowhere &&
             !Contains(attributes.dimensions, place_in(0));
    case kDot:
      return op.operand_count() == 2 &&
             !Contains(attributes.dot.lhs_contracting, place_in(0));
    case kSlice:
    case kDynamicSlice:
      return place != kNowhere && place == place_in(0);
    case kDynamicUpdateSlice:
      return place != kNowhere && place == place_in(1);
    case kPad:
      return place != kNowhere && attributes.padding[place] == PadDim();
    case kReduceWindow:
    case kSelectAndScatter:
      return place != kNowhere && attributes.window[place] == WindowDim();
    case kGather:
      return SpansWhole(size, attributes.indexing, op.operand(0)->shape(),
                        op.shape());
    case kScatter:
      return op.operand_count() == 3 &&
             SpansWhole(size, attributes.indexing, op.operand(0)->shape(),
                        op.operand(2)->shape());
    default:
      return IsElementwise(op.opcode()) && place == place_in(0);
  }
}

Shape Resized(int64_t size, const Shape& shape) {
  if (!Has(size, shape)) return shape;
  if (shape.is_tuple()) {
    std::vector<Shape> elements;
    for (const Shape& element : shape.elements())
      elements.push_back(Resized(size, element));
    return Shape::Tuple(std::move(elements));
  }
  Dims sizes = shape.dims();
  std::ranges::replace(sizes, size, kSmallBatch);
  return Shape(shape.type(), sizes).WithLayout(shape.minor_to_major());
}

// Null unless every op repeats itself along the dimension.
std::shared_ptr<const Module> Resized(int64_t size, const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (!RepeatsAlong(size, *op)) return nullptr;
    }
  }
  std::shared_ptr<Module> small = module.Clone();
  for (Computation* computation : small->computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!Has(size, op->shape())) continue;
      Attributes attributes = op->attributes();
      std::ranges::replace(attributes.slice_sizes, size, kSmallBatch);
      if (op->opcode() == kSlice)
        attributes.slice[PlaceOf(size, op->shape())].limit = kSmallBatch;
      op->set_attributes(std::move(attributes));
      op->set_shape(Resized(size, op->shape()));
    }
    // XLA's expanders leave whole arrays in a loop's body that nothing reads.
    computation->RemoveDead();
  }
  return Verify(*small).ok() ? small : nullptr;
}

}  // namespace

std::optional<Region> WithSmallBatches(const Region& region) {
  const Shape& result = region.before->entry()->root()->shape();
  std::optional<Region> small;
  for (const int64_t size : std::set<int64_t, std::greater<>>(
           result.dims().begin(), result.dims().end())) {
    if (size < kLongBatch) break;
    const Region& last = small ? *small : region;
    Region next = {Resized(size, *last.before), Resized(size, *last.after)};
    if (next.before != nullptr && next.after != nullptr)
      small = std::move(next);
  }
  return small;
}

}  // namespace hlocheck
