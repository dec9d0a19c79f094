#include "check/pass_server.h"

#include <sys/socket.h>
#include <unistd.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/socket.h"
#include "base/status_macros.h"
#include "check/command.h"
#include "nlohmann/json.hpp"

namespace hlocheck {
namespace {

using Json = nlohmann::json;

struct Reply {
  CommandResult result;
  // Whether the connection is of no more use.
  bool is_last = true;
};

absl::StatusOr<Reply> Decode(const absl::StatusOr<std::string>& line,
                             const CommandLimits& limits) {
  if (absl::IsDeadlineExceeded(line.status()))
    return Reply{{TookTooLong(limits)}};
  if (absl::IsResourceExhausted(line.status()))
    return Reply{{PrintedTooMuch(limits)}};
  if (!line.ok())
    return absl::UnavailableError("--pass-socket: the server has gone");
  try {
    const Json reply = Json::parse(*line);
    return Reply{{reply.value("failure", ""), reply.value("module", ""),
                  reply.value("standard_error", "")},
                 reply.value("last", false)};
  } catch (const Json::exception& error) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--pass-socket: the server sent no reply in JSON: ", error.what()));
  }
}

}  // namespace

absl::StatusOr<CommandResult> PassServer::Apply(std::string_view module,
                                                const CommandLimits& limits) {
  if (connected_in_ != getpid()) {
    ASSIGN_OR_RETURN(connection_, Socket::Connect(path_));
    connected_in_ = getpid();
  }
  const absl::Time deadline = absl::Now() + absl::Seconds(limits.seconds);
  // If this fails, the reply or its absence says why.
  connection_.Send(Json{{"module", module}}.dump(
                       -1, ' ', false, Json::error_handler_t::replace) +
                   "\n");
  absl::StatusOr<Reply> reply = Decode(
      connection_.ReceiveLine(deadline, limits.max_output_bytes), limits);
  if (!reply.ok() || reply->is_last) {
    // Closing would not do, since our copies hold the connection too.
    shutdown(connection_.descriptor(), SHUT_RDWR);
    connected_in_ = -1;
  }
  if (!reply.ok()) return reply.status();
  return std::move(reply->result);
}

}  // namespace hlocheck
