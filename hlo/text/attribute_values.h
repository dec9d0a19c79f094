// Reads and prints each type of value that Attributes holds. ReadValue takes
// what AppendValue gives.
#ifndef HLOCHECK_HLO_TEXT_ATTRIBUTE_VALUES_H_
#define HLOCHECK_HLO_TEXT_ATTRIBUTE_VALUES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "hlo/attributes.h"
#include "hlo/text/scanner.h"

namespace hlocheck {

// A list of integers between these brackets.
Dims ReadIntegers(Scanner& in, char open, char close);

using DevicePairs = std::vector<std::pair<int64_t, int64_t>>;

void ReadValue(Scanner& in, bool& value);
void ReadValue(Scanner& in, int64_t& value);
void ReadValue(Scanner& in, float& value);
void ReadValue(Scanner& in, std::string& value);
void ReadValue(Scanner& in, Dims& value);
void ReadValue(Scanner& in, std::vector<SliceDim>& slice);
void ReadValue(Scanner& in, std::vector<PadDim>& padding);
void ReadValue(Scanner& in, std::vector<WindowDim>& window);
void ReadValue(Scanner& in, ConvolutionDims& dims);
void ReadValue(Scanner& in, Precisions& precisions);
void ReadValue(Scanner& in, ResultAccuracy& accuracy);
void ReadValue(Scanner& in, std::vector<Alias>& aliases);
void ReadValue(Scanner& in, std::vector<Shape>& shapes);
void ReadValue(Scanner& in, DevicePairs& pairs);
// These are printed as they were written.
void ReadValue(Scanner& in, SparsityConfig& config);
void ReadValue(Scanner& in, FrontendAttributes& attributes);

void AppendValue(bool value, std::string& out);
void AppendValue(int64_t value, std::string& out);
void AppendValue(float value, std::string& out);
void AppendValue(const std::string& value, std::string& out);
void AppendValue(const Dims& value, std::string& out);
void AppendValue(const std::vector<SliceDim>& slice, std::string& out);
void AppendValue(const std::vector<PadDim>& padding, std::string& out);
void AppendValue(const std::vector<WindowDim>& window, std::string& out);
void AppendValue(const ConvolutionDims& dims, std::string& out);
void AppendValue(const Precisions& precisions, std::string& out);
void AppendValue(const ResultAccuracy& accuracy, std::string& out);
void AppendValue(const std::vector<Alias>& aliases, std::string& out);
void AppendValue(const std::vector<Shape>& shapes, std::string& out);
void AppendValue(const DevicePairs& pairs, std::string& out);
// As buffer_donor has them: with no outputs.
void AppendDonors(const std::vector<Alias>& donors, std::string& out);

// An enum's names in HLO text, in the order of its values.
using EnumNames = absl::Span<const std::string_view>;
EnumNames NamesOf(Direction);
EnumNames NamesOf(ComparisonType);
EnumNames NamesOf(FftType);
EnumNames NamesOf(TransposeA);
EnumNames NamesOf(RngAlgorithm);
EnumNames NamesOf(FusionKind);
EnumNames NamesOf(Distribution);
EnumNames NamesOf(Precision);
EnumNames NamesOf(DotAlgorithm);

// The position in `names` of the next word.
int ReadChoice(Scanner& in, EnumNames names);

template <typename Enum>
  requires std::is_enum_v<Enum>
void ReadValue(Scanner& in, Enum& value) {
  value = static_cast<Enum>(ReadChoice(in, NamesOf(value)));
}

template <typename Enum>
  requires std::is_enum_v<Enum>
void AppendValue(Enum value, std::string& out) {
  out += NamesOf(value)[static_cast<int>(value)];
}

template <typename T>
void ReadValue(Scanner& in, std::optional<T>& value) {
  ReadValue(in, value.emplace());
}

template <typename T>
void AppendValue(const std::optional<T>& value, std::string& out) {
  AppendValue(*value, out);
}

template <typename T>
void ReadValue(Scanner& in, Spelled<T>& spelled) {
  const size_t start = in.offset();
  T value;
  ReadValue(in, value);
  spelled = Spelled<T>(std::move(value), in.TextSince(start));
}

template <typename T>
void AppendValue(const Spelled<T>& spelled, std::string& out) {
  out += spelled.text();
}

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_ATTRIBUTE_VALUES_H_
