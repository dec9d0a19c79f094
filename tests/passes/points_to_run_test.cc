// Holds the points-to analysis to what happens when random modules run. The
// interpreter's values share their storage when they are passed on, so an
// address tells which buffer has arrived.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "base/random.h"
#include "fuzz/generator/generator.h"
#include "gtest/gtest.h"
#include "interpreter/interpreter.h"
#include "oracle/sampling/inputs.h"
#include "passes/analysis/points_to.h"

namespace hlocheck {
namespace {

// Null for what has no storage.
const void* Address(const Literal& value) {
  if (value.shape().is_tuple())
    return value.elements().empty() ? nullptr : value.elements().data();
  return value.shape().is_array() && value.size() > 0 ? value.raw() : nullptr;
}

// How far down a result is new. It is known here by the opcode, and not from
// the analysis.
enum class Fresh { kNothing, kTop, kAll };

Fresh WhatIsFresh(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::kAddDependency:
    case Opcode::kDomain:
    case Opcode::kGetTupleElement:
    case Opcode::kOptBarrier:
      return Fresh::kNothing;
    case Opcode::kCopy:
    case Opcode::kTuple:
    case Opcode::kTupleSelect:
      return Fresh::kTop;
    default:
      return Fresh::kAll;
  }
}

// A buffer that was found at a position.
struct Arrival {
  Position position;
  LogicalBuffer buffer;
};

// Gives each new buffer storage of its own, and looks all others up.
class Tracker {
 public:
  void operator()(const Instruction& instruction, Literal& result) {
    if (instruction.opcode() == Opcode::kBitcast) {
      // The interpreter may move the elements, where a device would not.
      Renew(result, latest_[instruction.operand(0)], Fresh::kAll);
    } else if (WhatIsFresh(instruction) != Fresh::kNothing) {
      Renew(result, {&instruction, {}}, WhatIsFresh(instruction));
    }
    for (const ShapeIndex& index : ShapeIndices(instruction.shape())) {
      const Literal* value = &result;
      for (const int64_t i : index) value = &value->element(i);
      if (Address(*value) == nullptr) continue;
      arrivals.push_back({{&instruction, index}, owners_.at(Address(*value))});
      if (index.empty()) latest_[&instruction] = arrivals.back().buffer;
    }
  }

  std::vector<Arrival> arrivals;

 private:
  void Renew(Literal& value, const LogicalBuffer& buffer, Fresh fresh) {
    if (Address(value) == nullptr) return;
    kept_.push_back(value);
    if (value.shape().is_tuple()) {
      std::vector<Literal> elements(value.elements().begin(),
                                    value.elements().end());
      for (int64_t i = 0; fresh == Fresh::kAll && i < std::ssize(elements);
           ++i) {
        LogicalBuffer inner = buffer;
        inner.index.push_back(i);
        Renew(elements[i], inner, fresh);
      }
      value = Literal::Tuple(std::move(elements));
    } else {
      value.mutable_raw();  // It is shared, so this copies it.
    }
    kept_.push_back(value);
    owners_[Address(value)] = buffer;
  }

  std::vector<Literal> kept_;  // So that no address is used twice.
  std::map<const void*, LogicalBuffer> owners_;
  std::map<const Instruction*, LogicalBuffer> latest_;
};

// Returns how many were in their set but not first in it. An analysis that
// followed one side of each tuple-select would miss those.
int CheckArrivals(const Module& module, const std::vector<Arrival>& arrivals) {
  int later_in_set = 0;
  for (const Computation* computation : module.computations()) {
    const PointsToAnalysis analysis(*computation);
    for (const auto& [position, buffer] : arrivals) {
      const Instruction& instruction = *position.instruction;
      if (instruction.id() >= computation->size() ||
          computation->instructions()[instruction.id()] != &instruction)
        continue;
      const std::vector<LogicalBuffer> set =
          analysis.PointsTo(instruction, position.index);
      EXPECT_EQ(std::ranges::count(set, buffer), 1)
          << buffer.ToString() << " reached " << position.ToString();
      later_in_set += set.front() == buffer ? 0 : 1;
    }
  }
  return later_in_set;
}

TEST(PointsToRunTest, TheBufferThatArrivesIsInTheSet) {
  const Generator generator;
  int later_in_set = 0;
  for (int i = 0; i < 3000 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    const std::unique_ptr<Module> module = generator.FromSeed(MixSeed(2, i));
    Tracker tracker;
    if (!Interpreter()
             .Run(*module->entry(), OrdinaryArguments(*module, i),
                  std::ref(tracker))
             .ok())
      continue;
    later_in_set += CheckArrivals(*module, tracker.arrivals);
  }
  EXPECT_GT(later_in_set, 0);
}

}  // namespace
}  // namespace hlocheck
