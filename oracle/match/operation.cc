#include "oracle/match/operation.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "interpreter/ops/definitions.h"

namespace hlocheck {
namespace {

using enum Opcode;

// They say where an instruction came from, or how to compile it.
constexpr std::string_view kHints[] = {
    "async_execution_thread", "backend_config", "cross_program_prefetch_index",
    "inferred_dimension",     "is_composite",   "origin",
    "parameter_replication",  "schedule",       "statistics"};

// What means whatever its target or the host says, given its configuration.
bool IsOpaque(const Instruction& instruction) {
  return Family(instruction.opcode()) == OpFamily::kExternal ||
         Family(instruction.opcode()) == OpFamily::kEffect;
}

bool IsHint(const Instruction& instruction, std::string_view key) {
  if (key == "backend_config")
    return !IsOpaque(instruction) && instruction.opcode() != kWhile;
  return std::ranges::count(kHints, key) > 0;
}

std::shared_ptr<const Attributes> WithoutHints(const Instruction& instruction) {
  const Attributes& written = instruction.attributes();
  if (!written.sharding && !written.frontend_attributes &&
      written.carried.empty() && !written.channel_id)
    return {std::shared_ptr<void>(), &written};
  auto attributes = std::make_shared<Attributes>(written);
  attributes->sharding = {};
  if (!IsOpaque(instruction)) attributes->frontend_attributes = {};
  // Passes renumber these. Whether there is one tells what the groups hold.
  if (Family(instruction.opcode()) == OpFamily::kCollective &&
      written.channel_id)
    attributes->channel_id = 1;
  std::erase_if(attributes->carried, [&](const auto& attribute) {
    return IsHint(instruction, attribute.first);
  });
  std::ranges::sort(attributes->carried);
  return attributes;
}

std::vector<Shape> LayoutsRead(const Instruction& instruction,
                               const ModuleAttributes& module) {
  if (instruction.opcode() != kBitcast && instruction.opcode() != kCustomCall)
    return {};
  std::vector<Shape> shapes;
  // Until layouts are final, the constraints stand for the operands' own.
  const auto& constraints = instruction.attributes().operand_layout_constraints;
  if (constraints && !module.is_scheduled) {
    shapes = *constraints;
  } else {
    for (const Instruction* operand : instruction.operands())
      shapes.push_back(operand->shape());
  }
  shapes.push_back(instruction.shape());
  return shapes;
}

std::string ShardingText(const Instruction& instruction) {
  const auto& sharding = instruction.attributes().sharding;
  return sharding ? sharding.text() : "{}";
}

}  // namespace

Operation Operation::Of(const Instruction& instruction,
                        const ModuleAttributes& module) {
  // Between whole arrays and shards, a sharding says which device has what.
  std::string shardings;
  if (instruction.attributes().custom_call_target.starts_with("SPMD")) {
    for (const Instruction* operand : instruction.operands())
      shardings += ShardingText(*operand);
    shardings += ShardingText(instruction);
  }
  return {.opcode = instruction.opcode(),
          .shape = instruction.shape().WithDefaultLayout(),
          .name = std::move(shardings),
          .attributes = WithoutHints(instruction),
          .layouts = LayoutsRead(instruction, module)};
}

bool Operation::operator==(const Operation& other) const {
  return opcode == other.opcode && index == other.index &&
         shape == other.shape && name == other.name &&
         layouts == other.layouts &&
         (attributes == other.attributes ||
          (attributes && other.attributes && *attributes == *other.attributes));
}

bool IsIdentity(const Instruction& instruction) {
  return ops::DefinitionOf(instruction).role == ops::Role::kIdentity &&
         instruction.opcode() != kAsyncUpdate &&
         instruction.operand_count() == 1 &&
         instruction.shape().WithDefaultLayout() ==
             instruction.operand(0)->shape().WithDefaultLayout();
}

bool MustRun(const Instruction& instruction) {
  // Nobody can tell whether a random number that goes unused was drawn.
  if (Family(instruction.opcode()) == OpFamily::kEffect)
    return instruction.opcode() != kRng;
  return instruction.attributes().custom_call_has_side_effect &&
         !IsIdentity(instruction);
}

bool IsElidedConstant(const Instruction& instruction) {
  return instruction.opcode() == kConstant && !instruction.attributes().literal;
}

std::string DescribeOperation(const Instruction& instruction) {
  if (IsElidedConstant(instruction))
    return "an elided constant (--xla_dump_large_constants=true prints it)";
  std::string text(Name(instruction.opcode()));
  if (instruction.opcode() == kCustomCall)
    absl::StrAppend(&text, " ", instruction.attributes().custom_call_target);
  return text;
}

}  // namespace hlocheck
