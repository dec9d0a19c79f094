// Adds up what each input shows into a judgement.
#ifndef HLOCHECK_ORACLE_SAMPLING_EVIDENCE_H_
#define HLOCHECK_ORACLE_SAMPLING_EVIDENCE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "oracle/judgement.h"
#include "oracle/sampling/compare/comparer.h"

namespace hlocheck {

enum class InputKind : uint8_t {
  kGiven,    // The user's, which must be judged.
  kTypical,  // Drawn to be like a user's.
  kOther,    // Drawn to find a corner. It can show a fault, but no formula.
};

class Evidence {
 public:
  // In an iterative program, a count of trips does not speak for a result that
  // is always NaN. Elsewhere such a result is seldom a number on any input.
  explicit Evidence(bool is_iterative) : is_iterative_(is_iterative) {}

  // `before` is the first module's result on the input.
  void Add(Outcome outcome, InputKind kind,
           const absl::StatusOr<Literal>& before);
  void AddChange(ResultChange change) {
    judgement_.given.push_back(std::move(change));
  }
  // Makes the judgement `inconclusive`, unless there is a miscompile.
  void AddDoubt(std::string cause, std::string reason);

  bool has_miscompile() const {
    return judgement_.verdict == Verdict::kMiscompile;
  }
  bool has_doubt() const { return doubt_.has_value(); }
  Verdict verdict() const { return judgement_.verdict; }
  Verdict guarantee() const { return judgement_.guarantee; }
  // Whether the modules ran on any input.
  bool has_results() const { return judgement_.inputs > failures_; }
  int64_t failures() const { return failures_; }
  // Whether more typical inputs might turn `inconclusive` into a verdict.
  bool wants_typical_inputs() const;

  // `exhaustive`: every input that matters was tried.
  Judgement Conclude(bool exhaustive) &&;

 private:
  struct Doubt {
    std::string cause;
    std::string reason;
  };

  void CountVotes(const Outcome& outcome, const std::vector<Literal>& outputs);
  bool has_enough_inputs() const;
  std::optional<Doubt> FindDoubt(bool exhaustive) const;

  bool is_iterative_;
  Judgement judgement_;
  int64_t failures_ = 0;
  int64_t typical_judged_ = 0;
  std::optional<Doubt> doubt_;
  std::optional<Doubt> first_set_aside_;
  // By output: whether an input has given it anything but NaN.
  std::vector<bool> has_number_;

  // From the first typical input with an unstable element on, each votes on
  // each element. These have been unstable, and not yet stable often enough.
  ElementSet contested_;
  std::vector<std::vector<int8_t>> votes_;

  bool is_chaotic_ = false;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_EVIDENCE_H_
