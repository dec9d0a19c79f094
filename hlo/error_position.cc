#include "hlo/error_position.h"

#include <cstring>
#include <optional>
#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"

namespace hlocheck {
namespace {

constexpr std::string_view kPayload = "hlocheck.TextPosition";

}  // namespace

absl::Status ErrorAt(absl::StatusCode code, std::string_view file,
                     TextPosition position, std::string_view cause) {
  absl::Status error(code, absl::StrCat(file, ":", position.line, ":",
                                        position.column, ": ", cause));
  const std::string_view bytes(reinterpret_cast<const char*>(&position),
                               sizeof position);
  error.SetPayload(kPayload, absl::Cord(bytes));
  return error;
}

TextPosition PositionOf(const absl::Status& error) {
  TextPosition position;
  if (const std::optional<absl::Cord> bytes = error.GetPayload(kPayload)) {
    std::memcpy(&position, std::string(*bytes).data(), sizeof position);
  }
  return position;
}

}  // namespace hlocheck
