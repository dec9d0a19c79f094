// A pipeline is a source of steps that can be run on any module: built-in
// passes, a command or a compiler.
#ifndef HLOCHECK_CHECK_PIPELINE_H_
#define HLOCHECK_CHECK_PIPELINE_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "check/check.h"
#include "check/command.h"
#include "check/step.h"
#include "hlo/text/parse_limits.h"
#include "oracle/verdict.h"
#include "passes/pass.h"

namespace hlocheck {

struct PlannedPass {
  std::string name;
  // Those that are switched on.
  std::vector<std::string_view> rules;
};

class Pipeline : public StepSource {
 public:
  virtual const Origin& origin() const = 0;
  // In the order in which they first run.
  virtual std::vector<PlannedPass> Passes() const = 0;
  // What decides which passes run, and how, by the flag that sets it.
  virtual std::map<std::string, std::string> Settings() const = 0;

  // A pipeline that judges only this pass. It is to be run on the module that
  // InputOf gives for a step of that pass.
  virtual std::shared_ptr<const Pipeline> Only(std::string_view pass) const = 0;
  // The same pipeline, in which a pass that dies or takes over `seconds` is a
  // step that crashed. A built-in pass is then tried in a child process before
  // each run, which costs about as much as checking a small module.
  virtual std::shared_ptr<const Pipeline> Guarded(double seconds) const = 0;
};

inline std::shared_ptr<const Module> InputOf(const Step& step) {
  return step.compiled != nullptr ? step.compiled : step.before;
}

// Each pass gets the module that the last one left, passing over those that are
// `invalid` or a `crash`. The passes must outlive the pipeline.
std::shared_ptr<const Pipeline> BuiltInPasses(std::vector<const Pass*> passes,
                                              PassOptions options = {});

// A shell command, as RunFilter takes it. With a `socket`, the PassServer there
// does its work, and the command is only what a finding replays.
std::shared_ptr<const Pipeline> PassCommand(
    std::string command, const CommandLimits& limits = {},
    const ParseLimits& parse_limits = {}, std::string socket = "");

// The verdict of the same name.
Verdict AsVerdict(Guarantee guarantee);

// The words of --pass-timeout; none for the default.
std::vector<std::string> TimeoutFlag(double seconds);

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_PIPELINE_H_
