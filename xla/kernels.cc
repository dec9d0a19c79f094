#include "xla/kernels.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "hlo/builder/builder.h"
#include "interpreter/library/lower.h"

namespace hlocheck::xla {
namespace {

using enum Opcode;

bool IsControlFlow(const Instruction& op) {
  return op.opcode() == kCall || op.opcode() == kWhile ||
         op.opcode() == kConditional;
}

bool IsKernel(const Instruction& op) {
  const auto is_array = [](const Shape& shape) { return shape.is_array(); };
  const Opcode opcode = op.opcode();
  return !IsControlFlow(op) && Family(opcode) != OpFamily::kTuple &&
         Family(opcode) != OpFamily::kOrdering && opcode != kParameter &&
         opcode != kConstant && opcode != kBitcast && opcode != kCopy &&
         std::ranges::all_of(op.operands(), is_array, &Instruction::shape) &&
         std::ranges::all_of(op.shape().elements(), is_array);
}

// The entry, and what its control flow calls.
void AddSequential(const Computation& computation,
                   absl::flat_hash_set<int32_t>& ids) {
  if (!ids.insert(computation.id()).second) return;
  for (const Instruction* op : computation.instructions()) {
    if (!IsControlFlow(*op)) continue;
    for (const Computation* callee : op->callees()) AddSequential(*callee, ids);
  }
}

Shape RowMajor(const Shape& shape) {
  return shape.WithLayout(DefaultLayout(shape.rank()), shape.layout_details());
}

// Those that nothing reads may be scratch memory.
bool IsRead(const Instruction& tuple, int64_t element,
            const Computation& holder) {
  return holder.root() == &tuple ||
         std::ranges::any_of(
             holder.instructions(), [&](const Instruction* user) {
               return std::ranges::count(user->operands(), &tuple) > 0 &&
                      (user->opcode() != kGetTupleElement ||
                       user->attributes().index == element);
             });
}

std::unique_ptr<Module> Alone(const Instruction& kernel,
                              const Computation& holder) {
  auto module = std::make_unique<Module>();
  module->header.name = "region";
  module->header.stack_frames = holder.module().header.stack_frames;
  Instruction copy = kernel;
  for (Computation*& callee : copy.mutable_callees())
    callee = module->AddDeepCopy(*callee);
  Builder b(module->AddComputation("main"));
  module->set_entry(b.computation());
  for (int64_t k = 0; Instruction*& operand : copy.mutable_operands()) {
    Instruction* parameter = b.Parameter(k++, RowMajor(operand->shape()));
    operand = b.AddWithShape(kCopy, operand->shape(), {parameter});
  }
  copy.mutable_control_predecessors().clear();
  Instruction* value = b.computation()->Add(std::move(copy));
  const auto row_major = [&](Instruction* array) {
    return b.AddWithShape(kCopy, RowMajor(array->shape()), {array});
  };
  InstructionList results;
  for (int64_t k = 0; k < std::ssize(kernel.shape().elements()); ++k) {
    if (IsRead(kernel, k, holder))
      results.push_back(row_major(b.GetTupleElement(value, k)));
  }
  b.computation()->set_root(value->shape().is_array() ? row_major(value)
                            : results.size() == 1     ? results[0]
                                                      : b.Tuple(results));
  return module;
}

}  // namespace

std::vector<Kernel> KernelsOf(const Module& last, const Arguments& input,
                              const InterpreterOptions& options) {
  absl::flat_hash_set<int32_t> sequential;
  AddSequential(*last.entry(), sequential);
  // Lowering keeps each instruction in its place.
  const WithLibraryCallsLowered plain(last, nullptr);
  absl::flat_hash_map<const Instruction*, const Computation*> holders;
  for (const int32_t id : sequential) {
    for (const Instruction* op : plain->computations()[id]->instructions())
      holders[op] = last.computations()[id];
  }

  std::vector<Kernel> kernels;
  absl::flat_hash_map<const Instruction*, size_t> places;
  absl::flat_hash_map<const Instruction*, Literal> values;
  const Observer observer = [&](const Instruction& op, const Literal& value) {
    const auto holder = holders.find(&op);
    if (holder == holders.end()) return;
    const Instruction& original = *holder->second->instructions()[op.id()];
    values[&op] = value;
    if (!IsKernel(original)) return;
    if (places.try_emplace(&op, kernels.size()).second)
      kernels.push_back({op.name(), Alone(original, *holder->second)});
    std::vector<Arguments>& inputs = kernels[places[&op]].inputs;
    if (inputs.size() == 2) inputs.pop_back();
    inputs.emplace_back();
    for (const Instruction* operand : op.operands())
      inputs.back().push_back(values[operand]);
  };
  Interpreter(options).Run(*plain->entry(), input, observer).IgnoreError();
  return kernels;
}

}  // namespace hlocheck::xla
