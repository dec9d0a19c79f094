#include "oracle/sampling/compare/comparer.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "oracle/sampling/compare/classify.h"
#include "oracle/sampling/compare/steps.h"
#include "oracle/sampling/compare/vector_signs.h"
#include "oracle/sampling/ordinary.h"

namespace hlocheck {
namespace {

using enum Verdict;

bool HasOnlyNan(const Literal& result) {
  bool any = false;
  for (const Literal& leaf : result.Leaves()) {
    if (leaf.size() > 0 && !IsOnlyNan(leaf)) return false;
    any |= leaf.size() > 0;
  }
  return any;
}

ElementSet DifferentBits(const Sample& sample) {
  ElementSet elements;
  for (int64_t output = 0; output < std::ssize(sample.before.outputs);
       ++output) {
    const Literal& before = sample.before.outputs[output];
    const Literal& after = sample.after.outputs[output];
    if (SameValue(before, after)) continue;
    for (int64_t i = 0; i < before.size(); ++i) {
      if (!SameElement(before, i, after, i)) elements.Insert({output, i});
    }
  }
  return elements;
}

std::string DescribeAllowed(const Literal& value, double radius) {
  if (radius == kOpen) return "anything";
  if (radius == 0) return absl::StrCat("exactly ", value.ElementToString(0));
  return absl::StrFormat("%s +/- %.2g", value.ElementToString(0), radius);
}

// The outcome that one element earns, or the next that the result has.
Outcome Earned(Verdict verdict, const Violation& what, const Sample& sample,
               const ElementSet& differing) {
  Outcome outcome = {
      .verdict = verdict, .guarantee = verdict, .reason = what.reason};
  auto [output, offset] = what.element;
  const std::vector<Literal>& outputs = sample.before.outputs;
  while (output < std::ssize(outputs) && outputs[output].size() == 0) ++output;
  if (output == std::ssize(outputs)) return outcome;
  const Literal value = outputs[output].At(offset);
  outcome.difference = {
      .witness = sample.arguments,
      .output = output,
      .index = Unravel(offset, outputs[output].shape().dims()),
      .before = value,
      .after = sample.after.outputs[output].At(offset),
      .allowed = DescribeAllowed(value, what.allowed),
      .differing = differing.CountIn(output)};
  return outcome;
}

// The worst among the differences that some guarantee speaks of.
absl::StatusOr<Verdict> Guarantee(const Sample& sample, Classes classes,
                                  Verdict known) {
  const Verdict worst = !classes.special.empty()   ? kSpecialValues
                        : !classes.rounded.empty() ? kRounding
                                                   : kIdentical;
  if (worst <= known) return worst;
  ASSIGN_OR_RETURN(
      const Bounds open,
      EncloseBoth(sample, {.nan_bits = true, .unspecified = true}));
  open.TakeOverlapping(classes.special);
  if (!classes.special.empty()) return kSpecialValues;
  open.TakeOverlapping(classes.rounded);
  return classes.rounded.empty() ? kIdentical : kRounding;
}

// The outcome of a violation, which other signs of a factorisation's vectors
// may explain.
absl::StatusOr<Outcome> JudgeViolation(const Sample& sample,
                                       const Violation& violation,
                                       const ElementSet& differing) {
  Outcome fault = Earned(kMiscompile, violation, sample, differing);
  ASSIGN_OR_RETURN(const std::unique_ptr<Module> module,
                   WithNearestSigns(sample, violation.element));
  if (module == nullptr) return fault;
  ASSIGN_OR_RETURN(const Literal result,
                   Evaluate(*module, sample.arguments, sample.options));
  const Subject subject(*module);
  std::optional<Sharing> sharing;
  Sample nearest = sample;
  nearest.before = {&subject, result.Leaves()};
  if (sample.after.subject != nullptr)
    nearest.sharing = &sharing.emplace(*module, sample.after.subject->module());
  ASSIGN_OR_RETURN(Classes classes,
                   Classify(nearest, DifferentBits(nearest), kIdentical));
  sample.cost = nearest.cost;
  if (!classes.violation && !classes.only_after_is_unstable) {
    Outcome outcome = Earned(
        kUnspecified,
        {"the results differ only in the signs of a factorisation's vectors",
         violation.element, sample.Gap(violation.element)},
        sample, differing);
    outcome.guarantee = kIdentical;
    outcome.unstable = std::move(classes.unstable);
    outcome.is_chaotic = classes.is_chaotic;
    return outcome;
  }
  // Two modules make the same choices here, but a library makes its own.
  if (sample.after.subject != nullptr) return fault;
  return Outcome{.verdict = kInconclusive,
                 .reason =
                     "the result hangs on a factorisation's choice of "
                     "vectors, and no choice that was tried gives it",
                 .cause = "a basis is unspecified"};
}

absl::StatusOr<Outcome> JudgeValues(const Sample& sample, Verdict known) {
  const ElementSet differing = DifferentBits(sample);
  if (differing.empty()) return Outcome();
  ASSIGN_OR_RETURN(Classes classes, Classify(sample, differing, known));
  if (classes.violation)
    return JudgeViolation(sample, *classes.violation, differing);
  if (classes.only_after_is_unstable) {
    return Outcome{
        .verdict = kInconclusive,
        .reason =
            "on one input the result was steady, and now diverges or is "
            "chaotic; compare the loops' bodies, or lower their trips",
        .cause = "only the new module is unstable",
        .only_after_fails = true};
  }

  const auto earned = [&](Verdict verdict, const char* reason,
                          const ElementSet& elements) {
    const OutputElement element = elements.front();
    return Earned(verdict, {reason, element, sample.Gap(element)}, sample,
                  differing);
  };
  Outcome outcome =
      !classes.unspecified.empty()
          ? earned(kUnspecified,
                   "the results differ only where they are unspecified",
                   classes.unspecified)
      : !classes.special.empty()
          ? earned(kSpecialValues,
                   "the results differ only around NaN, infinity, signed zero, "
                   "overflow or underflow",
                   classes.special)
          : earned(kRounding, "the results differ only by rounding",
                   classes.rounded);
  outcome.unstable = std::move(classes.unstable);
  outcome.is_chaotic = classes.is_chaotic;
  ASSIGN_OR_RETURN(outcome.guarantee,
                   Guarantee(sample, std::move(classes), known));
  return outcome;
}

Outcome Failed(const absl::Status& status) {
  return {.verdict = kInconclusive,
          .reason = std::string(status.message()),
          .cause = absl::IsResourceExhausted(status)
                       ? kLimitReached
                       : "an op cannot be evaluated"};
}

Outcome Finished(absl::StatusOr<Outcome> outcome, const Sample& sample) {
  if (!outcome.ok()) outcome = Failed(outcome.status());
  outcome->is_ordinary = sample.is_ordinary;
  outcome->cost = sample.cost;
  return *std::move(outcome);
}

}  // namespace

bool IsOnlyNan(const Literal& array) {
  for (int64_t i = 0; i < array.size(); ++i) {
    if (!IsNanAt(array, i)) return false;
  }
  return array.size() > 0;
}

Outcome Comparer::Compare(const Arguments& arguments,
                          const absl::StatusOr<Literal>& before,
                          const absl::StatusOr<Literal>& after,
                          const CompareOptions& options) const {
  if (!before.ok()) return Failed(before.status());
  if (!after.ok())
    return AfterFailed(arguments, *before, after.status(), options.interpreter);
  const bool same = SameValue(*before, *after);
  absl::StatusOr<Outcome> outcome = Outcome{
      .cause = same && HasOnlyNan(*before) ? "only NaN to compare" : ""};
  const bool refines = options.checks_refinement && refinement_.is_at_stake();
  if (same && !refines) return *std::move(outcome);

  const Sample sample = {arguments,
                         options.interpreter,
                         &sharing(),
                         {&before_, before->Leaves()},
                         {&after_, after->Leaves()},
                         options.is_typical,
                         IsOrdinary(arguments),
                         options.most_cost};
  if (!same) outcome = JudgeValues(sample, options.guarantee);
  if (refines && outcome.ok() && outcome->verdict < kInconclusive) {
    const absl::StatusOr<std::optional<Violation>> violation =
        refinement_.Check(sample);
    if (!violation.ok()) {
      outcome = violation.status();
    } else if (*violation) {
      outcome = Earned(kMiscompile, **violation, sample, DifferentBits(sample));
    }
  }
  return Finished(std::move(outcome), sample);
}

Outcome Comparer::AfterFailed(const Arguments& arguments, const Literal& before,
                              const absl::Status& failure,
                              const InterpreterOptions& options) const {
  const Side side = {&before_, before.Leaves()};
  // A collective that only some devices reach.
  if (absl::IsFailedPrecondition(failure)) {
    Outcome stuck = Earned(kMiscompile, {""},
                           {arguments, options, nullptr, side, side}, {});
    stuck.reason = failure.message();
    return stuck;
  }
  Outcome outcome = Failed(failure);
  // A NaN or an overflow may keep a loop going.
  if (!absl::IsResourceExhausted(failure) || !after_.has_loop() ||
      !IsOrdinary(arguments))
    return outcome;
  outcome.only_after_fails = true;
  if (!NeverEnds(after_.module(), arguments, options)) {
    outcome.cause = "a loop may no longer end";
    outcome.reason = absl::StrCat(
        "on one input a loop that ended now runs on: ", failure.message());
    return outcome;
  }
  outcome = Earned(kMiscompile,
                   {"a loop that ended now comes back to an earlier state, and "
                    "never ends"},
                   {arguments, options, nullptr, side, side}, {});
  outcome.cost = static_cast<double>(options.limits.max_loop_trips);
  return outcome;
}

Outcome Comparer::Try(const Arguments& arguments,
                      const InterpreterOptions& options) const {
  return Compare(arguments, Evaluate(before_.module(), arguments, options),
                 Evaluate(after_.module(), arguments, options), {options});
}

const Sharing& Comparer::sharing() const {
  if (!sharing_) sharing_.emplace(before_.module(), after_.module());
  return *sharing_;
}

Outcome CompareWithObserved(const Subject& subject, const Arguments& arguments,
                            const absl::StatusOr<Literal>& expected,
                            const Literal& observed,
                            const InterpreterOptions& options) {
  if (!expected.ok()) return Failed(expected.status());
  const Sample sample = {arguments,
                         options,
                         /*sharing=*/nullptr,
                         {&subject, expected->Leaves()},
                         {nullptr, observed.Leaves()},
                         /*is_typical=*/true,
                         IsOrdinary(arguments)};
  return Finished(JudgeValues(sample, kIdentical), sample);
}

}  // namespace hlocheck
