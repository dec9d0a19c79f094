#include "oracle/solver/offsets.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "hlo/number_format.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;

Int FloorOf(Int x, int64_t divisor) {
  return x / divisor - (x % divisor < 0 ? 1 : 0);
}

}  // namespace

Offsets::Sum Offsets::SumOf(Term term) const {
  if (terms_[term].is_constant())
    return {static_cast<int64_t>(terms_[term].key)};
  const auto known = sums_.find(term);
  return known != sums_.end() ? known->second : Sum{0, {{term, 1}}};
}

Term Offsets::TermOf(const Sum& sum) {
  Term total = Of(0);
  for (const auto& [term, factor] : sum.factors) {
    total = terms_.Apply(kAdd,
                         {total, terms_.Apply(kMultiply, {term, Of(factor)})});
  }
  total = terms_.Apply(kAdd, {total, Of(sum.constant)});
  sums_.try_emplace(total, sum);
  return total;
}

Term Offsets::Add(Term x, Term y, int64_t factor) {
  if (factor == 0 || terms_.Is(y, 0)) return x;
  if (terms_[x].is_constant() && terms_[y].is_constant())
    return terms_.Constant(ElementType::kS64,
                           terms_[x].key + factor * terms_[y].key);
  Sum sum = SumOf(x);
  const Sum more = SumOf(y);
  sum.constant += factor * more.constant;
  for (const auto& [term, times] : more.factors) {
    if ((sum.factors[term] += factor * times) == 0) sum.factors.erase(term);
  }
  return TermOf(sum);
}

std::pair<Term, Term> Offsets::Divide(Term x, int64_t divisor) {
  if (divisor == 1) return {x, Of(0)};
  // x = divisor * whole + rest, where the least rest is below the divisor.
  Sum whole;
  Sum rest = SumOf(x);
  std::erase_if(rest.factors, [&](const auto& entry) {
    if (entry.second % divisor != 0) return false;
    whole.factors[entry.first] = entry.second / divisor;
    return true;
  });
  whole.constant = FloorOf(terms_[TermOf(rest)].ranks.low, divisor);
  rest.constant -= whole.constant * divisor;
  const Term left = TermOf(rest);
  if (terms_[left].ranks.high < divisor) return {TermOf(whole), left};
  return {Add(TermOf(whole), terms_.Apply(kDivide, {left, Of(divisor)})),
          terms_.Apply(kRemainder, {left, Of(divisor)})};
}

Term Offsets::Clamp(Term x, int64_t low, int64_t high) {
  if (terms_[x].type == ElementType::kU64)
    x = terms_.Apply(kMinimum, {x, terms_.Constant(ElementType::kU64, high)});
  return terms_.Apply(
      kClamp, {Of(low), terms_.Convert(x, ElementType::kS64), Of(high)});
}

Term Offsets::IsBelow(Term x, int64_t size) {
  return terms_.And(terms_.AtMost(Of(0), x), terms_.Less(x, Of(size)));
}

Term Offsets::Ravel(absl::Span<const Term> index, DimSpan sizes) {
  Term offset = Of(0);
  for (size_t d = 0; d < sizes.size(); ++d)
    offset = Add(index[d], offset, sizes[d]);
  return offset;
}

TermList Offsets::Unravel(Term offset, DimSpan sizes) {
  TermList index(sizes.size());
  for (int64_t d = std::ssize(sizes) - 1; d > 0; --d)
    std::tie(offset, index[d]) = Divide(offset, sizes[d]);
  if (!sizes.empty()) index[0] = sizes[0] == 1 ? Of(0) : offset;
  return index;
}

}  // namespace hlocheck::solver
