// Errors that point at a place in HLO text.
#ifndef HLOCHECK_HLO_ERROR_POSITION_H_
#define HLOCHECK_HLO_ERROR_POSITION_H_

#include <string_view>

#include "absl/status/status.h"
#include "hlo/module.h"

namespace hlocheck {

// Its message is `file:line:column: cause`.
absl::Status ErrorAt(absl::StatusCode code, std::string_view file,
                     TextPosition position, std::string_view cause);

// Line 0 for an error that ErrorAt did not make.
TextPosition PositionOf(const absl::Status& error);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_ERROR_POSITION_H_
