#include "hlo/text/spelling_2018.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hlo/text/attribute_values.h"
#include "hlo/text/device_text.h"

namespace hlocheck {
namespace {

constexpr std::string_view kHostCompute = "host-compute";

constexpr std::pair<std::string_view, Direction> kComparisons[] = {
    {"equal-to", Direction::kEq},
    {"not-equal-to", Direction::kNe},
    {"less-than", Direction::kLt},
    {"less-than-or-equal-to", Direction::kLe},
    {"greater-than", Direction::kGt},
    {"greater-than-or-equal-to", Direction::kGe},
};

struct RenamedKey {
  Opcode opcode;
  std::string_view then;
  std::string_view now;
};

constexpr RenamedKey kRenamedKeys[] = {
    {Opcode::kGather, "output_window_dims", "offset_dims"},
    {Opcode::kGather, "elided_window_dims", "collapsed_slice_dims"},
    {Opcode::kGather, "gather_dims_to_operand_dims", "start_index_map"},
    {Opcode::kGather, "window_bounds", "slice_sizes"},
    {Opcode::kCustomCall, "opaque", "backend_config"},
    {Opcode::kAllReduce, "all_reduce_id", "channel_id"},
};

// From the group of each replica, `{0,1,0}`, to the groups, `{{0,2},{1}}`.
std::string ReadReplicaGroupIds(Scanner& in) {
  Dims ids;
  ReadValue(in, ids);
  std::map<int64_t, Dims> groups;
  for (int64_t replica = 0; replica < std::ssize(ids); ++replica) {
    groups[ids[replica]].push_back(replica);
  }
  const auto append_group = [](std::string* out, const auto& group) {
    AppendValue(group.second, *out);
  };
  return absl::StrCat("{", absl::StrJoin(groups, ",", append_group), "}");
}

bool LacksToken(const WrittenOp& draft) {
  return std::ssize(draft.operands) + 1 == Info(draft.opcode).arity &&
         draft.shape.has_value();
}

}  // namespace

bool UpgradeOpcode(std::string_view name, WrittenOp& draft) {
  for (const auto& [comparison, direction] : kComparisons) {
    if (name != comparison) continue;
    draft.opcode = Opcode::kCompare;
    draft.attributes.direction = direction;
    draft.keys.push_back("direction");
    return true;
  }
  if (name == "cross-replica-sum") {
    draft.opcode = Opcode::kAllReduce;
  } else if (name == "generate-token") {
    draft.opcode = Opcode::kAfterAll;
  } else if (name == kHostCompute) {
    draft.opcode = Opcode::kCustomCall;
    draft.attributes.custom_call_target = kHostCompute;
    draft.attributes.custom_call_has_side_effect = true;
    draft.keys = {"custom_call_target", "custom_call_has_side_effect"};
  } else {
    return false;
  }
  return true;
}

std::string_view UpgradeKey(Opcode opcode, std::string_view key) {
  for (const RenamedKey& renamed : kRenamedKeys) {
    if (renamed.opcode == opcode && renamed.then == key) return renamed.now;
  }
  return key;
}

bool ReadRetiredAttribute(Scanner& in, std::string_view key, WrittenOp& draft) {
  const bool is_host_compute =
      draft.attributes.custom_call_target == kHostCompute;
  if (key == "replica_group_ids" && draft.opcode == Opcode::kAllReduce &&
      !draft.Has("replica_groups")) {
    draft.keys.push_back("replica_groups");
    const std::string text = ReadReplicaGroupIds(in);
    Scanner groups(text);
    ReadValue(groups, draft.attributes.replica_groups);
  } else if ((key == "barrier" &&
              Family(draft.opcode) == OpFamily::kCollective) ||
             (key == "channel_name" && is_host_compute)) {
    in.SkipString();
  } else if (key == "cost_estimate_ns" && is_host_compute) {
    in.ReadInteger();
  } else {
    return false;
  }
  return true;
}

Instruction* Upgrader::Add(WrittenOp& draft) {
  switch (draft.opcode) {
    case Opcode::kSelect:
      if (draft.operands.size() == 3 && draft.operands[1]->shape().is_tuple()) {
        draft.opcode = Opcode::kTupleSelect;
      }
      break;
    case Opcode::kSort:
      if (!draft.Has("to_apply")) SupplyComparator(draft);
      break;
    case Opcode::kSend:
    case Opcode::kRecv:
      if (LacksToken(draft)) SupplyToken(draft);
      break;
    case Opcode::kInfeed:
    case Opcode::kOutfeed:
      if (!LacksToken(draft)) break;
      SupplyToken(draft);
      return AddAndDropToken(draft);
    case Opcode::kSendDone:
    case Opcode::kRecvDone:
      if (tokenless_ && draft.shape) return AddAndDropToken(draft);
      break;
    default:
      break;
  }
  return assembler_.Add(draft);
}

// A sort was ascending in its first operand, and at first had only one
// dimension to choose from.
void Upgrader::SupplyComparator(WrittenOp& sort) {
  const auto is_array = [](const Instruction* operand) {
    return operand->shape().is_array();
  };
  if (sort.operands.empty() || !std::ranges::all_of(sort.operands, is_array)) {
    return;
  }
  Computation& less = *assembler_.AddUnnamedComputation("less");
  for (int64_t i = 0; i < 2 * std::ssize(sort.operands); ++i) {
    assembler_.AddImpliedParameter(sort, less, i,
                                   Shape(sort.operands[i / 2]->type()));
  }
  const Shape& keys = sort.operands[0]->shape();
  const ComparisonType order = IsFloat(keys.type())
                                   ? ComparisonType::kTotalOrder
                                   : ComparisonType::kDefault;
  assembler_.AddImplied(
      sort, less,
      Instruction(Opcode::kCompare, Shape(ElementType::kPred),
                  {less.instructions()[0], less.instructions()[1]},
                  {.direction = Direction::kLt, .comparison_type = order}));
  sort.callees = {&less};
  sort.keys.push_back("to_apply");
  if (!sort.Has("dimensions")) {
    sort.attributes.dimensions = {keys.rank() - 1};
    sort.keys.push_back("dimensions");
  }
}

void Upgrader::SupplyToken(WrittenOp& draft) {
  tokenless_ = true;
  draft.operands.push_back(assembler_.AddImplied(
      draft, *draft.computation,
      Instruction(Opcode::kAfterAll, Shape(ElementType::kToken))));
}

// Adds today's op, whose result has a token, and then under the draft's name
// the result that it had: the data received, or the empty tuple.
Instruction* Upgrader::AddAndDropToken(WrittenOp& draft) {
  WrittenOp result = {.computation = draft.computation,
                      .offset = draft.offset,
                      .position = draft.position,
                      .name = std::exchange(draft.name, {})};
  if (draft.opcode == Opcode::kInfeed)
    draft.shape = Shape::Tuple({*draft.shape});
  Instruction* today = assembler_.Add(draft);
  if (today == nullptr) return nullptr;
  if (today->shape().is_token()) {
    result.opcode = Opcode::kTuple;
    result.control_predecessors = {today};
  } else {
    result.opcode = Opcode::kGetTupleElement;
    result.operands = {today};
    result.keys = {"index"};
  }
  return assembler_.Add(result);
}

}  // namespace hlocheck
