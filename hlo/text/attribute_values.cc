#include "hlo/text/attribute_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "hlo/text/literal_text.h"
#include "hlo/text/shape_text.h"

namespace hlocheck {
namespace {

// `1_2x3_4`: for each dimension, from `fewest` to `most` numbers.
std::vector<Dims> ReadPerDimension(Scanner& in, size_t fewest, size_t most,
                                   std::string_view example) {
  const size_t start = in.offset();
  const std::string_view atom = in.ReadAtom(example);
  std::vector<Dims> dimensions;
  for (const std::string_view dimension : absl::StrSplit(atom, 'x')) {
    Dims& numbers = dimensions.emplace_back();
    bool valid = true;
    for (const std::string_view number : absl::StrSplit(dimension, '_')) {
      valid &= absl::SimpleAtoi(number, &numbers.emplace_back());
    }
    if (!valid || numbers.size() < fewest || numbers.size() > most) {
      in.FailAt(start, absl::StrCat("expected numbers such as ", example,
                                    ", found ", Quoted(atom)));
      return {};
    }
  }
  return dimensions;
}

// The fields of a window, each as one or two numbers for every dimension.
struct WindowField {
  std::string_view key;
  Dims (*get)(const WindowDim&);
  void (*set)(WindowDim&, const Dims&);
};

template <auto kMember>
constexpr WindowField OneNumber(std::string_view key) {
  return {key, [](const WindowDim& dim) { return Dims{dim.*kMember}; },
          [](WindowDim& dim, const Dims& value) { dim.*kMember = value[0]; }};
}

constexpr WindowField kWindowFields[] = {
    OneNumber<&WindowDim::size>("size"),
    OneNumber<&WindowDim::stride>("stride"),
    {"pad",
     [](const WindowDim& dim) { return Dims{dim.pad_low, dim.pad_high}; },
     [](WindowDim& dim, const Dims& value) {
       dim.pad_low = value[0];
       dim.pad_high = value[1];
     }},
    OneNumber<&WindowDim::base_dilation>("lhs_dilate"),
    OneNumber<&WindowDim::window_dilation>("rhs_dilate"),
    OneNumber<&WindowDim::reversed>("rhs_reversal"),
};

// One of the three parts of dim_labels, such as `b01f`. A `?` stands for a
// dimension with no role. Returns whether each role is there once.
bool ParseLabels(std::string_view labels, std::string_view letters,
                 int64_t& first, int64_t& second, Dims& spatial) {
  first = static_cast<int64_t>(labels.find(letters[0]));
  second = static_cast<int64_t>(labels.find(letters[1]));
  if (first < 0 || second < 0) return false;
  for (char digit = '0'; digit <= '9'; ++digit) {
    const size_t position = labels.find(digit);
    if (position == std::string_view::npos) break;
    spatial.push_back(static_cast<int64_t>(position));
  }
  return 2 + spatial.size() + std::ranges::count(labels, '?') == labels.size();
}

std::string Labels(std::string_view letters, int64_t first, int64_t second,
                   const Dims& spatial) {
  std::string labels;
  const auto place = [&](int64_t position, char label) {
    if (position >= std::ssize(labels)) labels.resize(position + 1, '?');
    labels[position] = label;
  };
  place(first, letters[0]);
  place(second, letters[1]);
  char digit = '0';
  for (const int64_t position : spatial) place(position, digit++);
  return labels;
}

// `{a, b}`, each item as `append` gives it.
template <typename List, typename Append>
void AppendList(const List& list, std::string_view between, std::string& out,
                const Append& append) {
  out += '{';
  std::string_view separator;
  for (const auto& item : list) {
    out += std::exchange(separator, between);
    append(item);
  }
  out += '}';
}

// `{key=value key=value}`, with or without commas. `read` takes a key's value.
void ReadRecord(Scanner& in, EnumNames keys,
                absl::FunctionRef<void(int key)> read) {
  in.Expect('{');
  while (in.ok() && !in.TryConsume('}')) {
    const int key = ReadChoice(in, keys);
    in.Expect('=');
    read(key);
    in.TryConsume(',');
  }
}

Sparsity ReadSparsity(Scanner& in) {
  Sparsity sparsity;
  int64_t* const numbers[] = {&sparsity.dimension, &sparsity.stride,
                              &sparsity.idx};
  ReadRecord(in, {"dimension", "stride", "idx", "sparsity"}, [&](int key) {
    if (key < std::ssize(numbers)) return ReadValue(in, *numbers[key]);
    const std::vector<Dims> ratio = ReadPerDimension(in, 1, 1, "1x4");
    if (ratio.size() != 2) return in.Fail("a sparsity is written as 1x4");
    sparsity.nonzero = ratio[0][0];
    sparsity.block = ratio[1][0];
  });
  return sparsity;
}

template <typename Real>
void AppendShortest(Real value, std::string& out) {
  char digits[32];
  out.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
}

void AppendAliased(const Alias& alias, std::string& out) {
  absl::StrAppend(&out, "(", alias.number, ", ");
  AppendValue(alias.input, out);
  out += alias.is_required ? ", must-alias)" : ")";
}

}  // namespace

Dims ReadIntegers(Scanner& in, char open, char close) {
  Dims list;
  in.ReadList(open, close, [&] { list.push_back(in.ReadInteger()); });
  return list;
}

void ReadValue(Scanner& in, bool& value) { value = in.ReadBool(); }

void AppendValue(bool value, std::string& out) {
  out += value ? "true" : "false";
}

void ReadValue(Scanner& in, int64_t& value) { value = in.ReadInteger(); }

void AppendValue(int64_t value, std::string& out) {
  absl::StrAppend(&out, value);
}

void ReadValue(Scanner& in, float& value) {
  const size_t start = in.offset();
  const double real = ReadReal(in);
  value = static_cast<float>(real);
  if (std::isinf(value) && !std::isinf(real)) {
    in.FailAt(start, "the number is out of range for f32");
  }
}

void AppendValue(float value, std::string& out) { AppendShortest(value, out); }

void ReadValue(Scanner& in, std::string& value) { value = in.ReadString(); }

void AppendValue(const std::string& value, std::string& out) {
  absl::StrAppend(&out, "\"", absl::CEscape(value), "\"");
}

void ReadValue(Scanner& in, Dims& value) { value = ReadIntegers(in, '{', '}'); }

void AppendValue(const Dims& value, std::string& out) {
  absl::StrAppend(&out, "{", absl::StrJoin(value, ","), "}");
}

void ReadValue(Scanner& in, std::vector<SliceDim>& slice) {
  in.ReadList('{', '}', [&] {
    SliceDim& dim = slice.emplace_back();
    in.Expect('[');
    dim.start = in.ReadInteger();
    in.Expect(':');
    dim.limit = in.ReadInteger();
    if (in.TryConsume(':')) dim.stride = in.ReadInteger();
    in.Expect(']');
  });
}

void AppendValue(const std::vector<SliceDim>& slice, std::string& out) {
  out += '{';
  std::string_view separator;
  for (const SliceDim& dim : slice) {
    absl::StrAppend(&out, std::exchange(separator, ", "), "[", dim.start, ":",
                    dim.limit);
    if (dim.stride != 1) absl::StrAppend(&out, ":", dim.stride);
    out += ']';
  }
  out += '}';
}

void ReadValue(Scanner& in, std::vector<PadDim>& padding) {
  // The padding of a scalar is printed as nothing at all.
  if (!absl::ascii_isdigit(in.Peek()) && in.Peek() != '-') return;
  for (const Dims& dim : ReadPerDimension(in, 2, 3, "1_2x0_0_1")) {
    padding.push_back({dim[0], dim[1], dim.size() == 3 ? dim[2] : 0});
  }
}

void AppendValue(const std::vector<PadDim>& padding, std::string& out) {
  const bool has_interior = std::ranges::any_of(
      padding, [](const PadDim& dim) { return dim.interior != 0; });
  std::string_view separator;
  for (const PadDim& dim : padding) {
    absl::StrAppend(&out, std::exchange(separator, "x"), dim.low, "_",
                    dim.high);
    if (has_interior) absl::StrAppend(&out, "_", dim.interior);
  }
}

void ReadValue(Scanner& in, std::vector<WindowDim>& window) {
  const size_t window_start = in.offset();
  bool given[std::size(kWindowFields)] = {};
  in.Expect('{');
  while (in.ok() && !in.TryConsume('}')) {
    const size_t start = in.offset();
    const std::string_view key = in.ReadWord("a field of the window, or '}'");
    const auto* field =
        std::ranges::find(kWindowFields, key, &WindowField::key);
    if (field == std::end(kWindowFields) ||
        std::exchange(given[field - kWindowFields], true)) {
      return in.FailAt(start, absl::StrCat("unknown or repeated window field ",
                                           Quoted(key)));
    }
    in.Expect('=');
    const size_t count = field->get({}).size();
    const std::vector<Dims> values =
        ReadPerDimension(in, count, count, count == 1 ? "2x3" : "0_1x1_1");
    if (window.empty()) window.resize(values.size());
    if (values.size() != window.size()) {
      return in.FailAt(start, "the window's fields differ in length");
    }
    for (size_t d = 0; d < window.size(); ++d) field->set(window[d], values[d]);
  }
  if (!window.empty() && !given[0]) {
    in.FailAt(window_start, "the window has no size");
  }
}

void AppendValue(const std::vector<WindowDim>& window, std::string& out) {
  out += '{';
  for (const WindowField& field : kWindowFields) {
    const bool is_size = &field == kWindowFields;
    const auto is_shown = [&](const WindowDim& dim) {
      return is_size || field.get(dim) != field.get({});
    };
    if (std::ranges::none_of(window, is_shown)) continue;
    absl::StrAppend(&out, is_size ? "" : " ", field.key);
    std::string_view separator = "=";
    for (const WindowDim& dim : window) {
      absl::StrAppend(&out, std::exchange(separator, "x"),
                      absl::StrJoin(field.get(dim), "_"));
    }
  }
  out += '}';
}

void ReadValue(Scanner& in, ConvolutionDims& dims) {
  const size_t start = in.offset();
  const std::string_view atom = in.ReadAtom("labels such as b01f_01io->b01f");
  using Halves = std::pair<std::string_view, std::string_view>;
  const auto [operands, output] =
      Halves(absl::StrSplit(atom, absl::MaxSplits("->", 1)));
  const auto [input, kernel] =
      Halves(absl::StrSplit(operands, absl::MaxSplits('_', 1)));
  const bool valid =
      ParseLabels(input, "bf", dims.input_batch, dims.input_feature,
                  dims.input_spatial) &&
      ParseLabels(kernel, "io", dims.kernel_input_feature,
                  dims.kernel_output_feature, dims.kernel_spatial) &&
      ParseLabels(output, "bf", dims.output_batch, dims.output_feature,
                  dims.output_spatial) &&
      dims.input_spatial.size() == dims.kernel_spatial.size() &&
      dims.input_spatial.size() == dims.output_spatial.size();
  if (!valid) {
    in.FailAt(start, absl::StrCat("expected labels such as b01f_01io->b01f, "
                                  "found ",
                                  Quoted(atom)));
  }
}

void AppendValue(const ConvolutionDims& dims, std::string& out) {
  absl::StrAppend(
      &out,
      Labels("bf", dims.input_batch, dims.input_feature, dims.input_spatial),
      "_",
      Labels("io", dims.kernel_input_feature, dims.kernel_output_feature,
             dims.kernel_spatial),
      "->",
      Labels("bf", dims.output_batch, dims.output_feature,
             dims.output_spatial));
}

void ReadValue(Scanner& in, Precisions& precisions) {
  in.ReadList('{', '}', [&] { ReadValue(in, precisions.emplace_back()); });
  if (std::ranges::count(precisions, Precision::kDefault) ==
      std::ssize(precisions)) {
    precisions.clear();
  }
}

void AppendValue(const Precisions& precisions, std::string& out) {
  AppendList(precisions, ",", out, [&](Precision p) { AppendValue(p, out); });
}

// `{mode=highest}` or `{tolerance={atol=0,rtol=1e-3,ulps=2}}`.
void ReadValue(Scanner& in, ResultAccuracy& accuracy) {
  double* const bounds[] = {&accuracy.atol, &accuracy.rtol, &accuracy.ulps};
  ReadRecord(in, {"mode", "tolerance"}, [&](int key) {
    if (key == 0) {
      accuracy.highest = ReadChoice(in, {"default", "highest"}) == 1;
      return;
    }
    ReadRecord(in, {"atol", "rtol", "ulps"}, [&](int bound) {
      const size_t start = in.offset();
      *bounds[bound] = ReadReal(in);
      if (std::isnan(*bounds[bound])) in.FailAt(start, "a tolerance is NaN");
    });
  });
}

void AppendValue(const ResultAccuracy& accuracy, std::string& out) {
  if (accuracy.highest) {
    out += "{mode=highest}";
    return;
  }
  AppendShortest(accuracy.atol, out += "{tolerance={atol=");
  AppendShortest(accuracy.rtol, out += ",rtol=");
  AppendShortest(accuracy.ulps, out += ",ulps=");
  out += "}}";
}

// `{{0}: (1, {}), {1}: (2, {0}, must-alias)}`; donors are `{(1, {})}`.
void ReadValue(Scanner& in, std::vector<Alias>& aliases) {
  in.ReadList('{', '}', [&] {
    if (in.Peek() == '}') return;  // A comma may follow the last.
    Alias& alias = aliases.emplace_back();
    if (in.Peek() == '{') {
      ReadValue(in, alias.output);
      in.Expect(':');
    }
    in.Expect('(');
    alias.number = in.ReadInteger();
    in.Expect(',');
    ReadValue(in, alias.input);
    alias.is_required =
        in.TryConsume(',') && ReadChoice(in, {"may-alias", "must-alias"}) == 1;
    in.Expect(')');
  });
}

void AppendValue(const std::vector<Alias>& aliases, std::string& out) {
  AppendList(aliases, ", ", out, [&](const Alias& alias) {
    AppendValue(alias.output, out);
    AppendAliased(alias, out += ": ");
  });
}

void AppendDonors(const std::vector<Alias>& donors, std::string& out) {
  AppendList(donors, ", ", out,
             [&](const Alias& donor) { AppendAliased(donor, out); });
}

void ReadValue(Scanner& in, std::vector<Shape>& shapes) {
  in.ReadList('{', '}', [&] { shapes.push_back(ReadShape(in)); });
}

void AppendValue(const std::vector<Shape>& shapes, std::string& out) {
  AppendList(shapes, ", ", out,
             [&](const Shape& shape) { out += shape.ToString(); });
}

void ReadValue(Scanner& in, DevicePairs& pairs) {
  in.ReadList('{', '}', [&] {
    const size_t start = in.offset();
    const Dims pair = ReadIntegers(in, '{', '}');
    if (pair.size() != 2) return in.FailAt(start, "expected a pair of devices");
    pairs.emplace_back(pair[0], pair[1]);
  });
}

void AppendValue(const DevicePairs& pairs, std::string& out) {
  AppendList(pairs, ",", out, [&](const auto& pair) {
    AppendValue(Dims{pair.first, pair.second}, out);
  });
}

// `{rhs={sparsity=1x4 dimension=0 stride=1 idx=2}}`.
void ReadValue(Scanner& in, SparsityConfig& config) {
  ReadRecord(in, {"lhs", "rhs"}, [&](int side) {
    (side == 0 ? config.lhs : config.rhs) = ReadSparsity(in);
  });
}

void ReadValue(Scanner& in, FrontendAttributes& attributes) {
  in.ReadList('{', '}', [&] {
    std::string& value = attributes[std::string(in.ReadWord("a key"))];
    in.Expect('=');
    if (in.Peek() != '{') return ReadValue(in, value);
    const size_t start = in.offset();
    in.SkipGroup();
    value = in.TextSince(start);
  });
}

EnumNames NamesOf(Distribution) {
  static constexpr std::string_view kNames[] = {"rng_uniform", "rng_normal"};
  return kNames;
}

EnumNames NamesOf(Precision) {
  static constexpr std::string_view kNames[] = {"default", "high", "highest"};
  return kNames;
}

EnumNames NamesOf(DotAlgorithm) {
  static const absl::NoDestructor<std::vector<std::string_view>> kNames([] {
    std::vector<std::string_view> names;
    for (const DotAlgorithmInfo& info : DotAlgorithmTable())
      names.push_back(info.name);
    return names;
  }());
  return *kNames;
}

EnumNames NamesOf(Direction) {
  static constexpr std::string_view kNames[] = {"EQ", "NE", "LT",
                                                "LE", "GT", "GE"};
  return kNames;
}

EnumNames NamesOf(ComparisonType) {
  static constexpr std::string_view kNames[] = {"", "FLOAT", "TOTALORDER",
                                                "SIGNED", "UNSIGNED"};
  return kNames;
}

EnumNames NamesOf(FftType) {
  static constexpr std::string_view kNames[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
  return kNames;
}

EnumNames NamesOf(TransposeA) {
  static constexpr std::string_view kNames[] = {"NO_TRANSPOSE", "TRANSPOSE",
                                                "ADJOINT"};
  return kNames;
}

EnumNames NamesOf(RngAlgorithm) {
  static constexpr std::string_view kNames[] = {"rng_default", "rng_three_fry",
                                                "rng_philox"};
  return kNames;
}

EnumNames NamesOf(FusionKind) {
  static constexpr std::string_view kNames[] = {"kLoop", "kInput", "kOutput",
                                                "kCustom"};
  return kNames;
}

int ReadChoice(Scanner& in, EnumNames names) {
  const std::string_view word = in.PeekWord();
  for (int i = 0; i < std::ssize(names); ++i) {
    if (!word.empty() && absl::EqualsIgnoreCase(word, names[i])) {
      in.Expect(word);
      return i;
    }
  }
  if (names.front().empty()) names.remove_prefix(1);
  in.FailExpecting(absl::StrCat("one of ", absl::StrJoin(names, ", ")));
  return 0;
}

}  // namespace hlocheck
