// One array in NumPy's `.npy` format.
#ifndef HLOCHECK_HLO_NUMPY_NPY_H_
#define HLOCHECK_HLO_NUMPY_NPY_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "hlo/literal.h"
#include "hlo/shape.h"

namespace hlocheck {

// Gives the next bytes of a file: as many as asked for, unless the file ends.
using ByteSource = absl::FunctionRef<absl::StatusOr<std::string>(int64_t)>;

// Reads an array that must have the sizes of `shape`, and its type or the
// 64-bit one that JAX would convert to that. Takes no more from `source` than a
// header and that array, and one byte to see the end.
absl::StatusOr<Literal> DecodeNpy(ByteSource source, const Shape& shape);

std::string EncodeNpy(const Literal& array);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_NUMPY_NPY_H_
