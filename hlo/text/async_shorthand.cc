#include "hlo/text/async_shorthand.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hlo/text/attribute_table.h"

namespace hlocheck {
namespace {

constexpr std::string_view kThreadKey = "async_execution_thread";

constexpr std::pair<std::string_view, Opcode> kSuffixes[] = {
    {"-start", Opcode::kAsyncStart},
    {"-update", Opcode::kAsyncUpdate},
    {"-done", Opcode::kAsyncDone},
};

bool CanBeWrapped(Opcode opcode) {
  return opcode != Opcode::kParameter && opcode != Opcode::kConstant &&
         !Name(opcode).starts_with("async-");
}

// XLA gives these to the start and to the wrapped instruction alike.
bool IsShared(std::string_view key) {
  return key == "backend_config" || key == "origin" || key == "statistics";
}

// Moves the start's share of the attributes out of `wrapped`.
Attributes TakeAttributesOfStart(WrittenOp& wrapped) {
  Attributes& all = wrapped.attributes;
  Attributes of_start = {.sharding = std::exchange(all.sharding, {}),
                         .frontend_attributes = all.frontend_attributes};
  if (!FindOwnAttribute(wrapped.opcode, "output_to_operand_aliasing"))
    of_start.output_to_operand_aliasing.swap(all.output_to_operand_aliasing);
  for (auto& entry : std::exchange(all.carried, {})) {
    const bool is_own =
        FindOwnAttribute(wrapped.opcode, entry.first) != nullptr;
    if (!is_own) of_start.carried.push_back(entry);
    if (is_own || IsShared(entry.first))
      all.carried.push_back(std::move(entry));
  }
  return of_start;
}

}  // namespace

std::optional<AsyncShorthand> AsyncShorthandNamed(std::string_view name) {
  for (const auto& [suffix, step] : kSuffixes) {
    if (!absl::ConsumeSuffix(&name, suffix)) continue;
    const std::optional<Opcode> wrapped = OpcodeNamed(name);
    if (!wrapped || !CanBeWrapped(*wrapped)) break;
    return AsyncShorthand{step, *wrapped};
  }
  return std::nullopt;
}

Instruction* AddWrappedStart(Assembler& assembler, WrittenOp& draft) {
  if (!draft.shape || !draft.shape->is_tuple() ||
      draft.shape->elements().size() < 2) {
    return assembler.Fail(
        draft,
        "an async start must have the shape ((operands), result, state)");
  }
  Computation* callee = assembler.AddUnnamedComputation("async_wrapped");
  WrittenOp start = {
      .computation = std::exchange(draft.computation, callee),
      .offset = draft.offset,
      .position = draft.position,
      .name = draft.name,
      .shape = draft.shape,
      .opcode = Opcode::kAsyncStart,
      .operands = draft.operands,
      .keys = {"calls"},
      .attributes = TakeAttributesOfStart(draft),
      .callees = {callee},
      .control_predecessors = std::exchange(draft.control_predecessors, {}),
      .metadata = draft.metadata,
  };
  if (const auto thread = FindCarried(start.attributes.carried, kThreadKey)) {
    callee->carried.emplace_back("execution_thread", *thread);
  }
  draft.shape = start.shape->element(1);
  draft.is_wrapped = true;
  for (int64_t i = 0; i < std::ssize(draft.operands); ++i) {
    draft.operands[i] = assembler.AddImpliedParameter(
        draft, *callee, i, draft.operands[i]->shape());
  }
  return assembler.Add(draft) == nullptr ? nullptr : assembler.Add(start);
}

Instruction* AddLaterStep(Assembler& assembler, WrittenOp& draft,
                          const Instruction& start,
                          std::optional<Opcode> wrapped) {
  const Opcode started = start.callee()->root()->opcode();
  if (wrapped && *wrapped != started) {
    return assembler.Fail(
        draft, absl::StrCat(start.name(), " starts ", Name(started), ", not ",
                            Name(*wrapped)));
  }
  if (!draft.callees.empty() && draft.callees[0] != start.callee()) {
    return assembler.Fail(
        draft, absl::StrCat(start.name(), " calls another computation"));
  }
  CarriedAttributes& carried = draft.attributes.carried;
  const std::string_view thread =
      FindCarried(start.attributes().carried, kThreadKey).value_or("\"main\"");
  if (FindCarried(carried, kThreadKey).value_or(thread) != thread) {
    return assembler.Fail(
        draft, absl::StrCat(start.name(), " runs on the thread ", thread));
  }
  draft.callees.clear();
  std::erase_if(carried,
                [](const auto& entry) { return entry.first == kThreadKey; });
  return assembler.Add(draft);
}

}  // namespace hlocheck
