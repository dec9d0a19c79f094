#include "hlo/text/printer.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "hlo/text/attribute_table.h"
#include "hlo/text/literal_text.h"

namespace hlocheck {
namespace {

// Words that XLA does not read as a name unless a `%` precedes them.
constexpr std::string_view kKeywords[] = {
    "ENTRY",       "FileLocations",
    "FileNames",   "FunctionNames",
    "HloModule",   "ROOT",
    "StackFrames", "false",
    "inf",         "last_tile_dim_replicate",
    "manual",      "maximal",
    "nan",         "replicated",
    "shard_as",    "shard_like",
    "true",        "unknown",
    "unreduced",
};
static_assert(std::ranges::is_sorted(kKeywords));

void AppendName(std::string_view name, std::string& out) {
  // No keyword ends in a digit, and nearly every name does.
  const bool is_numbered = !name.empty() && name.back() <= '9';
  if (!is_numbered && std::ranges::binary_search(kKeywords, name)) out += '%';
  out += name;
}

// Modules and computations may be named as types are; instructions never.
void AppendGlobalName(std::string_view name, std::string& out) {
  if (ElementTypeNamed(name)) out += '%';
  AppendName(name, out);
}

void AppendName(const Instruction* instruction, std::string& out) {
  AppendName(instruction->name(), out);
}

void AppendName(const Computation* computation, std::string& out) {
  AppendGlobalName(computation->name(), out);
}

template <typename List>
void AppendNames(const List& list, std::string& out) {
  std::string_view separator;
  for (const auto* named : list) {
    out += std::exchange(separator, ", ");
    AppendName(named, out);
  }
}

void AppendKey(std::string_view key, std::string& out) {
  out.append(", ").append(key) += '=';
}

void AppendCarried(const CarriedAttributes& carried, std::string& out) {
  for (const auto& [key, value] : carried) {
    AppendKey(key, out);
    out += value;
  }
}

// Whether an optional attribute lists the callees. A conditional and a
// custom-call each have two ways to.
bool ListsCallees(const Instruction& instruction,
                  const AttributeSyntax& syntax) {
  if (instruction.callees().empty()) return false;
  const bool one_by_one = instruction.opcode() == Opcode::kConditional &&
                          instruction.operand_count() > 0 &&
                          instruction.operand(0)->type() == ElementType::kPred;
  return one_by_one == (syntax.kind == AttributeSyntax::Kind::kCallee);
}

void AppendAttribute(const Instruction& instruction,
                     const OpcodeAttribute& attribute, std::string& out) {
  const AttributeSyntax& syntax = *attribute.syntax;
  switch (syntax.kind) {
    case AttributeSyntax::Kind::kField:
      if (!attribute.required && syntax.is_default(instruction.attributes()))
        return;
      AppendKey(syntax.key, out);
      return syntax.append(instruction.attributes(), out);
    case AttributeSyntax::Kind::kCallee:
      // A faulty pass may have left a callee out; its module is printed too.
      if (syntax.callee >= std::ssize(instruction.callees())) return;
      if (!attribute.required && !ListsCallees(instruction, syntax)) return;
      AppendKey(syntax.key, out);
      return AppendName(instruction.callee(syntax.callee), out);
    case AttributeSyntax::Kind::kCallees:
      if (!ListsCallees(instruction, syntax)) return;
      AppendKey(syntax.key, out);
      out += '{';
      AppendNames(instruction.callees(), out);
      out += '}';
      return;
    case AttributeSyntax::Kind::kCarried:
      return;  // These are printed together, in the order written.
  }
}

void AppendArguments(const Instruction& instruction, std::string& out) {
  const Attributes& attributes = instruction.attributes();
  if (instruction.opcode() == Opcode::kParameter) {
    absl::StrAppend(&out, attributes.index);
  } else if (instruction.opcode() != Opcode::kConstant) {
    AppendNames(instruction.operands(), out);
  } else if (attributes.literal) {
    AppendLiteral(*attributes.literal, out);
  } else {
    AppendElidedLiteral(instruction.shape(), out);
  }
}

void AppendInstruction(const Instruction& instruction, std::string& out) {
  AppendName(&instruction, out);
  const Opcode written = instruction.opcode() == Opcode::kSparseConvolution
                             ? Opcode::kConvolution
                             : instruction.opcode();
  absl::StrAppend(&out, " = ", instruction.shape().ToString(), " ",
                  Name(written), "(");
  AppendArguments(instruction, out);
  out += ')';
  for (const OpcodeAttribute& attribute : AttributesOf(instruction.opcode())) {
    AppendAttribute(instruction, attribute, out);
  }
  for (const AttributeSyntax& syntax : CommonAttributes()) {
    AppendAttribute(instruction, {&syntax, /*required=*/false}, out);
  }
  AppendCarried(instruction.attributes().carried, out);
  if (!instruction.control_predecessors().empty()) {
    out += ", control-predecessors={";
    AppendNames(instruction.control_predecessors(), out);
    out += '}';
  }
  if (!instruction.metadata().empty()) {
    AppendKey("metadata", out);
    out += instruction.metadata();
  }
}

// Tools count instructions by " = ". Elsewhere it can be in a string, where an
// escape means the same, or between tokens, which need no spaces.
std::string WithoutSpacedEquals(std::string text) {
  if (text.find(" = ") == std::string::npos) return text;
  std::string out;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '=' && out.ends_with(' ') && text[i + 1] == ' ') {
      if (quote == 0) out.erase(out.find_last_not_of(' ') + 1);
      out += quote == 0 ? "=" : "\\075";
      continue;
    }
    out += c;
    if (quote != 0 && c == '\\') {
      out += text[++i];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    }
  }
  return out;
}

std::string HeaderText(const ModuleHeader& header) {
  std::string out = "HloModule ";
  AppendGlobalName(header.name, out);
  if (header.entry_layout) {
    absl::StrAppend(&out, ", entry_computation_layout={",
                    Shape::Tuple(header.entry_layout->parameters), "->",
                    header.entry_layout->result, "}");
  }
  AppendModuleFields(header.attributes, out);
  AppendCarried(header.attributes.carried, out);
  out += '\n';
  if (header.stack_frames) absl::StrAppend(&out, "\n", *header.stack_frames);
  return WithoutSpacedEquals(std::move(out));
}

void AppendComputation(const Computation& computation, std::string& out) {
  AppendName(&computation, out);
  out += " {\n";
  for (const Instruction* instruction : computation.instructions()) {
    out += instruction == computation.root() ? "  ROOT " : "  ";
    AppendInstruction(*instruction, out);
    out += '\n';
  }
  std::string end = "}";
  AppendCarried(computation.carried, end);
  absl::StrAppend(&out, WithoutSpacedEquals(std::move(end)), "\n");
}

}  // namespace

std::string PrintModule(const Module& module) {
  std::string out = HeaderText(module.header);
  for (const Computation* computation : module.CalleesFirst()) {
    out += computation == module.entry() ? "\nENTRY " : "\n";
    AppendComputation(*computation, out);
  }
  return out;
}

std::string PrintInstruction(const Instruction& instruction) {
  std::string out;
  AppendInstruction(instruction, out);
  return out;
}

}  // namespace hlocheck
