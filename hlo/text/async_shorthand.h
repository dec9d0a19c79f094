// `x-start`, `x-update` and `x-done`, which stand for the async ops around a
// computation that holds one `x`.
#ifndef HLOCHECK_HLO_TEXT_ASYNC_SHORTHAND_H_
#define HLOCHECK_HLO_TEXT_ASYNC_SHORTHAND_H_

#include <optional>
#include <string_view>

#include "hlo/module.h"
#include "hlo/text/assembler.h"

namespace hlocheck {

struct AsyncShorthand {
  Opcode step;  // async-start, async-update or async-done.
  Opcode wrapped;
};

std::optional<AsyncShorthand> AsyncShorthandNamed(std::string_view name);

// `draft` has the wrapped opcode, and the attributes of that and of the start.
// Adds the wrapped computation and the async-start. Null after a failure.
Instruction* AddWrappedStart(Assembler& assembler, WrittenOp& draft);

// Adds an async-update or async-done of the chain that `start` began. What the
// draft repeats of the start must agree with it, and is then dropped.
Instruction* AddLaterStep(Assembler& assembler, WrittenOp& draft,
                          const Instruction& start,
                          std::optional<Opcode> wrapped);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_ASYNC_SHORTHAND_H_
