#include "oracle/sampling/ladder/subject.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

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

Arithmetic Survey(const Module& module) {
  Arithmetic arithmetic;
  for (const Computation* computation : module.computations()) {
    const std::vector<bool> live = computation->FeedsRoot();
    for (const Instruction* instruction : computation->instructions()) {
      if (!live[instruction->id()]) continue;
      const std::optional<Literal>& literal = instruction->attributes().literal;
      if (literal) AppendMagnitudes(*literal, arithmetic.magnitudes);
      const bool adds = instruction->opcode() == Opcode::kAdd ||
                        instruction->opcode() == Opcode::kSubtract;
      arithmetic.additions += adds && IsInexact(instruction->type());
    }
  }
  std::ranges::sort(arithmetic.magnitudes);
  double finest = std::numeric_limits<double>::infinity();
  for (const double magnitude : arithmetic.magnitudes) {
    if (magnitude == 0 || std::isinf(magnitude)) continue;
    finest = std::min(finest, LastBit(magnitude));
    arithmetic.constant_span = magnitude / finest;
  }
  return arithmetic;
}

}  // namespace

bool Arithmetic::HasConstant(double value) const {
  return std::ranges::binary_search(magnitudes, std::abs(value));
}

const WideModule& Subject::wide() const {
  std::call_once(widened_, [&] { wide_ = Widen(module_); });
  return wide_;
}

const Arithmetic& Subject::arithmetic() const {
  std::call_once(listed_, [&] { arithmetic_ = Survey(module_); });
  return arithmetic_;
}

}  // namespace hlocheck
