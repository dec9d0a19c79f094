// Asks a process that stays running to apply a pass, which spares a process for
// each module. docs/testing-a-pass.md has the protocol.
#ifndef HLOCHECK_CHECK_PASS_SERVER_H_
#define HLOCHECK_CHECK_PASS_SERVER_H_

#include <sys/types.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "base/socket.h"
#include "check/command.h"

namespace hlocheck {

// A copy of this process makes a connection of its own. Threads may not share
// one.
class PassServer {
 public:
  explicit PassServer(std::string socket) : path_(std::move(socket)) {}

  const std::string& socket() const { return path_; }
  // As RunFilter. It is an error if the server is gone or talks nonsense.
  absl::StatusOr<CommandResult> Apply(std::string_view module,
                                      const CommandLimits& limits);

 private:
  std::string path_;
  Socket connection_;
  pid_t connected_in_ = -1;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_PASS_SERVER_H_
