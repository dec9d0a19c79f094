#include "audit/series.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "audit/dump_names.h"
#include "check/check.h"
#include "check/step.h"
#include "hlo/equality.h"
#include "hlo/module.h"
#include "hlo/text/parser.h"
#include "hlo/verifier/verifier.h"

namespace hlocheck {

Step ModuleSeries::Next(std::string pass, absl::StatusOr<std::string> text,
                        std::string_view file, LayoutStage stage) {
  Step step = {.pass = std::move(pass), .before = latest_};
  const bool follows_a_gap = std::exchange(has_skipped_, false);
  const bool is_same_stage = std::exchange(stage_, stage) == stage;
  if (text.ok() && *text == text_ && !text_.empty() && is_same_stage)
    return step;

  absl::StatusOr<std::unique_ptr<Module>> parsed =
      text.ok() ? ParseModule(*text, file, limits_) : text.status();
  if (!parsed.ok()) {
    has_skipped_ = true;
    step.outcome = NotJudged{std::string(parsed.status().message()),
                             "a module that cannot be read"};
    return step;
  }
  if (follows_a_gap) step.pass = PassesUpTo(step.pass);
  text_ = *std::move(text);
  // Only a change is worth a note that layouts mean nothing yet.
  if (stage == LayoutStage::kAssigned || latest_ == nullptr ||
      !SameModule(*latest_, **parsed))
    NoteLayoutStage(stage, **parsed);
  const absl::Status valid = Verify(**parsed);
  if (latest_ == nullptr) {
    step.outcome = NotJudged{"there is no valid module before this step",
                             "an invalid input"};
  } else if (!valid.ok()) {
    step.outcome = UnreadableOutput(valid, text_);
  } else if (SameModule(*latest_, **parsed)) {
    return step;
  }
  latest_ = valid.ok() ? *std::move(parsed) : nullptr;
  if (step.before != nullptr && latest_ != nullptr)
    step.outcome = Rewritten{latest_};
  return step;
}

}  // namespace hlocheck
