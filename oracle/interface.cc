#include "oracle/interface.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "interpreter/devices/shards.h"
#include "interpreter/devices/topology.h"
#include "interpreter/library/layouts.h"
#include "interpreter/library/lower.h"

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

// Whether a device has another part of a parameter or a result than it had.
bool MovesShards(const Instruction& before, const Instruction& after,
                 bool is_partitioned, const devices::Topology& topology) {
  if (!Compatible(before.shape(), after.shape()) || !topology.CheckSize().ok())
    return false;
  for (int64_t k = 0; const Shape& leaf : before.shape().Leaves()) {
    const Sharding* was = devices::ShardingOf(before, k);
    const Sharding* is = devices::ShardingOf(after, k++);
    if (was == nullptr || is == nullptr || *was == *is) continue;
    // Propagation goes on to split what is still whole on several devices.
    const bool may_be_refined =
        !is_partitioned && is->kind == Sharding::Kind::kTiled &&
        (was->kind != Sharding::Kind::kTiled || !was->subgroups.empty());
    if (may_be_refined || was->kind == Sharding::Kind::kUnknown) continue;
    // With a multiple of the devices for each size, no two shards are alike.
    const Dims sizes(leaf.rank(), topology.size());
    const auto old_shards = devices::Shards::Of(*was, sizes, topology);
    const auto new_shards = devices::Shards::Of(*is, sizes, topology);
    if (old_shards.ok() && new_shards.ok() && *old_shards != *new_shards)
      return true;
  }
  return false;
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

// The names of the custom-calls with an operand in another layout than they ask
// for, each with the first such operand.
std::map<std::string, const Instruction*> UnmetConstraints(
    const Module& module) {
  std::map<std::string, const Instruction*> unmet;
  for (const Computation* computation : ReachedFrom(*module.entry())) {
    for (const Instruction* call : computation->instructions()) {
      const auto& wanted = call->attributes().operand_layout_constraints;
      for (size_t k = 0;
           wanted && k < wanted->size() && k < call->operands().size(); ++k) {
        const Shape& shape = call->operands()[k]->shape();
        if (shape.is_array() && shape.element_count() != 0 &&
            !SameOrderInMemory(shape.dims(), shape.minor_to_major(),
                               (*wanted)[k].minor_to_major()))
          unmet.emplace(call->name(), call->operands()[k]);
      }
    }
  }
  return unmet;
}

}  // namespace

std::optional<Judgement> CompareOperandLayouts(const Module& before,
                                               const Module& after) {
  const LayoutStage stage = LayoutStageOf(after);
  if (stage == LayoutStage::kUnassigned) return std::nullopt;
  auto unmet = UnmetConstraints(after);
  if (unmet.empty()) return std::nullopt;
  // What was a fault already is not this step's.
  if (LayoutStageOf(before) == stage) {
    const auto old = UnmetConstraints(before);
    if (old.size() >= unmet.size()) return std::nullopt;
    for (const auto& [call, operand] : old) unmet.erase(call);
  }
  const auto& [call, operand] = *unmet.begin();
  const std::string what =
      absl::StrCat(operand->name(), ", an operand of ", call,
                   ", is not in the layout that the call asks for");
  if (stage == LayoutStage::kAssigned) {
    return Judgement{.verdict = Verdict::kMiscompile,
                     .reason = what,
                     .guarantee = Verdict::kMiscompile};
  }
  return Judgement{
      .verdict = Verdict::kInconclusive,
      .reason = what + ", which is a fault if layouts have been assigned",
      .cause = "an operand's layout changed"};
}

std::optional<Judgement> CompareKernels(const Module& before,
                                        const Module& after,
                                        const KernelMeanings* kernels) {
  if (kernels == nullptr) return std::nullopt;
  const auto old = FormsOfKernels(before, *kernels);
  for (const auto& [name, forms] : FormsOfKernels(after, *kernels)) {
    if (!old.contains(name) || std::ranges::includes(old.at(name), forms))
      continue;
    return Judgement{
        .verdict = Verdict::kInconclusive,
        .reason = absl::StrCat("the kernel ", name,
                               " is now called with another config or layout"),
        .cause = "a kernel's config changed"};
  }
  return std::nullopt;
}

std::optional<Judgement> CompareSignatures(const Module& before,
                                           const Module& after) {
  const std::optional<std::string> change =
      ChangeOfShape(*before.entry(), *after.entry());
  if (!change) return std::nullopt;
  return Judgement{.verdict = Verdict::kInvalid,
                   .reason = *change,
                   .guarantee = Verdict::kInvalid};
}

std::optional<Judgement> CompareDevices(const Module& before,
                                        const Module& after) {
  const auto changed = [](std::string reason) {
    return Judgement{.verdict = Verdict::kInconclusive,
                     .reason = std::move(reason),
                     .cause = "the devices changed"};
  };
  const ModuleAttributes& from = before.header.attributes;
  const ModuleAttributes& to = after.header.attributes;
  if (from.num_partitions != to.num_partitions)
    return changed(
        Changed("num_partitions", from.num_partitions, to.num_partitions));
  if (from.replica_count != to.replica_count)
    return changed(
        Changed("replica_count", from.replica_count, to.replica_count));
  const bool is_partitioned = devices::IsPartitioned(before);
  if (from.num_partitions == 1 ||
      is_partitioned != devices::IsPartitioned(after))
    return std::nullopt;
  std::vector<Instruction*> ends[] = {before.entry()->Parameters(),
                                      after.entry()->Parameters()};
  // A new root may bring a sharding that no longer means anything.
  if (before.entry()->root()->name() == after.entry()->root()->name()) {
    ends[0].push_back(before.entry()->root());
    ends[1].push_back(after.entry()->root());
  }
  for (size_t k = 0; k < std::min(ends[0].size(), ends[1].size()); ++k) {
    const Instruction& was = *ends[0][k];
    const Instruction& is = *ends[1][k];
    const bool was_lost =
        is_partitioned && was.opcode() == Opcode::kParameter &&
        was.attributes().sharding && !is.attributes().sharding;
    if (was_lost ||
        MovesShards(was, is, is_partitioned, devices::TopologyOf(before))) {
      return changed(
          Changed(absl::StrCat("the sharding of ", was.name()),
                  was.attributes().sharding.text(),
                  was_lost ? "none" : is.attributes().sharding.text()));
    }
  }
  return std::nullopt;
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
