#include "oracle/sampling/compare/vector_signs.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "hlo/builder/builder.h"
#include "hlo/dims.h"
#include "interpreter/interpreter.h"
#include "interpreter/ops/factorisations.h"

namespace hlocheck {
namespace {

using Phase = std::complex<double>;

// One sweep finds the signs where each vector has results of its own.
constexpr int kSweeps = 2;
// A phase that cancels still rounds. A move counts from this share of the gap.
constexpr double kLeastMove = 1e-3;

// Multiplies the vectors of a factorisation by a constant, which it adds to
// `phases`. A left and a right singular vector share one.
Instruction* WithPhases(Builder& b, Instruction& call,
                        std::vector<Instruction*>& phases) {
  InstructionList results;
  int64_t count = 0;
  for (const Shape& result : call.shape().elements()) {
    results.push_back(b.GetTupleElement(&call, std::ssize(results)));
    count = std::max(count, result.dims().back());
  }
  const Shape& first = results[0]->shape();
  const Dims along = OtherDims(first.rank(), {first.rank() - 2});
  Dims sizes = Pick(first.dims(), along);
  sizes.back() = count;
  phases.push_back(b.Constant(Literal::Filled(Shape(first.type(), sizes), 1)));
  // The values are the second result.
  for (size_t k = 0; k < results.size(); k += 2) {
    std::vector<SliceDim> own;
    for (const int64_t d : along)
      own.push_back({0, results[k]->shape().dim(d)});
    results[k] = b.Binary(Opcode::kMultiply, results[k],
                          b.Slice(phases.back(), own), along);
  }
  return b.Tuple(results);
}

bool GivesVectors(const Instruction* call) {
  const auto& target = call->attributes().custom_call_target;
  return (target == ops::kEigh || target == ops::kSvd) &&
         ops::IsFactorisation(*call);
}

class Search {
 public:
  Search(const Sample& sample, OutputElement element)
      : sample_(sample),
        element_(element),
        module_(sample.before.subject->module().Clone()) {
    for (Computation* computation : module_->computations()) {
      Builder b(computation);
      computation->Rewrite([&](Instruction& call) {
        return GivesVectors(&call) ? WithPhases(b, call, phases_) : nullptr;
      });
    }
  }

  absl::StatusOr<std::unique_ptr<Module>> Run() && {
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (Instruction* phases : phases_) {
        for (int64_t i = 0; i < phases->shape().element_count(); ++i)
          RETURN_IF_ERROR(Improve(*phases, i));
      }
      if (!element_moves_) return nullptr;
    }
    return std::move(module_);
  }

 private:
  // Where results are linear in a phase p, their squared error is
  // c - 2 Re(p conj(best)), so three phases show the best.
  absl::Status Improve(Instruction& phases, int64_t i) {
    ASSIGN_OR_RETURN(const double positive, ErrorWith(phases, i, 1));
    ASSIGN_OR_RETURN(const double negative, ErrorWith(phases, i, -1));
    Phase best = negative - positive;
    if (IsComplex(phases.type())) {
      ASSIGN_OR_RETURN(const double upward, ErrorWith(phases, i, {0, 1}));
      best.imag(negative + positive - 2 * upward);
    }
    Set(phases, i, std::isnormal(std::abs(best)) ? best / std::abs(best) : 1);
    return absl::OkStatus();
  }

  static void Set(Instruction& phases, int64_t i, Phase phase) {
    Literal literal = *phases.attributes().literal;
    literal.SetComplex(i, phase);
    phases.set_attributes({.literal = std::move(literal)});
  }

  absl::StatusOr<double> ErrorWith(Instruction& phases, int64_t i,
                                   Phase phase) {
    Set(phases, i, phase);
    RETURN_IF_ERROR(sample_.Spend(1));
    ASSIGN_OR_RETURN(const Literal result,
                     Evaluate(*module_, sample_.arguments, sample_.options));
    const std::vector<Literal> outputs = result.Leaves();
    const auto [output, offset] = element_;
    const Literal& plain = sample_.before.outputs[output];
    element_moves_ |= Distance(outputs[output], offset, plain, offset) >
                      kLeastMove * sample_.Gap(element_);
    double error = 0;
    for (size_t k = 0; k < outputs.size(); ++k) {
      for (int64_t j = 0; j < outputs[k].size(); ++j) {
        const double distance =
            Distance(outputs[k], j, sample_.after.outputs[k], j);
        if (std::isfinite(distance)) error += distance * distance;
      }
    }
    return error;
  }

  const Sample& sample_;
  OutputElement element_;
  std::unique_ptr<Module> module_;
  std::vector<Instruction*> phases_;
  bool element_moves_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Module>> WithNearestSigns(
    const Sample& sample, OutputElement element) {
  const Module& module = sample.before.subject->module();
  // A region may hold only some of a vector's uses, and all must have one sign.
  if (module.header.name == "region") return nullptr;
  for (const Computation* computation : module.computations()) {
    if (std::ranges::any_of(computation->instructions(), GivesVectors))
      return Search(sample, element).Run();
  }
  return nullptr;
}

}  // namespace hlocheck
