#include "oracle/oracle.h"

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "hlo/verifier/verifier.h"
#include "oracle/sampling/sampling.h"

namespace hlocheck {
namespace {

absl::Status CheckSignature(const Computation& before,
                            const Computation& after) {
  const std::vector<Instruction*> old_parameters = before.Parameters();
  const std::vector<Instruction*> new_parameters = after.Parameters();
  const auto changed = [](const auto& what, const auto& from, const auto& to) {
    return absl::InvalidArgumentError(
        absl::StrCat(what, " changed from ", from, " to ", to));
  };
  if (old_parameters.size() != new_parameters.size())
    return changed("the number of parameters", old_parameters.size(),
                   new_parameters.size());
  for (size_t k = 0; k < old_parameters.size(); ++k) {
    const Shape& from = old_parameters[k]->shape();
    const Shape& to = new_parameters[k]->shape();
    if (!Compatible(from, to))
      return changed(absl::StrCat("parameter ", k), from, to);
  }
  if (Compatible(before.root()->shape(), after.root()->shape()))
    return absl::OkStatus();
  return changed("the result", before.root()->shape(), after.root()->shape());
}

}  // namespace

Judgement Judge(const Module& before, const Module& after,
                const OracleOptions& options) {
  absl::Status valid = Verify(after);
  if (valid.ok()) valid = CheckSignature(*before.entry(), *after.entry());
  if (valid.ok()) return JudgeBySampling(before, after, options);
  return {.verdict = Verdict::kInvalid,
          .reason = std::string(valid.message()),
          .guarantee = Verdict::kInvalid};
}

Judgement Oracle::Judge(std::shared_ptr<const Module> before,
                        std::shared_ptr<const Module> after) {
  return hlocheck::Judge(*before, *after, options_);
}

Judgement JudgeResult(const Module& module, const Arguments& arguments,
                      const Literal& result, const OracleOptions& options) {
  return JudgeObservedResult(module, arguments, result, options);
}

}  // namespace hlocheck
