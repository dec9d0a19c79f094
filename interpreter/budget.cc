#include "interpreter/budget.h"

#include "absl/strings/str_format.h"

namespace hlocheck {

absl::Status Budget::Enter(double bytes, const Instruction& blamed) {
  bytes *= weight_;
  if (bytes_ + bytes > static_cast<double>(limits_.max_bytes)) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("out of memory at %s: the live values would take %.6g "
                        "bytes, and the limit is %d (--max-bytes)",
                        blamed.name(), bytes_ + bytes, limits_.max_bytes));
  }
  if (depth_ == kMaxCallDepth) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("calls nest too deep at %s: the limit is %d",
                        blamed.name(), kMaxCallDepth));
  }
  bytes_ += bytes;
  ++depth_;
  return absl::OkStatus();
}

void Budget::Leave(double bytes) {
  bytes_ -= bytes * weight_;
  --depth_;
}

absl::Status Budget::Spend(double work, const Instruction& blamed) {
  work_ += work;
  if (work_ <= static_cast<double>(limits_.max_work)) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrFormat("too much work at %s: the limit is %d steps (--max-work)",
                      blamed.name(), limits_.max_work));
}

absl::Status Budget::CountTrip(const Instruction& loop) {
  if (++trips_ <= limits_.max_loop_trips) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrFormat("the loop %s has not ended: the limit is %d loop trips "
                      "(--max-loop-trips)",
                      loop.name(), limits_.max_loop_trips));
}

}  // namespace hlocheck
