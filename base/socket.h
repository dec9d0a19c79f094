// A Unix stream socket on which two processes take turns to send a line.
#ifndef HLOCHECK_BASE_SOCKET_H_
#define HLOCHECK_BASE_SOCKET_H_

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace hlocheck {

class Socket {
 public:
  Socket() = default;
  Socket(Socket&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  static absl::StatusOr<std::pair<Socket, Socket>> Pair();
  static absl::StatusOr<Socket> Connect(const std::string& path);

  int descriptor() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }

  // These fail if the other end is closed.
  bool Send(std::string_view bytes) const;
  bool Pass(const Socket& other) const;
  // The error is DeadlineExceeded, ResourceExhausted, or Unavailable if the
  // other end is closed.
  absl::StatusOr<std::string> ReceiveLine(
      absl::Time deadline = absl::InfiniteFuture(),
      int64_t max_bytes = std::numeric_limits<int64_t>::max()) const;

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  int descriptor_ = -1;
};

}  // namespace hlocheck

#endif  // HLOCHECK_BASE_SOCKET_H_
