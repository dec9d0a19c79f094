#include "interpreter/devices/arguments.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "interpreter/devices/signature.h"
#include "interpreter/devices/topology.h"

namespace hlocheck::devices {
namespace {

Shape OwnParameters(const Module& module) {
  std::vector<Shape> shapes;
  for (const Instruction* parameter : module.entry()->Parameters())
    shapes.push_back(parameter->shape());
  return Shape::Tuple(std::move(shapes));
}

bool Fit(absl::Span<const Literal> leaves, const Shape& shape) {
  return std::ranges::equal(leaves, shape.Leaves(), Compatible,
                            &Literal::shape);
}

}  // namespace

absl::StatusOr<std::vector<Literal>> ReadInAnyShape(
    const Module& module,
    absl::FunctionRef<
        absl::StatusOr<std::vector<Literal>>(absl::Span<const Shape>)>
        read) {
  const Shape own = OwnParameters(module);
  if (!HasDevices(module)) return read(own.elements());
  ASSIGN_OR_RETURN(Signature signature, Signature::Of(module));
  const std::vector<Shape> stacked = ArgumentShapes(module, signature);
  for (Shards& shards : signature.parameters) shards.arrays = 1;
  absl::StatusOr<std::vector<Literal>> wholes =
      read(ArgumentShapes(module, signature));
  for (const absl::Span<const Shape> shapes :
       {absl::MakeConstSpan(stacked), own.elements()}) {
    if (wholes.ok()) break;
    if (auto other = read(shapes); other.ok()) return other;
  }
  return wholes;
}

absl::StatusOr<Literal> ReadResultInAnyShape(
    const Module& module,
    absl::FunctionRef<absl::StatusOr<Literal>(const Shape&)> read) {
  const Shape& own = module.entry()->root()->shape();
  if (!HasDevices(module)) return read(own);
  ASSIGN_OR_RETURN(const Signature signature, Signature::Of(module));
  absl::StatusOr<Literal> whole = read(ResultShape(module, signature));
  if (!whole.ok() && !UsesDevices(module)) whole = read(own);
  if (whole.ok()) return whole;
  ASSIGN_OR_RETURN(const Signature by_device, Signature::PerDevice(module));
  absl::StatusOr<Literal> parts = read(ResultShape(module, by_device));
  return parts.ok() ? std::move(parts) : std::move(whole);
}

std::optional<std::vector<Literal>> AsArguments(
    absl::Span<const Literal> leaves, const Module& module) {
  if (const Shape own = OwnParameters(module); Fit(leaves, own)) {
    const Literal nested = Literal::FromLeaves(own, leaves);
    return std::vector(nested.elements().begin(), nested.elements().end());
  }
  if (!HasDevices(module)) return std::nullopt;
  const absl::StatusOr<Signature> signature = Signature::Of(module);
  if (!signature.ok()) return std::nullopt;
  return WholeArguments(leaves, module, *signature);
}

absl::StatusOr<PlainRun> PlainRun::Of(const Module& module,
                                      absl::Span<const Literal> arguments,
                                      Results results) {
  PlainRun run;
  run.original_ = &module;
  run.arguments_.assign(arguments.begin(), arguments.end());
  if (!HasDevices(module)) return run;
  const std::vector<Literal> leaves = Literal::Tuple(run.arguments_).Leaves();
  if (results == Results::kWhole && !UsesDevices(module) &&
      Fit(leaves, OwnParameters(module)))
    return run;

  ASSIGN_OR_RETURN(Signature signature, Signature::Of(module));
  if (results == Results::kByDevice) {
    ASSIGN_OR_RETURN(Signature by_device, Signature::PerDevice(module));
    signature.results = std::move(by_device.results);
  }
  std::optional<std::vector<Literal>> wholes =
      WholeArguments(leaves, module, signature);
  if (!wholes) {
    return absl::InvalidArgumentError(absl::StrCat(
        "on its ", signature.topology.size(), " devices the module takes ",
        Shape::Tuple(ArgumentShapes(module, signature))));
  }
  run.arguments_ = *std::move(wholes);
  ASSIGN_OR_RETURN(run.lowered_, OnOneDevice(module, signature));
  return run;
}

}  // namespace hlocheck::devices
