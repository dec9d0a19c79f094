// Edits that move attributes and constants towards their defaults.
#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/reducer/edits.h"
#include "hlo/dims.h"

namespace hlocheck {
namespace {

// Collects the variants of some attributes that differ in one field.
class Variants {
 public:
  explicit Variants(const Attributes& original) : current_(original) {}

  // The fields to name in the calls below.
  Attributes& fields() { return current_; }

  template <typename T>
  void Try(T& field, std::type_identity_t<T> plainer) {
    if (field == plainer) return;
    std::swap(field, plainer);
    variants_.push_back(current_);
    std::swap(field, plainer);
  }

  // The plain value, or else half of the way there.
  void Approach(int64_t& field, int64_t plain) {
    Try(field, plain);
    const int64_t halfway = plain + (field - plain) / 2;
    if (halfway != plain) Try(field, halfway);
  }

  template <typename List>
  void TryWithoutEach(List& list) {
    for (size_t i = 0; i < list.size(); ++i) {
      List shorter = list;
      shorter.erase(shorter.begin() + i);
      Try(list, std::move(shorter));
    }
  }

  std::vector<Attributes> Take() && { return std::move(variants_); }

 private:
  Attributes current_;
  std::vector<Attributes> variants_;
};

void VaryGeometry(Opcode opcode, Variants& variants) {
  Attributes& a = variants.fields();
  for (WindowDim& dim : a.window) {
    // A convolution's window has its kernel's size.
    const int64_t size = opcode == Opcode::kConvolution ? dim.size : 1;
    variants.Try(dim, {.size = size});
    variants.Approach(dim.size, size);
    variants.Approach(dim.stride, 1);
    variants.Approach(dim.pad_low, 0);
    variants.Approach(dim.pad_high, 0);
    variants.Approach(dim.base_dilation, 1);
    variants.Approach(dim.window_dilation, 1);
    variants.Try(dim.reversed, false);
  }
  for (PadDim& dim : a.padding) {
    variants.Try(dim, {});
    variants.Approach(dim.low, 0);
    variants.Approach(dim.high, 0);
    variants.Approach(dim.interior, 0);
  }
  for (SliceDim& dim : a.slice) {
    variants.Try(dim, {0, dim.limit - dim.start, dim.stride});
    variants.Approach(dim.stride, 1);
  }
  if (opcode == Opcode::kGather) {
    for (int64_t& size : a.slice_sizes) {
      if (size > 1) variants.Approach(size, 1);
    }
  }
  if (opcode == Opcode::kReverse || opcode == Opcode::kReduce) {
    variants.TryWithoutEach(a.dimensions);
  }
  if (opcode == Opcode::kTranspose) {
    variants.Try(a.dimensions, Sequence(std::ssize(a.dimensions)));
  }
}

std::vector<Attributes> PlainerAttributes(const Instruction& instruction) {
  Variants variants(instruction.attributes());
  VaryGeometry(instruction.opcode(), variants);
  Attributes& a = variants.fields();
  variants.TryWithoutEach(a.carried);
  variants.Try(a.sharding, {});
  variants.Try(a.frontend_attributes, {});
  variants.Try(a.operand_precision, {});
  variants.Try(a.dot_algorithm, DotAlgorithm::kUnset);
  variants.Try(a.result_accuracy, {});
  variants.TryWithoutEach(a.output_to_operand_aliasing);
  variants.Try(a.feature_group_count, 1);
  variants.Try(a.batch_group_count, 1);
  variants.Try(a.comparison_type, ComparisonType::kDefault);
  variants.Try(a.transpose_a, TransposeA::kNoTranspose);
  variants.Try(a.fusion_kind, FusionKind::kLoop);
  variants.Try(a.largest, true);
  if (a.k > 1) variants.Approach(a.k, 1);
  if (a.fft_length.size() > 1) {
    variants.Try(a.fft_length, {a.fft_length.back()});
  }
  for (bool* flag : {&a.indices_are_sorted, &a.unique_indices, &a.is_reverse,
                     &a.unit_diagonal}) {
    variants.Try(*flag, false);
  }
  return std::move(variants).Take();
}

}  // namespace

Edits SimplifyHeader(const Survey&) {
  return {
      [](SpecimenDraft& draft) { draft.module().header.entry_layout.reset(); },
      [](SpecimenDraft& draft) { draft.module().header.attributes = {}; }};
}

Edits SimplifyAttributes(const Survey& survey) {
  Edits edits;
  for (const Site site : survey.Sites()) {
    for (Attributes& plainer : PlainerAttributes(*site.instruction)) {
      edits.push_back(
          [site, plainer = std::move(plainer)](SpecimenDraft& draft) {
            draft.at(site).set_attributes(plainer);
          });
    }
    if (!site.instruction->control_predecessors().empty()) {
      edits.push_back([site](SpecimenDraft& draft) {
        draft.at(site).mutable_control_predecessors().clear();
      });
    }
  }
  return edits;
}

Edits SimplifyConstants(const Survey& survey) {
  Edits edits;
  for (const Site site : survey.Sites()) {
    const Instruction& constant = *site.instruction;
    if (constant.opcode() != Opcode::kConstant ||
        !constant.attributes().literal || !constant.shape().is_array()) {
      continue;
    }
    for (const double value : {0, 1}) {
      const Literal filled = Literal::Filled(constant.shape(), value);
      if (filled == *constant.attributes().literal) break;
      edits.push_back([site, filled](SpecimenDraft& draft) {
        EditAttributes(draft.at(site),
                       [&](Attributes& a) { a.literal = filled; });
      });
    }
  }
  return edits;
}

}  // namespace hlocheck
