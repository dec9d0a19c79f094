#include "audit/auditor.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "hlo/equality.h"
#include "hlo/text/load.h"

namespace hlocheck {
namespace {

// The module with only what feeds one leaf of its result.
std::unique_ptr<Module> CutToOutput(const Module& module, int64_t output) {
  std::unique_ptr<Module> cut = module.Clone();
  Computation& entry = *cut->entry();
  Instruction* root = entry.root();
  while (root->shape().is_tuple()) {
    int64_t k = 0;
    for (; output >= std::ssize(root->shape().element(k).Leaves()); ++k)
      output -= std::ssize(root->shape().element(k).Leaves());
    root = root->opcode() == Opcode::kTuple
               ? root->operand(k)
               : entry.Add(Instruction(Opcode::kGetTupleElement,
                                       root->shape().element(k), {root},
                                       {.index = k}));
  }
  entry.set_root(root);
  entry.RemoveDead();
  cut->RemoveUnusedComputations();
  // These speak of the whole result.
  cut->header.entry_layout.reset();
  cut->header.attributes = {};
  return cut;
}

Judgement Inconclusive(std::string obstacle, std::string reason) {
  return {.verdict = Verdict::kInconclusive,
          .reason = std::move(reason),
          .cause = std::move(obstacle)};
}

// One of `some` that `others` lacks, or null.
const Unknown* FindMissing(const Unknowns& some, const Unknowns& others) {
  const auto missing = std::ranges::find_if(
      some, [&](const auto& entry) { return !others.contains(entry.first); });
  return missing == some.end() ? nullptr : &missing->second;
}

std::optional<Judgement> ChangedUnknown(const Unknowns& before,
                                        const Unknowns& after) {
  const Unknown* changed = FindMissing(after, before);
  if (changed == nullptr) changed = FindMissing(before, after);
  if (changed == nullptr) return std::nullopt;
  return Inconclusive("an unknown was changed",
                      absl::StrCat("the step makes, changes or removes ",
                                   changed->description));
}

}  // namespace

Snapshot Snapshot::Read(std::string text, std::string_view file,
                        const ParseLimits& limits) {
  absl::StatusOr<std::unique_ptr<Module>> module =
      ParseAndVerify(text, file, limits);
  Snapshot snapshot = module.ok() ? Of(*std::move(module))
                                  : Snapshot{.validity = module.status()};
  snapshot.text = std::move(text);
  return snapshot;
}

Snapshot Snapshot::Of(std::shared_ptr<const Module> module) {
  Snapshot snapshot = {.written = std::move(module)};
  snapshot.runnable = snapshot.written;
  snapshot.unknowns = ListUnknowns(*snapshot.written);
  if (snapshot.unknowns.empty()) return snapshot;
  // Without stand-ins, the oracle will say what it cannot evaluate.
  std::unique_ptr<Module> runnable = snapshot.written->Clone();
  if (StandInForUnknowns(*runnable).ok())
    snapshot.runnable = std::move(runnable);
  return snapshot;
}

StepResult Auditor::Judge(Snapshot after) {
  StepResult result = {.before = before_.runnable, .allowed = options_.allowed};
  if (before_.written && after.written &&
      SameModule(*before_.written, *after.written))
    return result;

  result.output = {.module = after.runnable, .failure = FailureOf(after)};
  if (const auto& failure = result.output.failure) {
    result.judgement = AsJudgement(*failure);
  } else if (const auto changed =
                 ChangedUnknown(before_.unknowns, after.unknowns)) {
    result.judgement = *changed;
  } else {
    result.judgement = Oracle(options_).Judge(before_.runnable, after.runnable);
    DoubtInventedValues(result.judgement);
    if (result.is_finding() && result.judgement.difference) CutDown(result);
  }
  if (result.judgement.verdict == Verdict::kInvalid) {
    options_.given.clear();  // The parameters may have changed.
  }
  before_ = std::move(after);
  return result;
}

std::optional<StepFailure> Auditor::FailureOf(const Snapshot& after) const {
  if (!before_.written) {
    return StepFailure{.verdict = Verdict::kInconclusive,
                       .reason = "the module before this step is not valid",
                       .obstacle = "an invalid input"};
  }
  if (after.written) return std::nullopt;
  return UnreadableOutput(after.validity, after.text);
}

void Auditor::DoubtInventedValues(Judgement& judgement) const {
  if (!judgement.difference || !IsFinding(judgement.verdict, options_.allowed))
    return;
  for (const auto& [key, unknown] : ListUnknowns(
           *CutToOutput(*before_.written, judgement.difference->output))) {
    if (unknown.is_opaque) continue;
    judgement = Inconclusive(
        "a difference on invented values",
        absl::StrCat("the results differ, but on values invented for ",
                     unknown.description));
    return;
  }
}

void Auditor::CutDown(StepResult& result) const {
  const Difference& difference = *result.judgement.difference;
  std::unique_ptr<Module> before =
      CutToOutput(*result.before, difference.output);
  std::unique_ptr<Module> after =
      CutToOutput(*result.output.module, difference.output);
  OracleOptions replay = options_;
  replay.inputs = 0;
  replay.given = {difference.witness};
  Judgement again = hlocheck::Judge(*before, *after, replay);
  if (again.verdict != result.judgement.verdict) return;
  result.before = std::move(before);
  result.output.module = std::move(after);
  result.judgement.difference = std::move(again.difference);
}

}  // namespace hlocheck
