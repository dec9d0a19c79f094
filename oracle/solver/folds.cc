// The ops that combine many elements into one, and sort. A short fold is
// unrolled in the interpreter's order. A long one, and one that another order
// could change, is an uninterpreted function of its sequence of terms.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "hlo/dims.h"
#include "hlo/number_format.h"
#include "interpreter/ops/contraction.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/window.h"
#include "oracle/solver/encoder.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;

// A window's measures up to this cannot make an index overflow.
constexpr int64_t kLargestWindowMeasure = 1 << 16;

// The op of a combiner that is one commutative and associative op of its two
// parameters. Float sums and products count: their order only rounds.
std::optional<Opcode> LawfulOp(const Computation& combiner) {
  const Instruction& root = *combiner.root();
  constexpr Opcode kLawful[] = {kAdd, kMultiply, kMaximum, kMinimum,
                                kAnd, kOr,       kXor};
  if (std::ranges::count(kLawful, root.opcode()) == 0 ||
      root.operand(0) == root.operand(1) ||
      root.operand(0)->opcode() != kParameter ||
      root.operand(1)->opcode() != kParameter)
    return std::nullopt;
  return root.opcode();
}

// Whether using the init any number of times gives what using it once does.
bool IsHarmlessInit(const Node& init, Opcode opcode) {
  const double number = NumberOf(init.type, init.key);
  if (opcode == kMultiply) return init.is_constant() && number == 1;
  if (opcode == kAdd || opcode == kXor)
    return init.is_constant() && number == 0;
  return true;
}

bool Overwrites(const Computation& combiner) {
  return combiner.root()->opcode() == kParameter &&
         combiner.root()->attributes().index == 1;
}

// Whether the callee takes each operand's elements as they are.
bool TakesElements(const Instruction& fold, absl::Span<const Value> sources) {
  const std::vector<Instruction*> parameters = fold.callee()->Parameters();
  const std::vector<Shape> results = fold.callee()->root()->shape().Leaves();
  for (size_t k = 0; k < parameters.size(); ++k) {
    const size_t source = k % sources.size();
    const ElementType type = sources[source].shape().type();
    if (parameters[k]->type() != type || results[source].type() != type ||
        ops::ResultShape(fold.shape(), source).type() != type)
      return false;
  }
  return true;
}

void Place(TermList& index, DimSpan dimensions, absl::Span<const Term> terms) {
  for (size_t k = 0; k < dimensions.size(); ++k)
    index[dimensions[k]] = terms[k];
}

}  // namespace

bool Encoder::Unrolls(int64_t count) {
  if (count <= limits_.unrolled_terms) return true;
  was_limited_ |= count <= kMostUnrolledTerms;
  return false;
}

// The sequence at a bound variable stands for all of it. That variable is
// deeper than any in the offset, so it captures none.
Term Encoder::RolledUp(Function kind, Key key, ElementType type, int64_t count,
                       const Sequence& sequence, Term offset) {
  if (callee_nesting_ > 0)
    return Refuse(type, "an op on arrays in a computation on elements");
  const int depth = terms_[offset].depth;
  key.insert(key.end(), {static_cast<int64_t>(type), count, depth});
  if (count > 0) {
    const double outer = repeats_;
    if (count <= kMostUnrolledTerms) repeats_ *= static_cast<double>(count);
    const TermList step = sequence(terms_.Bound(depth + 1, count));
    repeats_ = outer;
    key.insert(key.end(), step.begin(), step.end());
  }
  return terms_.Call(FunctionOf(kind, std::move(key)), type, {}, std::nullopt,
                     depth);
}

