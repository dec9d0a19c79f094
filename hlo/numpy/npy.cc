#include "hlo/numpy/npy.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/text/scanner.h"

namespace hlocheck {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr int64_t kMaxHeaderBytes = 1 << 16;
constexpr size_t kAlignment = 64;

struct Header {
  std::string dtype;  // Such as "<f4".
  bool fortran_order = false;
  Dims shape;
};

// The dtype without its byte order. NumPy saves a type that it gets from
// ml_dtypes as plain bytes, `V`.
std::string Dtype(ElementType type) {
  char kind = 'V';
  if (type == ElementType::kPred) {
    kind = 'b';
  } else if (IsInteger(type) && BitWidth(type) >= 8) {
    kind = IsSigned(type) ? 'i' : 'u';
  } else if (IsComplex(type)) {
    kind = 'c';
  } else if (type >= ElementType::kF16) {
    kind = 'f';
  }
  return absl::StrCat(std::string_view(&kind, 1), ByteWidth(type));
}

std::string_view WithoutByteOrder(std::string_view dtype) {
  return dtype.substr(std::min(dtype.find_first_not_of("<>|="), dtype.size()));
}

// numpy.save calls f8e5m2 `f1`, which numpy.load refuses: it is read here, but
// never written.
bool Holds(std::string_view dtype, ElementType type) {
  dtype = WithoutByteOrder(dtype);
  return dtype == Dtype(type) ||
         (type == ElementType::kF8E5M2 && dtype == "f1");
}

// In HLO's words where the dtype has one meaning: `f64[2,3]`.
std::string Describe(const Header& header) {
  const std::string_view dtype = WithoutByteOrder(header.dtype);
  std::string type = absl::StrCat("dtype ", Quoted(header.dtype), " ");
  for (const ElementType known : AllArrayTypes()) {
    if (dtype != "V1" && dtype == Dtype(known)) type = Name(known);
  }
  return absl::StrCat(type, "[", absl::StrJoin(header.shape, ","), "]");
}

// `{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }`.
std::optional<Header> ParseHeader(std::string_view text) {
  Header header;
  bool has_shape = false;
  Scanner in(text, 0, {.max_nesting = ParseLimits::kNestingCeiling});
  in.ReadList('{', '}', [&] {
    if (in.Peek() == '}') return;
    const std::string key = in.ReadString();
    in.Expect(':');
    if (key == "descr" && in.Peek() == '[') {
      in.SkipGroup();
      header.dtype = "record";
    } else if (key == "descr") {
      header.dtype = in.ReadString();
    } else if (key == "fortran_order") {
      header.fortran_order = in.TryKeyword("True");
      if (!header.fortran_order) in.Expect("False");
    } else if (key == "shape" && !std::exchange(has_shape, true)) {
      in.ReadList('(', ')', [&] {
        if (in.Peek() != ')') header.shape.push_back(in.ReadInteger());
      });
    } else {
      in.Fail("unknown key");
    }
  });
  if (!in.ok() || !has_shape || header.dtype.empty()) return std::nullopt;
  return header;
}

absl::StatusOr<std::string> ReadExactly(ByteSource source, int64_t count) {
  ASSIGN_OR_RETURN(std::string bytes, source(count));
  if (std::ssize(bytes) < count) {
    return absl::InvalidArgumentError("the array is cut off");
  }
  return bytes;
}

absl::StatusOr<Header> ReadHeader(ByteSource source) {
  ASSIGN_OR_RETURN(const std::string magic, source(kMagic.size()));
  if (magic != kMagic) {
    return absl::InvalidArgumentError(
        "this is not a NumPy array; write it with numpy.save or numpy.savez");
  }
  ASSIGN_OR_RETURN(const std::string version, ReadExactly(source, 2));
  if (version[0] < 1 || version[0] > 3) {
    return absl::InvalidArgumentError(
        absl::StrCat("version ", static_cast<uint8_t>(version[0]),
                     " of the .npy format is not known"));
  }
  ASSIGN_OR_RETURN(const std::string digits,
                   ReadExactly(source, version[0] == 1 ? 2 : 4));
  int64_t length = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    length |= int64_t{static_cast<uint8_t>(digits[i])} << (8 * i);
  }
  std::optional<Header> header;
  if (length <= kMaxHeaderBytes) {
    ASSIGN_OR_RETURN(const std::string text, ReadExactly(source, length));
    header = ParseHeader(text);
  }
  if (!header)
    return absl::InvalidArgumentError("the array's header is damaged");
  return *std::move(header);
}

