#include "oracle/sampling/compare/subject.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "interpreter/work.h"
#include "oracle/sampling/compare/constant_flow.h"
#include "oracle/sampling/ordinary.h"

namespace hlocheck {
namespace {

void AppendMagnitudes(const Literal& value, std::vector<double>& magnitudes) {
  for (const Literal& element : value.elements())
    AppendMagnitudes(element, magnitudes);
  for (int64_t i = 0; IsInexact(value.type()) && i < value.size(); ++i) {
    for (const double part :
         {value.GetComplex(i).real(), value.GetComplex(i).imag()}) {
      if (part != 0 && !std::isnan(part)) magnitudes.push_back(std::abs(part));
    }
  }
}

// The value of the last bit that is set in a finite, positive number.
double LastBit(double magnitude) {
  int exponent = 0;
  const auto significand =
      static_cast<uint64_t>(std::ldexp(std::frexp(magnitude, &exponent), 53));
  return std::ldexp(1, exponent - 53 + std::countr_zero(significand));
}

double Span(const std::vector<double>& magnitudes) {
  double finest = std::numeric_limits<double>::infinity();
  double largest = 0;
  for (const double magnitude : magnitudes) {
    if (magnitude == 0 || std::isinf(magnitude)) continue;
    finest = std::min(finest, LastBit(magnitude));
    largest = std::max(largest, magnitude);
  }
  return std::max(1.0, largest / finest);
}

Arithmetic Survey(const Module& module, const ConstantFlow& flow) {
  Arithmetic arithmetic;
  std::vector<double> addends;
  bool addend_is_unknown = false;
  for (const Computation* computation : module.computations()) {
    const std::vector<bool> live = computation->FeedsRoot();
    std::vector<bool> is_addend(computation->size());
    for (int64_t id = computation->size() - 1; id >= 0; --id) {
      if (!live[id]) continue;
      const Instruction& instruction = *computation->instructions()[id];
      const Opcode opcode = instruction.opcode();
      ++arithmetic.op_counts[static_cast<int>(opcode)];
      arithmetic.has_floats |= InexactTypeOf(instruction.shape()).has_value();
      arithmetic.reads_bits |=
          WorksOnBits(instruction) && IsInexact(instruction.operand(0)->type());
      const bool adds =
          (opcode == Opcode::kAdd || opcode == Opcode::kSubtract) &&
          IsInexact(instruction.type());
      arithmetic.additions += adds;
      const bool passes_on = is_addend[id] && flow.MayBeConstant(instruction);
      for (const Instruction* operand : instruction.operands()) {
        if (adds || passes_on) is_addend[operand->id()] = true;
      }
      addend_is_unknown |= passes_on && (opcode == Opcode::kParameter ||
                                         !instruction.callees().empty());

      const std::optional<Literal>& literal = instruction.attributes().literal;
      if (!literal) continue;
      AppendMagnitudes(*literal, arithmetic.magnitudes);
      if (is_addend[id]) AppendMagnitudes(*literal, addends);
      arithmetic.has_extreme_constant |= HasExtremeNumber(*literal);
    }
  }
  std::ranges::sort(arithmetic.magnitudes);
  arithmetic.addend_span =
      Span(addend_is_unknown ? arithmetic.magnitudes : addends);
  return arithmetic;
}

}  // namespace

bool Arithmetic::HasConstant(double value) const {
  return std::ranges::binary_search(magnitudes, std::abs(value));
}

bool Arithmetic::HasConstantsOf(const Arithmetic& other) const {
  return std::ranges::all_of(other.magnitudes,
                             [&](double value) { return HasConstant(value); });
}

Subject::Subject(const Module& module)
    : module_(module), has_loop_(HasLoop(module)) {}

const WideModule& Subject::wide() const {
  if (!wide_) wide_ = Widen(module_);
  return *wide_;
}

const Arithmetic& Subject::arithmetic() const {
  if (!arithmetic_) arithmetic_ = Survey(module_, constant_flow());
  return *arithmetic_;
}

const ConstantFlow& Subject::constant_flow() const {
  if (!constant_flow_) constant_flow_.emplace(module_);
  return *constant_flow_;
}

}  // namespace hlocheck
