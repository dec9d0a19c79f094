// `hlocheck run`: interprets a module.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "check/given.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/numpy/numpy.h"
#include "hlo/shape.h"
#include "hlo/text/parse_limits.h"
#include "interpreter/devices/signature.h"
#include "interpreter/devices/topology.h"
#include "interpreter/interpreter.h"
#include "interpreter/library/lower.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "oracle/sampling/inputs.h"
#include "xla/convert.h"

namespace hlocheck {
namespace {

struct RunFlags {
  std::string module;
  std::vector<std::string> args;
  uint64_t seed = 1;
  std::string out;
  bool per_device = false;
  int repeat = 1;
  InterpreterOptions interpreter;
  std::string python;
  ParseLimits parse;
  bool json = false;
};

void Declare(FlagSet& set, RunFlags& flags) {
  AddModule(set, flags.module);
  AddArgs(set, flags.args);
  AddSeed(set, flags.seed);
  set.Add({.name = "--out",
           .value = &flags.out,
           .kind = "FILE.npz",
           .help = "Save the results: out0, ...",
           .writes = [&flags] { return Flag::Paths{flags.out}; }});
  set.Add({.name = "--per-device",
           .value = &flags.per_device,
           .help = "Arguments and results have the device as a leading axis"});
  set.Add({.name = "--repeat",
           .value = Flag::Number{&flags.repeat, 1},
           .help = "Evaluate N times, for timing"});
  set.Add({.name = "--reference",
           .value = &flags.interpreter.reference,
           .help = "Use no fast path; the bits are the same"});
  AddKernels(set, flags.interpreter);
  AddEvaluationLimits(set, flags.interpreter.limits);
  AddPython(set, flags.python);
  AddParseLimits(set, flags.parse);
}

constexpr int64_t kElementsShown = 16;

absl::StatusOr<Literal> EvaluateRepeatedly(const Module& module,
                                           std::vector<Arguments> given,
                                           const RunFlags& flags) {
  const Progress progress(absl::StrCat("running ", flags.module));
  if (given.empty()) {
    RETURN_IF_ERROR(CheckArgumentsFit(module, flags.interpreter.limits));
    given.push_back(OrdinaryArguments(module, flags.seed));
  }
  for (int i = 1; i < flags.repeat; ++i) {
    RETURN_IF_ERROR(Evaluate(module, given[0], flags.interpreter).status());
  }
  return Evaluate(module, given[0], flags.interpreter);
}

std::vector<std::string> FirstElements(const Literal& array, int64_t count) {
  std::vector<std::string> elements(std::min(count, array.size()));
  for (int64_t i = 0; i < std::ssize(elements); ++i) {
    elements[i] = array.ElementToString(i);
  }
  return elements;
}

std::string LogicalShape(const Literal& array) {
  return array.shape().WithDefaultLayout().ToString();
}

Json OutputsToJson(const std::vector<Literal>& outputs, bool with_values) {
  Json list = Json::array();
  for (const Literal& output : outputs) {
    list.push_back({{"shape", LogicalShape(output)}});
    if (with_values) {
      list.back()["values"] = FirstElements(output, output.size());
    }
  }
  return {{"outputs", list}};
}

std::string OutputsToText(const std::vector<Literal>& outputs) {
  std::string text;
  int number = 0;
  for (const Literal& output : outputs) {
    std::string values =
        absl::StrJoin(FirstElements(output, kElementsShown), ", ");
    if (output.size() > kElementsShown) {
      absl::StrAppend(&values, ", ... ",
                      WithCommas(output.size() - kElementsShown), " more");
    }
    if (!output.shape().is_scalar()) values = absl::StrCat("{", values, "}");
    absl::StrAppend(&text, "out", number++, " = ", LogicalShape(output), " ",
                    values, "\n");
  }
  return text;
}

// Its parameters are what the user gives, and what is drawn if nothing is.
absl::StatusOr<std::unique_ptr<Module>> Lowered(const Module& module,
                                                bool per_device) {
  ASSIGN_OR_RETURN(const devices::Signature signature,
                   per_device ? devices::Signature::PerDevice(module)
                              : devices::Signature::Of(module));
  return devices::OnOneDevice(module, signature);
}

absl::StatusOr<ExitStatus> Run(const RunFlags& flags) {
  ASSIGN_OR_RETURN(std::unique_ptr<Module> module,
                   xla::LoadAnyModule(flags.module, flags.python, flags.parse));
  if (flags.per_device ||
      (flags.args.empty() && devices::UsesDevices(*module))) {
    absl::StatusOr<std::unique_ptr<Module>> plain = Lowered(
        *WithLibraryCallsLowered(*module, flags.interpreter.kernels.get()),
        flags.per_device);
    if (!plain.ok())
      return ReportError(plain.status(), flags.json,
                         ExitStatus::kCouldNotCheck);
    module = *std::move(plain);
  }
  ASSIGN_OR_RETURN(std::vector<Arguments> given,
                   ReadGivenArguments(flags.args, *module));
  const absl::StatusOr<Literal> result =
      EvaluateRepeatedly(*module, std::move(given), flags);
  if (!result.ok()) {
    return ReportError(result.status(), flags.json, ExitStatus::kCouldNotCheck);
  }

  std::vector<Literal> outputs = result->Leaves();
  std::erase_if(outputs,
                [](const Literal& leaf) { return !leaf.shape().is_array(); });
  if (!flags.out.empty()) RETURN_IF_ERROR(WriteNpz(flags.out, "out", outputs));
  if (flags.json) {
    PrintJson(OutputsToJson(outputs, /*with_values=*/flags.out.empty()));
  } else {
    Print(OutputsToText(outputs));
  }
  return ExitStatus::kOk;
}

}  // namespace

Command RunCommand() {
  return MakeCommand("run", "Interpret a module",
                     "model.hlo --args x.npy y.npy --out results.npz", Declare,
                     Run);
}

}  // namespace hlocheck
