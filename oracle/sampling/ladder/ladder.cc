#include "oracle/sampling/ladder/ladder.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "oracle/sampling/ladder/steps.h"

namespace hlocheck {
namespace {

using enum Verdict;

bool Always(const Instruction&) { return true; }

void Append(OutputElements& elements, const OutputElements& more) {
  elements.insert(elements.end(), more.begin(), more.end());
}

// Moves the elements whose balls overlap, under these relaxations.
absl::Status MoveExplained(const Sample& sample, const Relaxations& relaxations,
                           OutputElements& from, OutputElements& to) {
  if (from.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Bounds bounds, EncloseBoth(sample, relaxations));
  Append(to, bounds.TakeOverlapping(from));
  return absl::OkStatus();
}

// A NaN, an infinity or the sign of a zero is special even where it is exact.
OutputElements TakeNonFinite(const Sample& sample, OutputElements& elements) {
  const auto rest = std::ranges::stable_partition(
      elements, [&](const OutputElement& element) {
        return IsFiniteAt(sample.before.outputs[element.output],
                          element.offset) &&
               IsFiniteAt(sample.after.outputs[element.output],
                          element.offset) &&
               Distance(sample.before.outputs[element.output], element.offset,
                        sample.after.outputs[element.output],
                        element.offset) > 0;
      });
  OutputElements taken(rest.begin(), rest.end());
  elements.erase(rest.begin(), rest.end());
  return taken;
}

std::string DescribeAllowed(const Literal& value, double radius) {
  if (radius == kOpen) return "anything";
  if (radius == 0) return absl::StrCat("exactly ", value.ElementToString(0));
  return absl::StrFormat("%s +/- %.2g", value.ElementToString(0), radius);
}

// The outcome that the first of `elements` earns.
Outcome Earned(Verdict verdict, std::string reason, const Sample& sample,
               const OutputElements& elements,
               const OutputElements& differing) {
  const OutputElement& element = elements.front();
  const Literal& before = sample.before.outputs[element.output];
  return {.verdict = verdict,
          .guarantee = verdict,
          .reason = std::move(reason),
          .difference = Difference{
              .witness = sample.arguments,
              .output = element.output,
              .index = Unravel(element.offset, before.shape().dims()),
              .before = before.At(element.offset),
              .after = sample.after.outputs[element.output].At(element.offset),
              .allowed =
                  DescribeAllowed(before.At(element.offset), element.allowed),
              .differing = std::ranges::count(differing, element.output,
                                              &OutputElement::output)}};
}

// Every differing element, under the best verdict that fits it.
struct Sorting {
  OutputElements rounded;
  OutputElements special;
  OutputElements unspecified;
  // Miscompiled, by the step that says so.
  OutputElements apart;
  OutputElements noisy;
  OutputElements narrowed;
  OutputElements lost;
  bool chaotic = false;
};

// Whether rounding swamps every element of the result.
bool IsChaotic(const Sample& sample, const OutputElements& vague,
               const Noise& noise) {
  int64_t count = 0;
  for (const Literal& output : sample.before.outputs) count += output.size();
  // A rounding that decides one floor swamps it too, but leaves it a bound.
  return noise.swamped == count &&
         std::ranges::all_of(vague, [&](const OutputElement& element) {
           return element.allowed >
                  1e3 * (1 + MagnitudeAt(sample.before.outputs[element.output],
                                         element.offset));
         });
}

// Moves from `elements` what special values explain, then what is unspecified.
// `relaxations` says whether rounding may join in.
absl::Status Excuse(const Sample& sample, Relaxations relaxations,
                    OutputElements& elements, Sorting& sorting) {
  relaxations.special_values = true;
  RETURN_IF_ERROR(
      MoveExplained(sample, relaxations, elements, sorting.special));
  Append(sorting.special, TakeNonFinite(sample, elements));
  relaxations.unspecified = true;
  return MoveExplained(sample, relaxations, elements, sorting.unspecified);
}

// Stops at the first step that finds a miscompile.
absl::StatusOr<Sorting> Sort(const Sample& sample,
                             const OutputElements& differing) {
  Sorting sorting{.apart = differing};
  ASSIGN_OR_RETURN(const Bounds bounds,
                   EncloseBoth(sample, {.rounds = Always}));
  sorting.rounded = bounds.TakeOverlapping(sorting.apart);
  RETURN_IF_ERROR(Excuse(sample, {.rounds = Always}, sorting.apart, sorting));
  if (!sorting.apart.empty()) return sorting;

  // From here on the balls overlap anyway, so an excuse must do without
  // rounding.
  OutputElements vague = sorting.rounded;
  std::erase_if(vague, [&](const OutputElement& element) {
    return bounds.AreTight(element);
  });
  ASSIGN_OR_RETURN(const Noise noise, MeasureNoise(sample, vague));
  sorting.chaotic = IsChaotic(sample, vague, noise);
  sorting.noisy = noise.beyond;
  RETURN_IF_ERROR(Excuse(sample, {}, sorting.noisy, sorting));
  if (!sorting.noisy.empty()) return sorting;

  ASSIGN_OR_RETURN(sorting.narrowed,
                   LostPrecision(sample, bounds, sorting.rounded));
  RETURN_IF_ERROR(Excuse(sample, {}, sorting.narrowed, sorting));
  if (!sorting.narrowed.empty()) return sorting;

  sorting.lost = LostValues(sample, sorting.special);
  RETURN_IF_ERROR(MoveExplained(sample, {.unspecified = true}, sorting.lost,
                                sorting.unspecified));
  return sorting;
}

// The worst among the differences that some guarantee speaks of.
absl::StatusOr<Verdict> Guarantee(const Sample& sample, Sorting sorting) {
  ASSIGN_OR_RETURN(
      const Bounds open,
      EncloseBoth(sample, {.nan_bits = true, .unspecified = true}));
  open.TakeOverlapping(sorting.special);
  if (!sorting.special.empty()) return kSpecialValues;
  open.TakeOverlapping(sorting.rounded);
  return sorting.rounded.empty() ? kIdentical : kRounding;
}

absl::StatusOr<Outcome> Climb(const Sample& sample) {
  const OutputElements differing = DifferentBits(sample);
  ASSIGN_OR_RETURN(const Sorting sorting, Sort(sample, differing));
  struct Rung {
    const OutputElements& elements;
    Verdict verdict;
    const char* reason;
  };
  const Rung worst_first[] = {
      {sorting.apart, kMiscompile, "no rounding gives this result"},
      {sorting.noisy, kMiscompile,
       "the results differ over the reals, by far more than rounding moves "
       "them"},
      {sorting.narrowed, kMiscompile,
       "a value is rounded to a narrower type than before"},
      {sorting.lost, kMiscompile,
       "a result that was finite is NaN or infinite, on ordinary inputs too"},
      {sorting.unspecified, kUnspecified,
       "the results differ only where they are unspecified"},
      {sorting.special, kSpecialValues,
       "the results differ only around NaN, infinity, signed zero, overflow or "
       "underflow"},
      {sorting.rounded, kRounding, "the results differ only by rounding"},
  };
  const Rung& rung = *std::ranges::find_if(
      worst_first, [](const Rung& r) { return !r.elements.empty(); });
  Outcome outcome =
      Earned(rung.verdict, rung.reason, sample, rung.elements, differing);
  if (rung.verdict == kMiscompile) return outcome;
  if (sorting.chaotic) outcome.cause = "rounding swamps the result";
  ASSIGN_OR_RETURN(outcome.guarantee, Guarantee(sample, sorting));
  return outcome;
}

Outcome Failed(const absl::Status& status) {
  std::string cause(status.message().substr(0, status.message().find(" at ")));
  if (absl::IsResourceExhausted(status)) cause = "a limit was reached";
  return {.verdict = kInconclusive,
          .reason = std::string(status.message()),
          .cause = std::move(cause)};
}

}  // namespace

Outcome Ladder::Compare(const Arguments& arguments,
                        const absl::StatusOr<Literal>& before,
                        const absl::StatusOr<Literal>& after,
                        const InterpreterOptions& options) const {
  if (!before.ok()) return Failed(before.status());
  if (!after.ok()) return Failed(after.status());
  if (SameValue(*before, *after))
    return {.cause = IsOnlyNan(*before) ? "only NaN to compare" : ""};

  absl::StatusOr<Outcome> outcome = Climb({arguments,
                                           options,
                                           sharing(),
                                           {before_, before->Leaves()},
                                           {after_, after->Leaves()}});
  return outcome.ok() ? *std::move(outcome) : Failed(outcome.status());
}

Outcome Ladder::Try(const Arguments& arguments,
                    const InterpreterOptions& options) const {
  return Compare(arguments, Evaluate(before_.module(), arguments, options),
                 Evaluate(after_.module(), arguments, options), options);
}

const Sharing& Ladder::sharing() const {
  std::call_once(compared_,
                 [&] { sharing_.emplace(before_.module(), after_.module()); });
  return *sharing_;
}

}  // namespace hlocheck
