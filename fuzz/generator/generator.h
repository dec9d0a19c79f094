// Random modules that are valid by construction. See docs/generator.md.
#ifndef HLOCHECK_FUZZ_GENERATOR_GENERATOR_H_
#define HLOCHECK_FUZZ_GENERATOR_GENERATOR_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "hlo/element_type.h"
#include "hlo/module.h"
#include "hlo/opcode.h"

namespace hlocheck {

struct GeneratorOptions {
  // All that a module may hold, beside parameters and constants. An empty list
  // allows whatever the interpreter runs.
  std::vector<Opcode> ops;
  std::vector<ElementType> types;
  // Verified modules. If there are any, each result is a mutation of one. What
  // it keeps of its original is not held to `ops` and `types`.
  std::vector<std::shared_ptr<const Module>> corpus;
  // With no corpus: one module in this many is a layer of a neural network,
  // and one in this many has an array of up to 65,536 rows. 0 is none.
  int64_t layers = 0;
  int64_t large_arrays = 0;
  // With several, modules get random shardings over so many partitions.
  int64_t devices = 1;
};

// Immutable and cheap to copy; any number of threads may share one.
class Generator {
 public:
  // With the default options.
  Generator();
  // Fails, naming the cause, if the options allow nothing to be generated or
  // name an op that cannot be.
  static absl::StatusOr<Generator> Create(GeneratorOptions options);

  // The same options and seed give the same module on every machine. For the
  // i-th module of a run, pass MixSeed(seed, i).
  std::unique_ptr<Module> FromSeed(uint64_t seed) const;
  // Any bytes give a module; fewer and smaller bytes give a simpler one.
  std::unique_ptr<Module> FromBytes(std::string_view bytes) const;

  // What its modules may hold, in the order of the enums.
  std::vector<Opcode> ops() const;
  std::vector<ElementType> types() const;

 private:
  struct Setup;
  explicit Generator(std::shared_ptr<const Setup> setup);

  std::shared_ptr<const Setup> setup_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_GENERATOR_GENERATOR_H_
