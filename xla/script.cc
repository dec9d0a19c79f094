#include "xla/script.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "base/status_macros.h"
#include "check/given.h"
#include "hlo/text/load.h"
#include "hlo/text/printer.h"
#include "interpreter/devices/topology.h"
#include "interpreter/interpreter.h"
#include "oracle/sampling/inputs.h"
#include "xla/flatten.h"
#include "xla/targets.h"

namespace hlocheck::xla {
namespace {

// More would not be pasted.
constexpr int64_t kMostElements = 4096;

constexpr char kScript[] = R"py(import jax
import jaxlib
import numpy as np
from jaxlib import _jax, xla_client
from numpy import inf, nan

_hlo = getattr(jaxlib, "_hlo", _jax)
jax.config.update("jax_enable_x64", True)
HLO = """
$0"""


def array(shape, values):
    shape = _hlo.Shape(shape)
    return np.array(values, shape.numpy_dtype()).reshape(shape.dimensions())


ARGUMENTS = [
$1]
EXPECTED = [
$2]
# Output, index and value: what XLA gave, however near it is to what is expected.
WRONG = [
$3]

$4for actual, expected in zip(outputs, EXPECTED):
    print("expected", expected, "\nactual  ", actual)
    assert actual.dtype == expected.dtype
    if jax.dtypes.issubdtype(expected.dtype, np.inexact):
        rounding = 16 * float(jax.numpy.finfo(expected.dtype).eps)
        assert np.allclose(actual.astype(complex), expected.astype(complex), min(rounding, 0.01), 0, True)
    else:
        assert actual.tolist() == expected.tolist()
for output, index, value in WRONG:
    assert outputs[output][index].tobytes() != value.tobytes(), f"output {output}{index} is {value}"
)py";

// Each defines `outputs`.
constexpr char kRunOnOneDevice[] = R"py(cpu = jax.devices("cpu")[0]
proto = _hlo.hlo_module_from_text(HLO).as_serialized_hlo_module_proto()
stablehlo = _jax.mlir.hlo_to_stablehlo(proto)
code = cpu.client.compile_and_load(stablehlo, [cpu], xla_client.CompileOptions())
results = code.execute_sharded([jax.device_put(a, cpu) for a in ARGUMENTS])
outputs = [np.asarray(shards[0]) for shards in results.disassemble_into_single_device_arrays()]
)py";

constexpr char kRunPartitioned[] = R"py(
def part(whole, sharding, device):
    """A view of what the device holds, and its sizes with padding."""
    sharding = xla_client.HloSharding.from_proto(sharding)
    if not sharding.is_tiled():
        return whole[...], whole.shape
    tiles = sharding.tile_assignment_dimensions()
    place = np.unravel_index(list(sharding.tile_assignment_devices()).index(device), tiles)
    sizes = [-(-size // count) for size, count in zip(whole.shape, tiles)]
    return whole[(*(slice(k * n, k * n + n) for k, n in zip(place, sizes)), ...)], sizes


def spread(whole, sharding):
    shards = []
    for number, cpu in enumerate(cpus):
        view, sizes = part(whole, sharding, number)
        shard = np.zeros(sizes, whole.dtype)
        shard[(*map(slice, view.shape), ...)] = view
        shards.append(jax.device_put(shard, cpu))
    own = jax.sharding.NamedSharding(jax.sharding.Mesh(cpus, "d"), jax.sharding.PartitionSpec())
    return jax.make_array_from_single_device_arrays(tuple(sizes), own, shards)


jax.config.update("jax_num_cpu_devices", $0)
cpus = jax.devices("cpu")
options = xla_client.CompileOptions()
options.num_partitions = len(cpus)
options.device_assignment = xla_client.DeviceAssignment.create(np.arange(len(cpus))[None])
options.executable_build_options.use_spmd_partitioning = True
options.executable_build_options.use_shardy_partitioner = "xla.sdy." in HLO
proto = _hlo.hlo_module_from_text(HLO).as_serialized_hlo_module_proto()
code = cpus[0].client.compile_and_load(_jax.mlir.hlo_to_stablehlo(proto), cpus, options)
results = code.execute_sharded(list(map(spread, ARGUMENTS, code.get_parameter_shardings() or [])))
# Where the copies of a part disagree, one that is not as expected is kept.
outputs = [expected.copy() for expected in EXPECTED]
for k, shards in enumerate(results.disassemble_into_single_device_arrays()):
    sharding = code.get_output_shardings()[k]
    for number, shard in enumerate(shards):
        expected = part(EXPECTED[k], sharding, number)[0]
        actual = np.asarray(shard)[(*map(slice, expected.shape), ...)]
        assert actual.shape == expected.shape
        view = part(outputs[k], sharding, number)[0]
        view[...] = np.where(actual != expected, actual, view)
)py";

constexpr char kCompileForGpu[] =
    R"py(# Needs the CUDA build of jaxlib, but no GPU.
import os
import sys

os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["JAX_ENABLE_X64"] = "1"
os.environ["XLA_FLAGS"] = f"--xla_gpu_cuda_data_dir={sys.prefix} " + """$2"""

import jaxlib
from jax._src.interpreters import mlir
from jax.experimental import topologies
from jaxlib import _jax, xla_client
from jaxlib.mlir import ir

HLO = """
$0"""
TARGET = """
$1"""

gpus = topologies.get_topology_desc("gpu", "cuda", target_config=TARGET, topology="1x1x1").devices
proto = getattr(jaxlib, "_hlo", _jax).hlo_module_from_text(HLO).as_serialized_hlo_module_proto()
with mlir.make_ir_context():
    module = ir.Module.parse(_jax.mlir.hlo_to_stablehlo(proto))
    gpus[0].client.compile(module, xla_client.DeviceList(tuple(gpus)), xla_client.CompileOptions(), [])
)py";

