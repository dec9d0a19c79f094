// Unless a product asks for more, a GPU may cut its f32 operands to TF32, and a
// TPU to bf16.
#ifndef HLOCHECK_ORACLE_NARROW_PRODUCTS_H_
#define HLOCHECK_ORACLE_NARROW_PRODUCTS_H_

#include "hlo/literal.h"
#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// JudgeObservedResult, for a result from a machine that may do so.
Judgement JudgeWithNarrowProducts(const Module& module,
                                  const Arguments& arguments,
                                  const Literal& result,
                                  const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_NARROW_PRODUCTS_H_
