// A NaN or an infinity excuses a difference where it is the exception. A pass
// that leaves nothing else in an element has lost that element.
#include <cmath>
#include <utility>

#include "oracle/enclosure/encloser.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/ladder/steps.h"

namespace hlocheck {
namespace {

constexpr int kProbes = 8;
// On this many of them, `before` must have a plain result.
constexpr int kEnoughProbes = 4;
constexpr double kHuge = 1e100;

// Where `before` is finite, and owes nothing to a special value, which may be
// among its constants.
class PlainResult {
 public:
  PlainResult(const Sample& sample, const Arguments& arguments)
      : outputs_(Enclose(sample.before.subject.module(), arguments,
                         {.special_values = true}, sample.options)) {}

  bool At(const OutputElement& element) const {
    if (!outputs_.ok()) return false;
    const Enclosure& output = (*outputs_)[element.output];
    return IsFiniteAt(output.center(), element.offset) &&
           output.radius(element.offset) < kOpen;
  }

 private:
  absl::StatusOr<std::vector<Enclosure>> outputs_;
};

bool AllFinite(const Literal& value) {
  for (const Literal& leaf : value.Leaves()) {
    for (int64_t i = 0; leaf.shape().is_array() && i < leaf.size(); ++i) {
      if (!IsFiniteAt(leaf, i)) return false;
    }
  }
  return true;
}

bool HasNonFiniteConstant(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      const std::optional<Literal>& value = instruction->attributes().literal;
      if (value && !AllFinite(*value)) return true;
    }
  }
  return false;
}

// Makes such a constant only huge.
void Tame(const Instruction& instruction, Literal& value) {
  if (instruction.opcode() != Opcode::kConstant) return;
  for (int64_t i = 0; i < value.size(); ++i) {
    if (!IsFiniteAt(value, i))
      value.SetComplex(i, std::copysign(kHuge, value.GetDouble(i)));
  }
}

// Whether it computes a NaN or an infinity of its own, as by solving a singular
// system. A pass may spread that to other elements.
bool MakesSpecialValues(Interpreter& interpreter, const Module& wide,
                        absl::Span<const Literal> arguments) {
  bool makes = false;
  const auto watch = [&](const Instruction& instruction, Literal& value) {
    Tame(instruction, value);
    makes = makes || !AllFinite(value);
  };
  return !interpreter.Run(*wide.entry(), arguments, watch).ok() || makes;
}

}  // namespace

OutputElements LostValues(const Sample& sample,
                          const OutputElements& elements) {
  std::vector<std::pair<OutputElement, int>>
      suspects;  // With the probes that agree.
  for (const OutputElement& element : elements) {
    if (IsFiniteAt(sample.before.outputs[element.output], element.offset) &&
        !IsFiniteAt(sample.after.outputs[element.output], element.offset)) {
      suspects.emplace_back(element, 0);
    }
  }
  if (suspects.empty()) return {};

  // The seed is fixed, so that a witness replays alone.
  const InputSource source({&sample.before.subject.module()}, 0);
  const Module& wide_before = *sample.before.subject.wide().module;
  const Module& wide_after = *sample.after.subject.wide().module;
  // Where a NaN or an infinity of `before` is only multiplied by zero, or taken
  // from itself, the NaN that results is a special value.
  Observer observer;
  if (HasNonFiniteConstant(sample.before.subject.module())) observer = Tame;
  Interpreter interpreter(sample.options);
  for (int probe = 0; probe < kProbes && !suspects.empty(); ++probe) {
    const Arguments arguments = source.Draw(
        probe % 2 == 0 ? Profile::kBenign : Profile::kOrdinary, probe);
    // In f64, since an overflow is a special value even if it always happens.
    const Literal wide = Widen(Literal::Tuple(arguments));
    const absl::StatusOr<Literal> after =
        interpreter.Run(*wide_after.entry(), wide.elements(), observer);
    if (!after.ok()) continue;
    const std::vector<Literal> outputs = after->Leaves();
    std::erase_if(suspects, [&](const auto& suspect) {
      const Literal& output = outputs[suspect.first.output];
      return IsFiniteAt(output, suspect.first.offset) &&
             (!observer ||
              MagnitudeAt(output, suspect.first.offset) < std::sqrt(kHuge));
    });
    if (suspects.empty()) break;
    if (MakesSpecialValues(interpreter, wide_before, wide.elements())) continue;
    const PlainResult plain(sample, arguments);
    for (auto& [element, agreeing] : suspects) agreeing += plain.At(element);
  }
  if (suspects.empty()) return {};

  const PlainResult plain(sample, sample.arguments);
  OutputElements lost;
  for (const auto& [element, agreeing] : suspects) {
    if (agreeing >= kEnoughProbes && plain.At(element)) lost.push_back(element);
  }
  return lost;
}

}  // namespace hlocheck
