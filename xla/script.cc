#include "xla/script.h"

#include <cmath>
#include <complex>
#include <memory>
#include <optional>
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
#include "interpreter/interpreter.h"
#include "oracle/sampling/inputs.h"
#include "xla/flatten.h"

namespace hlocheck::xla {
namespace {

// More would not be pasted.
constexpr int64_t kMostElements = 4096;

constexpr char kScript[] = R"py(import jax
import numpy as np
from jaxlib import _hlo, _jax, xla_client
from numpy import inf, nan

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

cpu = jax.devices("cpu")[0]
proto = _hlo.hlo_module_from_text(HLO).as_serialized_hlo_module_proto()
stablehlo = _jax.mlir.hlo_to_stablehlo(proto)
code = cpu.client.compile_and_load(stablehlo, [cpu], xla_client.CompileOptions())
results = code.execute_sharded([jax.device_put(a, cpu) for a in ARGUMENTS])
for [result], expected in zip(results.disassemble_into_single_device_arrays(), EXPECTED):
    actual = np.asarray(result)
    print("expected", expected, "\nactual  ", actual)
    assert actual.dtype == expected.dtype
    if jax.dtypes.issubdtype(expected.dtype, np.inexact):
        rounding = 16 * float(jax.numpy.finfo(expected.dtype).eps)
        assert np.allclose(actual.astype(complex), expected.astype(complex), min(rounding, 0.01), 0, True)
    else:
        assert actual.tolist() == expected.tolist()
)py";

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
  if (finding.input_text.empty()) {
    return absl::NotFoundError(
        "the finding lacks input.hlo, the module that XLA was given; `hlocheck "
        "reduce FINDING --xla` makes one that has it");
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Module> module,
                   ParseAndVerify(finding.input_text, "input.hlo"));
  module = Flatten(std::move(module));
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
      kScript,
      absl::StrReplaceAll(PrintModule(*module),
                          {{"\\", "\\\\"}, {"\"\"", "\\\"\\\""}}),
      given, expected);
}

}  // namespace hlocheck::xla
