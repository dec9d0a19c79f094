#include "oracle/sampling/evidence.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "oracle/enclosure/enclosure.h"

namespace hlocheck {
namespace {

// An element is cleared by two stable inputs, and one more for every two that
// were unstable.
constexpr int kStableVote = 2;
constexpr int kUnstableVote = -1;
constexpr int kClearingVotes = 3;
// After this many unstable inputs in a row, more will hardly clear it.
constexpr int kHopelessVotes = -4;
constexpr int kLeastVotes = -100;
// With no typical input judged, one in this many of the rest must be.
constexpr int64_t kLeastShare = 4;

constexpr char kAdvice[] =
    "; --args or --range can supply inputs that suit the program";

}  // namespace

void Evidence::Add(Outcome outcome, InputKind kind,
                   const absl::StatusOr<Literal>& before) {
  ++judgement_.inputs;
  const bool failed = outcome.verdict == Verdict::kInconclusive;
  failures_ += failed;
  if (outcome.only_after_fails || (failed && kind == InputKind::kGiven))
    AddDoubt(outcome.cause, outcome.reason);
  judgement_.set_aside += !outcome.cause.empty() || outcome.is_chaotic;
  if (!outcome.cause.empty() && !first_set_aside_) {
    first_set_aside_ = {outcome.cause,
                        failed ? outcome.reason : outcome.cause + kAdvice};
  }
  if (failed) return;

  const std::vector<Literal> outputs = before->Leaves();
  has_number_.resize(outputs.size());
  for (size_t k = 0; k < outputs.size(); ++k)
    has_number_[k] = has_number_[k] || !IsOnlyNan(outputs[k]);
  if (kind != InputKind::kOther && outcome.cause.empty()) {
    ++typical_judged_;
    if (!outcome.unstable.empty() || !contested_.empty())
      CountVotes(outcome, outputs);
  }

  // Of equal verdicts, the one that a guarantee may be broken by is shown.
  if (std::pair(outcome.verdict, outcome.guarantee) >
      std::pair(judgement_.verdict, judgement_.guarantee)) {
    judgement_.verdict = outcome.verdict;
    judgement_.reason = std::move(outcome.reason);
    judgement_.difference = std::move(outcome.difference);
  }
  judgement_.guarantee = std::max(judgement_.guarantee, outcome.guarantee);
}

void Evidence::CountVotes(const Outcome& outcome,
                          const std::vector<Literal>& outputs) {
  is_chaotic_ |= outcome.is_chaotic;
  contested_.Insert(outcome.unstable);
  votes_.resize(outputs.size());
  for (int64_t output = 0; output < std::ssize(outputs); ++output) {
    votes_[output].resize(outputs[output].size());
    for (int64_t i = 0; i < outputs[output].size(); ++i) {
      int8_t& votes = votes_[output][i];
      if (votes >= kClearingVotes) continue;
      // Two results that have both overflowed say nothing.
      const int vote = outcome.unstable.Contains({output, i}) ? kUnstableVote
                       : IsFiniteAt(outputs[output], i)       ? kStableVote
                                                              : 0;
      votes = static_cast<int8_t>(std::max(votes + vote, kLeastVotes));
    }
  }
  contested_.TakeIf([&](OutputElement element) {
    return votes_[element.output][element.offset] >= kClearingVotes;
  });
}

void Evidence::AddDoubt(std::string cause, std::string reason) {
  if (!doubt_) doubt_ = {std::move(cause), std::move(reason)};
}

bool Evidence::has_enough_inputs() const {
  const int64_t judged = judgement_.inputs - judgement_.set_aside;
  return typical_judged_ > 0 ||
         (judged > 0 && judged * kLeastShare >= judgement_.inputs);
}

bool Evidence::wants_typical_inputs() const {
  if (has_miscompile() || has_doubt() || !has_results()) return false;
  bool is_hopeless = false;
  contested_.ForEach([&](OutputElement element) {
    is_hopeless |= votes_[element.output][element.offset] <= kHopelessVotes;
  });
  return !is_hopeless && FindDoubt(/*exhaustive=*/false).has_value();
}

std::optional<Evidence::Doubt> Evidence::FindDoubt(bool exhaustive) const {
  if (doubt_) return doubt_;
  // Where no other input matters, all that is asked is whether these are
  // allowed.
  if (!contested_.empty() && (is_chaotic_ || !exhaustive)) {
    return Doubt{"rounding or a special value would hide a fault",
                 absl::StrCat("output ", contested_.front().output,
                              " differs, and rounding or a special value moves "
                              "it so far that a fault would not show",
                              kAdvice)};
  }
  if (exhaustive && has_results() && failures_ == 0) return std::nullopt;
  if (!has_enough_inputs()) {
    return first_set_aside_.value_or(
        Doubt{"no input could be judged",
              absl::StrCat("no input could be judged", kAdvice)});
  }
  const auto only_nan = std::ranges::find(has_number_, false);
  if (!is_iterative_ || only_nan == has_number_.end()) return std::nullopt;
  return Doubt{"only NaN to compare",
               absl::StrCat("only NaN to compare in output ",
                            only_nan - has_number_.begin(), kAdvice)};
}

Judgement Evidence::Conclude(bool exhaustive) && {
  std::optional<Doubt> doubt =
      has_miscompile() ? std::nullopt : FindDoubt(exhaustive);
  if (!doubt) return std::move(judgement_);
  judgement_.verdict = Verdict::kInconclusive;
  judgement_.guarantee = Verdict::kIdentical;
  judgement_.difference.reset();
  judgement_.cause = std::move(doubt->cause);
  judgement_.reason = std::move(doubt->reason);
  return std::move(judgement_);
}

}  // namespace hlocheck
