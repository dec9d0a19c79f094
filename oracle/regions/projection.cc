#include "oracle/regions/projection.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "hlo/builder/builder.h"
#include "hlo/dims.h"
#include "interpreter/work.h"
#include "oracle/regions/extract.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Form = Reads::Form;

// What is needed of a value.
struct Demand {
  // All of it, in its own shape. Otherwise a vector of `elements`.
  bool is_whole = false;
  Offsets elements;
  Reads reads;

  void Sort() {
    if (!std::ranges::is_sorted(elements)) std::ranges::sort(elements);
    elements.erase(std::ranges::unique(elements).begin(), elements.end());
  }
};
// By the ids of an entry's instructions.
using Demands = std::vector<Demand>;

// Works back from `elements` of `root`. False if the work runs out.
bool Plan(const Computation& entry, const Instruction& root,
          const Offsets& elements, Demands& demands, double& work_left) {
  demands.resize(entry.size());
  demands[root.id()].elements = elements;
  for (const Instruction* instruction :
       std::views::reverse(entry.instructions())) {
    Demand& demand = demands[instruction->id()];
    if (!demand.is_whole && demand.elements.empty()) continue;
    demand.Sort();
    const std::optional<int64_t> terms = TermsPerElement(*instruction);
    demand.is_whole |= !terms;
    work_left -= demand.is_whole ? EstimateWork(*instruction) +
                                       BytesOf(instruction->shape()) / 4
                                 : static_cast<double>(demand.elements.size()) *
                                       static_cast<double>(*terms);
    if (work_left < 0) return false;
    if (demand.is_whole) {
      for (const Instruction* operand : instruction->operands())
        demands[operand->id()].is_whole = true;
    } else if (instruction->operand_count() > 0) {
      demand.reads = ReadsOf(*instruction, demand.elements);
      work_left -= static_cast<double>(demand.reads.targets.size());
      for (const std::vector<Read>& list : demand.reads.lists) {
        for (const Read& read : list) {
          if (read.offset != Read::kZero)
            demands[instruction->operand(read.operand)->id()]
                .elements.push_back(read.offset);
        }
      }
    }
  }
  return true;
}

// Both sides take the same parameters.
void Share(Demand& a, Demand& b) {
  a.is_whole |= b.is_whole;
  a.elements.insert(a.elements.end(), b.elements.begin(), b.elements.end());
  a.Sort();
  b = a;
}

class Projector {
 public:
  Projector(const Module& original, const Demands& demands)
      : original_(*original.entry()),
        demands_(demands),
        made_(demands.size()),
        b_(module_->AddComputation(original_.name())) {
    module_->set_entry(b_.computation());
    module_->header = original.header;
  }

  std::unique_ptr<Module> Run(const Offsets& elements) && {
    for (const Instruction* instruction : original_.instructions()) {
      const Demand& demand = demands_[instruction->id()];
      b_.set_metadata_source(instruction);
      if (demand.is_whole) {
        made_[instruction->id()] = Copy(*instruction);
      } else if (!demand.elements.empty() ||
                 instruction->opcode() == kParameter) {
        made_[instruction->id()] = Make(*instruction, demand);
      }
    }
    b_.computation()->set_root(Take(*original_.root(), elements));
    CHECK_OK(b_.status());
    return std::move(module_);
  }

 private:
  // An op with the name and callees of `like`.
  Instruction* Add(const Instruction& like, Opcode opcode, Shape shape,
                   InstructionList operands, Attributes attributes) {
    ComputationList callees;
    for (const Computation* callee : like.callees())
      callees.push_back(module_->AddDeepCopy(*callee));
    return AddNamed(*b_.computation(),
                    Instruction(opcode, std::move(shape), std::move(operands),
                                std::move(attributes), std::move(callees)),
                    like);
  }

  Instruction* Copy(const Instruction& original) {
    InstructionList operands;
    for (const Instruction* operand : original.operands())
      operands.push_back(made_[operand->id()]);
    return Add(original, original.opcode(), original.shape(),
               std::move(operands), original.attributes());
  }

  Instruction* Make(const Instruction& original, const Demand& demand) {
    const int64_t count = std::ssize(demand.elements);
    const Shape shape(original.type(), {count});
    const Opcode opcode = original.opcode();
    if (opcode == kConstant || opcode == kIota)
      return b_.Constant(Elements(original, demand.elements));
    InstructionList operands;
    for (const std::vector<Read>& list : demand.reads.lists) {
      if (!list.empty()) operands.push_back(Assemble(original, list));
    }
    Attributes attributes = original.attributes();
    if (opcode == kParameter || demand.reads.form == Form::kElementwise)
      return Add(original, opcode, shape, std::move(operands),
                 std::move(attributes));
    // A movement, or a scatter that updates none of the elements.
    if (operands.size() == 1) return operands[0];
    if (demand.reads.form == Form::kScatter) {
      return Add(original, kScatter, shape,
                 {operands[0], Indices(demand.reads.targets), operands[1]},
                 {.indexing = OfAVector(),
                  .unique_indices = attributes.unique_indices});
    }

    const Dims rows = {count, demand.reads.terms};
    if (demand.reads.form == Form::kFold) {
      return Add(original, kReduce, shape,
                 {b_.Reshape(operands[0], rows), b_.Reshape(operands[1], {})},
                 {.dimensions = {1}});
    }
    return Add(original, kDot, shape,
               {b_.Reshape(operands[0], rows), b_.Reshape(operands[1], rows)},
               {.dot = {{0}, {1}, {0}, {1}},
                .operand_precision = attributes.operand_precision,
                .dot_algorithm = attributes.dot_algorithm});
  }