Term Encoder::Fold(const Computation& combiner, const TermList& inits,
                   int64_t count, const Sequence& sequence, int64_t k,
                   Term offset) {
  const auto rolled_up = [&] {
    Key key = {NumberOf(combiner), k};
    key.insert(key.end(), inits.begin(), inits.end());
    return RolledUp(Function::kFold, std::move(key), terms_[inits[k]].type,
                    count, sequence, offset);
  };
  if (!Unrolls(count)) return rolled_up();
  const std::optional<Opcode> opcode = LawfulOp(combiner);
  TermList results = inits;
  for (int64_t i = 0; i < count && status_.ok(); ++i) {
    const TermList step = sequence(offsets_.Of(i));
    if (terms_.Is(step.back(), 0)) continue;
    TermList next = results;
    next.insert(next.end(), step.begin(), step.end() - 1);
    next = opcode ? TermList{terms_.Apply(*opcode, next)}
                  : CallOnTerms(combiner, next);
    for (size_t r = 0; r < results.size(); ++r)
      results[r] = terms_.Select(step.back(), next[r], results[r]);
  }
  if (opcode && IsHarmlessInit(terms_[inits[0]], *opcode)) return results[0];
  return terms_.Choice(Freedom::kUnspecified, results[k], rolled_up());
}

Encoder::Result Encoder::Reduce(const Instruction& instruction,
                                Operands operands) {
  const size_t count = operands.size() / 2;
  if (!TakesElements(instruction, absl::MakeSpan(operands).first(count)))
    return Uninterpreted(instruction, std::move(operands));
  const Dims sizes = operands[0].sizes();
  const Dims kept = OtherDims(std::ssize(sizes), instruction.dimensions());
  const Dims folded = OtherDims(std::ssize(sizes), kept);
  return MakeResults(
      instruction.shape(), [=, this, &instruction](int64_t k, Term offset) {
        TermList index(sizes.size());
        Place(index, kept, offsets_.Unravel(offset, Pick(sizes, kept)));
        TermList inits;
        for (size_t r = 0; r < count; ++r)
          inits.push_back(At(operands[count + r], offsets_.Of(0)));
        const Sequence sequence = [&](Term step) {
          Place(index, folded, offsets_.Unravel(step, Pick(sizes, folded)));
          TermList sources;
          for (size_t r = 0; r < count; ++r)
            sources.push_back(At(operands[r], index));
          sources.push_back(terms_.Bool(true));
          return sources;
        };
        const int64_t steps =
            ops::IsEmpty(sizes) ? 0 : Product(Pick(sizes, folded));
        return Fold(*instruction.callee(), inits, steps, sequence, k, offset);
      });
}

// Padding and holes take no part.
Encoder::Result Encoder::ReduceWindow(const Instruction& instruction,
                                      Operands operands) {
  const size_t count = operands.size() / 2;
  const std::vector<WindowDim>& window = instruction.attributes().window;
  const auto is_huge = [](const WindowDim& dim) {
    return std::max({dim.size, dim.stride, dim.base_dilation,
                     dim.window_dilation, dim.pad_low}) >
               kLargestWindowMeasure ||
           dim.pad_low < -kLargestWindowMeasure;
  };
  const Dims sizes = operands[0].sizes();
  const Dims taps = ops::WindowSizes(window);
  if (ops::IsEmpty(sizes) || std::ranges::any_of(window, is_huge) ||
      ops::Count(Shape(ElementType::kPred, taps)) > kLargestSize ||
      !TakesElements(instruction, absl::MakeSpan(operands).first(count)))
    return Uninterpreted(instruction, std::move(operands));
  return MakeResults(instruction.shape(), [=, this, &instruction, &window](
                                              int64_t k, Term offset) {
    const TermList position = offsets_.Unravel(
        offset, ops::ResultShape(instruction.shape(), 0).dims());
    TermList inits;
    for (size_t r = 0; r < count; ++r)
      inits.push_back(At(operands[count + r], offsets_.Of(0)));
    const Sequence sequence = [&](Term step) {
      TermList index = offsets_.Unravel(step, taps);
      Term is_element = terms_.Bool(true);
      for (size_t d = 0; d < index.size(); ++d) {
        const Term corner = offsets_.Add(offsets_.Of(-window[d].pad_low),
                                         position[d], window[d].stride);
        const auto [i, gap] = offsets_.Divide(
            offsets_.Add(corner, index[d], window[d].window_dilation),
            window[d].base_dilation);
        is_element = terms_.And(is_element,
                                terms_.And(offsets_.IsBelow(i, sizes[d]),
                                           terms_.Equal(gap, offsets_.Of(0))));
        index[d] = offsets_.Clamp(i, 0, sizes[d] - 1);
      }
      TermList sources;
      for (size_t r = 0; r < count; ++r)
        sources.push_back(At(operands[r], index));
      sources.push_back(is_element);
      return sources;
    };
    return Fold(*instruction.callee(), inits, Product(taps), sequence, k,
                offset);
  });
}

