#include "base/socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace hlocheck {
namespace {

bool IsReadableBy(int descriptor, absl::Time deadline) {
  pollfd wanted = {.fd = descriptor, .events = POLLIN};
  const auto poll_once = [&] {
    const timespec left = absl::ToTimespec(
        std::max(deadline - absl::Now(), absl::ZeroDuration()));
    return ppoll(&wanted, 1, &left, nullptr);
  };
  return TEMP_FAILURE_RETRY(poll_once()) != 0;
}

}  // namespace

Socket::~Socket() {
  if (is_open()) close(descriptor_);
}

absl::StatusOr<std::pair<Socket, Socket>> Socket::Pair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return absl::ErrnoToStatus(errno, "cannot make a socket");
  return std::pair(Socket(ends[0]), Socket(ends[1]));
}

absl::StatusOr<Socket> Socket::Connect(const std::string& path) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path)
    return absl::ErrnoToStatus(ENAMETOOLONG, path);
  path.copy(address.sun_path, path.size());
  Socket end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const auto* name = reinterpret_cast<const sockaddr*>(&address);
  if (!end.is_open() ||
      TEMP_FAILURE_RETRY(connect(end.descriptor_, name, sizeof address)) != 0)
    return absl::ErrnoToStatus(errno, path);
  return end;
}

bool Socket::Send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(
        send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

bool Socket::Pass(const Socket& other) const {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  const msghdr message = {.msg_iov = &data,
                          .msg_iovlen = 1,
                          .msg_control = control,
                          .msg_controllen = sizeof control};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof(int));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &other.descriptor_, sizeof(int));
  return TEMP_FAILURE_RETRY(sendmsg(descriptor_, &message, MSG_NOSIGNAL)) > 0;
}

absl::StatusOr<std::string> Socket::ReceiveLine(absl::Time deadline,
                                                int64_t max_bytes) const {
  std::string line;
  char buffer[1 << 16];
  while (!line.ends_with('\n')) {
    if (deadline != absl::InfiniteFuture() &&
        !IsReadableBy(descriptor_, deadline))
      return absl::DeadlineExceededError("no answer came in time");
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(descriptor_, buffer, sizeof buffer));
    if (count <= 0) return absl::UnavailableError("the other end has closed");
    line.append(buffer, count);
    if (std::ssize(line) > max_bytes)
      return absl::ResourceExhaustedError("the answer is too long");
  }
  return line;
}

}  // namespace hlocheck
