// A request for precision changes no value here, but it does on an accelerator.
#include <algorithm>
#include <map>
#include <vector>

#include "hlo/number_format.h"
#include "oracle/sampling/compare/refinement.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Ops = std::vector<const Instruction*>;

// The bits of mantissa that each Precision keeps of an f32 operand. The default
// is bf16 on a TPU and more elsewhere, so it ranks just above bf16.
constexpr int kPrecisionBits[] = {8, 10, 52};

bool IsProduct(const Instruction& op) {
  return (op.opcode() == kDot || op.opcode() == kConvolution ||
          op.opcode() == kRaggedDot) &&
         IsInexact(op.operand(0)->type()) && IsInexact(op.operand(1)->type());
}

bool HasRequest(const Instruction& op) {
  const Attributes& attributes = op.attributes();
  return !attributes.operand_precision.empty() ||
         attributes.dot_algorithm != DotAlgorithm::kUnset ||
         attributes.result_accuracy != ResultAccuracy();
}

int MantissaBits(const Instruction* value) {
  const int bits = FormatOf(value->type()).mantissa_bits;
  return value->opcode() == kConvert && IsInexact(value->operand(0)->type())
             ? std::min(bits, MantissaBits(value->operand(0)))
             : bits;
}

// How much of operand k a product must keep.
int RequestedBits(const Instruction& op, int k) {
  const Attributes& attributes = op.attributes();
  if (attributes.dot_algorithm == DotAlgorithm::kUnset)
    return kPrecisionBits[static_cast<int>(PrecisionOf(attributes, k))];
  const DotAlgorithmInfo& info = Info(attributes.dot_algorithm);
  if (info.operand_mantissa_bits == 0) return MantissaBits(op.operand(k));
  const int parts = info.products == 1 ? 1 : info.products == 3 ? 2 : 3;
  return parts * (info.operand_mantissa_bits + 1) - 1;
}

// The least that it may keep of an operand that has more.
int KeptBits(const Instruction& op) {
  int kept = kPrecisionBits[2];
  for (const int k : {0, 1}) {
    // No machine lowers f64 unless an algorithm says so.
    const bool is_exact =
        op.attributes().dot_algorithm == DotAlgorithm::kUnset &&
        RealType(op.operand(k)->type()) == ElementType::kF64;
    if (!is_exact && RequestedBits(op, k) < MantissaBits(op.operand(k)))
      kept = std::min(kept, RequestedBits(op, k));
  }
  return kept;
}

bool AllowsLess(const ResultAccuracy& now, const ResultAccuracy& was) {
  if (now.highest || was == ResultAccuracy()) return false;
  return was.highest || now == ResultAccuracy() || now.atol > was.atol ||
         now.rtol > was.rtol || now.ulps > was.ulps;
}

// Of two ops of one kind.
bool AllowsLess(const Instruction& now, const Instruction& was) {
  if (!IsProduct(now))
    return AllowsLess(now.attributes().result_accuracy,
                      was.attributes().result_accuracy);
  const DotAlgorithm old_algorithm = was.attributes().dot_algorithm;
  const DotAlgorithm new_algorithm = now.attributes().dot_algorithm;
  if (old_algorithm != DotAlgorithm::kUnset &&
      new_algorithm != DotAlgorithm::kUnset &&
      FormatOf(Info(new_algorithm).accumulator).mantissa_bits <
          FormatOf(Info(old_algorithm).accumulator).mantissa_bits)
    return true;
  return KeptBits(now) < std::min(RequestedBits(was, 0), RequestedBits(was, 1));
}

bool IsSplit(const Instruction* op) {
  const DotAlgorithm algorithm = op->attributes().dot_algorithm;
  return algorithm != DotAlgorithm::kUnset && Info(algorithm).products > 1;
}

bool AnyRequest(const Module& module) {
  return std::ranges::any_of(
      module.computations(), [](const Computation* computation) {
        return std::ranges::any_of(
            computation->instructions(),
            [](const Instruction* op) { return HasRequest(*op); });
      });
}

// The live ops, by kind: products as kDot, and each function as itself.
std::map<Opcode, Ops> OpsByKind(const Module& module) {
  std::map<Opcode, Ops> kinds;
  for (const Computation* computation : ReachedFrom(*module.entry())) {
    const std::vector<bool> live = computation->FeedsRoot();
    for (const Instruction* op : computation->instructions()) {
      if (live[op->id()] && (IsProduct(*op) || IsTranscendental(op->opcode())))
        kinds[IsProduct(*op) ? kDot : op->opcode()].push_back(op);
    }
  }
  return kinds;
}

bool IsLowered(const Ops& before, const Ops& after) {
  // Several products of parts may have been spelled out.
  if (after.size() > before.size() && std::ranges::any_of(before, IsSplit))
    return false;
  for (const Instruction* now : after) {
    const auto is_lowered = [&](const Instruction* was) {
      return AllowsLess(*now, *was);
    };
    if (!before.empty() && std::ranges::all_of(before, is_lowered)) return true;
    // Among ops with several requests, the name tells which it stands for.
    for (const Instruction* was : before) {
      if (was->name() != now->name() || !is_lowered(was)) continue;
      const auto is_lower = [&](const Instruction* op) {
        return AllowsLess(*op, *was);
      };
      if (std::ranges::count_if(after, is_lower) >
          std::ranges::count_if(before, is_lower))
        return true;
    }
  }
  return false;
}

}  // namespace

bool LowersRequestedPrecision(const Module& before, const Module& after) {
  if (!AnyRequest(before) && !AnyRequest(after)) return false;
  std::map<Opcode, Ops> old_ops = OpsByKind(before);
  return std::ranges::any_of(OpsByKind(after), [&](const auto& kind) {
    return IsLowered(old_ops[kind.first], kind.second);
  });
}

}  // namespace hlocheck
