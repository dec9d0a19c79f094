#include "interpreter/work.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "interpreter/ops/fft.h"

namespace hlocheck {
namespace {

using enum Opcode;

// What running any instruction costs, beside its elements.
constexpr double kStepsPerInstruction = 100;
// The sums of a dot or a convolution run many to a vector.
constexpr double kStepsPerProduct = 1.0 / 8;

double Count(const Shape& shape) {
  double count = shape.is_array() ? 1 : 0;
  for (const int64_t size : shape.dims()) {
    if (size == 0) return 0;
    count *= static_cast<double>(size);
  }
  if (shape.is_tuple()) {
    for (const Shape& element : shape.elements()) count += Count(element);
  }
  return count;
}

double Taps(const Instruction& instruction) {
  double taps = 1;
  for (const WindowDim& dim : instruction.attributes().window) {
    taps *= static_cast<double>(dim.size);
  }
  return taps;
}

// How often an op calls its computation on elements, at most.
double ElementCalls(const Instruction& instruction,
                    const ops::OperandShapes& operands) {
  switch (instruction.opcode()) {
    case kMap:
      return Count(instruction.shape());
    case kReduceWindow:
      return Count(ops::ResultShape(instruction.shape(), 0)) *
             Taps(instruction);
    case kSelectAndScatter:
      return Count(*operands[1]) * (Taps(instruction) + 1);
    case kScatter:
      return Count(*operands.back());
    case kSort:
      return Count(*operands[0]) *
             std::log2(1.0 + operands[0]->dim(instruction.dimensions()[0]));
    default:
      return Count(*operands[0]);
  }
}

// The products that each element of a dot or a convolution sums.
double Depth(const Instruction& instruction,
             const ops::OperandShapes& operands) {
  const Attributes& attributes = instruction.attributes();
  if (instruction.opcode() == kConvolution) {
    return Taps(instruction) *
           operands[1]->dim(attributes.convolution.kernel_input_feature);
  }
  double depth =
      instruction.opcode() == kRaggedDot ? operands[2]->dims().back() : 1;
  for (const int64_t d : attributes.dot.lhs_contracting)
    depth *= operands[0]->dim(d);
  return depth;
}

double StepsPerResultElement(const Instruction& instruction,
                             const ops::OperandShapes& operands) {
  switch (instruction.opcode()) {
    case kConvolution:
    case kDot:
    case kRaggedDot:
    case kScaledDot:
      return 1 + Depth(instruction, operands) * kStepsPerProduct;
    case kCholesky:
    case kTriangularSolve:
      return operands[0]->dims().back();
    case kFft: {
      double steps = 1;
      for (const int64_t length : instruction.attributes().fft_length) {
        steps += 2.0 * ops::FftStepsPerElement(length);
      }
      return steps;
    }
    default:
      return IsTranscendental(instruction.opcode()) ? 10 : 1;
  }
}

}  // namespace

double BytesOf(const Shape& shape) {
  if (!shape.is_tuple()) return Count(shape) * CarrierSize(shape.type());
  double bytes = 0;
  for (const Shape& element : shape.elements()) bytes += BytesOf(element);
  return bytes;
}

bool AllocatesNothing(Opcode opcode) {
  return opcode == kParameter || opcode == kConstant || opcode == kReshape ||
         opcode == kCopy || Family(opcode) == OpFamily::kTuple ||
         Family(opcode) == OpFamily::kOrdering;
}

double WorkOf(const Instruction& instruction,
              const ops::OperandShapes& operands) {
  const Opcode opcode = instruction.opcode();
  if (AllocatesNothing(opcode) || Family(opcode) == OpFamily::kControl) {
    return kStepsPerInstruction;
  }
  // Loops update in place, so only the update counts.
  if (opcode == kDynamicUpdateSlice)
    return kStepsPerInstruction + Count(*operands[1]);
  const double results = Count(instruction.shape());
  if (results == 0) return kStepsPerInstruction;
  double work = kStepsPerInstruction +
                results * StepsPerResultElement(instruction, operands);
  if (Family(opcode) == OpFamily::kApply) {
    work += ElementCalls(instruction, operands) * instruction.callee()->size();
  }
  return work;
}

namespace {
using Estimates = absl::flat_hash_map<const Computation*, double>;

double Estimate(const Instruction& instruction, Estimates& known);

double Estimate(const Computation& computation, Estimates& known) {
  if (const auto found = known.find(&computation); found != known.end())
    return found->second;
  double work = 0;
  for (const Instruction* instruction : computation.instructions())
    work += Estimate(*instruction, known);
  return known[&computation] = work;
}

double Estimate(const Instruction& instruction, Estimates& known) {
  double work = WorkOf(instruction, ops::ShapesOfOperands(instruction));
  if (Family(instruction.opcode()) == OpFamily::kApply) return work;
  const bool loops =
      instruction.opcode() == kWhile || instruction.opcode() == kScan;
  for (const Computation* callee : instruction.callees())
    work += (loops ? 16 : 1) * Estimate(*callee, known);
  return work;
}
}  // namespace

double EstimateWork(const Instruction& instruction) {
  Estimates known;
  return Estimate(instruction, known);
}

double EstimateWork(const Module& module) {
  Estimates known;
  return Estimate(*module.entry(), known);
}

}  // namespace hlocheck
