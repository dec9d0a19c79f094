// Reads the HLO text of 2018 into today's ops.
#ifndef HLOCHECK_HLO_TEXT_SPELLING_2018_H_
#define HLOCHECK_HLO_TEXT_SPELLING_2018_H_

#include <string_view>

#include "hlo/module.h"
#include "hlo/text/assembler.h"
#include "hlo/text/scanner.h"

namespace hlocheck {

// If `name` was an opcode, sets the draft's opcode and what the name implies.
bool UpgradeOpcode(std::string_view name, WrittenOp& draft);

// Today's name for an attribute; most keys are their own.
std::string_view UpgradeKey(Opcode opcode, std::string_view key);

// If `key` is an attribute that has since gone, reads its value.
bool ReadRetiredAttribute(Scanner& in, std::string_view key, WrittenOp& draft);

// Adds instructions, supplying the operands and callees that 2018 did without.
class Upgrader {
 public:
  explicit Upgrader(Assembler& assembler) : assembler_(assembler) {}

  // Gives the instruction that stands for the draft's value, or null after a
  // failure. Today's text passes through unchanged.
  Instruction* Add(WrittenOp& draft);

 private:
  void SupplyComparator(WrittenOp& sort);
  void SupplyToken(WrittenOp& draft);
  Instruction* AddAndDropToken(WrittenOp& draft);

  Assembler& assembler_;
  // Whether the text is from before tokens.
  bool tokenless_ = false;
};

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_SPELLING_2018_H_
