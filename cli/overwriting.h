// Keeps a command from destroying a file that the user cannot make again.
#ifndef HLOCHECK_CLI_OVERWRITING_H_
#define HLOCHECK_CLI_OVERWRITING_H_

#include <filesystem>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace hlocheck {

// Fails if one of `outputs` leads, by whatever path or link, to
//  - one of `inputs`, where `-` is standard input,
//  - a module (*.hlo or *.txt) in a folder among `inputs`, or
//  - a file of a stored finding or campaign, or of one that such a folder may
//    come to hold.
absl::Status CheckNothingIsOverwritten(
    absl::Span<const std::filesystem::path> inputs,
    absl::Span<const std::filesystem::path> outputs);

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_OVERWRITING_H_
