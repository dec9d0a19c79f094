#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "check/check.h"
#include "check/pipeline.h"
#include "check/step.h"
#include "check/worker.h"
#include "hlo/module.h"
#include "hlo/text/printer.h"
#include "hlo/verifier/verifier.h"
#include "oracle/verdict.h"
#include "passes/pass.h"
#include "passes/pipeline.h"

namespace hlocheck {
namespace {

// The pass, but with an error where it would die or hang.
Pass Guard(const Pass& pass, double seconds) {
  const auto run = [&pass, seconds](Module& module, const PassOptions& options)
      -> absl::StatusOr<PassResult> {
    const auto try_it = [&](Mailbox&) {
      SetWatchdog(seconds);
      // A module that is too broken to verify is the pass's crash too.
      if (pass.run(module, options).ok()) Verify(module).IgnoreError();
      return std::string();
    };
    ASSIGN_OR_RETURN(const WorkerEnd end, Worker::Run(try_it));
    if (end.result) return pass.run(module, options);
    return absl::AbortedError(
        absl::StrCat("it ", end.death, "\n", end.printed));
  };
  return {.name = pass.name, .run = run};
}

class BuiltIn : public Pipeline, public std::enable_shared_from_this<BuiltIn> {
 public:
  BuiltIn(std::vector<const Pass*> passes, PassOptions options,
          std::optional<double> guard_seconds)
      : passes_(std::move(passes)),
        options_(std::move(options)),
        guard_seconds_(guard_seconds),
        origin_(std::make_shared<Origin>(Origin{.flags = Flags()})) {}

  absl::Status Run(std::shared_ptr<const Module> module,
                   Driver& driver) const override {
    PassRunner runner;
    for (const Pass* pass : passes_) {
      driver.Announce(pass->name);
      Step step = RunPass(*pass, module, options_, runner);
      std::shared_ptr<const Module> after = step.after();
      if (driver.Take(std::move(step)) != Verdict::kInvalid && after != nullptr)
        module = std::move(after);
    }
    return absl::OkStatus();
  }

  const Origin& origin() const override { return *origin_; }

  std::vector<PlannedPass> Passes() const override {
    std::vector<PlannedPass> planned;
    for (const Pass* pass : passes_) {
      planned.push_back({pass->name});
      for (const RuleInfo& rule : pass->rules) {
        if (rule.guarantee <= options_.weakest &&
            !absl::c_linear_search(options_.disabled_rules, rule.name))
          planned.back().rules.push_back(rule.name);
      }
    }
    return planned;
  }

  std::map<std::string, std::string> Settings() const override {
    const auto name = [](std::string* out, const Pass* pass) {
      out->append(pass->name);
    };
    return {{"--passes", absl::StrJoin(passes_, ",", name)},
            {"--disable-rules", absl::StrJoin(options_.disabled_rules, ",")},
            {"--guarantee", std::string(Name(AsVerdict(options_.weakest)))}};
  }

  std::shared_ptr<const Pipeline> Only(std::string_view name) const override {
    const auto pass = std::ranges::find(passes_, name, &Pass::name);
    if (pass == passes_.end()) return shared_from_this();
    return std::make_shared<BuiltIn>(std::vector{*pass}, options_,
                                     guard_seconds_);
  }

  std::shared_ptr<const Pipeline> Guarded(double seconds) const override {
    return std::make_shared<BuiltIn>(passes_, options_, seconds);
  }

 private:
  std::vector<std::string> Flags() const {
    std::vector<std::string> words;
    if (guard_seconds_) words = TimeoutFlag(*guard_seconds_);
    if (!options_.disabled_rules.empty()) {
      words.insert(words.end(), {"--disable-rules",
                                 absl::StrJoin(options_.disabled_rules, ",")});
    }
    if (options_.weakest != PassOptions().weakest) {
      words.emplace_back("--guarantee");
      words.emplace_back(Name(AsVerdict(options_.weakest)));
    }
    return words;
  }

  Step RunPass(const Pass& pass, const std::shared_ptr<const Module>& module,
               const PassOptions& options, PassRunner& runner) const {
    Step step = {.pass = pass.name, .origin = origin_, .before = module};
    absl::StatusOr<PassStep> done;
    try {
      done = guard_seconds_
                 ? runner.Run(Guard(pass, *guard_seconds_), module, options)
                 : runner.Run(pass, module, options);
    } catch (const std::exception& exception) {
      runner = PassRunner();  // Its clone may be half edited.
      step.outcome =
          Crashed{absl::StrCat("the pass threw: ", exception.what())};
      return step;
    }
    if (!done.ok()) {
      // A reason is one line. Any more stand for the pass's standard error.
      const std::pair<std::string, std::string> lines =
          absl::StrSplit(done.status().message(), absl::MaxSplits('\n', 1));
      step.outcome = Crashed{"the pass failed: " + lines.first};
      step.standard_error = lines.second;
      return step;
    }

    Guarantee promised = pass.guarantee;
    for (const int32_t rule : done->result.fired) {
      step.fired.push_back(pass.rules[rule].name);
      promised = std::max(promised, pass.rules[rule].guarantee);
    }
    if (done->hid_a_change()) {
      step.outcome =
          IllFormed{"the pass changed the module, and said that it had not",
                    PrintModule(*done->after)};
    } else if (done->after != nullptr) {
      step.outcome = Rewritten{std::move(done->after), AsVerdict(promised)};
      step.rerun = [self = shared_from_this(), &pass, module](int64_t firings) {
        PassOptions limited = self->options_;
        limited.max_firings = firings;
        PassRunner fresh;
        return self->RunPass(pass, module, limited, fresh);
      };
    }
    return step;
  }

  std::vector<const Pass*> passes_;
  PassOptions options_;
  std::optional<double> guard_seconds_;
  std::shared_ptr<const Origin> origin_;
};

}  // namespace

std::shared_ptr<const Pipeline> BuiltInPasses(std::vector<const Pass*> passes,
                                              PassOptions options) {
  return std::make_shared<BuiltIn>(std::move(passes), std::move(options),
                                   std::nullopt);
}

Verdict AsVerdict(Guarantee guarantee) {
  switch (guarantee) {
    case Guarantee::kIdentical:
      return Verdict::kIdentical;
    case Guarantee::kRounding:
      return Verdict::kRounding;
    case Guarantee::kSpecialValues:
      break;
  }
  return Verdict::kSpecialValues;
}

}  // namespace hlocheck
