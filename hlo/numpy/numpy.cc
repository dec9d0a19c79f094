#include "hlo/numpy/numpy.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "hlo/numpy/npy.h"
#include "hlo/numpy/zip_archive.h"

namespace hlocheck {
namespace {

// A file may hold this much beside the arguments, such as results.
constexpr double kSpareFileBytes = 1 << 30;

constexpr std::string_view kResultPrefix = "out";
// What numpy.savez calls the arrays that it is given without names.
constexpr std::string_view kUnnamedPrefix = "arr_";

constexpr char kJitDropsArguments[] =
    "; jit drops the arguments that a function does not use, and the rest move "
    "up. Leave those out, name the arrays after the parameters, or use "
    "jit(f, keep_unused=True)";

// One array of a parameter, or of a result.
struct Slot {
  Shape shape;
  std::string parameter;  // As a message calls it.
  std::vector<std::string> names;
};

std::vector<Slot> SlotsOf(absl::Span<const Shape> parameters,
                          std::string_view key_prefix,
                          const ParameterNames& names) {
  std::vector<Slot> slots;
  for (size_t p = 0; p < parameters.size(); ++p) {
    const std::vector<Shape> leaves = parameters[p].Leaves();
    for (size_t i = 0; i < leaves.size(); ++i) {
      if (!leaves[i].is_array()) continue;
      const bool is_leaf = parameters[p].is_tuple();
      const std::string what =
          key_prefix == kResultPrefix
              ? absl::StrCat("output ", slots.size())
              : absl::StrCat(is_leaf ? absl::StrCat("leaf ", i, " of ") : "",
                             "parameter ", p);
      slots.push_back({leaves[i], absl::StrCat(what, " is ",
                                               leaves[i].WithDefaultLayout())});
      if (!is_leaf && p < names.size()) slots.back().names = names[p];
    }
  }
  return slots;
}

// Nests the arrays as the parameters do, and makes the tokens.
std::vector<Literal> Assemble(absl::Span<const Shape> parameters,
                              std::vector<Literal> arrays) {
  std::vector<Literal> arguments;
  auto next = arrays.begin();
  for (const Shape& parameter : parameters) {
    std::vector<Literal> leaves;
    for (const Shape& leaf : parameter.Leaves()) {
      leaves.push_back(leaf.is_array() ? std::move(*next++) : Literal(leaf));
    }
    arguments.push_back(Literal::FromLeaves(parameter, leaves));
  }
  return arguments;
}

absl::Status Refusal(std::string_view place, const Slot& slot,
                     std::string_view cause) {
  return absl::InvalidArgumentError(
      absl::StrCat(place, ": ", slot.parameter, ", but ", cause));
}

bool IsArchive(const NumpyFile& file) { return file.bytes.starts_with("PK"); }

absl::Status Surplus(std::string_view place, std::string_view array,
                     size_t needed, std::string_view key_prefix) {
  const bool is_result = key_prefix == kResultPrefix;
  return absl::InvalidArgumentError(absl::StrCat(
      place, ": no ", is_result ? "output" : "parameter", " is left for ",
      array, ", as the module ", is_result ? "gives " : "takes ",
      Counted(needed, "array"), is_result ? "" : kJitDropsArguments));
}

// The N of a key PREFIXN.
std::optional<size_t> PositionOf(std::string_view key,
                                 std::string_view prefix) {
  size_t position = 0;
  if (absl::ConsumePrefix(&key, prefix) &&
      absl::c_all_of(key, absl::ascii_isdigit) &&
      absl::SimpleAtoi(key, &position)) {
    return position;
  }
  return std::nullopt;
}

// The key of each slot's array.
absl::StatusOr<std::vector<std::string>> ChooseKeys(
    const NumpyFile& file, const std::set<std::string>& keys,
    absl::Span<const Slot> slots, std::string_view key_prefix) {
  const bool has_prefix = absl::c_any_of(keys, [&](const std::string& key) {
    return PositionOf(key, key_prefix).has_value();
  });
  const std::string_view prefix = has_prefix ? key_prefix : kUnnamedPrefix;
  for (const std::string& key : keys) {
    if (const auto position = PositionOf(key, prefix);
        position && *position >= slots.size())
      return Surplus(file.name, "the key " + key, slots.size(), key_prefix);
  }
  std::vector<std::string> chosen;
  for (const Slot& slot : slots) {
    const std::string numbered = absl::StrCat(prefix, chosen.size());
    const auto named =
        absl::c_find_if(slot.names, [&](const std::string& name) {
          return keys.contains(name) && !PositionOf(name, prefix);
        });
    if (!keys.contains(numbered) && named == slot.names.end()) {
      return Refusal(
          file.name, slot,
          absl::StrCat("there is no key ", key_prefix, chosen.size(),
                       slot.names.empty() ? "" : " or " + slot.names.front(),
                       "; name the arrays, as in numpy.savez(file, ",
                       key_prefix, "0=x)"));
    }
    if (!has_prefix && keys.contains(numbered) && named != slot.names.end()) {
      return Refusal(file.name, slot,
                     absl::StrCat("both ", numbered, " and ", *named,
                                  " may be meant", kJitDropsArguments));
    }
    chosen.push_back(keys.contains(numbered) ? numbered : *named);
  }
  return chosen;
}

absl::StatusOr<std::vector<Literal>> DecodeArchive(
    const NumpyFile& file, absl::Span<const Slot> slots,
    std::string_view key_prefix) {
  absl::StatusOr<ZipReader> archive = ZipReader::Open(file.bytes);
  if (!archive.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(file.name, ": ", archive.status().message()));
  }
  std::set<std::string> keys;
  for (const std::string& member : archive->Names()) {
    if (std::string_view key = member; absl::ConsumeSuffix(&key, ".npy"))
      keys.emplace(key);
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> chosen,
                   ChooseKeys(file, keys, slots, key_prefix));
  std::vector<Literal> arrays;
  for (const Slot& slot : slots) {
    const std::string& key = chosen[arrays.size()];
    const absl::Status found = archive->Select(absl::StrCat(key, ".npy"));
    absl::StatusOr<Literal> array =
        found.ok()
            ? DecodeNpy([&](int64_t count) { return archive->Read(count); },
                        slot.shape)
            : found;
    if (!array.ok()) {
      return Refusal(absl::StrCat(file.name, ", key ", key), slot,
                     array.status().message());
    }
    arrays.push_back(*std::move(array));
  }
  return arrays;
}

absl::StatusOr<Literal> DecodeFile(const NumpyFile& file, const Slot& slot) {
  std::string_view rest = file.bytes;
  const auto take = [&](int64_t count) {
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(taken.size());
    return std::string(taken);
  };
  absl::StatusOr<Literal> array = DecodeNpy(take, slot.shape);
  if (!array.ok()) return Refusal(file.name, slot, array.status().message());
  return array;
}

absl::StatusOr<std::vector<Literal>> DecodeFiles(
    absl::Span<const NumpyFile> files, absl::Span<const Slot> slots,
    std::string_view key_prefix) {
  if (const auto* archive = std::ranges::find_if(files, IsArchive);
      archive != files.end()) {
    return absl::InvalidArgumentError(absl::StrCat(
        archive->name,
        ": an .npz holds all the arguments, so give no other file with it"));
  }
  const std::string counts =
      absl::StrCat("arrays needed: ", slots.size(), ", given: ", files.size());
  if (files.size() > slots.size())
    return Surplus(counts, files[slots.size()].name, slots.size(), key_prefix);
  std::vector<Literal> arrays;
  for (size_t i = 0; i < files.size(); ++i) {
    ASSIGN_OR_RETURN(arrays.emplace_back(), DecodeFile(files[i], slots[i]));
  }
  if (files.size() == slots.size()) return arrays;
  return Refusal(counts, slots[files.size()], "no file is left for it");
}

absl::StatusOr<std::vector<NumpyFile>> ReadFiles(
    absl::Span<const std::string> paths, absl::Span<const Shape> values) {
  double limit = kSpareFileBytes;
  for (const Slot& slot : SlotsOf(values, "", {})) {
    // A file may have the array in twice the bits.
    limit += 2 *
             static_cast<double>(slot.shape.CheckedElementCount().value_or(0)) *
             ByteWidth(slot.shape.type());
  }
  std::vector<NumpyFile> files;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(
        std::string bytes,
        ReadFile(path, static_cast<int64_t>(std::min(limit, 0x1p62))));
    files.push_back({path, std::move(bytes)});
  }
  return files;
}

}  // namespace

