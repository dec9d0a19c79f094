// What follows an instruction's operands.
#ifndef HLOCHECK_HLO_ATTRIBUTES_H_
#define HLOCHECK_HLO_ATTRIBUTES_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hlo/devices.h"
#include "hlo/literal.h"
#include "hlo/precision.h"
#include "hlo/shape.h"

namespace hlocheck {

enum class Direction : uint8_t { kEq, kNe, kLt, kLe, kGt, kGe };
// The direction that holds for (y, x) when this one holds for (x, y).
constexpr Direction Mirrored(Direction direction) {
  using enum Direction;
  constexpr Direction kMirrored[] = {kEq, kNe, kGt, kGe, kLt, kLe};
  return kMirrored[static_cast<int>(direction)];
}

// kDefault: not written, so it follows from the operands' type.
enum class ComparisonType : uint8_t {
  kDefault,
  kFloat,
  kTotalOrder,
  kSigned,
  kUnsigned
};
enum class FftType : uint8_t { kFft, kIfft, kRfft, kIrfft };
enum class TransposeA : uint8_t { kNoTranspose, kTranspose, kAdjoint };
enum class RngAlgorithm : uint8_t { kDefault, kThreeFry, kPhilox };
enum class FusionKind : uint8_t { kLoop, kInput, kOutput, kCustom };
enum class Distribution : uint8_t { kUniform, kNormal };

struct SliceDim {
  int64_t start = 0;
  int64_t limit = 0;
  int64_t stride = 1;
  bool operator==(const SliceDim&) const = default;
};

struct PadDim {
  int64_t low = 0;
  int64_t high = 0;
  int64_t interior = 0;
  bool operator==(const PadDim&) const = default;
};

struct WindowDim {
  int64_t size = 1;
  int64_t stride = 1;
  int64_t pad_low = 0;
  int64_t pad_high = 0;
  int64_t base_dilation = 1;    // lhs_dilate
  int64_t window_dilation = 1;  // rhs_dilate
  bool reversed = false;        // rhs_reversal
  bool operator==(const WindowDim&) const = default;
};

// dim_labels.
struct ConvolutionDims {
  int64_t input_batch = 0;
  int64_t input_feature = 0;
  Dims input_spatial;
  int64_t kernel_input_feature = 0;
  int64_t kernel_output_feature = 0;
  Dims kernel_spatial;
  int64_t output_batch = 0;
  int64_t output_feature = 0;
  Dims output_spatial;
  bool operator==(const ConvolutionDims&) const = default;
};

struct DotDims {
  Dims lhs_batch;
  Dims lhs_contracting;
  Dims rhs_batch;
  Dims rhs_contracting;
  Dims lhs_ragged;  // ragged-dot only.
  Dims rhs_group;   // ragged-dot only.
  bool operator==(const DotDims&) const = default;
};

// Gather and scatter index alike, under different names.
// clang-format off
struct IndexingDims {     // gather                      scatter
  Dims window;            // offset_dims                 update_window_dims
  Dims collapsed;         // collapsed_slice_dims        inserted_window_dims
  Dims index_map;         // start_index_map             scatter_dims_to_operand_dims
  Dims operand_batching;  // operand_batching_dims       input_batching_dims
  Dims indices_batching;  // start_indices_batching_dims scatter_indices_batching_dims
  int64_t index_vector_dim = 0;
  bool operator==(const IndexingDims&) const = default;
};
// clang-format on

// An operand of a convolution of which `nonzero` elements in each block are
// stored, with their places in it.
struct Sparsity {
  int64_t nonzero = 0;
  int64_t block = 0;
  int64_t dimension = 0;
  int64_t stride = 0;
  // The operand that holds the places. 0 if a tuple pairs them with the values.
  int64_t idx = 0;
  bool operator==(const Sparsity&) const = default;
};

struct SparsityConfig {
  std::optional<Sparsity> lhs;
  std::optional<Sparsity> rhs;
  bool operator==(const SparsityConfig&) const = default;
};

// A part of a result that takes the memory of a part of an operand, or of one
// of the entry's parameters. A donor has no output.
struct Alias {
  Dims output;  // Indices into nested tuples.
  int64_t number = 0;
  Dims input;
  bool is_required = false;  // must-alias
  bool operator==(const Alias&) const = default;
};

using Precisions = absl::InlinedVector<Precision, 4>;
// A value in braces is kept as it was written.
using FrontendAttributes = std::map<std::string, std::string, std::less<>>;

// An optional value with several spellings, which XLA does not treat alike. It
// is compared by its meaning, and printed as it was written.
template <typename T>
class Spelled {
 public:
  Spelled() = default;
  Spelled(T value, std::string text)
      : shared_(std::make_shared<const std::pair<T, std::string>>(
            std::move(value), std::move(text))) {}

