#include "oracle/solver/lanes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>

#include "interpreter/fast/vector_kernels.h"
#include "interpreter/fast/vector_unit.h"
#include "oracle/solver/rewriting.h"

namespace hlocheck::solver {
namespace {

// All columns together hold about this many values, to stay in a cache.
constexpr int64_t kMostValues = 1 << 18;
constexpr int64_t kFewestLanes = 16;

// The same on every machine, whatever its vectors.
int64_t WeightOf(const fast::Kernel& kernel) {
  constexpr int64_t kLibraryCall = 64;
  constexpr int64_t kPlainLoop = 24;
  constexpr int64_t kFloat = 2;
  if (kernel.row->rounding == ops::Rounding::kLibrary) return kLibraryCall;
  if (fast::CompiledLoop(kernel, fast::VectorUnit::kAvx512) == nullptr)
    return kPlainLoop;
  return IsFloat(kernel.from) ? kFloat : 1;
}

}  // namespace

Lanes::Lanes(const Terms& terms, absl::Span<const Term> roots, int64_t most)
    : terms_(terms),
      cone_(Cone(terms, roots)),
      count_(std::min(
          most, std::max(kFewestLanes, kMostValues / (1 + std::ssize(cone_))))),
      carriers_(count_ * cone_.size()) {
  for (const Term term : cone_) {
    const Node& node = terms[term];
    const Column column = (*this)[term];
    if (node.is_constant()) {
      for (int64_t lane = 0; lane < count_; ++lane) column.Set(lane, node.key);
    } else if (node.kind == Node::Kind::kVariable) {
      variables_.push_back(term);
    } else {
      Step& step = steps_.emplace_back(node.kernel);
      step.out = column.carriers;
      for (size_t k = 0; k < node.operands.size(); ++k)
        step.in[k] = (*this)[node.operands[k]].carriers;
      weight_ += WeightOf(*node.kernel);
    }
  }
}

Column Lanes::operator[](Term term) {
  const int64_t place = std::ranges::lower_bound(cone_, term) - cone_.begin();
  return {terms_[term].type, &carriers_[place * count_]};
}

void Lanes::Assign(int64_t lane, const Assignment& assignment) {
  for (const Term variable : variables_) {
    const Node& node = terms_[variable];
    const Int plain =
        IsFloat(node.type) ? RankOf(node.type, BitsOfFloat(node.type, 1)) : 0;
    const auto given = assignment.find(variable);
    (*this)[variable].Set(
        lane, given != assignment.end()
                  ? given->second
                  : BitsOfRank(node.type, node.ranks.Nearest(plain)));
  }
}

Assignment Lanes::AssignmentOf(int64_t lane) {
  Assignment assignment;
  for (const Term variable : variables_)
    assignment[variable] = (*this)[variable].Bits(lane);
  return assignment;
}

void Lanes::Run() {
  for (const Step& step : steps_)
    (*step.kernel)(step.in.data(), step.out, count_);
}

std::optional<int64_t> Lanes::FirstWith(Term term, bool value) {
  const auto* bytes = reinterpret_cast<const char*>((*this)[term].carriers);
  const void* found = std::memchr(bytes, value ? 1 : 0, count_);
  if (found == nullptr) return std::nullopt;
  return static_cast<const char*>(found) - bytes;
}

bool Holds(const Terms& terms, Term term, const Assignment& assignment) {
  Lanes lanes(terms, {term}, 1);
  lanes.Assign(0, assignment);
  lanes.Run();
  return lanes[term].Bits(0) != 0;
}

}  // namespace hlocheck::solver
