// What the user says of a module's inputs: --args and --range.
#ifndef HLOCHECK_CHECK_GIVEN_H_
#define HLOCHECK_CHECK_GIVEN_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// The one input in these NumPy files; none, if there are no files.
absl::StatusOr<std::vector<Arguments>> ReadGivenArguments(
    absl::Span<const std::string> files, const Module& module);

// The witness of the finding in `folder`; none, if it has none, as a crash.
absl::StatusOr<std::vector<Arguments>> ReadWitness(
    const std::filesystem::path& folder, const Module& before);

// The same arrays, nested as the module's parameters are, if they fit them.
std::optional<Arguments> Regroup(const Arguments& input, const Module& module);

struct ParameterRange {
  // "K=LO:HI".
  static absl::StatusOr<ParameterRange> Parse(std::string_view text);

  // A number or a name.
  std::string parameter;
  ValueRange range;
};

struct UserInputs {
  bool empty() const { return files.empty() && ranges.empty(); }

  std::vector<std::string> files;
  std::vector<ParameterRange> ranges;
};

// As in OracleOptions.
struct FittedInputs {
  std::vector<Arguments> given;
  ValueRanges ranges;
};

// The error says what does not fit the module, or which value is out of range.
absl::StatusOr<FittedInputs> FitInputs(const UserInputs& inputs,
                                       const Module& module);

// Of the ranges, those whose parameter the module has, in a type that suits.
ValueRanges RangesThatFit(absl::Span<const ParameterRange> ranges,
                          const Module& module);

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_GIVEN_H_