// An element is open if a window that does not fit covers it, or if it is
// updated twice where the order matters or the indices were to be unique.
Encoder::Result Encoder::Scatter(const Instruction& instruction,
                                 Operands operands) {
  const Attributes& attributes = instruction.attributes();
  const std::optional<Opcode> opcode = LawfulOp(*instruction.callee());
  const Dims pack = operands.back().sizes();
  const int64_t count = operands.back().shape().element_count();
  if (operands.size() != 3 || attributes.indices_are_sorted ||
      !(opcode || Overwrites(*instruction.callee())) ||
      !TakesElements(instruction, {operands[0]}) ||
      !TakesElements(instruction, {operands[2]}) || !Unrolls(count))
    return Uninterpreted(instruction, std::move(operands));
  // The interpreter takes one window after another.
  const Dims order =
      Concat(OtherDims(std::ssize(pack), attributes.indexing.window),
             attributes.indexing.window);
  return Make(instruction.shape(), [=, this, &instruction,
                                    &attributes](Term offset) {
    const Dims& sizes = operands[0].sizes();
    const TermList target = offsets_.Unravel(offset, sizes);
    Term element = At(operands[0], offset);
    Term is_open = terms_.Bool(false);
    Term is_updated = terms_.Bool(false);
    for (int64_t i = 0; i < count && status_.ok(); ++i) {
      const Term source = offsets_.Of(ops::OffsetOf(
          Pick(Unravel(i, Pick(pack, order)), InversePermutation(order)),
          pack));
      const auto [starts, within, box] =
          InWindow(attributes.indexing, sizes, operands[1], pack, source);
      Term covers = terms_.Bool(true);
      Term fits = terms_.Bool(true);
      for (size_t d = 0; d < sizes.size(); ++d) {
        const Term start = offsets_.Clamp(starts[d], -box[d], sizes[d]);
        covers = terms_.And(
            covers, terms_.Equal(offsets_.Add(start, within[d]), target[d]));
        // A window of one element that covers the target fits.
        if (box[d] > 1)
          fits =
              terms_.And(fits, offsets_.IsBelow(start, sizes[d] - box[d] + 1));
      }
      if (terms_.Is(covers, 0)) continue;
      Term is_doubtful = terms_.Not(fits);
      if (!opcode || attributes.unique_indices)
        is_doubtful = terms_.Or(is_doubtful, is_updated);
      is_open = terms_.Or(is_open, terms_.And(covers, is_doubtful));
      is_updated = terms_.Or(is_updated, covers);
      Term next = At(operands[2], source);
      if (opcode) next = terms_.Apply(*opcode, {element, next});
      element = terms_.Select(terms_.And(covers, fits), next, element);
    }
    if (terms_.Is(is_open, 0)) return element;
    const Term any = UninterpretedAt(instruction, operands, 0, offset);
    return terms_.Select(
        is_open, terms_.Choice(Freedom::kUnspecified, element, any), element);
  });
}

