// The table of ops: for each, what it means, what it costs, and in which forms
// it has a meaning. An op with no row has none.
#ifndef HLOCHECK_INTERPRETER_OPS_DEFINITIONS_H_
#define HLOCHECK_INTERPRETER_OPS_DEFINITIONS_H_

#include <cstdint>
#include <limits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/ops/movement.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// What kind of thing an op is. A domain of values has one rule for each.
enum class Role : uint8_t {
  kUndefined,
  // These are the same in every domain, and walker.h defines them.
  kIdentity,  // Gives its first operand.
  kTuple,     // Builds, reads or chooses tuples.
  kCall,      // Calls a computation on whole values, once.
  kLoop,
  // These compute.
  kSource,
  kScalar,       // Has a row in scalar_ops.h.
  kMovement,     // Each result element is one of the data operands' elements.
  kReinterpret,  // Likewise unless it changes the type, and so reads bits.
  kMap,
  kFold,
  kSort,
  kTopK,
  kProduct,  // Linear in each of its first two operands.
  kFft,
  kTriangular,
  kFactorisation,
  kNormalisation,
  kOther,  // Rounds nothing.
};

inline bool Computes(Role role) { return role >= Role::kSource; }

struct Definition {
  static constexpr int kAll = std::numeric_limits<int>::max();

  Role role = Role::kUndefined;
  // Its meaning: one of these, if it computes. An empty array as the whole
  // result never reaches them; an empty operand may.
  absl::StatusOr<Literal> (*value)(const Op&) = nullptr;
  void (*index_map)(const Op&, IndexMap&) = nullptr;
  // Of a fold: which sources make each element.
  void (*contributions)(const Op&, Contribution) = nullptr;
  // Of a movement: the operands after these are indices or sizes.
  int data_operands = 1;
  // Whether the result may show elements that hold Op::padding.
  bool (*shows_padding)(const Op&) = nullptr;
  // Whether it works on dynamic sizes themselves, and finds its result's.
  bool reads_sizes = false;

  // Whether the result is storage that exists already.
  bool shares_storage = false;
  // Its steps of work, if not one for each element of the result.
  double (*work)(const Instruction&) = nullptr;
  // Whether a verified form has a meaning, if not all do.
  bool (*applies)(const Instruction&) = nullptr;
};

// A custom-call has the row of its target.
const Definition& DefinitionOf(const Instruction& instruction);

bool IsDefined(const Instruction& instruction);
// The error for an instruction that is not.
absl::Status Undefined(const Instruction& instruction);

// The callees of a sort, a scatter and a select-and-scatter may have another
// precision. Elements are then converted at each call.
bool CalleesTakeItsElements(const Instruction& caller);

// The value of a defined op that computes.
absl::StatusOr<Literal> Define(const Op& op);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_DEFINITIONS_H_
