#include "oracle/sampling/evidence.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace hlocheck {

void Evidence::Add(Outcome outcome, bool is_given) {
  ++judgement_.inputs;
  const bool failed = outcome.verdict == Verdict::kInconclusive;
  failures_ += failed;
  if (failed && is_given && !unjudged_given_) unjudged_given_ = outcome;
  if (!outcome.cause.empty()) {
    ++judgement_.set_aside;
    if (!first_set_aside_) first_set_aside_ = outcome;
  }
  if (failed) return;

  // Of equal verdicts, the one that a guarantee may be broken by is shown.
  if (std::pair(outcome.verdict, outcome.guarantee) >
      std::pair(judgement_.verdict, judgement_.guarantee)) {
    judgement_.verdict = outcome.verdict;
    judgement_.reason = std::move(outcome.reason);
    judgement_.difference = std::move(outcome.difference);
  }
  judgement_.guarantee = std::max(judgement_.guarantee, outcome.guarantee);
}

Judgement Evidence::Conclude() && {
  if (has_miscompile() || (has_judged_input() && !unjudged_given_))
    return std::move(judgement_);

  const Outcome first = unjudged_given_.value_or(
      first_set_aside_.value_or(Outcome{.cause = "no input was tried"}));
  judgement_.verdict = Verdict::kInconclusive;
  judgement_.guarantee = Verdict::kIdentical;
  judgement_.difference.reset();
  judgement_.cause = first.cause;
  judgement_.reason =
      first.verdict == Verdict::kInconclusive
          ? first.reason
          : absl::StrCat(first.cause,
                         "; --args can supply an input that suits the program");
  return std::move(judgement_);
}

}  // namespace hlocheck
