// XLA's kernel for top-k, and CUB's sorts and scans.
#include <cstdint>
#include <string>

#include "base/status_macros.h"
#include "interpreter/library/lowerings.h"

namespace hlocheck::library {
namespace {

using enum Opcode;

// A radix sort orders floats by their bits, but takes -0 for 0.
Computation* RadixOrder(Call& call, bool descending) {
  Builder b(
      call.b.module().AddComputation(call.b.module().FreshName("radix_order")));
  InstructionList keys;
  for (int64_t k = 0; k < 2 * call.operand_count(); ++k)
    keys.push_back(b.Parameter(k, Shape(call.Operand(k / 2)->type())));
  keys.resize(2);
  const ElementType type = keys[0]->type();
  Attributes order = {.direction =
                          descending ? Direction::kGt : Direction::kLt};
  if (IsFloat(type)) {
    order.comparison_type = ComparisonType::kTotalOrder;
    Instruction* zero = b.Scalar(type, 0);
    for (Instruction*& key : keys)
      key = b.Select(b.Compare(Direction::kEq, key, zero), zero, key);
  }
  b.Add(kCompare, keys, order);
  return b.ok() ? b.computation() : nullptr;
}

}  // namespace

Lowered GpuTopK(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 2, 1));
  Builder& b = call.b;
  Instruction* top =
      b.Add(kTopk, {call.ReadRowMajor(0)}, {.k = call.result().dims().back()});
  return InstructionList{call.WrittenRowMajor(b.GetTupleElement(top, 0), 0),
                         call.WrittenRowMajor(b.GetTupleElement(top, 1), 1)};
}

// A stable sort of each row, of keys and perhaps their values.
Lowered CubSort(Call& call) {
  Builder& b = call.b;
  const int64_t count = call.operand_count() == 1 ? 1 : 2;
  RETURN_IF_ERROR(call.Expect(count, count, 1));
  const Shape& keys = call.Operand(0)->shape();
  if (call.config.Has("batch_size") &&
      static_cast<double>(call.config.Integer("batch_size")) *
              keys.dims().back() !=
          keys.element_count())
    return NotUnderstood("batch_size");
  InstructionList arrays;
  for (int64_t k = 0; k < count; ++k) arrays.push_back(call.ReadRowMajor(k));
  Instruction* sorted = b.Sort(arrays, keys.rank() - 1,
                               RadixOrder(call, call.config.Flag("descending")),
                               /*is_stable=*/true);
  for (int64_t k = 0; k < count; ++k) {
    arrays[k] = call.WrittenRowMajor(
        count == 1 ? sorted : b.GetTupleElement(sorted, k), k);
  }
  return arrays;
}

// The running sums along each row of the operand's memory.
Lowered CubScan(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 1, 1));
  Builder& b = call.b;
  Config& config = call.config;
  const Shape& result = call.result();
  const std::string kind = config.Word("kind", "");
  const Dims sizes = {config.Integer("column_length"),
                      config.Integer("row_length")};
  if ((kind != "SUM" && kind != "1") || config.Integer("vector_length") != 1 ||
      sizes[0] < 0 ||
      static_cast<double>(sizes[0]) * sizes[1] != result.element_count() ||
      !Compatible(call.Operand(0)->shape(), result))
    return NotUnderstood("kind of scan");

  const Shape rows(result.type(), sizes);
  const Shape column(result.type(), {sizes[0]});
  Builder body(b.module().AddComputation(b.module().FreshName("running_sum")));
  Instruction* next = body.Parameter(0, column);
  Instruction* sum = body.Binary(kAdd, next, body.Parameter(1, column));
  body.Tuple({sum, sum});
  RETURN_IF_ERROR(body.status());

  Instruction* memory = b.Bitcast(
      b.AddWithShape(kCopy, result, {call.Read(0, result.minor_to_major())}),
      rows);
  Instruction* scan = b.AddWithShape(kScan, Shape::Tuple({rows, column}),
                                     {memory, b.Filled(column, 0)},
                                     {.dimensions = {1},
                                      .num_carries = 1,
                                      .is_reverse = config.Flag("is_reverse")},
                                     {body.computation()});
  return InstructionList{b.Bitcast(b.GetTupleElement(scan, 0), result)};
}

}  // namespace hlocheck::library
