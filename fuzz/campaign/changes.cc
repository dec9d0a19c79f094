#include "fuzz/campaign/changes.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "hlo/text/attribute_table.h"
#include "hlo/text/printer.h"
#include "interpreter/devices/topology.h"
#include "oracle/match/correspondence.h"

namespace hlocheck {
namespace {

using Changes = std::set<std::string>;

std::vector<const Instruction*> InstructionsOf(const Module& module) {
  std::vector<const Instruction*> all;
  for (const Computation* computation : module.computations())
    all.insert(all.end(), computation->instructions().begin(),
               computation->instructions().end());
  return all;
}

// Each `key=value` as it is printed, a window's own keys among them.
std::map<std::string, std::string> PrintedAttributes(
    const Instruction& instruction) {
  const std::string text = PrintInstruction(
      Instruction(instruction.opcode(), Shape(), instruction.operands(),
                  instruction.attributes(), instruction.callees()));
  std::map<std::string, std::string> attributes;
  std::string key;
  for (const std::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" ,{}"), absl::SkipEmpty())) {
    if (word.find('=') != word.npos) key = word.substr(0, word.find('='));
    if (!key.empty()) absl::StrAppend(&attributes[key], word, " ");
  }
  return attributes;
}

// The value of an attribute that is one of a few words; "none" if it is absent;
// and empty for a number, a list or a name, which vary with the module.
std::string WordOf(const Instruction& instruction, const std::string& key) {
  const std::string printed = PrintedAttributes(instruction)[key];
  if (printed.empty()) return "none";
  const std::string word =
      printed.substr(key.size() + 1, printed.size() - key.size() - 2);
  const AttributeSyntax* syntax = FindOwnAttribute(instruction.opcode(), key);
  return syntax != nullptr && syntax->kind == AttributeSyntax::Kind::kField &&
                 key != "dim_labels" && absl::ascii_isalpha(word[0])
             ? word
             : "";
}

void CompareAttributes(const Instruction& before, const Instruction& after,
                       Changes& changes) {
  if (before.opcode() == Opcode::kConstant) {
    if (before.attributes().literal != after.attributes().literal) {
      changes.insert("constant");
    }
    return;
  }
  if (before.opcode() == Opcode::kParameter) return;
  std::vector<std::pair<std::string, std::string>> differing;
  std::ranges::set_symmetric_difference(PrintedAttributes(before),
                                        PrintedAttributes(after),
                                        std::back_inserter(differing));
  // Without the opcode: one mistake in an attribute shows in all that have it.
  for (const auto& [key, value] : differing) {
    const std::string from = WordOf(before, key);
    const std::string to = WordOf(after, key);
    changes.insert(
        from.empty() || to.empty()
            ? "attribute " + key
            : absl::StrCat("attribute ", key, " ", from, " to ", to));
  }
}

void CompareNamesakes(const Instruction& before, const Instruction& after,
                      Changes& changes) {
  if (before.opcode() != after.opcode()) {
    changes.insert(
        absl::StrCat(Name(before.opcode()), " to ", Name(after.opcode())));
    return;
  }
  if (!std::ranges::equal(before.operands(), after.operands(), {},
                          &Instruction::name, &Instruction::name)) {
    changes.insert(absl::StrCat("operands of ", Name(before.opcode())));
  }
  if (!Compatible(before.shape(), after.shape())) {
    changes.insert("shape");
    return;
  }
  if (before.shape() != after.shape()) changes.insert("layout");
  CompareAttributes(before, after, changes);
}

// A rewrite needs these to wire up whatever it does, so they tell nothing.
bool IsPlumbing(Opcode opcode) {
  return Family(opcode) == OpFamily::kSource || opcode == Opcode::kBroadcast ||
         opcode == Opcode::kTuple || opcode == Opcode::kGetTupleElement;
}

// Those for which the partitioner has code of its own.
void AddRareAttributes(const Attributes& attributes, Changes& kinds) {
  const auto add_if = [&](bool holds, const char* kind) {
    if (holds) kinds.insert(kind);
  };
  for (const PadDim& dim : attributes.padding) {
    add_if(dim.low < 0 || dim.high < 0, "with negative padding");
    add_if(dim.interior > 0, "with interior padding");
  }
  for (const WindowDim& dim : attributes.window) {
    add_if(dim.pad_low < 0 || dim.pad_high < 0, "with negative padding");
    add_if(dim.stride > 1, "with a stride");
    add_if(dim.base_dilation > 1, "with lhs_dilate");
    add_if(dim.window_dilation > 1, "with rhs_dilate");
    add_if(dim.reversed, "with rhs_reversal");
  }
  for (const SliceDim& dim : attributes.slice)
    add_if(dim.stride > 1, "with a stride");
  add_if(attributes.feature_group_count > 1, "with feature groups");
  add_if(attributes.batch_group_count > 1, "with batch groups");
}

void AddPartitioned(const Instruction& op, Changes& kinds) {
  // Those two carry the shardings.
  if (IsPlumbing(op.opcode()) || op.opcode() == Opcode::kCopy ||
      op.opcode() == Opcode::kCustomCall)
    return;
  kinds.insert(absl::StrCat("with ", Name(op.opcode())));
  AddRareAttributes(op.attributes(), kinds);
}