void SwapBytes(std::string& bytes, int width) {
  for (auto number = bytes.begin(); number != bytes.end(); number += width) {
    std::reverse(number, number + width);
  }
}

// From elements that have the first dimension as the fastest.
Literal ToRowMajor(const Literal& column_major) {
  const Dims& sizes = column_major.shape().dims();
  Dims strides = RowMajorStrides(Dims(sizes.rbegin(), sizes.rend()));
  std::ranges::reverse(strides);
  Literal array = Literal::Uninitialized(column_major.shape());
  Dims index(sizes.size(), 0);
  for (int64_t i = 0; i < array.size(); ++i, NextIndex(index, sizes)) {
    int64_t source = 0;
    for (size_t d = 0; d < sizes.size(); ++d) source += index[d] * strides[d];
    array.SetFrom(i, column_major, source);
  }
  return array;
}

// NumPy and Python give 64 bits where JAX, by default, converts to 32.
std::optional<ElementType> WiderType(ElementType type) {
  using enum ElementType;
  constexpr std::pair<ElementType, ElementType> kWider[] = {
      {kF32, kF64}, {kS32, kS64}, {kU32, kU64}, {kC64, kC128}};
  for (const auto& [narrow, wide] : kWider) {
    if (type == narrow) return wide;
  }
  return std::nullopt;
}

// Floats are rounded. An integer that would wrap is an error.
absl::StatusOr<Literal> Narrow(const Literal& wide, const Shape& shape) {
  Literal array = Literal::Uninitialized(shape);
  for (int64_t i = 0; i < array.size(); ++i) {
    if (IsInexact(shape.type())) {
      array.SetComplex(i, wide.GetComplex(i));
      continue;
    }
    array.SetInt(i, wide.GetInt(i));
    if (array.GetInt(i) != wide.GetInt(i)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the array is ", Name(wide.type()), ", and its ",
                       wide.ElementToString(i), " does not fit"));
    }
  }
  return array;
}

absl::StatusOr<Literal> ReadElements(ByteSource source, const Header& header,
                                     const Shape& shape) {
  const int width = ByteWidth(shape.type());
  const std::optional<int64_t> count = shape.CheckedElementCount();
  if (!count || *count > std::numeric_limits<int64_t>::max() / width) {
    return absl::InvalidArgumentError("no array can have this shape");
  }
  ASSIGN_OR_RETURN(std::string bytes, ReadExactly(source, *count * width));
  ASSIGN_OR_RETURN(const std::string rest, source(1));
  if (!rest.empty()) {
    return absl::InvalidArgumentError(
        "there are more bytes than the array needs");
  }
  if (header.dtype.starts_with('>')) {
    SwapBytes(bytes, ByteWidth(RealType(shape.type())));
  }
  Literal array = Literal::FromBytes(shape, bytes);
  return header.fortran_order && *count > 1 ? ToRowMajor(array) : array;
}

}  // namespace

absl::StatusOr<Literal> DecodeNpy(ByteSource source, const Shape& shape) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(source));
  if (header.shape == shape.dims()) {
    if (Holds(header.dtype, shape.type()))
      return ReadElements(source, header, shape);
    if (const auto wider = WiderType(shape.type());
        wider && Holds(header.dtype, *wider)) {
      ASSIGN_OR_RETURN(
          const Literal wide,
          ReadElements(source, header, Shape(*wider, shape.dims())));
      return Narrow(wide, shape);
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the array is ", Describe(header)));
}

std::string EncodeNpy(const Literal& array) {
  const Shape& shape = array.shape();
  const std::string dtype = Dtype(shape.type());
  const bool has_no_order = dtype == "b1" || dtype == "i1" || dtype == "u1";
  std::string header = absl::StrCat(
      "{'descr': '", has_no_order ? "|" : "<", dtype,
      "', 'fortran_order': False, 'shape': (",
      absl::StrJoin(shape.dims(), ", "), shape.rank() == 1 ? "," : "", "), }");
  // Version 1.0, the length in two bytes, and a header padded to align the
  // data.
  const size_t used = kMagic.size() + 4 + header.size() + 1;
  header.append((kAlignment - used % kAlignment) % kAlignment, ' ') += '\n';
  const std::string version_and_length = {
      1, 0, static_cast<char>(header.size()),
      static_cast<char>(header.size() >> 8)};
  return absl::StrCat(kMagic, version_and_length, header, array.ToBytes());
}

}  // namespace hlocheck
