// When an op that each device runs on its own blocks of the operands gives a
// block of what the op gives on the whole arrays.
#ifndef HLOCHECK_ORACLE_DEVICES_LOCAL_OPS_H_
#define HLOCHECK_ORACLE_DEVICES_LOCAL_OPS_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "hlo/opcode.h"
#include "hlo/shape.h"
#include "oracle/match/value_graph.h"

namespace hlocheck {

// The part of an array that each device has. It may reach past the array's end,
// and holds anything there.
struct Blocks {
  static Blocks Whole(const Dims& sizes, int64_t devices) {
    return {sizes, sizes, std::vector<Dims>(devices, Dims(sizes.size()))};
  }
  bool is_padded() const;
  bool operator==(const Blocks&) const = default;

  Dims whole;
  Dims sizes;
  std::vector<Dims> offsets;
};

// A sum, or another fold, of which each device has only some terms.
struct Terms {
  Opcode fold;
  // Of the dimensions that are folded.
  Blocks covered;
};

// An op, as a loop over factors. Those below the result's rank are its
// dimensions, and the others are folded.
class LocalOp {
 public:
  // Nothing unless the two differ in their sizes alone.
  static std::optional<LocalOp> Of(const ValueGraph& graph, const Node& whole,
                                   const Node& part, int64_t devices);

  // Says which block of an operand each device has. False if the op cannot work
  // on it, or if another operand is split otherwise.
  bool Take(int64_t operand, const Blocks& blocks);
  // The blocks that an operand must be, once the others are taken.
  std::optional<Blocks> Needs(int64_t operand) const;

  // Nothing if the operands taken leave it open.
  std::optional<Blocks> Result() const { return BlocksOf(result_); }
  // Whether the devices fold all the terms. If not, which they do; or nothing
  // if no collective can complete the fold.
  bool is_complete() const;
  std::optional<Terms> PartialTerms() const;

 private:
  // A dimension that every device needs the whole of.
  static constexpr int64_t kWhole = -1;
  struct Array {
    Dims whole;
    Dims sizes;
    Dims factors;
  };

  void FindFactors(const Node& whole);
  void FindIndexingFactors(const Attributes& attributes);
  void FindConvolutionFactors(const Attributes& attributes);
  int64_t Fold(int64_t operand, int64_t dimension);
  std::optional<Blocks> BlocksOf(const Array& array) const;

  int64_t devices_ = 1;
  std::vector<Array> operands_;
  Array result_;
  Array folded_;
  std::optional<Opcode> fold_;
  // By factor and device; empty while no operand has said.
  std::vector<Dims> offsets_;
};

// What the devices of each group cover together. Nothing unless they cover a
// block, each element once.
std::optional<Blocks> Unite(const Blocks& blocks,
                            absl::Span<const Dims> groups);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_LOCAL_OPS_H_