absl::StatusOr<std::vector<Literal>> DecodeArguments(
    absl::Span<const NumpyFile> files, absl::Span<const Shape> parameters,
    std::string_view key_prefix, const ParameterNames& names) {
  const std::vector<Slot> slots = SlotsOf(parameters, key_prefix, names);
  ASSIGN_OR_RETURN(std::vector<Literal> arrays,
                   files.size() == 1 && IsArchive(files[0])
                       ? DecodeArchive(files[0], slots, key_prefix)
                       : DecodeFiles(files, slots, key_prefix));
  return Assemble(parameters, std::move(arrays));
}

absl::StatusOr<std::vector<Literal>> ReadArguments(
    absl::Span<const std::string> paths, absl::Span<const Shape> parameters,
    const ParameterNames& names) {
  ASSIGN_OR_RETURN(const std::vector<NumpyFile> files,
                   ReadFiles(paths, parameters));
  return DecodeArguments(files, parameters, "arg", names);
}

absl::StatusOr<Literal> ReadResult(absl::Span<const std::string> paths,
                                   const Shape& shape) {
  ASSIGN_OR_RETURN(const std::vector<NumpyFile> files,
                   ReadFiles(paths, {shape}));
  ASSIGN_OR_RETURN(std::vector<Literal> values,
                   DecodeArguments(files, {shape}, kResultPrefix));
  return std::move(values.front());
}

absl::StatusOr<std::string> EncodeNpz(std::string_view key_prefix,
                                      absl::Span<const Literal> leaves) {
  std::vector<std::pair<std::string, std::string>> members;
  for (const Literal& value : leaves) {
    for (const Literal& leaf : value.Leaves()) {
      if (!leaf.shape().is_array()) continue;
      members.emplace_back(absl::StrCat(key_prefix, members.size(), ".npy"),
                           EncodeNpy(leaf));
    }
  }
  return Zip(members);
}

absl::Status WriteNpz(const std::string& path, std::string_view key_prefix,
                      absl::Span<const Literal> leaves) {
  ASSIGN_OR_RETURN(const std::string bytes, EncodeNpz(key_prefix, leaves));
  return WriteFileAtomically(path, bytes);
}

}  // namespace hlocheck