Encoder::Result Encoder::Dot(const Instruction& instruction,
                             Operands operands) {
  const Attributes& attributes = instruction.attributes();
  if (operands.size() != 2 || ops::IsEmpty(operands[0].sizes()) ||
      PrecisionOf(attributes, 0) != PrecisionOf(attributes, 1) ||
      ops::IsEmpty(operands[1].sizes()))
    return Uninterpreted(instruction, std::move(operands));
  const ElementType type = instruction.type();
  ElementType sum_type = ops::SumType(operands[0].shape().type(),
                                      operands[1].shape().type(), type);
  if (IsFloat(sum_type) && !IsFloat(type))
    return Uninterpreted(instruction, std::move(operands));
  // What wraps in the end may as well wrap all along.
  if (IsInteger(type)) sum_type = type;
  const Key request = {static_cast<int64_t>(type),
                       static_cast<int64_t>(operands[0].shape().type()),
                       static_cast<int64_t>(operands[1].shape().type()),
                       static_cast<int64_t>(PrecisionOf(attributes, 0)),
                       static_cast<int64_t>(attributes.dot_algorithm)};
  return Make(instruction.shape(), [=, this, &instruction,
                                    &attributes](Term offset) {
    const DotDims& dims = attributes.dot;
    const TermList result =
        offsets_.Unravel(offset, instruction.shape().dims());
    TermList lhs(operands[0].shape().rank());
    TermList rhs(operands[1].shape().rank());
    const Dims rows =
        OtherDims(std::ssize(lhs), dims.lhs_batch, dims.lhs_contracting);
    const Dims columns =
        OtherDims(std::ssize(rhs), dims.rhs_batch, dims.rhs_contracting);
    Place(lhs, Concat(dims.lhs_batch, rows), result);
    Place(rhs, dims.rhs_batch, result);
    Place(rhs, columns, absl::MakeSpan(result).last(columns.size()));
    const Dims contracted = Pick(operands[0].sizes(), dims.lhs_contracting);
    const Sequence factors = [&](Term step) -> TermList {
      const TermList index = offsets_.Unravel(step, contracted);
      Place(lhs, dims.lhs_contracting, index);
      Place(rhs, dims.rhs_contracting, index);
      const Term x = terms_.Convert(At(operands[0], lhs), sum_type);
      const Term y = terms_.Convert(At(operands[1], rhs), sum_type);
      return {std::min(x, y), std::max(x, y)};
    };
    const int64_t count = Product(contracted);
    if (attributes.dot_algorithm != DotAlgorithm::kUnset || !Unrolls(count))
      return RolledUp(Function::kDot, request, type, count, factors, offset);
    Term sum = terms_.Constant(sum_type, 0);
    for (int64_t i = 0; i < count && status_.ok(); ++i)
      sum = terms_.Apply(
          kAdd, {sum, terms_.Apply(kMultiply, factors(offsets_.Of(i)))});
    sum = terms_.Convert(sum, type);
    if (!IsFloat(sum_type)) return sum;
    return terms_.Choice(
        Freedom::kPrecision, sum,
        terms_.Call(FunctionOf(Function::kSum, request), type, {sum}));
  });
}

// A stable sort moves an operand in a way that only the comparator, and the
// operands that it reads, decide.
Encoder::Result Encoder::Sort(const Instruction& instruction,
                              Operands operands) {
  if (!instruction.attributes().is_stable ||
      !ops::CalleesTakeItsElements(instruction))
    return Uninterpreted(instruction, std::move(operands));
  return MakeResults(
      instruction.shape(), [=, this, &instruction](int64_t k, Term offset) {
        const Computation& comparator = *instruction.callee();
        const std::vector<bool> is_live = comparator.FeedsRoot();
        const std::vector<Instruction*> parameters = comparator.Parameters();
        Key key = {instruction.dimensions()[0]};
        TermList arguments;
        int64_t read = 0;
        for (size_t r = 0; r < operands.size(); ++r) {
          const ElementType type = operands[r].shape().type();
          for (const int64_t side : {0, 1}) {
            arguments.push_back(terms_.Call(
                FunctionOf(Function::kSort, {-1, read, side}), type, {}));
          }
          if (is_live[parameters[2 * r]->id()] ||
              is_live[parameters[2 * r + 1]->id()]) {
            AppendArray(operands[r], key);
            ++read;
          }
        }
        AppendArray(operands[k], key);
        key.push_back(CallOnTerms(comparator, arguments)[0]);
        return terms_.Call(FunctionOf(Function::kSort, std::move(key)),
                           operands[k].shape().type(), {offset});
      });
}

}  // namespace hlocheck::solver
