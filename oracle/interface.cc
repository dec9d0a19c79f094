#include "oracle/interface.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace hlocheck {
namespace {

std::string Changed(const auto& what, const auto& from, const auto& to) {
  return absl::StrCat(what, " changed from ", from, " to ", to);
}

std::optional<std::string> ChangeOfShape(const Computation& before,
                                         const Computation& after) {
  const std::vector<Instruction*> from = before.Parameters();
  const std::vector<Instruction*> to = after.Parameters();
  if (from.size() != to.size())
    return Changed("the number of parameters", from.size(), to.size());
  for (size_t k = 0; k < from.size(); ++k) {
    if (!Compatible(from[k]->shape(), to[k]->shape()))
      return Changed(absl::StrCat("parameter ", k), from[k]->shape(),
                     to[k]->shape());
  }
  if (Compatible(before.root()->shape(), after.root()->shape()))
    return std::nullopt;
  return Changed("the result", before.root()->shape(), after.root()->shape());
}

std::set<std::pair<int64_t, Dims>> Donated(const ModuleAttributes& module) {
  std::set<std::pair<int64_t, Dims>> donated;
  for (const auto* aliases :
       {&module.input_output_alias, &module.buffer_donor}) {
    for (const Alias& alias : *aliases)
      donated.emplace(alias.number, alias.input);
  }
  return donated;
}

// A custom-call with an operand in another layout than it asks for, or null.
const Instruction* FindUnmetConstraint(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* call : computation->instructions()) {
      const auto& wanted = call->attributes().operand_layout_constraints;
      for (size_t k = 0;
           wanted && k < wanted->size() && k < call->operands().size(); ++k) {
        const Shape& shape = call->operands()[k]->shape();
        if (shape.is_array() &&
            shape.minor_to_major() != (*wanted)[k].minor_to_major())
          return call;
      }
    }
  }
  return nullptr;
}

}  // namespace

std::optional<Judgement> CompareOperandLayouts(const Module& before,
                                               const Module& after) {
  const Instruction* call = FindUnmetConstraint(after);
  if (call == nullptr || FindUnmetConstraint(before) != nullptr)
    return std::nullopt;
  return Judgement{
      .verdict = Verdict::kInconclusive,
      .reason = absl::StrCat("an operand of ", call->name(),
                             " is no longer in the layout that it asks for, "
                             "which is a fault if layouts have been assigned"),
      .cause = "an operand's layout changed"};
}

std::optional<Judgement> CompareSignatures(const Module& before,
                                           const Module& after) {
  const ModuleAttributes& from = before.header.attributes;
  const ModuleAttributes& to = after.header.attributes;
  const std::optional<std::string> change =
      ChangeOfShape(*before.entry(), *after.entry());
  if (change && to.num_partitions > 1) {
    return Judgement{
        .verdict = Verdict::kInconclusive,
        .reason = *change + ": partitioning for several devices is not judged",
        .cause = "the module was partitioned"};
  }
  if (change)
    return Judgement{.verdict = Verdict::kInvalid,
                     .reason = *change,
                     .guarantee = Verdict::kInvalid};
  if (from.num_partitions == to.num_partitions &&
      from.replica_count == to.replica_count)
    return std::nullopt;
  return Judgement{
      .verdict = Verdict::kInconclusive,
      .reason =
          from.num_partitions == to.num_partitions
              ? Changed("replica_count", from.replica_count, to.replica_count)
              : Changed("num_partitions", from.num_partitions,
                        to.num_partitions),
      .cause = "the devices changed"};
}

std::optional<Judgement> CompareDonations(const Module& before,
                                          const Module& after) {
  const auto donated = Donated(before.header.attributes);
  for (const auto& parameter : Donated(after.header.attributes)) {
    if (donated.contains(parameter)) continue;
    return Judgement{
        .verdict = Verdict::kInconclusive,
        .reason = absl::StrCat(
            "parameter ", parameter.first,
            " may now be overwritten, though its caller did not donate it"),
        .cause = "an alias was added"};
  }
  return std::nullopt;
}

}  // namespace hlocheck
