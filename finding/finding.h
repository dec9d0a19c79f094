// A finding: two modules, an input that tells them apart, and the explanation.
#ifndef HLOCHECK_FINDING_FINDING_H_
#define HLOCHECK_FINDING_FINDING_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"

namespace hlocheck {

// The element that differs, in words.
struct Symptom {
  int64_t output = 0;
  Dims index;
  std::string before;
  std::string after;
  std::string allowed;
  int64_t differing = 0;
};

// The first instruction at which the two sides part.
struct Divergence {
  std::string before;  // Instruction names; either may be empty.
  std::string after;
  std::string source;  // "model.py:12", where metadata has it.
};

struct Finding {
  Verdict verdict = Verdict::kMiscompile;
  std::string reason;
  // The worst harmless verdict, which the replay needs to fail.
  Verdict allowed = kDefaultAllowed;
  std::string before_text;
  // Whatever the pass printed, even if it does not parse.
  std::string after_text;
  // The arguments' leaves, depth first.
  std::vector<Literal> witness;
  // Of generated code, which has no `after_text`: the leaves of its result.
  std::vector<Literal> observed;
  // Of generated code: the fusion or instruction whose code is wrong.
  std::string kernel;
  // Of a buffer assignment, which has no `after_text` either: XLA's text of it.
  std::string buffer_assignment;
  std::optional<Symptom> symptom;
  std::optional<Divergence> divergence;
  // The words of the flags that raise a limit on evaluation for the replay.
  std::vector<std::string> limit_flags;
  // The modules are only the region that changed, so the witness is no input of
  // the program.
  bool is_region = false;

  // The rest is for the caller to fill in.
  std::string pass;
  std::string pass_command;  // Of an outside pass.
  // Of a part of a compiler: its name and version, the --passes that it ran
  // with, and the module that it was given, if known.
  std::string compiler;
  std::string compiler_passes;
  std::string input_text;
  std::string xla_flags;  // The XLA_FLAGS that it ran with.
  // The words of the other flags that the pass ran with, where they are not the
  // defaults: {"--pass-timeout", "2"}.
  std::vector<std::string> step_flags;
  std::string rule;
  std::string standard_error;
  // Equal for findings of the same fault.
  std::string fault;
  // How often the fault was met.
  int64_t count = 1;
  // Source lines, other than the divergence's, at which it was met.
  std::set<std::string> other_sources;
};

struct SavedFinding {
  Finding finding;
  // Empty if it was not written.
  std::filesystem::path folder;
  // Why not, if it should have been.
  absl::Status error;
  // Whether the baseline has its fault, if there is a baseline.
  std::optional<bool> is_known;
};

// For each array of the witness: the name of the user's argument where the
// module has it, that of a region's parameter, or else `argN`.
std::vector<std::string> WitnessNames(const Finding& finding);

// Explains a judgement of these modules: finds the plainest witness that earns
// the same verdict, and the first instruction that diverges on it.
Finding Explain(const Module& before, const Module& after,
                const Judgement& judgement, const OracleOptions& options);

// The same with the judgement's own witness, and no divergence.
Finding ExplainAsItIs(const Module& before, const Module& after,
                      const Judgement& judgement, const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_FINDING_FINDING_H_
