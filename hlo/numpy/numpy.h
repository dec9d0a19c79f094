// Arguments and results as NumPy files.
#ifndef HLOCHECK_HLO_NUMPY_NUMPY_H_
#define HLOCHECK_HLO_NUMPY_NUMPY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/shape.h"

namespace hlocheck {

// For each parameter, the keys other than its position that may stand for it.
using ParameterNames = std::vector<std::vector<std::string>>;

// One value for each parameter, from `.npy` files in order or from one `.npz`
// with the keys arg0, arg1, ..., or arr_0, arr_1, ..., or the parameters'
// names. Tuples are flattened depth first. A token takes no array. A numbered
// array that is left over is an error. No more is unpacked than the parameters
// need.
absl::StatusOr<std::vector<Literal>> ReadArguments(
    absl::Span<const std::string> paths, absl::Span<const Shape> parameters,
    const ParameterNames& names = {});

// The same for a result, whose keys are out0, out1, ...
absl::StatusOr<Literal> ReadResult(absl::Span<const std::string> paths,
                                   const Shape& shape);

// A file's bytes, and what messages call it.
struct NumpyFile {
  std::string name;
  std::string bytes;
};

// ReadArguments for files in memory. An `.npz` has the keys `key_prefix`0, ...
absl::StatusOr<std::vector<Literal>> DecodeArguments(
    absl::Span<const NumpyFile> files, absl::Span<const Shape> parameters,
    std::string_view key_prefix = "arg", const ParameterNames& names = {});

// An archive with the keys `key_prefix`0, ... Tuples among `leaves` are
// flattened, and tokens left out. The same values give the same bytes.
absl::StatusOr<std::string> EncodeNpz(std::string_view key_prefix,
                                      absl::Span<const Literal> leaves);

// Writes EncodeNpz's bytes, whole or not at all.
absl::Status WriteNpz(const std::string& path, std::string_view key_prefix,
                      absl::Span<const Literal> leaves);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_NUMPY_NUMPY_H_
