// Instructions, the computations that hold them, and the module.
#ifndef HLOCHECK_HLO_MODULE_H_
#define HLOCHECK_HLO_MODULE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "hlo/attributes.h"
#include "hlo/opcode.h"
#include "hlo/shape.h"

namespace hlocheck {

class Computation;
class Instruction;
class Module;

using InstructionList = absl::InlinedVector<Instruction*, 3>;
using ComputationList = absl::InlinedVector<Computation*, 2>;

// A place in HLO text, counted from 1; 0 for what no text holds.
struct TextPosition {
  int32_t line = 0;
  int32_t column = 0;
};

// A copy has the same operands and callees, and is in no computation until it
// is added to one.
class Instruction {
 public:
  Instruction(Opcode opcode, Shape shape, InstructionList operands = {})
      : opcode_(opcode),
        shape_(std::move(shape)),
        operands_(std::move(operands)) {}
  Instruction(Opcode opcode, Shape shape, InstructionList operands,
              Attributes attributes, ComputationList callees = {});

  Opcode opcode() const { return opcode_; }
  const Shape& shape() const { return shape_; }
  ElementType type() const { return shape_.type(); }
  // Without `%`. Unique in its computation.
  const std::string& name() const { return name_; }
  // The position in its computation: a key for tables that are vectors.
  int32_t id() const { return id_; }

  const InstructionList& operands() const { return operands_; }
  Instruction* operand(int64_t i) const { return operands_[i]; }
  int64_t operand_count() const { return std::ssize(operands_); }

  // while: {condition, body}. select-and-scatter: {select, scatter}.
  // conditional: the branches, the true one first.
  const ComputationList& callees() const { return callees_; }
  Computation* callee(int64_t i = 0) const { return callees_[i]; }

  const Attributes& attributes() const { return *attributes_; }
  const Dims& dimensions() const { return attributes_->dimensions; }

  const std::vector<Instruction*>& control_predecessors() const {
    return control_predecessors_;
  }
  // The value of `metadata=`, as written, or empty.
  std::string_view metadata() const {
    return metadata_ ? std::string_view(*metadata_) : std::string_view();
  }
  TextPosition position() const { return position_; }

  void set_opcode(Opcode opcode) { opcode_ = opcode; }
  void set_shape(Shape shape) { shape_ = std::move(shape); }
  // Only before it is added to a computation.
  void set_name(std::string name) { name_ = std::move(name); }
  InstructionList& mutable_operands() { return operands_; }
  ComputationList& mutable_callees() { return callees_; }
  std::vector<Instruction*>& mutable_control_predecessors() {
    return control_predecessors_;
  }
  void set_attributes(Attributes attributes);
  void set_metadata(std::string metadata);
  void CopyMetadataFrom(const Instruction& other) {
    metadata_ = other.metadata_;
  }
  void set_position(TextPosition position) { position_ = position; }

 private:
  friend class Computation;
  static std::shared_ptr<const Attributes> NoAttributes();

  Opcode opcode_;
  int32_t id_ = -1;
  TextPosition position_;
  Shape shape_;
  InstructionList operands_;
  ComputationList callees_;
  // Immutable, so that copies share them.
  std::shared_ptr<const Attributes> attributes_ = NoAttributes();
  std::shared_ptr<const std::string> metadata_;
  std::string name_;
  std::vector<Instruction*> control_predecessors_;
};

// A list of instructions in which each comes after its operands and control
// predecessors, so that every walk is a loop. No list of users is kept:
// Rewrite redirects them as it goes.
class Computation {
 public:
  Computation(const Computation&) = delete;
  Computation& operator=(const Computation&) = delete;
  ~Computation();

  const std::string& name() const { return name_; }
  Module& module() const { return *module_; }
  // The position in its module: a key for tables that are vectors.
  int32_t id() const { return id_; }

  const std::vector<Instruction*>& instructions() const {
    return instructions_;
  }
  int64_t size() const { return std::ssize(instructions_); }
  // The last instruction, unless another was set.
  Instruction* root() const { return root_ ? root_ : instructions_.back(); }
  void set_root(Instruction* root) { root_ = root; }
  // In order of their numbers.
  std::vector<Instruction*> Parameters() const;

