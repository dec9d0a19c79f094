#include "report/finding/illustration.h"

#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/status_macros.h"
#include "hlo/error_position.h"
#include "hlo/text/parser.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/devices/arguments.h"
#include "interpreter/interpreter.h"

namespace hlocheck::report {
namespace {

// A report is not worth a long wait.
constexpr ParseLimits kParseLimits = {.max_file_bytes = int64_t{64} << 20};
constexpr EvaluationLimits kEvaluationLimits = {.max_bytes = int64_t{1} << 30,
                                                .max_loop_trips = 100'000,
                                                .max_work = 2'000'000'000};

struct Side {
  Side(std::string_view text, std::string_view file)
      : parsed(ParseModule(text, file, kParseLimits)) {}

  const Module* module() const { return parsed.ok() ? parsed->get() : nullptr; }

  // Marks the last that matches: names may repeat, and the entry comes last.
  void Mark(absl::FunctionRef<bool(const Instruction&)> matches) {
    if (!parsed.ok()) return;
    for (const Computation* computation : module()->computations()) {
      for (const Instruction* instruction : computation->instructions()) {
        if (!matches(*instruction)) continue;
        mark = instruction;
        marked_line = instruction->position().line;
      }
    }
  }

  void MarkName(std::string_view name) {
    Mark([&](const Instruction& each) { return each.name() == name; });
  }

  void MarkLine(int64_t line) {
    marked_line = line;
    Mark([&](const Instruction& each) { return each.position().line == line; });
  }

  std::optional<Graph> Draw(const Side& other) const {
    if (!parsed.ok()) return std::nullopt;
    return MakeGraph(*module(), mark, other.module());
  }

  absl::StatusOr<std::unique_ptr<Module>> parsed;
  const Instruction* mark = nullptr;
  int64_t marked_line = 0;
};

absl::Status Validity(const Side& side) {
  return side.parsed.ok() ? Verify(*side.module()) : side.parsed.status();
}

absl::StatusOr<Literal> OutputOnWitness(const Side& side,
                                        const Finding& finding) {
  RETURN_IF_ERROR(Validity(side));
  const auto arguments = devices::AsArguments(finding.witness, *side.module());
  if (!arguments)
    return absl::InvalidArgumentError("the witness does not fit the modules");
  ASSIGN_OR_RETURN(
      const Literal result,
      Evaluate(*side.module(), *arguments, {.limits = kEvaluationLimits}));
  const std::vector<Literal> outputs = result.Leaves();
  const int64_t output = finding.symptom->output;
  if (output < 0 || output >= std::ssize(outputs))
    return absl::InvalidArgumentError("the modules have no such output");
  return outputs[output];
}

absl::StatusOr<Picture> PictureOnWitness(const Side& before, const Side& after,
                                         const Finding& finding) {
  if (!finding.symptom) return absl::NotFoundError("no results were compared");
  ASSIGN_OR_RETURN(const Literal a, OutputOnWitness(before, finding));
  ASSIGN_OR_RETURN(const Literal b, OutputOnWitness(after, finding));
  const Dims& index = finding.symptom->index;
  const auto is_within = [](int64_t i, int64_t size) {
    return i >= 0 && i < size;
  };
  if (!a.shape().is_array() || !Compatible(a.shape(), b.shape()) ||
      !std::ranges::equal(index, a.shape().dims(), is_within))
    return absl::InvalidArgumentError("the outputs have no such element");
  return MakePicture(a, b, index);
}

}  // namespace

Illustration MakeIllustration(const Finding& finding) {
  Side before(finding.before_text, "before.hlo");
  Side after(finding.after_text, "after.hlo");
  if (finding.divergence) {
    before.MarkName(finding.divergence->before);
    after.MarkName(finding.divergence->after);
  } else if (finding.verdict == Verdict::kInvalid) {
    after.MarkLine(PositionOf(Validity(after)).line);
    if (after.mark != nullptr) before.MarkName(after.mark->name());
  }
  const DiffSide old_side = {finding.before_text, before.marked_line};
  const DiffSide new_side = {finding.after_text, after.marked_line};
  return {
      .diff = MakeDiff(old_side, new_side.text.empty() ? old_side : new_side),
      .before = before.Draw(after),
      .after = after.Draw(before),
      .picture = PictureOnWitness(before, after, finding)};
}

}  // namespace hlocheck::report
