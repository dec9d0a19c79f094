// Is any value overwritten while it is needed? See docs/buffers.md.
#ifndef HLOCHECK_ORACLE_BUFFERS_BUFFERS_H_
#define HLOCHECK_ORACLE_BUFFERS_BUFFERS_H_

#include <string_view>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// `module` verifies, and `assignment` is the text of its buffer-assignment.txt.
// No array is made, so the sizes do not matter.
Judgement JudgeBufferAssignment(const Module& module,
                                std::string_view assignment);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_BUFFERS_BUFFERS_H_
