// The ops whose every result element is one of their operands' elements. Each
// is an index map, which moves values and the radii of balls alike.
#ifndef HLOCHECK_INTERPRETER_OPS_MOVEMENT_H_
#define HLOCHECK_INTERPRETER_OPS_MOVEMENT_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "hlo/literal.h"
#include "hlo/shape.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// What an index map is written to.
class IndexMap {
 public:
  // Affine, so that a fast path can learn it from a few of its values.
  using Function = absl::FunctionRef<Index(Index)>;

  // For each index i of the box: result[to(i)] = operands[k][from(i)].
  virtual void Copy(int64_t k, DimSpan box, Function from, Function to) = 0;
  // The result starts as all the elements of operand k, in row-major order.
  virtual void StartAs(int64_t k) = 0;

 protected:
  ~IndexMap() = default;
};

// Runs an index map on values, one element at a time.
class Mover : public IndexMap {
 public:
  explicit Mover(const Op& op) : op_(op) {}

  void Copy(int64_t k, DimSpan box, Function from, Function to) override;
  void StartAs(int64_t k) final;
  Literal& result();

 protected:
  const Op& op_;

 private:
  Literal result_;
};

void Reshape(const Op& op, IndexMap& map);
void Broadcast(const Op& op, IndexMap& map);
void Transpose(const Op& op, IndexMap& map);
void Reverse(const Op& op, IndexMap& map);
void Slice(const Op& op, IndexMap& map);
void DynamicSlice(const Op& op, IndexMap& map);
void DynamicUpdateSlice(const Op& op, IndexMap& map);
void Concatenate(const Op& op, IndexMap& map);
void Pad(const Op& op, IndexMap& map);
void Gather(const Op& op, IndexMap& map);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_MOVEMENT_H_
