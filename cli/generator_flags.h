// The flags that steer the generator.
#ifndef HLOCHECK_CLI_GENERATOR_FLAGS_H_
#define HLOCHECK_CLI_GENERATOR_FLAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/flag_set.h"
#include "fuzz/generator/generator.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck {

struct GeneratorFlags {
  // --ops and --types, by name.
  std::vector<std::string> ops;
  std::vector<std::string> types;
  // --corpus: a folder, with `*.hlo` files at any depth.
  std::string corpus;
  std::optional<int> layers;
  std::optional<int> large_arrays;
  int devices = 1;
  // XLA imports fewer ops for one.
  bool is_for_gpu = false;
};

void AddGeneratorFlags(FlagSet& set, GeneratorFlags& flags);

// `for_xla` narrows the default ops and types to those that XLA accepts.
absl::StatusOr<Generator> MakeGenerator(const GeneratorFlags& flags,
                                        const ParseLimits& limits = {},
                                        bool for_xla = false);

// Changes with the contents of any module in --corpus. Empty if there is none.
absl::StatusOr<std::string> CorpusDigest(const GeneratorFlags& flags);

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_GENERATOR_FLAGS_H_
