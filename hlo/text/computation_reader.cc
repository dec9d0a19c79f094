#include "hlo/text/computation_reader.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "hlo/text/assembler.h"
#include "hlo/text/async_shorthand.h"
#include "hlo/text/attribute_table.h"
#include "hlo/text/late_binding.h"
#include "hlo/text/literal_text.h"
#include "hlo/text/shape_text.h"
#include "hlo/text/spelling_2018.h"

namespace hlocheck {
namespace {

// A computation that is being read.
struct Scope {
  Computation* computation;
  // Whether an unknown operand is a new parameter, as in a lone instruction.
  bool makes_parameters = false;
  absl::flat_hash_map<std::string_view, Instruction*> names;
  // The numbers of the parameters so far, with where each was written.
  std::vector<std::pair<int64_t, size_t>> parameters;
  // For each async-start and async-update, the start of its chain.
  absl::flat_hash_map<const Instruction*, const Instruction*> async_starts;
  // The get-tuple-elements that `%t#0` has stood for.
  absl::flat_hash_map<std::pair<const Instruction*, int64_t>, Instruction*>
      elements;
  // The async-starts that were written as `dot-start` is.
  absl::flat_hash_set<const Instruction*> shorthand_starts;
};

// Every function that gives a pointer gives null after a failure.
class Reader {
 public:
  Reader(Scanner& in, Module& module)
      : in_(in), module_(module), assembler_(in, module) {}

  void ReadComputations();
  void ReadLoneInstruction();

 private:
  Computation* ReadComputation();
  std::optional<Shape> ReadSignature();
  void ReadBody(Computation& computation);
  void CheckParameterNumbers(Scope& scope);

  Instruction* ReadNamedInstruction(Scope& scope);
  // From the opcode on. A nested operand has no attributes.
  Instruction* ReadOperation(Scope& scope, WrittenOp& draft, bool is_nested);
  std::optional<AsyncShorthand> ReadOpcode(WrittenOp& draft);
  void ReadArguments(Scope& scope, WrittenOp& draft);
  Instruction* ReadOperand(Scope& scope);
  Instruction* ReadReference(Scope& scope, const std::optional<Shape>& shape);
  Instruction* ReadTupleElement(Scope& scope, Instruction& tuple);
  void ReadAttribute(Scope& scope, WrittenOp& draft, bool is_wrapped);
  void ReadAttributeValue(const AttributeSyntax& syntax, WrittenOp& draft);
  Computation* ReadCallee();
  std::string NextInPlaceName();
  Instruction* Add(Scope& scope, WrittenOp& draft,
                   std::optional<AsyncShorthand> shorthand);
  Instruction* AddLaterAsyncStep(Scope& scope, WrittenOp& draft,
                                 std::optional<AsyncShorthand> shorthand);

  // On the heap, to keep the frames of nested operands small.
  std::unique_ptr<WrittenOp> NewDraft(const Scope& scope, size_t offset);