// For between triple quotes.
std::string PythonText(std::string_view text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"\"", "\\\"\\\""}});
}

std::string PythonFloat(ElementType type, double value) {
  if (std::isnan(value)) return "nan";
  // The fewest digits of a small float are far from it as a double.
  return Literal::Scalar(BitWidth(type) < 32 ? ElementType::kF32 : type, value)
      .ElementToString(0);
}

std::string PythonElement(const Literal& array, int64_t i) {
  const ElementType type = RealType(array.type());
  if (type == ElementType::kPred) return array.GetInt(i) ? "True" : "False";
  if (IsInteger(type)) return array.ElementToString(i);
  const std::complex<double> value = array.GetComplex(i);
  if (!IsComplex(array.type())) return PythonFloat(type, value.real());
  return absl::StrCat("complex(", PythonFloat(type, value.real()), ", ",
                      PythonFloat(type, value.imag()), ")");
}

// The element that the finding shows, unless the module itself gives that.
std::string PythonWrongElement(const Finding& finding,
                               const std::vector<Literal>& expected) {
  const std::optional<Symptom>& symptom = finding.symptom;
  if (!symptom || finding.is_region || symptom->output >= std::ssize(expected))
    return "";
  const Literal& array = expected[symptom->output];
  const Dims& sizes = array.shape().dims();
  if (!std::ranges::equal(symptom->index, sizes, std::less())) return "";
  int64_t position = 0;
  for (size_t d = 0; d < sizes.size(); ++d)
    position = position * sizes[d] + symptom->index[d];
  if (array.ElementToString(position) == symptom->after) return "";
  const std::string shape = absl::StrCat(Name(array.type()), "[]");
  const auto constant = ParseAndVerify(
      absl::StrCat("c = ", shape, " constant(", symptom->after, ")"));
  const absl::StatusOr<Literal> wrong =
      constant.ok() ? Evaluate(**constant, {}) : constant.status();
  if (!wrong.ok()) return "";
  return absl::StrCat("    (", symptom->output, ", (",
                      absl::StrJoin(symptom->index, ", "),
                      sizes.size() == 1 ? "," : "", "), array(\"", shape,
                      "\", [", PythonElement(*wrong, 0), "])),\n");
}

absl::StatusOr<std::string> PythonArrays(const std::vector<Literal>& arrays) {
  std::string text;
  int64_t count = 0;
  for (const Literal& array : arrays) {
    count += array.size();
    if (count > kMostElements) {
      return absl::ResourceExhaustedError(
          "its arrays are too large to paste; `hlocheck reduce` shrinks them");
    }
    std::vector<std::string> elements;
    elements.reserve(array.size());
    for (int64_t i = 0; i < array.size(); ++i)
      elements.push_back(PythonElement(array, i));
    absl::StrAppend(&text, "    array(\"", array.shape().WithDefaultLayout(),
                    "\", [", absl::StrJoin(elements, ", "), "]),\n");
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> ScriptFor(const Finding& finding) {
  const auto flag = std::ranges::find(finding.step_flags, "--target");
  const bool is_for_gpu =
      flag != finding.step_flags.end() && flag + 1 != finding.step_flags.end();
  if (is_for_gpu && finding.verdict != Verdict::kCrash) {
    return absl::FailedPreconditionError(
        "it was judged from what XLA's passes for a GPU gave, and was not run");
  }
  if (finding.input_text.empty()) {
    return absl::NotFoundError(
        "the finding lacks input.hlo, the module that XLA was given; `hlocheck "
        "reduce FINDING --xla` makes one that has it");
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Module> module,
                   ParseAndVerify(finding.input_text, "input.hlo"));
  module = Flatten(std::move(module));
  const devices::Topology topology = devices::TopologyOf(*module);
  if (is_for_gpu) {
    // A finding may come from anyone, so no file that it names is read.
    if (topology.size() > 1 || !IsKnownCard(flag[1]))
      return absl::FailedPreconditionError(
          "it needs a target or devices of its own; the replay command shows "
          "it");
    ASSIGN_OR_RETURN(const std::string target, DescribeTarget(flag[1]));
    return absl::Substitute(kCompileForGpu, PythonText(PrintModule(*module)),
                            PythonText(target),
                            PythonText(finding.xla_flags + " "));
  }
  if (topology.replicas > 1 || devices::IsPartitioned(*module)) {
    return absl::FailedPreconditionError(
        "each device has arguments of its own; the replay command shows it");
  }
  RETURN_IF_ERROR(CheckArgumentsFit(*module, {}));
  const std::optional<Arguments> witness =
      finding.witness.empty() ? OrdinaryArguments(*module, /*seed=*/1)
                              : Regroup(finding.witness, *module);
  if (!witness) {
    return absl::FailedPreconditionError(
        "the witness is an input of a part of the module that XLA was given; "
        "`hlocheck reduce FINDING --xla` makes a finding of a whole one");
  }
  const Arguments& arguments = *witness;
  ASSIGN_OR_RETURN(const std::string given, PythonArrays(arguments));
  ASSIGN_OR_RETURN(const Literal result, Evaluate(*module, arguments));
  ASSIGN_OR_RETURN(const std::string expected, PythonArrays(result.Leaves()));
  return absl::Substitute(
      kScript, PythonText(PrintModule(*module)), given, expected,
      PythonWrongElement(finding, result.Leaves()),
      topology.partitions > 1
          ? absl::Substitute(kRunPartitioned, topology.partitions)
          : kRunOnOneDevice);
}

}  // namespace hlocheck::xla
