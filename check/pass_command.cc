#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/check.h"
#include "check/command.h"
#include "check/pass_server.h"
#include "check/pipeline.h"
#include "check/step.h"
#include "hlo/equality.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/parse_limits.h"
#include "hlo/text/printer.h"

namespace hlocheck {
namespace {

// A flood of output is evidence, but its start is enough.
constexpr size_t kOutputKeptOfACrash = size_t{64} << 10;

// What a command that ended well made of `before`.
Outcome ReadOutput(std::string text, const Module& before,
                   const ParseLimits& limits) {
  if (absl::StripAsciiWhitespace(text).empty())
    return IllFormed{"the command printed nothing on standard output"};
  absl::StatusOr<std::unique_ptr<Module>> after =
      ParseAndVerify(text, "after.hlo", limits);
  if (!after.ok()) return UnreadableOutput(after.status(), std::move(text));
  if (SameModule(before, **after)) return Unchanged();
  return Rewritten{*std::move(after)};
}

Origin OriginOf(const CommandLimits& limits) {
  Origin origin = {.kind = Origin::Kind::kCommand,
                   .flags = TimeoutFlag(limits.seconds)};
  if (limits.max_output_bytes != CommandLimits().max_output_bytes) {
    origin.flags.emplace_back("--max-pass-output");
    origin.flags.push_back(absl::StrCat(limits.max_output_bytes));
  }
  return origin;
}

class ShellCommand : public Pipeline {
 public:
  ShellCommand(std::string command, const CommandLimits& limits,
               const ParseLimits& parse_limits, std::string socket)
      : command_(std::move(command)),
        limits_(limits),
        parse_limits_(parse_limits),
        origin_(std::make_shared<Origin>(OriginOf(limits))),
        server_(std::move(socket)) {}

  absl::Status Run(std::shared_ptr<const Module> module,
                   Driver& driver) const override {
    driver.Announce(command_);
    const std::string input = PrintModule(*module);
    ASSIGN_OR_RETURN(CommandResult result,
                     server_.socket().empty()
                         ? RunFilter(command_, input, limits_)
                         : server_.Apply(input, limits_));
    Step step = {.pass = command_,
                 .origin = origin_,
                 .before = module,
                 .standard_error = std::move(result.standard_error)};
    if (!result.failure.empty()) {
      step.outcome =
          Crashed{absl::StrCat("the command ", result.failure),
                  result.standard_output.substr(0, kOutputKeptOfACrash)};
    } else if (result.standard_output != input) {
      step.outcome =
          ReadOutput(std::move(result.standard_output), *module, parse_limits_);
    }
    driver.Take(std::move(step));
    return absl::OkStatus();
  }

  const Origin& origin() const override { return *origin_; }
  std::vector<PlannedPass> Passes() const override { return {{command_}}; }
  std::map<std::string, std::string> Settings() const override {
    return {{"--pass-cmd", command_}};
  }
  std::shared_ptr<const Pipeline> Only(std::string_view) const override {
    return Guarded(limits_.seconds);
  }
  std::shared_ptr<const Pipeline> Guarded(double seconds) const override {
    return PassCommand(command_, {seconds, limits_.max_output_bytes},
                       parse_limits_, server_.socket());
  }

 private:
  std::string command_;
  CommandLimits limits_;
  ParseLimits parse_limits_;
  std::shared_ptr<const Origin> origin_;
  mutable PassServer server_;
};

}  // namespace

std::shared_ptr<const Pipeline> PassCommand(std::string command,
                                            const CommandLimits& limits,
                                            const ParseLimits& parse_limits,
                                            std::string socket) {
  return std::make_shared<ShellCommand>(std::move(command), limits,
                                        parse_limits, std::move(socket));
}

std::vector<std::string> TimeoutFlag(double seconds) {
  if (seconds == CommandLimits().seconds) return {};
  return {"--pass-timeout", absl::StrCat(seconds)};
}

}  // namespace hlocheck
