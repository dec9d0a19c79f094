#include "xla/codegen.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/step.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/shape.h"
#include "interpreter/devices/signature.h"
#include "interpreter/devices/topology.h"
#include "interpreter/interpreter.h"
#include "interpreter/library/lower.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck::xla {
namespace {

// Enough to go once round the profiles of inputs.
constexpr int kDefaultInputs = 12;

bool IsStaticArray(const Shape& shape) {
  return shape.is_array() && shape.is_static();
}

absl::Status CheckCanRun(const Module& module, const EvaluationLimits& limits) {
  const Computation& entry = *module.entry();
  if (!std::ranges::all_of(entry.root()->shape().Leaves(), IsStaticArray) ||
      !std::ranges::all_of(entry.Parameters(), IsStaticArray,
                           &Instruction::shape)) {
    return absl::UnimplementedError(
        "a parameter or a result is a token or has a dynamic size");
  }
  for (const Computation* computation : ReachedFrom(entry)) {
    for (const Instruction* instruction : computation->instructions()) {
      // The worker has no Python callbacks.
      if (CanEvaluate(*instruction) &&
          (instruction->opcode() != Opcode::kCustomCall ||
           !instruction->attributes().custom_call_target.ends_with("callback")))
        continue;
      return absl::UnimplementedError(absl::StrCat(
          "a ", Name(instruction->opcode()), " cannot be evaluated"));
    }
  }
  return CheckArgumentsFit(module, limits);
}

bool Fits(const std::string& bytes, const Shape& leaf) {
  return std::ssize(bytes) == leaf.element_count() * ByteWidth(leaf.type());
}

}  // namespace

absl::StatusOr<Executed> PlanRuns(const Module& module,
                                  const OracleOptions& options) {
  // The code of the user's own kernels is not in the worker.
  const WithLibraryCallsLowered known(module, nullptr);
  std::unique_ptr<Module> on_one_device;
  if (devices::HasDevices(module)) {
    ASSIGN_OR_RETURN(const auto signature, devices::Signature::Of(module));
    ASSIGN_OR_RETURN(on_one_device, devices::OnOneDevice(*known, signature));
  }
  RETURN_IF_ERROR(CheckCanRun(on_one_device ? *on_one_device : *known,
                              options.interpreter.limits));
  // The code has no limit on a loop's trips, or on the wait for a device.
  const auto ends = [&](const Arguments& input) {
    const absl::Status status =
        Evaluate(module, input, options.interpreter).status();
    return !absl::IsResourceExhausted(status) &&
           !absl::IsFailedPrecondition(status);
  };
  Executed planned;
  for (int64_t k = 0; k < std::ssize(options.given); ++k) {
    planned.runs.push_back({.input = LeavesOf(options.given[k]), .given = k});
    if (!ends(planned.runs.back().input)) {
      return absl::ResourceExhaustedError(
          "on the given input the module runs into a limit");
    }
  }
  const InputSource source({on_one_device ? on_one_device.get() : &module},
                           options.seed, options.ranges);
  for (int i = 0; i < options.inputs.value_or(kDefaultInputs); ++i) {
    if (Arguments input = source.Draw(i); ends(input))
      planned.runs.push_back({.input = std::move(input)});
  }
  if (planned.runs.empty()) {
    return absl::ResourceExhaustedError(
        "there is no input on which the module stays within the limits");
  }
  return planned;
}

Buffers ToBuffers(const Arguments& arguments) {
  Buffers buffers;
  for (const Literal& array : arguments) buffers.push_back(array.ToBytes());
  return buffers;
}

Outcome WithResults(Executed planned, absl::Span<const Buffers> results,
                    const Module& last) {
  Shape shape = last.entry()->root()->shape();
  if (devices::HasDevices(last)) {
    if (const auto by_device = devices::Signature::PerDevice(last);
        by_device.ok() && by_device->topology.size() > 1)
      shape = devices::ResultShape(last, *by_device);
  }
  const std::vector<Shape> shapes = shape.Leaves();
  for (size_t k = 0; k < planned.runs.size(); ++k) {
    if (k >= results.size() || !std::ranges::equal(results[k], shapes, Fits))
      return IllFormed{"the code returned other shapes than its module has"};
    std::vector<Literal> leaves;
    leaves.reserve(shapes.size());
    for (const Shape& leaf : shapes)
      leaves.push_back(Literal::FromBytes(leaf, results[k][leaves.size()]));
    planned.runs[k].result = Literal::FromLeaves(shape, leaves);
  }
  planned.full_precision = true;  // Only a CPU's code is run.
  return planned;
}

}  // namespace hlocheck::xla
