#include "interpreter/ops/definitions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "interpreter/ops/batch_norm.h"
#include "interpreter/ops/bitcast.h"
#include "interpreter/ops/contraction.h"
#include "interpreter/ops/dynamic.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/factorisations.h"
#include "interpreter/ops/fft.h"
#include "interpreter/ops/folding.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/linear_algebra.h"
#include "interpreter/ops/movement.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/random_bits.h"
#include "interpreter/ops/rendezvous.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/scalar_ops.h"
#include "interpreter/ops/sorting.h"
#include "interpreter/ops/window.h"

namespace hlocheck::ops {
namespace {

using enum Opcode;

// The definition of an op that cannot fail.
template <Literal kFunction(const Op&)>
absl::StatusOr<Literal> Always(const Op& op) {
  return kFunction(op);
}

Literal Constant(const Op& op) { return *op.attributes().literal; }

// Code for several devices is lowered first, so the ids are those of the only
// one. Tokens are all alike.
Literal Zeros(const Op& op) { return Literal(op.shape); }

Literal Uninitialised(const Op& op) {
  return Literal::Filled(op.shape, op.padding);
}

Literal Iota(const Op& op) {
  const int64_t along = op.attributes().iota_dimension;
  const int64_t run = RowMajorStrides(op.shape.dims())[along];
  Literal numbers =
      Literal::Uninitialized(Shape(ElementType::kS64, {op.shape.dim(along)}));
  for (int64_t i = 0; int64_t& number : numbers.mutable_data<int64_t>())
    number = i++;
  const Literal line = Convert(numbers, op.shape.type());
  Literal result = Literal::Uninitialized(op.shape);
  VisitCarrier(line.type(), [&]<typename T>(T) {
    const absl::Span<T> out = result.mutable_data<T>();
    for (auto next = out.begin(); next != out.end();) {
      for (const T number : line.data<T>())
        next = std::fill_n(next, run, number);
    }
  });
  return result;
}

// Which forms have a meaning. No verifier checks a custom-call's shapes.

const Shape& OperandShape(const Instruction& instruction, int64_t k = 0) {
  return instruction.operand(k)->shape();
}

// Whether a literal can hold a value of this shape.
bool HasValues(const Shape& shape) {
  if (shape.is_tuple()) return std::ranges::all_of(shape.elements(), HasValues);
  if (!shape.is_array()) return shape.is_token();
  return std::ranges::count(shape.dims(), Shape::kUnbounded) == 0;
}

bool TakesItsType(const Instruction& instruction) {
  return Accepts(instruction.opcode(), instruction.operand(0)->type());
}

bool IsOnArrays(const Instruction& instruction) {
  return instruction.shape().is_array() && TakesItsType(instruction);
}

bool KeepsItsShape(const Instruction& call) {
  return call.operand_count() == 1 &&
         Compatible(OperandShape(call), call.shape());
}

bool IsOnlyAnEffect(const Instruction& call) {
  return call.attributes().custom_call_has_side_effect &&
         std::ranges::all_of(call.shape().Leaves(), &Shape::is_token);
}

bool IsTopKCall(const Instruction& call) {
  if (call.operand_count() != 1) return false;
  const Shape& operand = OperandShape(call);
  const std::vector<Shape> results = call.shape().Leaves();
  if (operand.rank() == 0 || results.size() != 2 || results[0].rank() == 0)
    return false;
  Dims sizes = operand.dims();
  sizes.back() = std::min(sizes.back(), results[0].dims().back());
  return Compatible(call.shape(),
                    Shape::Tuple({Shape(operand.type(), sizes),
                                  Shape(ElementType::kS32, sizes)}));
}

// Whether `parts` are an array like `whole`, and then its sizes.
bool IsArrayAndSizes(const Shape& whole, absl::Span<const Shape> parts) {
  std::vector<Shape> expected(1 + whole.rank(), Shape(ElementType::kS32));
  expected[0] = whole;
  return whole.is_array() && std::ranges::equal(parts, expected, Compatible);
}

bool IsPadToStatic(const Instruction& call) {
  return call.operand_count() == 1 &&
         IsArrayAndSizes(OperandShape(call), call.shape().elements());
}

bool IsSliceToDynamic(const Instruction& call) {
  std::vector<Shape> operands;
  for (const Instruction* operand : call.operands())
    operands.push_back(operand->shape());
  return IsArrayAndSizes(call.shape(), operands);
}

// Converts elements on their way to and from a callee of another precision.
class ConvertingCaller final : public Caller {
 public:
  explicit ConvertingCaller(Caller& caller) : caller_(caller) {}