  static Literal Elements(const Instruction& source, const Offsets& offsets) {
    const Attributes& attributes = source.attributes();
    Literal values =
        Literal::Uninitialized(Shape(source.type(), {std::ssize(offsets)}));
    for (int64_t k = 0; k < values.size(); ++k) {
      if (attributes.literal) {
        values.SetFrom(k, *attributes.literal, offsets[k]);
      } else {
        values.SetInt(
            k, Unravel(offsets[k],
                       source.shape().dims())[attributes.iota_dimension]);
      }
    }
    return values;
  }

  // The elements of a vector at these places.
  Instruction* Pick(Instruction* vector, const Offsets& places) {
    const int64_t count = std::ssize(places);
    const auto all_steps_are = [&](int64_t step) {
      return std::ranges::adjacent_find(places, [&](int64_t a, int64_t b) {
               return b - a != step;
             }) == places.end();
    };
    const auto slice = [&](int64_t size) {
      return size == vector->shape().dim(0)
                 ? vector
                 : b_.Slice(vector, {{places[0], places[0] + size}});
    };
    if (all_steps_are(1)) return slice(count);
    if (all_steps_are(0))
      return b_.Broadcast(b_.Reshape(slice(1), {}), {count});
    return b_.Gather(vector, Indices(places), OfAVector(), {1});
  }

  static IndexingDims OfAVector() {
    return {.collapsed = {0}, .index_map = {0}, .index_vector_dim = 1};
  }

  Instruction* Indices(const Offsets& places) {
    Literal indices =
        Literal::Uninitialized(Shape(ElementType::kS64, {std::ssize(places)}));
    std::ranges::copy(places, indices.mutable_data<int64_t>().begin());
    return b_.Constant(std::move(indices));
  }

  Instruction* VectorOf(const Instruction& original) {
    Instruction* made = made_[original.id()];
    return made->shape().rank() == 1
               ? made
               : b_.Reshape(made, {made->shape().element_count()});
  }

  int64_t PlaceOf(const Instruction& original, int64_t offset) const {
    const Demand& demand = demands_[original.id()];
    return demand.is_whole ? offset
                           : std::ranges::lower_bound(demand.elements, offset) -
                                 demand.elements.begin();
  }

  Instruction* Take(const Instruction& original, Offsets offsets) {
    for (int64_t& offset : offsets) offset = PlaceOf(original, offset);
    return Pick(VectorOf(original), offsets);
  }

  Instruction* Assemble(const Instruction& user,
                        const std::vector<Read>& list) {
    // Where each operand that is read starts, once they are concatenated.
    std::map<int64_t, int64_t> starts;
    InstructionList parts;
    int64_t size = 0;
    Offsets places;
    places.reserve(list.size());
    for (const Read& read : list) {
      const Instruction& operand = *user.operand(read.operand);
      const bool is_zero = read.offset == Read::kZero;
      const auto [start, is_new] =
          starts.try_emplace(is_zero ? -1 : read.operand, size);
      if (is_new) {
        parts.push_back(is_zero
                            ? b_.Constant(Literal(Shape(operand.type(), {1})))
                            : VectorOf(operand));
        size += parts.back()->shape().dim(0);
      }
      places.push_back(start->second +
                       (is_zero ? 0 : PlaceOf(operand, read.offset)));
    }
    return Pick(parts.size() == 1 ? parts[0] : b_.Concatenate(parts, 0),
                places);
  }

  const Computation& original_;
  const Demands& demands_;
  std::vector<Instruction*> made_;
  std::unique_ptr<Module> module_ = std::make_unique<Module>();
  Builder b_;
};

}  // namespace

std::optional<Projection> Project(const Region& region, Offsets elements,
                                  double most_work) {
  std::ranges::sort(elements);
  elements.erase(std::ranges::unique(elements).begin(), elements.end());
  const Computation& before = *region.before->entry();
  const Computation& after = *region.after->entry();
  std::array<Demands, 2> demands;
  if (!Plan(before, *before.root(), elements, demands[0], most_work) ||
      !Plan(after, *after.root(), elements, demands[1], most_work))
    return std::nullopt;
  Projection projection;
  const std::vector<Instruction*> from = before.Parameters();
  const std::vector<Instruction*> to = after.Parameters();
  projection.inputs.resize(from.size());
  for (size_t k = 0; k < from.size(); ++k) {
    Demand& demand = demands[0][from[k]->id()];
    demand.is_whole |= !TermsPerElement(*from[k]);
    Share(demand, demands[1][to[k]->id()]);
    if (!demand.is_whole) projection.inputs[k] = demand.elements;
  }
  projection.region = {Projector(*region.before, demands[0]).Run(elements),
                       Projector(*region.after, demands[1]).Run(elements)};
  projection.elements = std::move(elements);
  return projection;
}

std::vector<Offsets> InputsRead(const Computation& entry,
                                const Instruction& instruction, int64_t element,
                                double most_work) {
  Demands demands;
  Plan(entry, instruction, {element}, demands, most_work);
  const std::vector<Instruction*> parameters = entry.Parameters();
  std::vector<Offsets> inputs(parameters.size());
  std::ranges::transform(parameters, inputs.begin(),
                         [&](const Instruction* parameter) {
                           return demands[parameter->id()].elements;
                         });
  return inputs;
}

}  // namespace hlocheck
