#include "passes/analysis/memory_traffic.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "passes/layout/bitcasts.h"

namespace hlocheck {
namespace {

constexpr double kPointerBytes = 8;
// An array with a dynamic dimension stores the size of every dimension.
constexpr double kDynamicSizeBytes = 4;

// Elements are packed only where the layout says so, as in `s4[8]{0:E(4)}`.
int64_t BitsPerElement(const Shape& array) {
  const int64_t packed = array.layout_details().element_size_in_bits;
  return packed != 0 ? packed : 8 * ByteWidth(array.type());
}

// Of a tuple, only its table of pointers.
double Bytes(const Shape& shape) {
  if (shape.is_tuple()) return kPointerBytes * std::ssize(shape.elements());
  if (!shape.is_array()) return 0;
  const double elements = shape.CheckedElementCount().value_or(0);
  return std::ceil(elements * BitsPerElement(shape) / 8) +
         (shape.is_static() ? 0 : kDynamicSizeBytes * shape.rank());
}

double LeafBytes(const Shape& shape) {
  if (!shape.is_tuple()) return Bytes(shape);
  double total = 0;
  for (const Shape& element : shape.elements()) total += LeafBytes(element);
  return total;
}

double OperandBytes(const Instruction& instruction, int64_t first,
                    int64_t count) {
  double total = 0;
  for (int64_t i = first;
       i < std::min(first + count, instruction.operand_count()); ++i)
    total += Bytes(instruction.operand(i)->shape());
  return total;
}

// A dynamic-update-slice writes its update alone, in place.
double BytesWritten(const Instruction& value) {
  return value.opcode() == Opcode::kDynamicUpdateSlice
             ? OperandBytes(value, 1, 1)
             : LeafBytes(value.shape());
}

double FusionResultBytes(const Instruction& root) {
  if (root.opcode() != Opcode::kTuple) return BytesWritten(root);
  double total = 0;
  for (const Instruction* element : root.operands())
    total += BytesWritten(*element);
  return total;
}

}  // namespace

double MemoryTraffic::Of(const Instruction& instruction) {
  const Shape& shape = instruction.shape();
  switch (instruction.opcode()) {
    case Opcode::kAddDependency:
    case Opcode::kAfterAll:
    case Opcode::kBitcast:
    case Opcode::kConstant:
    case Opcode::kDomain:
    case Opcode::kGetTupleElement:
    case Opcode::kParameter:
      return 0;
    case Opcode::kTuple:
      return Bytes(shape);
    case Opcode::kTranspose:
      if (TransposeIsBitcast(instruction.operand(0)->shape(), shape,
                             instruction.dimensions()))
        return 0;
      break;
    case Opcode::kSlice:
    case Opcode::kDynamicSlice:
    case Opcode::kGather:
      return 2 * Bytes(shape) + OperandBytes(instruction, 1, 1);
    case Opcode::kDynamicUpdateSlice:
      return 2 * OperandBytes(instruction, 1, 1) +
             OperandBytes(instruction, 2, 1);
    case Opcode::kScatter: {
      const int64_t arrays = instruction.operand_count() / 2;
      return 3 * OperandBytes(instruction, arrays + 1, arrays) +
             OperandBytes(instruction, arrays, 1);
    }
    case Opcode::kCholesky:  // Half is read, and half written.
      return Bytes(shape);
    case Opcode::kTriangularSolve:
      return Bytes(shape) + OperandBytes(instruction, 0, 1) / 2 +
             OperandBytes(instruction, 1, 1);
    case Opcode::kOutfeed:
      return LeafBytes(instruction.operand(0)->shape());
    case Opcode::kFusion:
      return BoundaryOf(*instruction.callee()).total;
    default:
      break;
  }
  return LeafBytes(shape) +
         OperandBytes(instruction, 0, instruction.operand_count());
}

const MemoryTraffic::Boundary& MemoryTraffic::BoundaryOf(
    const Computation& body) {
  boundaries_.resize(body.module().computations().size());
  if (boundaries_[body.id()].has_value()) return *boundaries_[body.id()];

  const std::vector<double> reads = Reads(body);
  Boundary boundary = {.total = FusionResultBytes(*body.root())};
  for (const Instruction* parameter : body.Parameters()) {
    boundary.parameter_reads.push_back(reads[parameter->id()]);
    boundary.total += reads[parameter->id()];
  }
  for (const Instruction* instruction : body.instructions()) {
    // A constant of one element is part of the code.
    const Shape& shape = instruction->shape();
    if (instruction->opcode() == Opcode::kConstant && shape.is_array() &&
        shape.element_count() > 1)
      boundary.total += Bytes(shape);
  }
  return boundaries_[body.id()].emplace(std::move(boundary));
}

std::vector<double> MemoryTraffic::Reads(const Computation& body) {
  std::vector<double> reads(body.size());
  // Most users share one read of the whole.
  std::vector<bool> read_whole(body.size());
  for (int64_t id = body.size() - 1; id >= 0; --id) {
    const Instruction& user = *body.instructions()[id];
    const Opcode opcode = user.opcode();
    if (read_whole[id]) reads[id] += Bytes(user.shape());
    for (int64_t i = 0; i < user.operand_count(); ++i) {
      const Instruction& operand = *user.operand(i);
      double& read = reads[operand.id()];
      if (opcode == Opcode::kGetTupleElement) {
        read += reads[id];
      } else if (opcode == Opcode::kFusion) {
        read += BoundaryOf(*user.callee()).parameter_reads[i];
      } else if (i == 0 && (opcode == Opcode::kSlice ||
                            opcode == Opcode::kDynamicSlice)) {
        read += Bytes(user.shape());
      } else if (opcode == Opcode::kBroadcast || opcode == Opcode::kReshape) {
        read += Bytes(operand.shape());
      } else if (opcode != Opcode::kDynamicUpdateSlice ||
                 &operand != user.operand(0)) {
        read_whole[operand.id()] = true;
      }
    }
  }
  return reads;
}

}  // namespace hlocheck
