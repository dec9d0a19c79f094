// Mutation testing of the oracle: an edit that moves a well-conditioned result
// must never be called harmless.
#ifndef HLOCHECK_TESTS_ORACLE_MUTATION_H_
#define HLOCHECK_TESTS_ORACLE_MUTATION_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

struct Mutant {
  std::unique_ptr<Module> module;
  std::string edit;
};

class MutatedProgram {
 public:
  // Its input is in the .npz file of the same name, or else is drawn.
  explicit MutatedProgram(const std::filesystem::path& file);

  const Module& module() const { return *module_; }
  const Arguments& input() const { return input_; }

  // Changes one opcode, comparison or constant. Gives nothing unless that
  // moves, by 2% or more, an output that rounding hardly moves.
  std::optional<Mutant> Mutate(uint64_t seed) const;

 private:
  std::unique_ptr<Module> module_;
  Arguments input_;
  std::vector<Literal> outputs_;
  std::vector<bool> is_well_conditioned_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_TESTS_ORACLE_MUTATION_H_