  // Appends an instruction. One with no name gets a fresh one.
  Instruction* Add(Instruction instruction);
  // Appends a copy, under a fresh name, of an instruction of any computation,
  // with these operands and no control predecessors.
  Instruction* AddCopy(const Instruction& original, InstructionList operands);

  // Visits each instruction in order. `visit` may Add instructions, which are
  // not visited, and then either
  //  - returns a replacement, which takes over every later use and the root;
  //    the new instructions follow the visited one and may use it; or
  //  - returns null, having perhaps edited the instruction in place; the new
  //    instructions precede it, and it may use them.
  // A replaced instruction stays, unused, until RemoveDead. While this runs,
  // instructions() lists only what precedes the visited one, and ids keep
  // their values, a new instruction taking the next unused one.
  // Returns whether anything was replaced.
  bool Rewrite(absl::FunctionRef<Instruction*(Instruction&)> visit);

  // By id: how often each instruction is an operand, plus one for the root.
  std::vector<int32_t> UseCounts() const;
  // By id: whether the root depends on each instruction's value.
  std::vector<bool> FeedsRoot() const;
  // Removes what neither the root nor an effect depends on, but no parameter.
  // Returns whether anything went.
  bool RemoveDead();
  // Removes instructions that none of the others uses as an operand.
  void RemoveIf(absl::FunctionRef<bool(const Instruction&)> remove);

  // What follows the closing brace, such as execution_thread.
  CarriedAttributes carried;

 private:
  friend class Module;
  Computation(Module* module, std::string name, int32_t id)
      : module_(module), name_(std::move(name)), id_(id) {}
  void Renumber();

  Module* module_;
  std::string name_;
  int32_t id_;
  int32_t next_id_ = 0;
  std::vector<Instruction*> instructions_;  // Owned.
  Instruction* root_ = nullptr;
};

// entry_computation_layout.
struct ProgramShape {
  std::vector<Shape> parameters;
  Shape result;
  bool operator==(const ProgramShape&) const = default;
};

// What a module has beside its computations.
struct ModuleHeader {
  std::string name = "module";
  // The file that it was read from, for messages.
  std::string file;
  std::optional<ProgramShape> entry_layout;
  ModuleAttributes attributes;
  // FileNames, FunctionNames, FileLocations and StackFrames, as text.
  std::shared_ptr<const std::string> stack_frames;
};

class Module {
 public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  // Keeps every name and id.
  std::unique_ptr<Module> Clone() const;

  // In order of creation.
  const std::vector<Computation*>& computations() const {
    return computations_;
  }
  // The last computation, unless another was set. Set it before adding more.
  Computation* entry() const { return entry_ ? entry_ : computations_.back(); }
  void set_entry(Computation* entry) { entry_ = entry; }

  // Adds an empty computation. The caller keeps names unique; see FreshName.
  Computation* AddComputation(std::string name);
  // Adds, under a fresh name, a copy of one of this module's computations, with
  // the same callees.
  Computation* AddCopy(const Computation& original);
  // Likewise for a computation of any module, copying its callees too.
  Computation* AddDeepCopy(const Computation& original);
  // `stem.N`, which nothing in the module is called yet.
  std::string FreshName(std::string_view stem);

  // Every computation, each after those that it calls.
  std::vector<Computation*> CalleesFirst() const;
  // Removes those that the entry does not reach. Returns whether any went.
  bool RemoveUnusedComputations();
  int64_t InstructionCount() const;

  ModuleHeader header;

 private:
  friend class Computation;
  // Keeps FreshName clear of `name`.
  void Reserve(std::string_view name);
  // Fills the empty `copy`, with the same callees.
  static void CopyInstructions(const Computation& original, Computation& copy);

  std::vector<Computation*> computations_;  // Owned.
  Computation* entry_ = nullptr;
  int64_t next_suffix_ = 1;
};

// Whether running the instruction, or anything that it calls, does more than
// give a value.
bool HasEffect(const Instruction& instruction);

// `root` and all that it calls, each after its callees.
std::vector<Computation*> ReachedFrom(const Computation& root);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_MODULE_H_