const Instruction* Find(const Module& module, std::string_view name) {
  const std::vector<const Instruction*> all = InstructionsOf(module);
  const auto found = std::ranges::find(all, name, &Instruction::name);
  return found == all.end() ? nullptr : *found;
}

int64_t CountOutsideLoops(const Module& module) {
  return std::ranges::count_if(module.entry()->instructions(),
                               [](const Instruction* instruction) {
                                 return !IsPlumbing(instruction->opcode()) &&
                                        instruction->opcode() != Opcode::kWhile;
                               });
}

}  // namespace

std::set<std::string> KindsOfChange(const Module& before, const Module& after) {
  Changes changes;
  const Correspondence correspondence(before, after);
  // What was renamed and changed its operands cancels out.
  std::map<Opcode, int64_t> gained;
  for (const Instruction* instruction : InstructionsOf(before)) {
    const Instruction* counterpart = correspondence.CounterpartOf(*instruction);
    if (counterpart == nullptr) {
      --gained[instruction->opcode()];
    } else if (counterpart->name() == instruction->name()) {
      CompareNamesakes(*instruction, *counterpart, changes);
    }
  }
  for (const Instruction* instruction : InstructionsOf(after)) {
    if (correspondence.CounterpartOf(*instruction) == nullptr)
      ++gained[instruction->opcode()];
  }
  for (const auto& [opcode, count] : gained) {
    if (count == 0 || IsPlumbing(opcode)) continue;
    changes.insert(
        absl::StrCat(count > 0 ? "added " : "removed ", Name(opcode)));
  }
  if (changes.empty()) changes.insert("wiring");
  return changes;
}

std::set<std::string> KindsOfOp(const Module& module) {
  std::set<std::string> kinds;
  for (const Instruction* instruction : InstructionsOf(module)) {
    if (!IsPlumbing(instruction->opcode()))
      kinds.insert(absl::StrCat("with ", Name(instruction->opcode())));
  }
  return kinds;
}

std::set<std::string> KindsOfPartitioning(const Module& whole,
                                          const Module& parts) {
  std::set<std::string> kinds;
  for (const Instruction* op : whole.entry()->instructions())
    AddPartitioned(*op, kinds);
  for (const Instruction* op : InstructionsOf(parts)) {
    // Gathering a result says nothing of how it was computed.
    if (devices::Communicates(*op) && op->opcode() != Opcode::kAllGather)
      kinds.insert(absl::StrCat("by ", Name(op->opcode())));
  }
  if (kinds.empty()) kinds.insert("wiring");
  return kinds;
}

std::set<std::string> KindsOfPartitioning(const Module& whole,
                                          std::string_view op) {
  std::set<std::string> kinds;
  if (const Instruction* named = Find(whole, op)) AddPartitioned(*named, kinds);
  return kinds;
}

std::set<std::string> KindsOfKernel(const Module& module,
                                    std::string_view kernel) {
  const Instruction* named = Find(module, kernel);
  if (named == nullptr) return {};
  if (named->opcode() != Opcode::kFusion)
    return {absl::StrCat("removed ", Name(named->opcode()))};
  std::set<std::string> kinds;
  for (const Instruction* op : named->callee()->instructions()) {
    // Those come and go with the layouts.
    if (op->opcode() != Opcode::kCopy && op->opcode() != Opcode::kBitcast)
      kinds.insert(absl::StrCat("removed ", Name(op->opcode())));
  }
  return kinds;
}

std::set<std::string> RareKindsOfType(const Module& module) {
  std::set<std::string> kinds;
  for (const Instruction* instruction : InstructionsOf(module)) {
    const ElementType type = instruction->type();
    if (IsComplex(type)) kinds.insert("with complex numbers");
    if (IsInteger(type) && BitWidth(type) < 8)
      kinds.insert("with sub-byte integers");
    if (IsInteger(type) && (BitWidth(type) == 8 || BitWidth(type) == 16))
      kinds.insert("with narrow integers");
    if (IsFloat(type) && BitWidth(type) <= 8) kinds.insert("with small floats");
    const Shape& shape = instruction->shape();
    if (shape.is_array() && shape.element_count() == 0)
      kinds.insert("with empty arrays");
  }
  return kinds;
}

std::set<std::string> KindsOfLoop(const Module& before, const Module& after) {
  std::set<std::string> kinds;
  for (const Instruction* instruction : InstructionsOf(before)) {
    if (instruction->opcode() != Opcode::kWhile) continue;
    const Instruction& test = *instruction->callee(0)->root();
    if (test.opcode() != Opcode::kCompare) continue;
    kinds.insert(absl::StrCat(
        "with a loop on ",
        absl::StripAsciiWhitespace(PrintedAttributes(test)["direction"])));
  }
  if (!kinds.empty() && CountOutsideLoops(after) > CountOutsideLoops(before))
    kinds.insert("inlined a loop");
  return kinds;
}

}  // namespace hlocheck
