#include "interpreter/ops/batch_norm.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "hlo/dims.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {
namespace {

// A number for the element at an offset, which belongs to a feature.
using Term = absl::FunctionRef<double(int64_t i, int64_t feature)>;

// The operand of a batch norm, feature by feature. Results are in f64.
class Batch {
 public:
  Batch(const Instruction& instruction, const Literal& operand)
      : operand_(operand),
        epsilon_(instruction.attributes().epsilon),
        features_(operand.shape().dim(instruction.attributes().feature_index)),
        stride_(
            operand.size() == 0
                ? 1
                : RowMajorStrides(
                      operand.shape()
                          .dims())[instruction.attributes().feature_index]) {}

  // The elements of one feature.
  double count() const {
    return static_cast<double>(operand_.size()) / features_;
  }

  double Deviation(const Literal& variance, int64_t feature) const {
    return std::sqrt(variance.GetDouble(feature) + epsilon_);
  }

  Literal Map(Term term) const {
    Literal result = Literal::Uninitialized(
        Shape(ElementType::kF64, operand_.shape().dims()));
    const absl::Span<double> out = result.mutable_data<double>();
    for (int64_t i = 0; i < operand_.size(); ++i)
      out[i] = term(i, FeatureOf(i));
    return result;
  }

  Literal Sum(Term term) const {
    Literal result(Shape(ElementType::kF64, {features_}));
    const absl::Span<double> sums = result.mutable_data<double>();
    for (int64_t i = 0; i < operand_.size(); ++i) {
      sums[FeatureOf(i)] += term(i, FeatureOf(i));
    }
    return result;
  }

  Literal Mean(Term term) const {
    Literal result = Sum(term);
    for (double& sum : result.mutable_data<double>()) sum /= count();
    return result;
  }

  Literal Normalise(const Literal& scale, const Literal& offset,
                    const Literal& mean, const Literal& variance) const {
    return Map([&](int64_t i, int64_t f) {
      const double centred = operand_.GetDouble(i) - mean.GetDouble(f);
      return centred / Deviation(variance, f) * scale.GetDouble(f) +
             offset.GetDouble(f);
    });
  }

 private:
  int64_t FeatureOf(int64_t i) const { return i / stride_ % features_; }

  const Literal& operand_;
  double epsilon_;
  int64_t features_;
  int64_t stride_;
};

Literal RoundResults(const Shape& shape, std::vector<Literal> results) {
  for (size_t k = 0; k < results.size(); ++k) {
    results[k] = RoundResult(std::move(results[k]), shape.element(k));
  }
  return Literal::Tuple(shape, std::move(results));
}

}  // namespace

Literal BatchNormInference(const Op& op) {
  const Batch batch(op.instruction, op.operands[0]);
  return RoundResult(batch.Normalise(op.operands[1], op.operands[2],
                                     op.operands[3], op.operands[4]),
                     op.shape);
}

Literal BatchNormTraining(const Op& op) {
  const Literal& x = op.operands[0];
  const Batch batch(op.instruction, x);
  const Literal mean =
      batch.Mean([&](int64_t i, int64_t) { return x.GetDouble(i); });
  const Literal variance = batch.Mean([&](int64_t i, int64_t f) {
    const double centred = x.GetDouble(i) - mean.GetDouble(f);
    return centred * centred;
  });
  return RoundResults(op.shape, {batch.Normalise(op.operands[1], op.operands[2],
                                                 mean, variance),
                                 mean, variance});
}

Literal BatchNormGrad(const Op& op) {
  const Literal& x = op.operands[0];
  const Literal& scale = op.operands[1];
  const Literal& mean = op.operands[2];
  const Literal& variance = op.operands[3];
  const Literal& gradient = op.operands[4];
  const Batch batch(op.instruction, x);
  const auto normalised = [&](int64_t i, int64_t f) {
    return (x.GetDouble(i) - mean.GetDouble(f)) / batch.Deviation(variance, f);
  };
  const Literal of_offset =
      batch.Sum([&](int64_t i, int64_t) { return gradient.GetDouble(i); });
  const Literal of_scale = batch.Sum([&](int64_t i, int64_t f) {
    return gradient.GetDouble(i) * normalised(i, f);
  });
  const Literal of_operand = batch.Map([&](int64_t i, int64_t f) {
    // The mean goes first, since it may cancel the gradient altogether.
    const double centred =
        gradient.GetDouble(i) - of_offset.GetDouble(f) / batch.count();
    return scale.GetDouble(f) / batch.Deviation(variance, f) *
           (centred - normalised(i, f) * of_scale.GetDouble(f) / batch.count());
  });
  return RoundResults(op.shape, {of_operand, of_scale, of_offset});
}

}  // namespace hlocheck::ops
