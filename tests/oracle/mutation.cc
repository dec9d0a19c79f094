#include "tests/oracle/mutation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "hlo/numpy/numpy.h"
#include "hlo/text/load.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/interpreter.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/sampling/compare/wide.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

using enum Opcode;

constexpr double kMoved = 0.02;
constexpr double kSteady = 1e-4;
const InterpreterOptions kBrief = {.limits = {.max_loop_trips = 4000}};

constexpr std::pair<Opcode, Opcode> kSwaps[] = {
    {kAdd, kSubtract},     {kSubtract, kAdd},    {kMultiply, kAdd},
    {kDivide, kMultiply},  {kMaximum, kMinimum}, {kMinimum, kMaximum},
    {kAnd, kOr},           {kOr, kAnd},          {kAbs, kNegate},
    {kNegate, kAbs},       {kSqrt, kRsqrt},      {kRsqrt, kSqrt},
    {kExponential, kTanh}, {kTanh, kSine},       {kLog, kSqrt}};

// Returns what it did, or nothing if it has no edit for this instruction.
std::string Edit(Instruction& instruction, Random& random) {
  for (const auto& [from, to] : kSwaps) {
    if (instruction.opcode() != from) continue;
    instruction.set_opcode(to);
    return absl::StrCat(Name(from), " to ", Name(to));
  }
  Attributes attributes = instruction.attributes();
  std::string edit;
  if (instruction.opcode() == kCompare) {
    attributes.direction = static_cast<Direction>(
        (static_cast<int>(attributes.direction) + random.Between(1, 5)) % 6);
    edit = "another direction";
  } else if (attributes.literal && attributes.literal->size() == 1) {
    const double value = attributes.literal->GetDouble(0);
    attributes.literal->SetDouble(0, IsInexact(instruction.type()) && value != 0
                                         ? value * 1.25
                                         : value + 1);
    edit = "a larger constant";
  }
  instruction.set_attributes(std::move(attributes));
  return edit;
}

// The largest difference over the largest element.
double RelativeChange(const Literal& from, const Literal& to) {
  double size = 0;
  double change = 0;
  for (int64_t i = 0; i < from.size(); ++i) {
    if (!IsFiniteAt(from, i)) continue;
    size = std::max(size, MagnitudeAt(from, i));
    change = std::max(change, Distance(from, i, to, i));
  }
  return change == 0 ? 0 : change / size;
}

}  // namespace

MutatedProgram::MutatedProgram(const std::filesystem::path& file)
    : module_(LoadModule(file).value()) {
  std::filesystem::path arrays = file;
  std::vector<Shape> shapes;
  for (const Instruction* parameter : module_->entry()->Parameters())
    shapes.push_back(parameter->shape());
  input_ = std::filesystem::exists(arrays.replace_extension(".npz"))
               ? ReadArguments({arrays}, shapes).value()
               : InputSource({module_.get()}, 1).Draw(Profile::kBenign, 0);
  outputs_ = Evaluate(*module_, input_).value().Leaves();
  const std::vector<Literal> exact =
      Evaluate(*Widen(*module_).module,
               Widen(Literal::Tuple(input_)).elements())
          .value()
          .Leaves();
  for (size_t k = 0; k < outputs_.size(); ++k)
    is_well_conditioned_.push_back(RelativeChange(outputs_[k], exact[k]) <
                                   kSteady);
}

std::optional<Mutant> MutatedProgram::Mutate(uint64_t seed) const {
  Random random(seed);
  Mutant mutant = {module_->Clone()};
  std::vector<Instruction*> instructions;
  for (const Computation* computation : mutant.module->computations()) {
    instructions.insert(instructions.end(), computation->instructions().begin(),
                        computation->instructions().end());
  }
  random.Shuffle(instructions);
  for (Instruction* instruction : instructions) {
    const std::string edit = Edit(*instruction, random);
    if (edit.empty()) continue;
    mutant.edit =
        absl::StrCat("line ", instruction->position().line, ": ", edit);
    break;
  }
  if (mutant.edit.empty() || !Verify(*mutant.module).ok()) return std::nullopt;
  const absl::StatusOr<Literal> result =
      Evaluate(*mutant.module, input_, kBrief);
  if (!result.ok()) return std::nullopt;
  const std::vector<Literal> outputs = result->Leaves();
  for (size_t k = 0; k < outputs.size(); ++k) {
    if (is_well_conditioned_[k] &&
        RelativeChange(outputs_[k], outputs[k]) >= kMoved)
      return mutant;
  }
  return std::nullopt;
}

}  // namespace hlocheck
