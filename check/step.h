// A step is what one pass did to one module. It holds facts, and no verdict.
#ifndef HLOCHECK_CHECK_STEP_H_
#define HLOCHECK_CHECK_STEP_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hlo/literal.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"

namespace hlocheck {

// Whose pass it was, and what a finding needs to run it again.
struct Origin {
  enum class Kind : uint8_t { kBuiltIn, kCommand, kCompiler, kDump };

  Kind kind = Kind::kBuiltIn;
  // These are as in a Finding.
  std::string compiler;
  std::string compiler_passes;
  std::string xla_flags;
  std::vector<std::string> flags;
};

struct Unchanged {};

struct Rewritten {
  // It may not verify.
  std::shared_ptr<const Module> module;
  // The worst verdict that a built-in pass and the rules that fired promise.
  std::optional<Verdict> promised;
};

// The module was compiled to code, which gave these results.
struct Executed {
  struct Run {
    Arguments input;
    Literal result;
    // Its place in OracleOptions::given, if it is the user's.
    std::optional<int64_t> given;
  };
  std::vector<Run> runs;
  // If the module is one kernel of a larger one, its name there.
  std::string kernel;
  // As in OracleOptions.
  bool full_precision = false;
};

// The module's values were given places in memory.
struct Assigned {
  // As in XLA's buffer-assignment.txt.
  std::string text;
};

// The pass died, hung or gave an error.
struct Crashed {
  std::string reason;
  std::string output;
};

// What the pass left is no module, or not what the pass said that it was.
struct IllFormed {
  std::string reason;
  std::string output;
};

// The pass did not run, or what it left could not be read.
struct NotJudged {
  std::string reason;
  // The kind of reason in a few words, to count by.
  std::string cause;
};

using Outcome = std::variant<Unchanged, Rewritten, Executed, Assigned, Crashed,
                             IllFormed, NotJudged>;

struct Step {
  // What the pass left, or null.
  std::shared_ptr<const Module> after() const {
    const Rewritten* rewritten = std::get_if<Rewritten>(&outcome);
    return rewritten != nullptr ? rewritten->module : nullptr;
  }

  // The pass's name, or the command.
  std::string pass;
  std::shared_ptr<const Origin> origin;
  // It verifies. Only a step that is Unchanged or NotJudged may lack it.
  std::shared_ptr<const Module> before;
  Outcome outcome;
  std::string standard_error;

  // Of a built-in pass: the rules that fired, in order, and a way to run it
  // again with only the first so many firings.
  std::vector<std::string_view> fired;
  std::function<Step(int64_t firings)> rerun;

  // Of a compiler or a dump: the module that the compilation began with.
  std::shared_ptr<const Module> compiled;
  // Of a dump: the file that holds what the pass left.
  std::string file;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_STEP_H_
