#include "hlo/text/assembler.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "hlo/dims.h"
#include "hlo/inference/infer.h"
#include "hlo/text/attribute_table.h"

namespace hlocheck {
namespace {

constexpr std::string_view kUnnamedMark = ".anon.";

std::vector<int64_t> NumbersAfterMarks(std::string_view text) {
  std::vector<int64_t> numbers;
  for (size_t at = text.find(kUnnamedMark); at != std::string_view::npos;
       at = text.find(kUnnamedMark, at + 1)) {
    std::from_chars(text.data() + at + kUnnamedMark.size(),
                    text.data() + text.size(), numbers.emplace_back());
  }
  std::ranges::sort(numbers);
  return numbers;
}

// Older text has names, such as `token`, that XLA no longer takes.
bool XlaTakesName(std::string_view name) {
  if (name.starts_with("__")) return name.starts_with("__xla_");
  return !ElementTypeNamed(name);
}

// The first element of a tuple that has one.
std::optional<Shape> Payload(const std::optional<Shape>& shape) {
  if (!shape || !shape->is_tuple() || shape->elements().empty()) return {};
  return shape->element(0);
}

// For the ops on tokens XLA disregards the written shape, but for the data in
// it, and real files rely on that.
std::optional<Shape> OverridingShape(const WrittenOp& draft) {
  Shape token(ElementType::kToken);
  const Shape context(ElementType::kU32);
  std::optional<Shape> data;
  if (std::ssize(draft.operands) < Info(draft.opcode).arity) return data;
  switch (draft.opcode) {
    case Opcode::kAfterAll:
    case Opcode::kOutfeed:
    case Opcode::kSendDone:
      return token;
    case Opcode::kAddDependency:
      return draft.operands[0]->shape();
    case Opcode::kSend:
      return Shape::Tuple({draft.operands[0]->shape(), context, token});
    case Opcode::kRecv:
      data = Payload(draft.shape);
      if (!data) return std::nullopt;
      return Shape::Tuple({*data, context, token});
    case Opcode::kInfeed:
      data = Payload(draft.shape);
      break;
    case Opcode::kRecvDone:
      data = Payload(draft.operands[0]->shape());
      break;
    default:
      return std::nullopt;
  }
  if (!data) return std::nullopt;
  return Shape::Tuple({*data, token});
}

// `dimensions` lists the sizes of new leading dimensions, and not positions.
std::optional<Shape> ShapeOfUnshapedBroadcast(WrittenOp& draft) {
  const Shape& operand = draft.operands[0]->shape();
  Dims& dimensions = draft.attributes.dimensions;
  Shape shape(operand.type(), Concat(dimensions, operand.dims()));
  if (!operand.is_array() ||
      std::ranges::any_of(dimensions, [](int64_t size) { return size < 0; }) ||
      !shape.CheckedElementCount()) {
    return std::nullopt;
  }
  dimensions = OtherDims(shape.rank(), Sequence(std::ssize(dimensions)));
  return shape;
}

// Where XLA infers a shape from one operand's, it keeps that one's layout.
Shape WithInheritedLayout(const Shape& shape, const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  const bool inherits = IsElementwise(opcode) || opcode == Opcode::kCopy ||
                        opcode == Opcode::kReverse ||
                        opcode == Opcode::kTranspose;
  if (!inherits || !shape.is_array()) return shape;
  const Shape& source =
      instruction.operand(Family(opcode) == OpFamily::kTernary ? 1 : 0)
          ->shape();
  if (source.rank() != shape.rank()) return shape;
  Dims layout = source.minor_to_major();
  if (opcode == Opcode::kTranspose) {
    layout = Pick(InversePermutation(instruction.dimensions()), layout);
  }
  return shape.WithLayout(std::move(layout), source.layout_details());
}

// A pred chooses between two named branches, and an integer among a list.
bool BranchKeysFit(const WrittenOp& draft) {
  const bool on_pred = !draft.operands.empty() &&
                       draft.operands[0]->type() == ElementType::kPred;
  return draft.Has("true_computation") == on_pred &&
         draft.Has("false_computation") == on_pred &&
         draft.Has("branch_computations") != on_pred;
}

void TellSparseFromDense(WrittenOp& convolution) {
  Spelled<SparsityConfig>& config = convolution.attributes.sparsity_config;
  if (config && (config->lhs || config->rhs)) {
    convolution.opcode = Opcode::kSparseConvolution;
  } else {
    config = {};
  }
}

// What the equality of attributes overlooks.
std::array<std::string_view, 4> SpellingsIn(const Attributes& attributes) {
  const auto text = [](const auto& value) {
    return value ? std::string_view(value.text()) : std::string_view();
  };
  return {text(attributes.sharding), text(attributes.frontend_attributes),
          text(attributes.replica_groups), text(attributes.sparsity_config)};
}

bool MayOmit(const WrittenOp& draft, std::string_view key) {
  return draft.opcode == Opcode::kBroadcast && key == "dimensions" &&
         !draft.operands.empty() && draft.operands[0]->shape().is_scalar();
}

}  // namespace

bool WrittenOp::Has(std::string_view key) const {
  return std::ranges::find(keys, key) != keys.end();
}

Assembler::Assembler(Scanner& in, Module& module)
    : in_(in),
      module_(module),
      shape_budget_((int64_t{1} << 20) + 16 * std::ssize(in.text())) {}

Instruction* Assembler::Add(WrittenOp& draft) {
  if (draft.opcode == Opcode::kConvolution) TellSparseFromDense(draft);
  if (in_.ok()) CheckForm(draft);
  if (!in_.ok()) return nullptr;

  bool is_written = draft.shape.has_value();
  if (std::optional<Shape> shape = OverridingShape(draft)) {
    draft.shape = std::move(shape);
    is_written = false;
  } else if (!is_written && draft.opcode == Opcode::kBroadcast) {
    draft.shape = ShapeOfUnshapedBroadcast(draft);
  }
  // A map is over every dimension, whatever it lists.
  if (draft.opcode == Opcode::kMap && !draft.operands.empty() &&
      draft.Has("dimensions")) {
    draft.attributes.dimensions = Sequence(draft.operands[0]->shape().rank());
  }

  Instruction instruction = WithSharedAttributes(draft);
  instruction.set_opcode(draft.opcode);
  instruction.mutable_operands() = std::move(draft.operands);
  instruction.mutable_callees() = std::move(draft.callees);
  if (!draft.shape) draft.shape = InferredShape(draft, instruction);
  if (!is_written && draft.shape) ChargeShape(*draft.shape, 1);
  if (!in_.ok()) return nullptr;

  instruction.set_shape(*std::move(draft.shape));
  instruction.mutable_control_predecessors() =
      std::move(draft.control_predecessors);
  if (!draft.metadata.empty()) {
    instruction.set_metadata(std::move(draft.metadata));
  }
  if (draft.name.empty() || !XlaTakesName(draft.name)) {
    return AddImplied(draft, *draft.computation, std::move(instruction));
  }
  instruction.set_name(std::string(draft.name));
  instruction.set_position(draft.position);
  return draft.computation->Add(std::move(instruction));
}

Instruction* Assembler::AddImplied(const WrittenOp& draft,
                                   Computation& computation,
                                   Instruction instruction) {
  instruction.set_name(UnusedName(Name(instruction.opcode())));
  instruction.set_position(draft.position);
  return computation.Add(std::move(instruction));
}

Instruction* Assembler::AddImpliedParameter(const WrittenOp& draft,
                                            Computation& computation,
                                            int64_t number, Shape shape) {
  ChargeShape(shape, 1);
  return AddImplied(
      draft, computation,
      Instruction(Opcode::kParameter, std::move(shape), {}, {.index = number}));
}

Computation* Assembler::AddUnnamedComputation(std::string_view stem) {
  return module_.AddComputation(UnusedName(stem));
}

Instruction* Assembler::Fail(const WrittenOp& draft, std::string_view cause) {
  const std::string_view name =
      draft.name.empty() ? Name(draft.opcode) : draft.name;
  in_.FailAt(draft.offset, absl::StrCat(name, ": ", cause));
  return nullptr;
}

Instruction Assembler::WithSharedAttributes(WrittenOp& draft) {
  Instruction instruction(draft.opcode, Shape());
  if (Family(draft.opcode) != OpFamily::kSource &&
      draft.keys.size() == (draft.Has("metadata") ? 1 : 0)) {
    return instruction;
  }
  Attributes& attributes = draft.attributes;
  if (attributes.literal && !attributes.literal->shape().is_scalar()) {
    instruction.set_attributes(std::move(attributes));
    return instruction;
  }
  const auto spellings = SpellingsIn(attributes);
  Instruction& shared =
      with_attributes_
          .try_emplace(absl::HashOf(attributes, spellings), instruction)
          .first->second;
  if (spellings != SpellingsIn(shared.attributes()) ||
      attributes != shared.attributes()) {
    shared.set_attributes(std::move(attributes));
  }
  return shared;
}

void Assembler::CheckForm(const WrittenOp& draft) {
  const OpcodeInfo& info = Info(draft.opcode);
  if (info.arity != OpcodeInfo::kVariadic &&
      info.arity != std::ssize(draft.operands) && !draft.is_wrapped) {
    Fail(draft, absl::StrCat(info.name, " takes ", info.arity,
                             info.arity == 1 ? " operand" : " operands",
                             ", not ", draft.operands.size()));
    return;
  }
  for (const auto& [syntax, required] : AttributesOf(draft.opcode)) {
    if (required && !draft.Has(syntax->key) && !MayOmit(draft, syntax->key)) {
      Fail(draft,
           absl::StrCat(info.name, " needs the attribute ", syntax->key));
    }
  }
  if (draft.opcode == Opcode::kConditional && !BranchKeysFit(draft)) {
    Fail(draft,
         "a conditional needs true_computation and false_computation if it "
         "is on a pred, and otherwise branch_computations");
  }
  if (draft.Has("to_apply") && draft.Has("called_computations")) {
    Fail(draft, "to_apply and called_computations exclude each other");
  }
}

std::optional<Shape> Assembler::InferredShape(const WrittenOp& draft,
                                              const Instruction& instruction) {
  if (NeedsWrittenShape(draft.opcode)) {
    Fail(draft, absl::StrCat("the shape of this ", Name(draft.opcode),
                             " cannot be inferred, and must be written"));
    return std::nullopt;
  }
  absl::StatusOr<Shape> shape = InferShape(instruction);
  if (!shape.ok()) {
    Fail(draft, shape.status().message());
    return std::nullopt;
  }
  return WithInheritedLayout(*shape, instruction);
}

void Assembler::ChargeShape(const Shape& shape, int64_t depth) {
  in_.CheckNesting(shape.is_tuple() ? depth : shape.rank());
  if (--shape_budget_ < 0) {
    in_.FailAt(in_.offset(),
               "the inferred shapes are far larger than the text; write them",
               absl::StatusCode::kResourceExhausted);
  }
  if (!shape.is_tuple()) {
    if (!shape.CheckedElementCount() &&
        !Contains(shape.dims(), Shape::kUnbounded)) {
      in_.Fail(absl::StrCat("the size of ", shape, " overflows"));
    }
    return;
  }
  for (const Shape& element : shape.elements()) {
    if (in_.ok()) ChargeShape(element, depth + 1);
  }
}

std::string Assembler::UnusedName(std::string_view stem) {
  if (!taken_numbers_) taken_numbers_ = NumbersAfterMarks(in_.text());
  do {
    ++last_number_;
  } while (std::ranges::binary_search(*taken_numbers_, last_number_));
  return absl::StrCat(stem, kUnnamedMark, last_number_);
}

}  // namespace hlocheck
