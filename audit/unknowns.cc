#include "audit/unknowns.h"

#include <cmath>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "hlo/builder/builder.h"
#include "hlo/dims.h"
#include "interpreter/interpreter.h"

namespace hlocheck {
namespace {

using enum Opcode;

std::string Key(const Instruction& instruction) {
  const Attributes& attributes = instruction.attributes();
  std::string key = absl::StrCat(Name(instruction.opcode()), " ",
                                 instruction.shape().WithDefaultLayout(), " ");
  if (instruction.opcode() == kConstant) return key + instruction.name();
  for (const Instruction* operand : instruction.operands())
    absl::StrAppend(&key, operand->shape().WithDefaultLayout());
  absl::StrAppend(&key, attributes.custom_call_target);
  absl::StrAppend(
      &key, " ",
      FindCarried(attributes.carried, "backend_config").value_or(""));
  if (attributes.replica_groups) key += attributes.replica_groups.text();
  for (const auto& [source, target] : attributes.source_target_pairs)
    absl::StrAppend(&key, " ", source, ">", target);
  return key;
}

Unknown Describe(const Instruction& instruction) {
  if (instruction.opcode() == kConstant)
    return {"an elided constant (--xla_dump_large_constants=true prints it)"};
  if (instruction.opcode() != kCustomCall)
    return {std::string(Name(instruction.opcode()))};
  return {
      absl::StrCat("custom-call ", instruction.attributes().custom_call_target),
      true};
}

// Makes the stand-in of one instruction.
class StandIn {
 public:
  StandIn(const Instruction& unknown, Builder& b)
      : b_(b), random_(Seed(Key(unknown))) {
    for (Instruction* operand : unknown.operands()) Absorb(operand);
  }

  Instruction* Make(const Shape& shape) {
    if (shape.is_tuple()) {
      InstructionList elements;
      for (const Shape& element : shape.elements())
        elements.push_back(Make(element));
      return b_.Tuple(elements);
    }
    if (!shape.is_array()) return b_.Add(kAfterAll, {});
    // Integers start from 0, which is the status of a LAPACK call that worked.
    const bool inexact = IsInexact(shape.type());
    Instruction* value =
        b_.Constant(inexact ? Arbitrary(shape.type(), shape.dims())
                            : Literal(Shape(shape.type(), shape.dims())));
    if (Instruction* sum = inexact ? float_sum_ : integer_sum_)
      value =
          b_.Binary(kAdd, value,
                    b_.Broadcast(b_.Convert(sum, shape.type()), shape.dims()));
    // A bitcast may read the layout.
    return shape.has_default_layout() ? value
                                      : b_.AddWithShape(kCopy, shape, {value});
  }

 private:
  static uint64_t Seed(std::string_view key) {
    uint64_t seed = 0;
    for (const char c : key)
      seed = MixSeed(seed, static_cast<unsigned char>(c));
    return seed;
  }

  Literal Arbitrary(ElementType type, const Dims& dims, double scale = 1) {
    Literal array = Literal::Uninitialized(Shape(type, dims));
    for (int64_t i = 0; i < array.size(); ++i) {
      array.SetDouble(i, IsInexact(type)
                             ? (0.25 + random_.Unit()) * scale
                             : static_cast<double>(2 * random_.Below(8) + 1));
    }
    return array;
  }

  void Absorb(Instruction* operand) {
    const Shape& shape = operand->shape();
    for (int64_t k = 0; shape.is_tuple() && k < std::ssize(shape.elements());
         ++k) {
      if (Instruction* element = b_.GetTupleElement(operand, k))
        Absorb(element);
    }
    if (!shape.is_array()) return;
    const ElementType type =
        IsInexact(shape.type()) ? ElementType::kF64 : ElementType::kS64;
    Instruction* weights = b_.Constant(Arbitrary(
        type, shape.dims(),
        1 / std::sqrt(1.0 + static_cast<double>(shape.element_count()))));
    const Dims all = Sequence(shape.rank());
    Instruction* term =
        b_.Dot(b_.Convert(operand, type), weights,
               {.lhs_contracting = all, .rhs_contracting = all});
    Instruction*& sum = IsInexact(type) ? float_sum_ : integer_sum_;
    sum = sum == nullptr ? term : b_.Binary(kAdd, sum, term);
  }

  Builder& b_;
  Random random_;
  Instruction* float_sum_ = nullptr;
  Instruction* integer_sum_ = nullptr;
};

}  // namespace

Unknowns ListUnknowns(const Module& module) {
  Unknowns unknowns;
  std::vector<bool> called(module.computations().size());
  called[module.entry()->id()] = true;
  const std::vector<Computation*> order = module.CalleesFirst();
  for (auto computation = order.rbegin(); computation != order.rend();
       ++computation) {
    if (!called[(*computation)->id()]) continue;
    const std::vector<bool> live = (*computation)->FeedsRoot();
    for (const Instruction* instruction : (*computation)->instructions()) {
      if (!live[instruction->id()]) continue;
      for (const Computation* callee : instruction->callees())
        called[callee->id()] = true;
      if (!CanEvaluate(*instruction))
        unknowns[Key(*instruction)] = Describe(*instruction);
    }
  }
  return unknowns;
}

absl::Status StandInForUnknowns(Module& module) {
  for (Computation* computation : module.computations()) {
    Builder b(computation);
    const bool replaced =
        computation->Rewrite([&](Instruction& instruction) -> Instruction* {
          if (CanEvaluate(instruction) || !instruction.shape().is_static())
            return nullptr;
          b.set_metadata_source(&instruction);
          return StandIn(instruction, b).Make(instruction.shape());
        });
    RETURN_IF_ERROR(b.status());
    if (!replaced) continue;
    const std::vector<bool> live = computation->FeedsRoot();
    computation->RemoveIf([&](const Instruction& instruction) {
      return !live[instruction.id()] && instruction.opcode() != kParameter;
    });
  }
  return absl::OkStatus();
}

}  // namespace hlocheck
