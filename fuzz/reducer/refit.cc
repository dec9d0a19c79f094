#include "fuzz/reducer/refit.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "hlo/inference/infer.h"

namespace hlocheck {
namespace {

using enum Opcode;

// Keeps the layout if the rank stays.
void SetSizes(Instruction& instruction, const Dims& sizes) {
  const Shape& old = instruction.shape();
  if (old.dims() == sizes) return;
  const Shape resized(old.type(), sizes);
  instruction.set_shape(old.rank() == resized.rank()
                            ? resized.WithLayout(old.minor_to_major())
                            : resized);
}

// The result shrinks at its front until it holds as many elements.
void FitReshape(Instruction& reshape, const Shape& operand) {
  if (!operand.is_static() ||
      reshape.shape().element_count() == operand.element_count()) {
    return;
  }
  Dims sizes = reshape.shape().dims();
  for (int64_t& size : sizes) {
    size = 1;
    const int64_t rest = Product(sizes);
    if (rest > 0 && operand.element_count() % rest == 0) {
      size = operand.element_count() / rest;
      break;
    }
  }
  SetSizes(reshape, sizes);
}

void FitBroadcast(Instruction& broadcast, const Shape& operand) {
  if (std::ssize(broadcast.dimensions()) != operand.rank()) return;
  Dims sizes = broadcast.shape().dims();
  for (int64_t d = 0; d < operand.rank(); ++d) {
    sizes[broadcast.dimensions()[d]] = operand.dim(d);
  }
  SetSizes(broadcast, sizes);
}

void FitSlice(Instruction& slice, const Shape& operand) {
  if (std::ssize(slice.attributes().slice) != operand.rank()) return;
  Dims sizes;
  EditAttributes(slice, [&](Attributes& a) {
    for (int64_t d = 0; d < operand.rank(); ++d) {
      auto& [start, limit, stride] = a.slice[d];
      const int64_t overhang = std::max<int64_t>(limit - operand.dim(d), 0);
      start = std::max<int64_t>(start - overhang, 0);
      limit -= overhang;
      sizes.push_back((limit - start + stride - 1) / stride);
    }
  });
  SetSizes(slice, sizes);
}

void FitSliceSizes(Instruction& instruction, const Shape& operand) {
  if (std::ssize(instruction.attributes().slice_sizes) != operand.rank())
    return;
  EditAttributes(instruction, [&](Attributes& a) {
    for (int64_t d = 0; d < operand.rank(); ++d) {
      a.slice_sizes[d] = std::min(a.slice_sizes[d], operand.dim(d));
    }
  });
  if (instruction.opcode() == kDynamicSlice) {
    SetSizes(instruction, instruction.attributes().slice_sizes);
  }
}

void FitKernelWindow(Instruction& convolution) {
  const Shape& kernel = convolution.operand(1)->shape();
  EditAttributes(convolution, [&](Attributes& a) {
    if (std::ssize(a.window) + 2 != kernel.rank() ||
        a.window.size() != a.convolution.kernel_spatial.size()) {
      return;
    }
    for (size_t i = 0; i < a.window.size(); ++i) {
      a.window[i].size = kernel.dim(a.convolution.kernel_spatial[i]);
    }
  });
}

void FitFftLength(Instruction& fft, const Shape& operand) {
  EditAttributes(fft, [&](Attributes& a) {
    const int64_t count = std::ssize(a.fft_length);
    if (count > operand.rank()) return;
    for (int64_t i = 0; i < count; ++i) {
      const int64_t size = operand.dim(operand.rank() - count + i);
      if (a.fft_type != FftType::kIrfft || i + 1 < count) {
        a.fft_length[i] = size;
      } else if (a.fft_length[i] / 2 + 1 != size) {
        a.fft_length[i] = std::max<int64_t>(2 * size - 1, 0);
      }
    }
  });
}

// Resizes an operand that is a parameter or a constant, to suit its user.
void ResizeSource(SpecimenDraft& draft, Computation& computation,
                  Instruction& source, const Dims& sizes) {
  const Shape& old = source.shape();
  if (source.operand_count() == 0 && old.is_array() &&
      old.rank() == std::ssize(sizes) && old.dims() != sizes) {
    draft.Reshape(computation, source, Shape(old.type(), sizes));
  }
}

// The source has one element for each window.
void FitScatterSource(SpecimenDraft& draft, Computation& computation,
                      const Instruction& scatter) {
  const absl::StatusOr<Shape> windows = InferShape(Instruction(
      kReduceWindow, Shape(), {scatter.operand(0), scatter.operand(2)},
      {.window = scatter.attributes().window}, {scatter.callee(1)}));
  if (!windows.ok()) return;
  ResizeSource(draft, computation, *scatter.operand(1), windows->dims());
}

// The input has the kernel's features once for each group.
void FitInputFeatures(SpecimenDraft& draft, Computation& computation,
                      const Instruction& convolution) {
  const Attributes& a = convolution.attributes();
  const Shape& kernel = convolution.operand(1)->shape();
  Dims sizes = convolution.operand(0)->shape().dims();
  if (a.convolution.input_feature >= std::ssize(sizes) ||
      a.convolution.kernel_input_feature >= kernel.rank()) {
    return;
  }
  int64_t& features = sizes[a.convolution.input_feature];
  features =
      std::min(features, a.feature_group_count *
                             kernel.dim(a.convolution.kernel_input_feature));
  ResizeSource(draft, computation, *convolution.operand(0), sizes);
}

// Fits what shape inference takes as given.
void FitToOperands(SpecimenDraft& draft, Computation& computation,
                   Instruction& instruction) {
  if (instruction.operand_count() == 0) return;
  const Shape& operand = instruction.operand(0)->shape();
  if (!operand.is_array()) return;
  switch (instruction.opcode()) {
    case kBroadcast:
      return FitBroadcast(instruction, operand);
    case kConvert:
    case kReducePrecision:
    case kStochasticConvert:
      return SetSizes(instruction, operand.dims());
    case kBitcastConvert:
      if (BitWidth(operand.type()) != BitWidth(instruction.type())) return;
      return SetSizes(instruction, operand.dims());
    case kConvolution:
      FitInputFeatures(draft, computation, instruction);
      return FitKernelWindow(instruction);
    case kCustomCall:
      if (instruction.attributes().custom_call_target == "Sharding")
        instruction.set_shape(operand);
      return;
    case kDynamicSlice:
    case kGather:
      return FitSliceSizes(instruction, operand);
    case kFft:
      return FitFftLength(instruction, operand);
    case kReshape:
      return FitReshape(instruction, operand);
    case kSelectAndScatter:
      return FitScatterSource(draft, computation, instruction);
    case kSlice:
      return FitSlice(instruction, operand);
    case kTopk:
      if (operand.rank() == 0) return;
      return EditAttributes(instruction, [&](Attributes& a) {
        a.k = std::min(a.k, operand.dims().back());
      });
    default:
      return;
  }
}

bool Refit(SpecimenDraft& draft, Computation& computation);

// Gives the callees' parameters the shapes of the values that they are passed.
bool FitCallees(SpecimenDraft& draft, const Instruction& caller) {
  const Opcode opcode = caller.opcode();
  if (Family(opcode) != OpFamily::kControl || opcode == kScan) return true;
  for (int64_t c = 0; c < std::ssize(caller.callees()); ++c) {
    bool changed = false;
    for (Instruction* parameter : caller.callee(c)->Parameters()) {
      const int64_t passed =
          opcode == kConditional ? c + 1 : parameter->attributes().index;
      if (passed >= caller.operand_count()) return false;
      const Shape& shape = caller.operand(passed)->shape();
      if (Compatible(shape, parameter->shape())) continue;
      parameter->set_shape(shape);
      changed = true;
    }
    if (changed && !Refit(draft, *caller.callee(c))) return false;
  }
  return true;
}

bool Refit(SpecimenDraft& draft, Computation& computation) {
  for (Instruction* instruction : computation.instructions()) {
    FitToOperands(draft, computation, *instruction);
    if (!FitCallees(draft, *instruction)) return false;
    absl::StatusOr<Shape> shape = InferShape(*instruction);
    if (!shape.ok()) return false;
    if (!Compatible(*shape, instruction->shape())) {
      instruction->set_shape(*std::move(shape));
    }
  }
  return true;
}

}  // namespace

bool Refit(SpecimenDraft& draft) {
  return std::ranges::all_of(
      draft.module().CalleesFirst(),
      [&](Computation* computation) { return Refit(draft, *computation); });
}

}  // namespace hlocheck