  absl::Status CallOnElements(const Computation& callee,
                              absl::Span<const Element> arguments,
                              absl::Span<Literal> results,
                              int64_t offset) override {
    std::vector<Literal> scalars(arguments.size());
    std::vector<Element> converted;
    for (size_t k = 0; const Instruction* parameter : callee.Parameters()) {
      scalars[k] = Convert(arguments[k].array->At(arguments[k].offset),
                           parameter->type());
      converted.push_back({&scalars[k++], 0});
    }
    std::vector<Literal> returned = Literal(callee.root()->shape()).Leaves();
    RETURN_IF_ERROR(
        caller_.CallOnElements(callee, converted, absl::MakeSpan(returned), 0));
    for (size_t k = 0; k < results.size(); ++k)
      results[k].SetFrom(offset, Convert(returned[k], results[k].type()), 0);
    return absl::OkStatus();
  }

 private:
  Caller& caller_;
};

// Steps of work.

// What an elementary function takes, beside an addition.
constexpr double kStepsPerLibraryCall = 10;
// The sums of a dot or a convolution run many to a vector.
constexpr double kStepsPerProduct = 1.0 / 8;

double Results(const Instruction& instruction) {
  return Count(instruction.shape());
}

double Taps(const Instruction& instruction) {
  return Count(
      Shape(ElementType::kPred, WindowSizes(instruction.attributes().window)));
}

double Calls(const Instruction& instruction, double calls) {
  return Results(instruction) + calls * instruction.callee()->size();
}

double ProductWork(const Instruction& instruction) {
  return Results(instruction) *
         (1 + ProductsPerElement(instruction) * kStepsPerProduct);
}

double TriangularWork(const Instruction& instruction) {
  return Results(instruction) * OperandShape(instruction).dims().back();
}

using I = const Instruction&;

struct Row {
  Opcode opcode;
  Definition definition;
};

constexpr Definition kPassesOn = {.role = Role::kIdentity,
                                  .shares_storage = true};
constexpr Definition kOnTuples = {.role = Role::kTuple, .shares_storage = true};

// The elementwise ops are in scalar_ops.h, and need a row here only if they are
// more than a function of elements.
// clang-format off
constexpr Row kRows[] = {
    {kParameter, kPassesOn}, {kCopy, kPassesOn}, {kAddDependency, kPassesOn},
    {kDomain, kPassesOn}, {kOptBarrier, kPassesOn}, {kAsyncUpdate, kPassesOn},
    {kTuple, kOnTuples}, {kGetTupleElement, kOnTuples}, {kTupleSelect, kOnTuples},
    {kCopyStart, kOnTuples}, {kCopyDone, kOnTuples}, {kAsyncDone, kOnTuples},
    {kCall, {Role::kCall}}, {kFusion, {Role::kCall}}, {kConditional, {Role::kCall}}, {kAsyncStart, {Role::kCall}},
    {kWhile, {Role::kLoop}}, {kScan, {Role::kLoop}},

    {kConstant, {.role = Role::kSource, .value = Always<Constant>, .shares_storage = true,
                 .applies = [](I i) { return i.attributes().literal.has_value(); }}},
    {kIota, {Role::kSource, Always<Iota>}},
    {kReplicaId, {Role::kSource, Always<Zeros>}},
    {kPartitionId, {Role::kSource, Always<Zeros>}},
    {kAfterAll, {Role::kOther, Always<Zeros>}},

    {kBitcastConvert, {.role = Role::kReinterpret, .value = Always<BitcastConvert>, .applies = IsOnArrays}},
    {kStochasticConvert, {.role = Role::kScalar, .value = Always<StochasticConvert>,
                          .applies = [](I i) { return IsFloat(i.operand(0)->type()) && IsInteger(i.type()); }}},

    {kReshape, {.role = Role::kMovement, .index_map = Reshape, .shares_storage = true}},
    {kBroadcast, {.role = Role::kMovement, .index_map = Broadcast}},
    {kTranspose, {.role = Role::kMovement, .index_map = Transpose}},
    {kReverse, {.role = Role::kMovement, .index_map = Reverse}},
    {kSlice, {.role = Role::kMovement, .index_map = Slice}},
    {kDynamicSlice, {.role = Role::kMovement, .index_map = DynamicSlice}},
    // Loops update in place, so only the update counts.
    {kDynamicUpdateSlice, {.role = Role::kMovement, .index_map = DynamicUpdateSlice, .data_operands = 2,
                           .work = [](I i) { return Count(OperandShape(i, 1)); }}},
    {kConcatenate, {.role = Role::kMovement, .index_map = Concatenate, .data_operands = Definition::kAll}},
    {kPad, {.role = Role::kMovement, .index_map = Pad, .data_operands = 2}},
    {kGather, {.role = Role::kMovement, .index_map = Gather}},
    {kBitcast, {.role = Role::kReinterpret, .value = Always<Bitcast>, .shows_padding = MayReadTilePadding, .applies = CanBitcast}},

    {kSetDimensionSize, {.role = Role::kMovement, .value = SetDimensionSize, .shows_padding = Grows, .reads_sizes = true}},
    {kDynamicReshape, {.role = Role::kMovement, .value = DynamicReshape, .reads_sizes = true}},
    {kGetDimensionSize, {.role = Role::kOther, .value = Always<GetDimensionSize>, .reads_sizes = true}},

    {kMap, {.role = Role::kMap, .value = Map, .work = [](I i) { return Calls(i, Results(i)); }}},
    {kReduce, {.role = Role::kFold, .value = Reduce, .contributions = ReduceContributions,
               .work = [](I i) { return Calls(i, Count(OperandShape(i))); }}},
    {kReduceWindow, {.role = Role::kFold, .value = ReduceWindow, .contributions = ReduceWindowContributions,
                     .work = [](I i) { return Calls(i, Count(ResultShape(i.shape(), 0)) * Taps(i)); }}},
    {kScatter, {.role = Role::kFold, .value = Scatter, .contributions = ScatterContributions,
                .work = [](I i) { return Calls(i, Count(i.operands().back()->shape())); }}},
    {kSelectAndScatter, {.role = Role::kFold, .value = SelectAndScatter,
                         .work = [](I i) { return Calls(i, Count(OperandShape(i, 1)) * (Taps(i) + 1)); }}},
    {kSort, {.role = Role::kSort, .value = Sort,
             .work = [](I i) { return Calls(i, Count(OperandShape(i)) * std::log2(1.0 + OperandShape(i).dim(i.dimensions()[0]))); }}},
    {kTopk, {.role = Role::kTopK, .value = Always<TopK>, .work = [](I i) { return Count(OperandShape(i)); }}},

    {kDot, {.role = Role::kProduct, .value = Always<Dot>, .work = ProductWork}},
    {kConvolution, {.role = Role::kProduct, .value = Always<Convolution>, .work = ProductWork}},
    {kRaggedDot, {.role = Role::kProduct, .value = Always<RaggedDot>, .work = ProductWork}},
    {kScaledDot, {.role = Role::kProduct, .value = Always<ScaledDot>, .work = ProductWork,
                  .applies = [](I i) { return std::ranges::none_of(i.operands(), IsComplex, &Instruction::type); }}},
    {kCholesky, {.role = Role::kTriangular, .value = Always<Cholesky>, .work = TriangularWork, .applies = TakesItsType}},
    {kTriangularSolve, {.role = Role::kTriangular, .value = Always<TriangularSolve>, .work = TriangularWork, .applies = TakesItsType}},
    {kFft, {.role = Role::kFft, .value = Always<Fft>, .work = FftWork, .applies = TakesItsType}},
    {kBatchNormInference, {.role = Role::kNormalisation, .value = Always<BatchNormInference>, .applies = TakesItsType}},
    {kBatchNormTraining, {.role = Role::kNormalisation, .value = Always<BatchNormTraining>, .applies = TakesItsType}},
    {kBatchNormGrad, {.role = Role::kNormalisation, .value = Always<BatchNormGrad>, .applies = TakesItsType}},
    {kRngBitGenerator, {.role = Role::kOther, .value = Always<RandomBits>, .applies = CanGenerateBits}},
};

// These targets only tell the compiler where a value lives.
constexpr Definition kAnnotation = {.role = Role::kIdentity, .shares_storage = true, .applies = KeepsItsShape};

// Its effect is not run here. The oracle sees to it that it stays.
constexpr Definition kCallback = {.role = Role::kOther, .value = Always<Zeros>, .applies = IsOnlyAnEffect};
constexpr Definition kFactorisation = {.role = Role::kFactorisation, .value = Always<Factorisation>, .work = FactorisationWork};

constexpr std::pair<std::string_view, Definition> kCustomCalls[] = {
    {"xla_ffi_python_cpu_callback", kCallback}, {"xla_ffi_python_gpu_callback", kCallback},
    {"xla_ffi_partitioned_python_cpu_callback", kCallback}, {"xla_ffi_partitioned_python_gpu_callback", kCallback},
    {"xla_python_cpu_callback", kCallback}, {"xla_python_gpu_callback", kCallback},
    {"Sharding", kAnnotation}, {"ShardBarrierFrom", kAnnotation}, {"ShardBarrierTo", kAnnotation},
    {"xla.sdy.FuncResultSharding", kAnnotation}, {"xla.sdy.PropagationBarrier", kAnnotation},
    {"LayoutConstraint", kAnnotation}, {"annotate_device_placement", kAnnotation},
    {"MoveToHost", kAnnotation}, {"MoveToDevice", kAnnotation},
    {"AllocateBuffer", {.role = Role::kSource, .value = Always<Uninitialised>,
                        .applies = [](I i) { return i.operand_count() == 0 && i.shape().is_array() && i.shape().is_static(); }}},
    {kRendezvous, {.role = Role::kOther, .value = Rendezvous,
                   .applies = [](I i) { return KeepsItsShape(i) && i.shape() == Shape(ElementType::kPred); }}},
    {"TopK", {.role = Role::kTopK, .value = Always<TopK>, .work = [](I i) { return Count(OperandShape(i)); }, .applies = IsTopKCall}},
    {"PadToStatic", {.role = Role::kOther, .value = Always<PadToStatic>, .reads_sizes = true, .applies = IsPadToStatic}},
    {"SliceToDynamic", {.role = Role::kMovement, .value = SliceToDynamic, .reads_sizes = true, .applies = IsSliceToDynamic}},
};
// clang-format on

constexpr auto kByOpcode = [] {
  std::array<Definition, kOpcodeCount> table;
  for (const ScalarOp& row : rows::kTable) {
    Definition& definition = table[static_cast<int>(row.opcode)];
    definition = {.role = Role::kScalar,
                  .value = Always<Elementwise>,
                  .applies = IsOnArrays};
    if (row.rounding == Rounding::kLibrary)
      definition.work = [](I i) { return kStepsPerLibraryCall * Results(i); };
  }
  for (const Row& row : kRows)
    table[static_cast<int>(row.opcode)] = row.definition;
  return table;
}();

}  // namespace

const Definition& DefinitionOf(const Instruction& instruction) {
  if (instruction.opcode() == kCustomCall) {
    for (const auto& [target, definition] : kCustomCalls) {
      if (target == instruction.attributes().custom_call_target &&
          definition.applies(instruction))
        return definition;
    }
    if (IsFactorisation(instruction)) return kFactorisation;
  }
  return kByOpcode[static_cast<int>(instruction.opcode())];
}

bool IsDefined(const Instruction& instruction) {
  const Definition& definition = DefinitionOf(instruction);
  return definition.role != Role::kUndefined &&
         HasValues(instruction.shape()) &&
         (definition.applies == nullptr || definition.applies(instruction));
}

bool CalleesTakeItsElements(const Instruction& caller) {
  const Opcode opcode = caller.opcode();
  if (opcode != kSort && opcode != kScatter && opcode != kSelectAndScatter)
    return true;
  for (const Computation* callee : caller.callees()) {
    for (const Instruction* parameter : callee->instructions()) {
      if (parameter->opcode() != kParameter) continue;
      const int64_t number = parameter->attributes().index;
      const int64_t operand =
          opcode == kSort ? number / 2 : number % (caller.operand_count() / 2);
      if (parameter->type() != caller.operand(operand)->type()) return false;
    }
  }
  return true;
}

absl::Status Undefined(const Instruction& instruction) {
  std::string message =
      absl::StrCat("cannot evaluate ", Name(instruction.opcode()), " at ",
                   instruction.name());
  if (instruction.opcode() == kConstant && !instruction.attributes().literal) {
    absl::StrAppend(&message,
                    ": its value was elided as {...}; XLA prints it with "
                    "--xla_dump_large_constants");
  } else if (instruction.opcode() == kCustomCall) {
    absl::StrAppend(&message, ": its target is ",
                    instruction.attributes().custom_call_target);
  }
  return absl::UnimplementedError(message);
}

absl::StatusOr<Literal> Define(const Op& op) {
  if (op.shape.is_array() && IsEmpty(op.shape.dims())) return Literal(op.shape);
  const Definition& definition = DefinitionOf(op.instruction);
  if (!CalleesTakeItsElements(op.instruction)) {
    ConvertingCaller converting(*op.caller);
    return definition.value(
        {op.instruction, op.shape, op.operands, &converting});
  }
  if (definition.value != nullptr) return definition.value(op);
  // Only a gather can ask for elements of nothing. It gets zeros.
  if (op.operands[0].size() == 0 && definition.data_operands == 1)
    return Literal(op.shape);
  Mover mover(op);
  definition.index_map(op, mover);
  return std::move(mover.result());
}

}  // namespace hlocheck::ops