  Scanner& in_;
  Module& module_;
  Assembler assembler_;
  Upgrader upgrader_{assembler_};
  // Null for the computation that is being read.
  absl::flat_hash_map<std::string_view, Computation*> computations_;
  absl::flat_hash_set<std::string> in_place_names_;
};

void Reader::ReadComputations() {
  Computation* entry = nullptr;
  Computation* last = nullptr;
  do {
    if (in_.PeekWord() == "HloModule") {
      return in_.Fail("a second module starts here; give each its own file");
    }
    if (entry != nullptr && in_.PeekWord() == "ENTRY") {
      return in_.Fail("a module can have only one ENTRY");
    }
    const bool is_entry = in_.TryKeyword("ENTRY");
    last = ReadComputation();
    if (is_entry) entry = last;
  } while (!in_.AtEnd());
  if (in_.ok()) module_.set_entry(entry != nullptr ? entry : last);
}

void Reader::ReadLoneInstruction() {
  Scope scope = {.computation = assembler_.AddUnnamedComputation("main"),
                 .makes_parameters = true};
  module_.set_entry(scope.computation);
  in_.TryKeyword("ROOT");
  Scanner ahead = in_;
  ahead.ReadName("");
  if (ahead.Peek() == '=') {
    ReadNamedInstruction(scope);
  } else {
    const std::unique_ptr<WrittenOp> draft = NewDraft(scope, in_.offset());
    if (AtShape(in_)) draft->shape = ReadShape(in_);
    ReadOperation(scope, *draft, /*is_nested=*/false);
  }
  if (!in_.AtEnd()) {
    in_.Fail(
        "only one instruction can stand alone; put these inside `ENTRY main { "
        "... }`");
  }
  CheckParameterNumbers(scope);
}

Computation* Reader::ReadComputation() {
  const size_t start = in_.offset();
  const std::string_view name = in_.ReadName("the name of a computation");
  if (!computations_.emplace(name, nullptr).second) {
    in_.FailAt(start, absl::StrCat("the computation ", Quoted(name),
                                   " is already defined"));
  }
  in_.TryConsume(':');
  const std::optional<Shape> result = ReadSignature();
  if (!in_.ok()) return nullptr;
  Computation* computation = in_place_names_.contains(name)
                                 ? assembler_.AddUnnamedComputation(name)
                                 : module_.AddComputation(std::string(name));
  ReadBody(*computation);
  if (in_.TryConsume(',')) {
    in_.Expect("execution_thread");
    in_.Expect('=');
    const size_t value = in_.offset();
    in_.SkipString();
    computation->carried.emplace_back("execution_thread", in_.TextSince(value));
  }
  if (!in_.ok()) return nullptr;
  const Instruction& root = *computation->root();
  if (result && !Compatible(*result, root.shape())) {
    in_.FailAt(start, absl::StrCat(name, ": the signature gives ", *result,
                                   ", but the root ", root.name(), " is ",
                                   root.shape()));
  }
  return computations_[name] = computation;
}

// `(x: f32[2]) -> f32[2]`, of which only the result counts.
std::optional<Shape> Reader::ReadSignature() {
  if (in_.Peek() != '(') return std::nullopt;
  in_.ReadList('(', ')', [&] {
    in_.ReadName("the name of a parameter");
    in_.Expect(':');
    ReadShape(in_);
  });
  in_.Expect("->");
  return ReadShape(in_);
}

void Reader::ReadBody(Computation& computation) {
  Scope scope = {.computation = &computation};
  Instruction* root = nullptr;
  in_.Expect('{');
  do {
    if (root != nullptr && in_.PeekWord() == "ROOT") {
      return in_.Fail("a computation can have only one ROOT");
    }
    const bool is_root = in_.TryKeyword("ROOT");
    Instruction* instruction = ReadNamedInstruction(scope);
    if (is_root) root = instruction;
  } while (!in_.AtEnd() && in_.Peek() != '}');
  in_.Expect('}');
  CheckParameterNumbers(scope);
  if (!in_.ok()) return;
  computation.set_root(root != nullptr ? root : computation.root());
  if (!scope.async_starts.empty())
    StartWhereBound(computation, scope.shorthand_starts);
}

// Inferring a caller's shape relies on this, and comes before the verifier.
void Reader::CheckParameterNumbers(Scope& scope) {
  std::ranges::sort(scope.parameters);
  int64_t next = 0;
  for (const auto& [number, offset] : scope.parameters) {
    if (number == next++) continue;
    return in_.FailAt(
        offset,
        number < next - 1
            ? absl::StrCat("parameter number ", number, " is used twice")
            : absl::StrCat("parameter number ", next - 1, " is missing from ",
                           scope.computation->name()));
  }
}

std::unique_ptr<WrittenOp> Reader::NewDraft(const Scope& scope, size_t offset) {
  auto draft = std::make_unique<WrittenOp>();
  draft->computation = scope.computation;
  draft->offset = offset;
  draft->position = in_.PositionOf(offset);
  return draft;
}

Instruction* Reader::ReadNamedInstruction(Scope& scope) {
  const std::unique_ptr<WrittenOp> draft = NewDraft(scope, in_.offset());
  const std::string_view name = in_.ReadName("the name of an instruction");
  draft->name = name;
  in_.Expect('=');
  if (AtShape(in_)) draft->shape = ReadShape(in_);
  Instruction* instruction = ReadOperation(scope, *draft, /*is_nested=*/false);
  if (instruction != nullptr &&
      !scope.names.emplace(name, instruction).second) {
    in_.FailAt(draft->offset,
               absl::StrCat(Quoted(name), " is already defined, on line ",
                            scope.names[name]->position().line));
  }
  return instruction;
}

Instruction* Reader::ReadOperation(Scope& scope, WrittenOp& draft,
                                   bool is_nested) {
  const std::optional<AsyncShorthand> shorthand = ReadOpcode(draft);
  if (in_.ok()) ReadArguments(scope, draft);
  const bool is_wrapped = shorthand && shorthand->step == Opcode::kAsyncStart;
  while (!is_nested && in_.TryConsume(',')) {
    ReadAttribute(scope, draft, is_wrapped);
  }
  return in_.ok() ? Add(scope, draft, shorthand) : nullptr;
}

std::optional<AsyncShorthand> Reader::ReadOpcode(WrittenOp& draft) {
  const size_t start = in_.offset();
  const std::string_view name = in_.ReadWord("an opcode");
  if (const std::optional<Opcode> opcode = OpcodeNamed(name)) {
    draft.opcode = *opcode;
  } else if (const auto shorthand = AsyncShorthandNamed(name)) {
    draft.opcode = shorthand->step == Opcode::kAsyncStart ? shorthand->wrapped
                                                          : shorthand->step;
    return shorthand;
  } else if (!UpgradeOpcode(name, draft)) {
    if (in_.AtEnd()) in_.Expect('(');
    in_.FailAt(start, absl::StrCat("unknown opcode ", Quoted(name)));
  }
  return std::nullopt;
}

void Reader::ReadArguments(Scope& scope, WrittenOp& draft) {
  if (draft.opcode != Opcode::kParameter && draft.opcode != Opcode::kConstant) {
    return in_.ReadList('(', ')', [&] {
      // A comma may follow the last operand.
      if (in_.Peek() != ')') draft.operands.push_back(ReadOperand(scope));
    });
  }
  in_.Expect('(');
  if (!draft.shape) {
    assembler_.Fail(draft,
                    absl::StrCat("a ", Name(draft.opcode), " needs a shape"));
  } else if (draft.opcode == Opcode::kConstant) {
    draft.attributes.literal = ReadLiteral(in_, *draft.shape);
  } else {
    if (in_.Peek() == '-') in_.FailExpecting("a parameter number from 0");
    draft.attributes.index = in_.ReadInteger();
    scope.parameters.emplace_back(draft.attributes.index, draft.offset);
  }
  in_.Expect(')');
}

Instruction* Reader::ReadOperand(Scope& scope) {
  const size_t start = in_.offset();
  std::optional<Shape> shape;
  if (AtShape(in_)) shape = ReadShape(in_);
  const std::string_view word = in_.PeekWord();
  if (word.empty() || in_.PeekAfter(word.size()) != '(') {
    return ReadReference(scope, shape);
  }
  const Scanner::Level level(in_);
  const std::unique_ptr<WrittenOp> draft = NewDraft(scope, start);
  draft->shape = std::move(shape);
  return ReadOperation(scope, *draft, /*is_nested=*/true);
}

Instruction* Reader::ReadReference(Scope& scope,
                                   const std::optional<Shape>& shape) {
  const size_t start = in_.offset();
  const std::string_view name = in_.ReadName("the name of an operand");
  if (in_.AtEnd()) in_.Expect(')');
  if (!in_.ok()) return nullptr;
  Instruction*& named = scope.names[name];
  if (named == nullptr && scope.makes_parameters && shape) {
    const std::unique_ptr<WrittenOp> parameter = NewDraft(scope, start);
    parameter->name = name;
    parameter->shape = shape;
    parameter->attributes.index = std::ssize(scope.parameters);
    scope.parameters.emplace_back(parameter->attributes.index, start);
    named = assembler_.Add(*parameter);
  } else if (named == nullptr) {
    in_.FailAt(start, absl::StrCat(Quoted(name), " is not defined earlier in ",
                                   scope.computation->name()));
  }
  Instruction* operand = named;
  while (in_.Peek() == '#') operand = ReadTupleElement(scope, *operand);
  if (in_.ok() && shape && !Compatible(*shape, operand->shape())) {
    in_.FailAt(start, absl::StrCat("the operand ", name, " is written as ",
                                   *shape, ", but is ", operand->shape()));
  }
  return operand;
}

// The `#0` of `%t#0`.
Instruction* Reader::ReadTupleElement(Scope& scope, Instruction& tuple) {
  const size_t start = in_.offset();
  in_.Expect('#');
  const int64_t index = in_.ReadInteger();
  const Shape& shape = tuple.shape();
  if (!shape.is_tuple() || index < 0 || index >= std::ssize(shape.elements())) {
    in_.FailAt(start, absl::StrCat(shape, " has no element ", index));
  }
  if (!in_.ok()) return nullptr;
  Instruction*& element = scope.elements[{&tuple, index}];
  if (element == nullptr) {
    element = assembler_.AddImplied(
        *NewDraft(scope, start), *scope.computation,
        Instruction(Opcode::kGetTupleElement, shape.element(index), {&tuple},
                    {.index = index}));
  }
  return element;
}

void Reader::ReadAttribute(Scope& scope, WrittenOp& draft, bool is_wrapped) {
  const size_t start = in_.offset();
  const std::string_view key =
      UpgradeKey(draft.opcode, in_.ReadWord("an attribute"));
  in_.Expect('=');
  if (draft.Has(key)) {
    return in_.FailAt(start, absl::StrCat(key, " is given twice"));
  }
  draft.keys.push_back(key);

  const AttributeSyntax* syntax = FindOwnAttribute(draft.opcode, key);
  if (syntax == nullptr) syntax = FindCommonAttribute(key);
  if (syntax == nullptr && is_wrapped && key != "calls") {
    syntax = FindOwnAttribute(Opcode::kAsyncStart, key);
  }
  if (syntax != nullptr) {
    ReadAttributeValue(*syntax, draft);
  } else if (key == "metadata") {
    const size_t value = in_.offset();
    in_.SkipGroup();
    draft.metadata = in_.TextSince(value);
  } else if (key == "control-predecessors") {
    in_.ReadList('{', '}', [&] {
      draft.control_predecessors.push_back(ReadReference(scope, std::nullopt));
    });
  } else if (!ReadRetiredAttribute(in_, key, draft)) {
    in_.FailAt(start, absl::StrCat(Name(draft.opcode), " has no attribute ",
                                   Quoted(key)));
  }
}

void Reader::ReadAttributeValue(const AttributeSyntax& syntax,
                                WrittenOp& draft) {
  switch (syntax.kind) {
    case AttributeSyntax::Kind::kField:
      return syntax.read(in_, draft.attributes);
    case AttributeSyntax::Kind::kCarried:
      return ReadCarried(in_, syntax, draft.attributes.carried);
    case AttributeSyntax::Kind::kCallee:
      draft.callees.resize(
          std::max<size_t>(draft.callees.size(), syntax.callee + 1));
      draft.callees[syntax.callee] = ReadCallee();
      return;
    case AttributeSyntax::Kind::kCallees:
      return in_.ReadList('{', '}',
                          [&] { draft.callees.push_back(ReadCallee()); });
  }
}

// `_`, `_.1` and so on, as in XLA.
std::string Reader::NextInPlaceName() {
  while (true) {
    const size_t number = in_place_names_.size();
    std::string name = number == 0 ? "_" : absl::StrCat("_.", number);
    in_place_names_.insert(name);
    if (!computations_.contains(name)) return name;
  }
}

Computation* Reader::ReadCallee() {
  if (in_.Peek() == '{') {
    const Scanner::Level level(in_);
    Computation* callee = module_.AddComputation(NextInPlaceName());
    ReadBody(*callee);
    return callee;
  }
  const size_t start = in_.offset();
  const std::string_view name = in_.ReadName("the name of a computation");
  const auto found = computations_.find(name);
  if (found != computations_.end() && found->second != nullptr) {
    return found->second;
  }
  in_.FailAt(start,
             absl::StrCat("the computation ", Quoted(name),
                          found == computations_.end()
                              ? " is missing, or comes after its use"
                              : " calls itself",
                          "; HLO has no recursion, and callees come first"));
  return nullptr;
}

Instruction* Reader::Add(Scope& scope, WrittenOp& draft,
                         std::optional<AsyncShorthand> shorthand) {
  if (draft.opcode == Opcode::kAsyncUpdate ||
      draft.opcode == Opcode::kAsyncDone) {
    return AddLaterAsyncStep(scope, draft, shorthand);
  }
  Instruction* added =
      shorthand ? AddWrappedStart(assembler_, draft) : upgrader_.Add(draft);
  if (added != nullptr && added->opcode() == Opcode::kAsyncStart) {
    scope.async_starts[added] = added;
    if (shorthand) scope.shorthand_starts.insert(added);
  }
  return added;
}

Instruction* Reader::AddLaterAsyncStep(
    Scope& scope, WrittenOp& draft, std::optional<AsyncShorthand> shorthand) {
  if (draft.operands.empty()) {
    return assembler_.Fail(draft, "the first operand must be the async state");
  }
  // The state may have come through a tuple or a loop.
  const auto found = scope.async_starts.find(draft.operands[0]);
  if (found == scope.async_starts.end()) return assembler_.Add(draft);
  const Instruction* start = found->second;
  Instruction* added = AddLaterStep(
      assembler_, draft, *start,
      shorthand ? std::optional(shorthand->wrapped) : std::nullopt);
  if (draft.opcode == Opcode::kAsyncUpdate) scope.async_starts[added] = start;
  return added;
}

}  // namespace

void ReadComputations(Scanner& in, Module& module) {
  Reader(in, module).ReadComputations();
}

void ReadLoneInstruction(Scanner& in, Module& module) {
  Reader(in, module).ReadLoneInstruction();
}

}  // namespace hlocheck
