#include "interpreter/devices/order.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/text/frontend_devices.h"
#include "interpreter/devices/topology.h"

namespace hlocheck::devices {
namespace {

using enum Opcode;

// The sends or the recvs that use the same channel as `recv`, in order.
std::vector<const Instruction*> OnChannel(const Computation& computation,
                                          Opcode opcode,
                                          const Instruction& recv) {
  std::vector<const Instruction*> found;
  for (const Instruction* op : computation.instructions()) {
    if (op->opcode() == opcode && Communicates(*op) &&
        op->attributes().channel_id == recv.attributes().channel_id &&
        ReadTransferPairs(op->attributes()) ==
            ReadTransferPairs(recv.attributes()))
      found.push_back(op);
  }
  return found;
}

absl::StatusOr<Instruction*> DataFor(const Computation& computation,
                                     const Instruction& recv) {
  const auto recvs = OnChannel(computation, kRecv, recv);
  const auto sends = OnChannel(computation, kSend, recv);
  const size_t turn = std::ranges::find(recvs, &recv) - recvs.begin();
  const bool is_sent_elsewhere = std::ranges::any_of(
      computation.module().computations(), [&](const Computation* other) {
        return other != &computation && !OnChannel(*other, kSend, recv).empty();
      });
  if (is_sent_elsewhere && sends.size() != recvs.size()) {
    return absl::UnimplementedError(
        absl::StrCat("cannot evaluate ", recv.name(),
                     ": its send is in another computation"));
  }
  if (turn >= sends.size() ||
      !Compatible(sends[turn]->operand(0)->shape(), recv.shape().element(0))) {
    return absl::FailedPreconditionError(
        absl::StrCat(recv.name(), " cannot complete: nothing sends it ",
                     recv.shape().element(0)));
  }
  return sends[turn]->operand(0);
}

}  // namespace

absl::StatusOr<Order> OrderOf(const Computation& computation) {
  enum class Mark : uint8_t { kNew, kOpen, kDone };
  Order order;
  std::vector<Mark> marks(computation.size());
  // Each with whether its sources are done.
  std::vector<std::pair<const Instruction*, bool>> pending = {
      {computation.root(), false}};
  while (!pending.empty()) {
    const auto [op, is_ready] = pending.back();
    pending.pop_back();
    Mark& mark = marks[op->id()];
    if (is_ready) {
      mark = Mark::kDone;
      order.instructions.push_back(op);
    }
    if (mark == Mark::kDone) continue;
    if (mark == Mark::kOpen) {
      return absl::UnimplementedError(absl::StrCat(
          "cannot evaluate ", op->name(),
          ": a send depends on its own recv, so the devices must take turns"));
    }
    mark = Mark::kOpen;
    pending.emplace_back(op, true);
    InstructionList sources = op->operands();
    if (op->opcode() == kRecvDone && Communicates(*op)) {
      ASSIGN_OR_RETURN(sources[0], DataFor(computation, *op->operand(0)));
      order.sent[op] = sources;
    }
    for (const Instruction* source : std::views::reverse(sources))
      pending.emplace_back(source, false);
  }
  return order;
}

}  // namespace hlocheck::devices
