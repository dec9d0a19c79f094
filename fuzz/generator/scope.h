// A module and its computations while they are being generated.
#ifndef HLOCHECK_FUZZ_GENERATOR_SCOPE_H_
#define HLOCHECK_FUZZ_GENERATOR_SCOPE_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/theme.h"
#include "fuzz/generator/vocabulary.h"
#include "hlo/builder/builder.h"
#include "hlo/module.h"

namespace hlocheck::generator {

// What the scopes of one module share.
struct Draft {
  Choices& choices;
  const Vocabulary& vocabulary;
  const Theme theme;
  Module& module;

  // Growth stops once the module has this many instructions.
  int64_t max_instructions = choices.Between(13, 26);
  // No new array has more elements.
  int64_t max_elements = theme.max_elements;
  // The numbers in constants so far, for later ones to repeat or just miss.
  std::vector<int64_t> integers;
  std::vector<double> reals;
  // Computations of the form `op(x, y)`, for reductions to share.
  std::vector<Computation*> combiners;
  int open_attempts = 0;
  // Whether the entry's present chain has nothing but constants for operands.
  bool is_constant_chain = false;

  bool is_full() const {
    return choices.exhausted() || module.InstructionCount() >= max_instructions;
  }
};

// Whether recipes can work on a value: an array of a static shape.
inline bool IsPlainArray(const Instruction& value) {
  return value.shape().is_array() && value.shape().is_static();
}

// The op that computed a value, which may be one of its several results.
inline const Instruction& Maker(const Instruction& value) {
  return *(value.opcode() == Opcode::kGetTupleElement ? value.operand(0)
                                                      : &value);
}

// One computation. Any of its instructions may be an operand of the next.
class Scope {
 public:
  enum class Kind : uint8_t {
    kEntry,
    kCalled,  // Gains parameters as it needs them; the caller supplies them.
    kFused,   // Likewise, and holds no control flow.
    kClosed,  // Has the parameters that its owner gives it.
    kScalar,  // Likewise, and holds only elementwise ops on scalars.
  };

  // Adds the module's entry.
  explicit Scope(Draft& draft);
  // Adds a computation for `outer` to call.
  Scope(Scope& outer, std::string_view name, Kind kind);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  Draft& draft() const { return draft_; }
  Choices& choices() const { return draft_.choices; }
  const Theme& theme() const { return draft_.theme; }
  const Vocabulary& vocabulary() const { return draft_.vocabulary; }
  bool Allows(Opcode opcode) const { return vocabulary().Allows(opcode); }

  Kind kind() const { return kind_; }
  // 0 for the entry.
  int depth() const { return depth_; }
  Builder& builder() { return builder_; }
  Computation* computation() const { return builder_.computation(); }

  bool WantsConstants() const {
    return depth_ == 0 && draft_.is_constant_chain;
  }
  bool MayAddParameter() const;
  Instruction* AddParameter(Shape shape);

  // Any one of the instructions that are `wanted`, or null.
  Instruction* Find(absl::FunctionRef<bool(const Instruction&)> wanted);

  // Adds an instruction under its inferred shape, or returns null if it has
  // none. This is for edits, which may not fit; recipes use the builder.
  Instruction* TryAdd(Instruction instruction);

  // Returns what `add` does. If that is null, or if `add` went beyond the
  // vocabulary or the size of an array, takes back all that it added and
  // returns null. So no recipe has to ask before each op that it uses.
  Instruction* Attempt(absl::FunctionRef<Instruction*()> add);
  // Likewise, but holds `add` to nothing: for copies of a user's instructions.
  Instruction* AttemptUnchecked(absl::FunctionRef<Instruction*()> add);

  // Sets the root.
  Computation* Finish(Instruction* root);

 private:
  bool Admits(const Instruction& instruction) const;

  Draft& draft_;
  Kind kind_;
  int depth_;
  Builder builder_;
  int64_t parameter_count_ = 0;
};

}  // namespace hlocheck::generator

#endif  // HLOCHECK_FUZZ_GENERATOR_SCOPE_H_
