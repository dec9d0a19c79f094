#include "hlo/verifier/xla_rules.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

#include "absl/strings/numbers.h"
#include "base/status_macros.h"
#include "hlo/inference/invalid.h"
#include "hlo/text/shape_text.h"
#include "hlo/verifier/fault.h"
#include "hlo/verifier/xla_checks.h"

namespace hlocheck {
namespace {

using enum Opcode;

bool IsOneOf(Opcode opcode, std::initializer_list<Opcode> list) {
  return std::ranges::count(list, opcode) > 0;
}

// The op that ends what `opcode` starts or goes on with.
std::optional<Opcode> EndOf(Opcode opcode) {
  // clang-format off
  switch (opcode) {
    case kAllGatherStart:         return kAllGatherDone;
    case kAllReduceStart:         return kAllReduceDone;
    case kAsyncStart:
    case kAsyncUpdate:            return kAsyncDone;
    case kCollectivePermuteStart: return kCollectivePermuteDone;
    case kCopyStart:              return kCopyDone;
    case kRecv:                   return kRecvDone;
    case kSend:                   return kSendDone;
    default:                      return std::nullopt;
  }
  // clang-format on
}

// Whether the state of an async op may pass through it.
bool PassesAsyncState(const Instruction& instruction) {
  return IsOneOf(instruction.opcode(),
                 {kCopy, kCustomCall, kGetTupleElement, kOptBarrier, kParameter,
                  kTuple, kWhile});
}

// A start has one user, its end. A send or a recv may instead travel in a tuple
// to a later trip of a loop, or be all that an async op wraps.
absl::Status CheckStart(const Computation& computation,
                        const Instruction& start, const Uses& uses) {
  const std::optional<Opcode> end = EndOf(start.opcode());
  if (!end) return absl::OkStatus();
  const bool is_transfer = IsOneOf(start.opcode(), {kSend, kRecv});
  if (is_transfer && &start == computation.root() &&
      uses.Caller(computation, kAsyncStart)) {
    return absl::OkStatus();
  }
  Uses::List users;
  for (const Instruction* user : uses.users(computation, start)) {
    if (!IsCustomCall(*user, "control_dep")) users.push_back(user);
  }
  if (*end == kAsyncDone &&
      (&start == computation.root() ||
       std::ranges::any_of(users, [](const Instruction* user) {
         return PassesAsyncState(*user);
       }))) {
    return absl::OkStatus();
  }
  if (users.size() != 1) {
    return Invalid(start.opcode(), " must have one user, but has ",
                   std::ssize(users));
  }
  const Opcode user = users[0]->opcode();
  if (user == *end || (user == kAsyncUpdate && *end == kAsyncDone) ||
      (user == kTuple && is_transfer)) {
    return absl::OkStatus();
  }
  return Invalid(start.opcode(), " must be used by ", *end, ", not by ", user);
}

absl::Status CheckEnd(const Instruction& end) {
  const bool is_transfer = IsOneOf(end.opcode(), {kSendDone, kRecvDone});
  if (!is_transfer &&
      !IsOneOf(end.opcode(),
               {kAllGatherDone, kAllReduceDone, kAsyncDone, kAsyncUpdate,
                kCollectivePermuteDone, kCopyDone})) {
    return absl::OkStatus();
  }
  const Instruction& start = *end.operand(0);
  if ((is_transfer && start.opcode() == kGetTupleElement) ||
      (IsOneOf(end.opcode(), {kAsyncDone, kAsyncUpdate}) &&
       PassesAsyncState(start))) {
    return absl::OkStatus();
  }
  if (EndOf(start.opcode()) != EndOf(end.opcode()).value_or(end.opcode())) {
    return Invalid(end.opcode(), " cannot follow ", start.opcode());
  }
  const Attributes& started = start.attributes();
  if (is_transfer && started.channel_id &&
      (started.channel_id != end.attributes().channel_id ||
       started.is_host_transfer != end.attributes().is_host_transfer)) {
    return Invalid("its channel_id or is_host_transfer differs from that of ",
                   start.name());
  }
  return absl::OkStatus();
}

// Whether floats of different precisions may meet in the op.
bool MayMixPrecisions(Opcode opcode) {
  switch (Family(opcode)) {
    case OpFamily::kTuple:
    case OpFamily::kControl:
    case OpFamily::kOrdering:
    case OpFamily::kEffect:
    case OpFamily::kExternal:
      return true;
    default:
      return IsOneOf(
          opcode,
          {kAllGather, kAllGatherStart, kAllReduce, kAllReduceStart,
           kCollectivePermute, kCollectivePermuteStart, kConvolution, kDot,
           kRaggedDot, kReduceWindow, kScaledDot, kSort, kSparseConvolution});
  }
}

absl::Status CheckPrecisions(const Instruction& instruction) {
  if (MayMixPrecisions(instruction.opcode())) return absl::OkStatus();
  const Instruction* first = nullptr;
  for (const Instruction* operand : instruction.operands()) {
    if (!IsFloat(operand->type())) continue;
    if (first == nullptr) first = operand;
    if (operand->type() != first->type()) {
      return Invalid(first->shape(), " and ", operand->shape(),
                     " mix float precisions");
    }
  }
  return absl::OkStatus();
}

// An async op wraps one computing instruction, unless it groups collectives or
// transfers.
absl::Status CheckWrapped(const Computation& computation,
                          const Instruction& instruction, const Uses& uses) {
  const Instruction* start = uses.Caller(computation, kAsyncStart);
  if (start == nullptr || &instruction == computation.root() ||
      IsOneOf(instruction.opcode(),
              {kBitcast, kGetTupleElement, kParameter, kRecv, kSend, kTuple}) ||
      FindFrontendAttribute(start->attributes(), "_collectives_group")) {
    return absl::OkStatus();
  }
  return Invalid(computation.name(), " is wrapped by ", start->name(),
                 ", so it may hold only parameters and its root");
}

// A fused computation is an expression: nothing in it is unused.
absl::Status CheckFused(const Computation& computation,
                        const Instruction& instruction, const Uses& uses) {
  const Instruction* fusion = uses.Caller(computation, kFusion);
  if (fusion == nullptr) return absl::OkStatus();
  const bool is_used = !uses.users(computation, instruction).empty();
  if (&instruction == computation.root()) {
    if (!is_used) return absl::OkStatus();
    return Invalid("is the root of fusion ", fusion->name(), ", but has users");
  }
  if (is_used || HasEffect(instruction)) return absl::OkStatus();
  return Invalid("is unused inside fusion ", fusion->name());
}

absl::Status CheckFusion(const Instruction& fusion, const Uses& uses) {
  const Computation& fused = *fusion.callee();
  if (&fused == fused.module().entry()) {
    return Invalid("a fusion cannot call the entry computation");
  }
  const Instruction* owner = uses.Caller(fused, kFusion);
  if (owner == &fusion) return absl::OkStatus();
  return Invalid("computation ", fused.name(), " belongs to fusion ",
                 owner->name());
}

absl::Status CheckComposite(const Instruction& call) {
  if (FindFrontendAttribute(call.attributes(), "composite.name")
          .value_or("")
          .empty()) {
    return Invalid("a composite call needs the attribute composite.name");
  }
  if (FindFrontendAttribute(call.attributes(), "composite.attributes") == "") {
    return Invalid("composite.attributes is empty");
  }
  uint64_t version = 0;
  if (!absl::SimpleAtoi(
          FindFrontendAttribute(call.attributes(), "composite.version")
              .value_or("0"),
          &version)) {
    return Invalid("composite.version must be a whole number");
  }
  return absl::OkStatus();
}

std::string_view ThreadOf(const Computation& computation) {
  const std::string_view thread =
      Carried(computation.carried, "execution_thread");
  return thread.empty() ? "\"main\"" : thread;
}

absl::Status CheckThreads(const Computation& caller, const Instruction& call) {
  if (!IsOneOf(call.opcode(), {kConditional, kFusion, kWhile})) {
    return absl::OkStatus();
  }
  for (const Computation* callee : call.callees()) {
    if (ThreadOf(*callee) != ThreadOf(caller)) {
      return Invalid("runs on thread ", ThreadOf(caller), ", but ",
                     callee->name(), " on ", ThreadOf(*callee));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckOutfeed(const Instruction& outfeed) {
  Scanner in(Carried(outfeed, "outfeed_shape"));
  const Shape declared = ReadShape(in);
  const Shape& fed = outfeed.operand(0)->shape();
  if (!in.ok() || Compatible(declared, fed)) return absl::OkStatus();
  return Invalid("outfeed_shape is ", declared, ", but the operand is ", fed);
}

absl::Status CheckInstruction(const Computation& computation,
                              const Instruction& instruction,
                              const Uses& uses) {
  RETURN_IF_ERROR(CheckStart(computation, instruction, uses));
  RETURN_IF_ERROR(CheckEnd(instruction));
  RETURN_IF_ERROR(CheckPrecisions(instruction));
  RETURN_IF_ERROR(CheckWrapped(computation, instruction, uses));
  RETURN_IF_ERROR(CheckFused(computation, instruction, uses));
  if (instruction.opcode() == kFusion) return CheckFusion(instruction, uses);
  if (instruction.opcode() == kOutfeed) return CheckOutfeed(instruction);
  if (Carried(instruction, "is_composite") == "true") {
    return CheckComposite(instruction);
  }
  if (IsCustomCall(instruction, "GetRngSeed") &&
      (instruction.operand_count() > 0 ||
       !Compatible(instruction.shape(), Shape(ElementType::kU64)))) {
    return Invalid("GetRngSeed takes nothing and returns u64[]");
  }
  return absl::OkStatus();
}

}  // namespace

Uses::Uses(const Module& module)
    : first_callers_(module.computations().size()) {
  for (const Computation* computation : module.computations()) {
    std::vector<List>& users = users_.emplace_back(computation->size());
    for (const Instruction* user : computation->instructions()) {
      for (const Instruction* operand : user->operands()) {
        List& list = users[operand->id()];
        if (list.empty() || list.back() != user) list.push_back(user);
      }
      for (const Computation* callee : user->callees()) {
        if (Caller(*callee, user->opcode()) == nullptr) {
          first_callers_[callee->id()].push_back(user);
        }
      }
    }
  }
}

const Instruction* Uses::Caller(const Computation& callee,
                                Opcode opcode) const {
  const List& callers = first_callers_[callee.id()];
  const auto found = std::ranges::find(callers, opcode, &Instruction::opcode);
  return found == callers.end() ? nullptr : *found;
}

absl::Status VerifyXlaRules(const Module& module) {
  const Uses uses(module);
  RETURN_IF_ERROR(CheckEachInstruction(
      module,
      [&](const Computation& computation, const Instruction& instruction) {
        return CheckInstruction(computation, instruction, uses);
      }));
  // As XLA reads an async op, it moves all that the op wraps to its thread, so
  // that the threads in the text may differ.
  if (std::ranges::none_of(module.computations(), [&](const Computation* c) {
        return uses.Caller(*c, kAsyncStart) != nullptr;
      })) {
    RETURN_IF_ERROR(CheckEachInstruction(module, CheckThreads));
  }
  RETURN_IF_ERROR(CheckCollectives(module));
  RETURN_IF_ERROR(CheckShardings(module));
  return CheckAliasing(module, uses);
}

}  // namespace hlocheck
