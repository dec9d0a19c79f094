#include "oracle/devices/padding.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "hlo/builder/builder.h"
#include "interpreter/ops/op.h"
#include "oracle/sampling/ordinary.h"

namespace hlocheck {
namespace {

// Enough for an ordinary input and for ties.
constexpr int kInputsForOtherPadding = 3;

bool IsUninitialised(const Instruction* op) {
  return op->opcode() == Opcode::kCustomCall && op->shape().is_array() &&
         op->attributes().custom_call_target == "AllocateBuffer";
}

bool HasPadding(const Module& module) {
  return std::ranges::any_of(module.computations(), [](const Computation* c) {
    return std::ranges::any_of(c->instructions(), IsUninitialised);
  });
}

std::shared_ptr<const Module> Filled(const Module& module, double value) {
  std::shared_ptr<Module> copy = module.Clone();
  for (Computation* computation : copy->computations()) {
    Builder b(computation);
    computation->Rewrite([&](Instruction& op) -> Instruction* {
      if (!IsUninitialised(&op)) return nullptr;
      const bool has_it = IsInexact(op.type()) || !std::isnan(value);
      return b.Filled(op.shape(), has_it ? value : 1);
    });
    computation->RemoveDead();
  }
  return copy;
}

}  // namespace

Judgement JudgeWithAnyPadding(
    const Region& sides, const OracleOptions& options,
    absl::FunctionRef<Judgement(const Region&, const OracleOptions&)> judge) {
  if (!HasPadding(*sides.after)) return judge(sides, options);
  std::optional<Judgement> worst;
  OracleOptions own = options;
  const auto usual = static_cast<double>(ops::kPaddingValue);
  for (const double value : {usual, std::nan(""), -usual, 0.0}) {
    Judgement judgement =
        judge({Filled(*sides.before, value), Filled(*sides.after, value)}, own);
    // An ordinary input cannot be what brought it about.
    if (worst && std::isnan(value) &&
        judgement.verdict == Verdict::kSpecialValues &&
        worst->verdict < Verdict::kSpecialValues && judgement.difference &&
        IsOrdinary(judgement.difference->witness) &&
        !HasPadding(*sides.before)) {
      judgement.verdict = judgement.guarantee = Verdict::kMiscompile;
      judgement.reason = "the result is another";
    }
    if (judgement.verdict == Verdict::kMiscompile && worst)
      absl::StrAppend(&judgement.reason, ", with ", value, " in the padding");
    // Where `before` reads it too, a NaN only hides the results.
    if (!worst || judgement.verdict > Verdict::kInconclusive)
      worst = std::move(judgement);
    if (worst->verdict >= Verdict::kInconclusive) break;
    own.search = false;
    own.inputs = std::min(options.inputs.value_or(kInputsForOtherPadding),
                          kInputsForOtherPadding);
  }
  worst->exhaustive = worst->proved = false;
  return *std::move(worst);
}

}  // namespace hlocheck