  explicit operator bool() const { return shared_ != nullptr; }
  const T& operator*() const { return shared_->first; }
  const T* operator->() const { return &shared_->first; }
  const std::string& text() const { return shared_->second; }

  bool operator==(const Spelled& other) const {
    return shared_ == other.shared_ || (*this && other && **this == *other);
  }

 private:
  std::shared_ptr<const std::pair<T, std::string>> shared_;
};

// Keys with their values as written, in the order written.
using CarriedAttributes = std::vector<std::pair<std::string, std::string>>;

// One struct serves every opcode; the opcode table says which fields each has.
// A field is named as its key in HLO text, unless a comment says otherwise.
struct Attributes {
  // A parameter's number, or the element that get-tuple-element reads.
  int64_t index = 0;
  // A constant's value; nothing if the text elided it as `{...}`.
  std::optional<Literal> literal;

  Dims dimensions;
  int64_t iota_dimension = 0;
  std::vector<SliceDim> slice;
  Dims slice_sizes;  // Also dynamic_slice_sizes.
  std::vector<PadDim> padding;
  std::vector<WindowDim> window;

  ConvolutionDims convolution;
  int64_t feature_group_count = 1;
  int64_t batch_group_count = 1;
  DotDims dot;
  Spelled<SparsityConfig> sparsity_config;
  // Empty if each is the default; see PrecisionOf.
  Precisions operand_precision;
  DotAlgorithm dot_algorithm = DotAlgorithm::kUnset;  // algorithm
  ResultAccuracy result_accuracy;

  IndexingDims indexing;
  bool indices_are_sorted = false;
  bool unique_indices = false;

  Direction direction = Direction::kEq;
  ComparisonType comparison_type = ComparisonType::kDefault;  // type
  bool is_stable = false;
  int64_t k = 0;
  bool largest = true;
  bool topk_is_stable = true;  // is_stable

  int64_t num_carries = 0;
  bool is_reverse = false;

  int64_t exponent_bits = 0;
  int64_t mantissa_bits = 0;
  FftType fft_type = FftType::kFft;
  Dims fft_length;
  bool lower = false;
  bool left_side = false;
  bool unit_diagonal = false;
  TransposeA transpose_a = TransposeA::kNoTranspose;
  float epsilon = 0;
  int64_t feature_index = 0;
  RngAlgorithm rng_algorithm = RngAlgorithm::kDefault;  // algorithm
  FusionKind fusion_kind = FusionKind::kLoop;           // kind
  Distribution distribution = Distribution::kUniform;

  std::string custom_call_target;
  bool custom_call_has_side_effect = false;
  std::optional<std::vector<Shape>> operand_layout_constraints;
  std::vector<Alias> output_to_operand_aliasing;

  std::optional<int64_t> channel_id;
  Spelled<ReplicaGroups> replica_groups;
  std::vector<std::pair<int64_t, int64_t>> source_target_pairs;
  bool use_global_device_ids = false;
  bool constrain_layout = false;
  bool has_dynamic_root = false;
  bool is_host_transfer = false;

  // Any instruction may have these two.
  Spelled<Shardings> sharding;
  Spelled<FrontendAttributes> frontend_attributes;

  // Every other attribute but metadata, control-predecessors and the called
  // computations: backend_config, origin, statistics and so on.
  CarriedAttributes carried;

  bool operator==(const Attributes&) const;
  // Reads the whole of a constant's literal.
  size_t Hash() const;
  template <typename H>
  friend H AbslHashValue(H state, const Attributes& attributes) {
    return H::combine(std::move(state), attributes.Hash());
  }
};

// The keys of the HloModule line, but for the entry's layout.
struct ModuleAttributes {
  // Whether the order of the instructions is the order in which they run.
  bool is_scheduled = false;
  // 1 also stands for a count that is not known.
  int64_t replica_count = 1;
  int64_t num_partitions = 1;
  std::vector<Alias> input_output_alias;
  std::vector<Alias> buffer_donor;
  CarriedAttributes carried;

  bool operator==(const ModuleAttributes&) const = default;
};

Precision PrecisionOf(const Attributes& attributes, int64_t operand);

std::optional<std::string_view> FindFrontendAttribute(
    const Attributes& attributes, std::string_view key);

// The value of a carried attribute, as written.
std::optional<std::string_view> FindCarried(const CarriedAttributes& carried,
                                            std::string_view key);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_ATTRIBUTES_H_
