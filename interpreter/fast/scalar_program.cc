#include "interpreter/fast/scalar_program.h"

#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "interpreter/fast/copy.h"

namespace hlocheck::fast {

ScalarProgram::ScalarProgram(Formula formula)
    : formula_(std::move(formula)), lane_(formula_, 1, VectorUnit::kSse2) {}

void ScalarProgram::Call(absl::Span<const ops::Element> arguments,
                         absl::Span<Literal> results, int64_t offset) {
  for (size_t k = 0; k < arguments.size(); ++k) {
    const Literal& array = *arguments[k].array;
    lane_.Bind(k,
               array.raw() + arguments[k].offset * CarrierSize(array.type()));
  }
  lane_.Run(1);
  for (size_t k = 0; k < results.size(); ++k) {
    const int64_t size = CarrierSize(results[k].type());
    CopyElement(size, lane_.Output(k),
                results[k].mutable_raw() + offset * size);
  }
}

absl::StatusOr<Literal> ScalarProgram::While(const Instruction& loop,
                                             ScalarProgram& condition,
                                             ScalarProgram& body,
                                             const Literal& state,
                                             Budget& budget) {
  struct Carry {
    int64_t size;
    const std::byte* next;
    std::byte* current;
  };
  std::vector<Literal> leaves = state.Leaves();
  absl::InlinedVector<Carry, 8> carries;
  for (size_t k = 0; k < leaves.size(); ++k) {
    std::byte* current = leaves[k].mutable_raw();
    condition.lane_.Bind(k, current);
    body.lane_.Bind(k, current);
    carries.emplace_back(CarrierSize(leaves[k].type()), body.lane_.Output(k),
                         current);
  }
  const std::byte* goes_on = condition.lane_.Output(0);
  for (condition.lane_.Run(1); *goes_on != std::byte{0};
       condition.lane_.Run(1)) {
    RETURN_IF_ERROR(budget.CountTrip(loop));
    body.lane_.Run(1);
    for (const Carry& carry : carries)
      CopyElement(carry.size, carry.next, carry.current);
  }
  return Literal::FromLeaves(loop.shape(), leaves);
}

}  // namespace hlocheck::fast
