#include "check/given.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/numpy/numpy.h"
#include "hlo/shape.h"
#include "hlo/text/source_location.h"
#include "interpreter/devices/arguments.h"
#include "oracle/judgement.h"

namespace hlocheck {
namespace {

// Of the names that a message lists.
constexpr size_t kMostBytesOfNames = 200;

std::vector<Shape> ParameterShapes(const Module& module) {
  std::vector<Shape> shapes;
  for (const Instruction* parameter : module.entry()->Parameters())
    shapes.push_back(parameter->shape());
  return shapes;
}

// The name in the user's function, that in the module, and that without XLA's
// `.1`; but none that two parameters share.
ParameterNames NamesOfParameters(const Module& module) {
  ParameterNames names;
  std::map<std::string, int> uses;
  for (const Instruction* parameter : module.entry()->Parameters()) {
    const std::string& name = parameter->name();
    std::vector<std::string>& own = names.emplace_back();
    for (const std::string& each :
         {SourceOpName(*parameter), name, name.substr(0, name.rfind('.'))}) {
      if (each.empty() || absl::c_linear_search(own, each)) continue;
      own.push_back(each);
      ++uses[each];
    }
  }
  for (std::vector<std::string>& own : names)
    std::erase_if(own, [&](const std::string& name) { return uses[name] > 1; });
  return names;
}

absl::StatusOr<size_t> FindParameter(const std::string& wanted,
                                     const ParameterNames& names) {
  if (size_t number = 0;
      absl::SimpleAtoi(wanted, &number) && number < names.size())
    return number;
  std::vector<std::string> known;
  for (size_t p = 0; p < names.size(); ++p) {
    if (absl::c_linear_search(names[p], wanted)) return p;
    known.push_back(
        absl::StrCat(p, names[p].empty() ? "" : " " + names[p].front()));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "--range: there is no parameter ", wanted, "; the module has ",
      known.empty()
          ? "none"
          : KeepStart(absl::StrJoin(known, ", "), kMostBytesOfNames)));
}

// The range, with the ends as the type has them: 0.1 stands for the f32 nearest
// to it. Nothing if the type has no such value.
std::optional<ValueRange> InType(ValueRange range, ElementType type) {
  const auto nearest = [&](double x) {
    return Literal::Scalar(RealType(type), x).GetDouble(0);
  };
  if (IsInexact(type)) {
    const auto overflows = [&](double x) {
      return std::isfinite(x) && !std::isfinite(nearest(x));
    };
    if (overflows(range.low) && overflows(range.high) &&
        (range.low > 0 || range.high < 0))
      return std::nullopt;
    for (double* end : {&range.low, &range.high}) {
      if (std::isfinite(nearest(*end))) *end = nearest(*end);
    }
    return range;
  }
  const double least = type == ElementType::kPred
                           ? (range.low > 0 ? 1 : 0)
                           : nearest(std::ceil(range.low));
  if (least < range.low || least > range.high) return std::nullopt;
  return range;
}

absl::StatusOr<ValueRanges> FitRanges(absl::Span<const ParameterRange> wanted,
                                      const Module& module) {
  ValueRanges ranges;
  if (wanted.empty()) return ranges;
  const ParameterNames names = NamesOfParameters(module);
  const std::vector<Shape> shapes = ParameterShapes(module);
  std::vector<int64_t> first_leaf = {0};
  for (const Shape& shape : shapes)
    first_leaf.push_back(first_leaf.back() + std::ssize(shape.Leaves()));
  for (const auto& [parameter, range] : wanted) {
    ASSIGN_OR_RETURN(const size_t p, FindParameter(parameter, names));
    int64_t leaf = first_leaf[p] - 1;
    for (const Shape& shape : shapes[p].Leaves()) {
      ++leaf;
      if (!shape.is_array()) continue;
      const std::optional<ValueRange> fitted = InType(range, shape.type());
      if (!fitted) {
        return absl::InvalidArgumentError(absl::StrCat(
            "--range: parameter ", parameter, " is ", Name(shape.type()),
            ", which has no value from ", range.low, " to ", range.high));
      }
      if (!ranges.emplace(leaf, *fitted).second) {
        return absl::InvalidArgumentError(
            absl::StrCat("--range: parameter ", parameter, " has two ranges"));
      }
    }
  }
  return ranges;
}

absl::Status CheckWithin(const Arguments& input, const ValueRanges& ranges) {
  const std::vector<Literal> leaves = Literal::Tuple(input).Leaves();
  for (const auto& [leaf, range] : ranges) {
    const Literal& array = leaves[leaf];
    const auto is_within = [&](double x) {
      return x >= range.low && x <= range.high;
    };
    for (int64_t i = 0; i < array.size(); ++i) {
      const std::complex<double> value = array.GetComplex(i);
      if (is_within(value.real()) &&
          (!IsComplex(array.type()) || is_within(value.imag())))
        continue;
      return absl::InvalidArgumentError(absl::StrCat(
          "array ", leaf, " of --args holds ", array.ElementToString(i),
          ", which is outside its --range, ", range.low, ":", range.high));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Arguments>> ReadGivenArguments(
    absl::Span<const std::string> files, const Module& module) {
  std::vector<Arguments> given;
  if (files.empty()) return given;
  ASSIGN_OR_RETURN(
      given.emplace_back(),
      devices::ReadInAnyShape(module, [&](absl::Span<const Shape> shapes) {
        return ReadArguments(files, shapes, NamesOfParameters(module));
      }));
  return given;
}

absl::StatusOr<std::vector<Arguments>> ReadWitness(
    const std::filesystem::path& folder, const Module& before) {
  ASSIGN_OR_RETURN(const Finding finding, ReadFinding(folder));
  std::vector<Arguments> given;
  // A module without parameters has one input all the same.
  if (finding.witness.empty() && !finding.symptom) return given;
  // The witness of a region is no input of the whole module.
  if (std::optional<Arguments> witness = Regroup(finding.witness, before))
    given.push_back(*std::move(witness));
  return given;
}

std::optional<Arguments> Regroup(const Arguments& input, const Module& module) {
  return devices::AsArguments(Literal::Tuple(input).Leaves(), module);
}

absl::StatusOr<ParameterRange> ParameterRange::Parse(std::string_view text) {
  const size_t equals = text.rfind('=');
  ParameterRange parsed = {std::string(text.substr(0, equals))};
  const std::vector<std::string_view> ends =
      absl::StrSplit(text.substr(equals + 1), ':');
  if (equals == text.npos || equals == 0 || ends.size() != 2 ||
      !absl::SimpleAtod(ends[0], &parsed.range.low) ||
      !absl::SimpleAtod(ends[1], &parsed.range.high) ||
      !(parsed.range.low <= parsed.range.high)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "'", text,
        "' is not PARAMETER=LOW:HIGH with LOW at most HIGH, such as x=0:1"));
  }
  return parsed;
}

ValueRanges RangesThatFit(absl::Span<const ParameterRange> ranges,
                          const Module& module) {
  ValueRanges fitted;
  for (const ParameterRange& range : ranges)
    fitted.merge(FitRanges({range}, module).value_or(ValueRanges()));
  return fitted;
}

absl::StatusOr<FittedInputs> FitInputs(const UserInputs& inputs,
                                       const Module& module) {
  FittedInputs fitted;
  ASSIGN_OR_RETURN(fitted.given, ReadGivenArguments(inputs.files, module));
  ASSIGN_OR_RETURN(fitted.ranges, FitRanges(inputs.ranges, module));
  for (const Arguments& input : fitted.given)
    RETURN_IF_ERROR(CheckWithin(input, fitted.ranges));
  return fitted;
}

}  // namespace hlocheck
