#include "oracle/narrow_products.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "hlo/builder/builder.h"
#include "interpreter/interpreter.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/sampling/sampling.h"

namespace hlocheck {
namespace {

using enum Opcode;
using enum Verdict;

// A machine that cuts only some operands moves the result about as far as one
// that cuts all. This is the room for chance.
constexpr double kMargin = 3;

struct Narrowing {
  const char* type;
  int mantissa_bits;
  bool to_nearest;
  // The most precision that a product may ask for and still get it.
  Precision precision;
  DotAlgorithm algorithm;
};
constexpr std::array<Narrowing, 3> kNarrowings = {
    {{"TF32", 10, true, Precision::kHigh, DotAlgorithm::kTf32Tf32F32},
     {"TF32", 10, false, Precision::kHigh, DotAlgorithm::kTf32Tf32F32},
     {"bf16", 7, true, Precision::kDefault, DotAlgorithm::kBf16Bf16F32}}};

bool MayCut(const Instruction& op, int64_t k, const Narrowing& narrowing) {
  const Attributes& attributes = op.attributes();
  return (op.opcode() == kDot || op.opcode() == kConvolution) &&
         op.operand(k)->type() == ElementType::kF32 &&
         (attributes.dot_algorithm == DotAlgorithm::kUnset
              ? PrecisionOf(attributes, k) <= narrowing.precision
              : attributes.dot_algorithm == narrowing.algorithm);
}

Instruction* Cut(Builder& b, Instruction* operand, const Narrowing& narrowing) {
  constexpr ElementType kBits = ElementType::kS32;
  const double last_bit = 1 << (23 - narrowing.mantissa_bits);
  Instruction* bits = b.BitcastConvert(operand, kBits);
  if (narrowing.to_nearest)
    bits = b.Binary(kAdd, bits, b.Scalar(kBits, last_bit / 2));
  bits = b.Binary(kAnd, bits, b.Scalar(kBits, -last_bit));
  return b.BitcastConvert(bits, ElementType::kF32);
}

// The module with every such operand cut. Null if it has none.
std::unique_ptr<Module> Narrowed(const Module& module,
                                 const Narrowing& narrowing) {
  std::unique_ptr<Module> narrowed = module.Clone();
  bool has_any = false;
  for (Computation* computation : narrowed->computations()) {
    Builder b(computation);
    computation->Rewrite([&](Instruction& op) -> Instruction* {
      for (int64_t k = 0; k < op.operand_count(); ++k) {
        if (!MayCut(op, k, narrowing)) continue;
        if (Instruction* cut = Cut(b, op.operand(k), narrowing)) {
          op.mutable_operands()[k] = cut;
          has_any = true;
        }
      }
      return nullptr;
    });
  }
  return has_any ? std::move(narrowed) : nullptr;
}

// Gives its exact value to each element of `result` that is not much further
// from it than the farthest element of that output is in `narrowed`.
void UndoMoves(const Literal& exact, const Literal& narrowed,
               std::vector<Literal>& result) {
  const std::vector<Literal> from = exact.Leaves();
  const std::vector<Literal> to = narrowed.Leaves();
  for (size_t k = 0; k < result.size(); ++k) {
    if (!result[k].shape().is_array()) continue;
    double farthest = 0;
    for (int64_t i = 0; i < from[k].size(); ++i) {
      const double move = Distance(from[k], i, to[k], i);
      if (std::isfinite(move)) farthest = std::max(farthest, move);
    }
    for (int64_t i = 0; i < from[k].size(); ++i) {
      if (Distance(from[k], i, result[k], i) < kMargin * farthest)
        result[k].SetFrom(i, from[k], i);
    }
  }
}

}  // namespace

Judgement JudgeWithNarrowProducts(const Module& module,
                                  const Arguments& arguments,
                                  const Literal& result,
                                  const OracleOptions& options) {
  Judgement judgement = JudgeObservedResult(module, arguments, result, options);
  if (judgement.verdict != kMiscompile || options.full_precision)
    return judgement;

  std::vector<Literal> narrowed_results;
  for (const Narrowing& narrowing : kNarrowings) {
    const std::unique_ptr<Module> narrowed = Narrowed(module, narrowing);
    if (narrowed == nullptr) continue;
    Judgement other =
        JudgeObservedResult(*narrowed, arguments, result, options);
    // The cut reads bits, so any zero would excuse it as a special value.
    if (other.verdict <= kRounding) {
      other.verdict = kRounding;
      other.reason = absl::StrCat("the result is what products of ",
                                  narrowing.type, " operands give");
      other.given = std::move(judgement.given);
      return other;
    }
    if (auto moved = Evaluate(*narrowed, arguments, options.interpreter);
        moved.ok())
      narrowed_results.push_back(*std::move(moved));
  }
  if (narrowed_results.empty()) return judgement;

  const absl::StatusOr<Literal> exact =
      Evaluate(module, arguments, options.interpreter);
  if (!exact.ok()) return judgement;
  std::vector<Literal> unexplained = result.Leaves();
  for (const Literal& moved : narrowed_results)
    UndoMoves(*exact, moved, unexplained);
  Judgement rest = JudgeObservedResult(
      module, arguments, Literal::FromLeaves(result.shape(), unexplained),
      options);
  rest.given = std::move(judgement.given);
  if (rest.verdict == kMiscompile) return rest;
  return {.verdict = kInconclusive,
          .reason =
              "no rounding in f32 gives this result, but products of TF32 or "
              "bf16 operands move it as far; run it again with "
              "jax_default_matmul_precision=highest",
          .cause = "a product's precision is not known",
          .inputs = 1,
          .given = std::move(rest.given)};
}

}  // namespace hlocheck
