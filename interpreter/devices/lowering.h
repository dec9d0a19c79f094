// Turns code for several devices into one plain computation, in which each op
// stands once for each different thing that the devices do with it.
#ifndef HLOCHECK_INTERPRETER_DEVICES_LOWERING_H_
#define HLOCHECK_INTERPRETER_DEVICES_LOWERING_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "interpreter/devices/collectives.h"
#include "interpreter/devices/emitter.h"
#include "interpreter/devices/topology.h"

namespace hlocheck::devices {

// Errors:
//   kFailedPrecondition  a collective cannot complete, or fits no such devices
//   kUnimplemented       a form that has no meaning here
//   kResourceExhausted   the plain module would be too long
class Lowering {
 public:
  explicit Lowering(const Topology& topology);

  // Of the plain module's entry. The caller adds its parameters.
  Emitter& emit() { return entry_; }

  // What every device gets from a computation, given its parameters' leaves.
  absl::StatusOr<Leaves> Call(const Computation& computation,
                              const Leaves& arguments);

  std::unique_ptr<Module> Finish(Instruction* root);
  const Originals& originals() const { return originals_; }

 private:
  // Where ops go, and for each device whether it runs them: the devices take
  // every branch and every trip together, and keep only what is their own.
  struct Scope {
    Emitter& emit;
    PerDevice runs;
  };
  using Body =
      absl::FunctionRef<absl::StatusOr<Leaves>(const Leaves&, Emitter&)>;

  absl::StatusOr<Leaves> Inline(const Computation& computation,
                                const Leaves& arguments, const Scope& scope);
  absl::StatusOr<Leaves> Lower(const Instruction& op, Leaves operands,
                               const ModuleAttributes& module,
                               const Scope& scope);
  Leaves OnEachDevice(const Instruction& op, const Leaves& operands,
                      Emitter& emit);
  absl::StatusOr<Leaves> Exchange(const Instruction& op, const Leaves& operands,
                                  const Scope& scope);
  absl::StatusOr<Leaves> CrossBorder(const Instruction& border, Leaves operands,
                                     const ModuleAttributes& module,
                                     Emitter& emit) const;
  Instruction* AddFor(const Instruction& op, int64_t device,
                      Instruction instruction, Emitter& emit);
  Computation* CopyOf(const Computation& callee);
  bool MustInline(const Instruction& op, const Scope& scope);

  // control_flow.cc
  absl::StatusOr<Leaves> Conditional(const Instruction& op,
                                     const Leaves& operands,
                                     const Scope& scope);
  absl::StatusOr<Leaves> While(const Instruction& op, const Leaves& inits,
                               const Scope& scope);
  absl::StatusOr<Leaves> MaskedWhile(const Instruction& op, Leaves inits,
                                     const Scope& scope);
  // No leaves if the condition may differ between devices.
  absl::StatusOr<Leaves> Loop(const Instruction& op, const Leaves& inits,
                              Body condition, Body body, Emitter& emit);
  PerDevice Always(Emitter& emit) const;

  struct Contents {
    bool depends_on_device = false;
    bool has_loop = false;
  };
  Contents ContentsOf(const Instruction& op);

  Topology topology_;
  std::unique_ptr<Module> module_ = std::make_unique<Module>();
  Originals originals_;
  Emitter entry_{module_->AddComputation("devices"), originals_};
  absl::flat_hash_map<const Computation*, Computation*> copies_;
  absl::flat_hash_map<const Computation*, Contents> contents_;
  absl::flat_hash_map<std::string, int64_t> names_;
  int64_t steps_ = 0;
};

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_LOWERING_H_
