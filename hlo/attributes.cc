#include "hlo/attributes.h"

#include "absl/hash/hash.h"

namespace hlocheck {

bool Attributes::operator==(const Attributes&) const = default;

// Leaves out the fields that seldom tell two instructions apart.
size_t Attributes::Hash() const {
  size_t hash = absl::HashOf(
      index, dimensions, iota_dimension, slice_sizes, dot.lhs_contracting,
      dot.rhs_contracting, direction, custom_call_target, channel_id, carried);
  for (const SliceDim& dim : slice)
    hash = absl::HashOf(hash, dim.start, dim.limit);
  for (const PadDim& dim : padding)
    hash = absl::HashOf(hash, dim.low, dim.high);
  if (!literal) return hash;
  for (const Literal& leaf : literal->Leaves()) {
    if (!leaf.shape().is_array()) continue;
    hash = absl::HashOf(
        hash, std::string_view(reinterpret_cast<const char*>(leaf.raw()),
                               leaf.size() * CarrierSize(leaf.type())));
  }
  return hash;
}

Precision PrecisionOf(const Attributes& attributes, int64_t operand) {
  const Precisions& list = attributes.operand_precision;
  return operand < std::ssize(list) ? list[operand] : Precision::kDefault;
}

std::optional<std::string_view> FindFrontendAttribute(
    const Attributes& attributes, std::string_view key) {
  if (!attributes.frontend_attributes) return std::nullopt;
  const auto found = attributes.frontend_attributes->find(key);
  if (found == attributes.frontend_attributes->end()) return std::nullopt;
  return found->second;
}

std::optional<std::string_view> FindCarried(const CarriedAttributes& carried,
                                            std::string_view key) {
  for (const auto& [name, value] : carried) {
    if (name == key) return value;
  }
  return std::nullopt;
}

}  // namespace hlocheck
