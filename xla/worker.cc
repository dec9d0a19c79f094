#include "xla/worker.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "audit/dump_names.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "nlohmann/json.hpp"
#include "reproc++/reproc.hpp"

namespace hlocheck::xla {
namespace {

using Json = nlohmann::json;

constexpr char kScript[] = {
#embed "xla/worker.py" suffix(, 0)
};

constexpr char kHowToInstall[] =
    "Install it with\n"
    "  micromamba create -y -p ~/xla-env -c conda-forge python=3.12 "
    "'jaxlib=0.10.2=cpu*' jax=0.10.2\n"
    "and add --python ~/xla-env/bin/python";

// One end of a pair of sockets.
class Socket {
 public:
  Socket() = default;
  Socket(Socket&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket() {
    if (is_open()) close(descriptor_);
  }

  static absl::StatusOr<std::pair<Socket, Socket>> Pair() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      return absl::ErrnoToStatus(errno, "cannot make a socket for XLA");
    return std::pair(Socket(ends[0]), Socket(ends[1]));
  }

  int descriptor() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }

  // These fail if the other end is closed.
  bool Send(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = TEMP_FAILURE_RETRY(
          send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
      if (sent < 0) return false;
      bytes.remove_prefix(sent);
    }
    return true;
  }
  bool Pass(const Socket& other) const {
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
  // The other end sends one line, and then waits.
  std::optional<std::string> ReceiveLine() const {
    std::string line;
    char buffer[1 << 16];
    while (!line.ends_with('\n')) {
      const ssize_t count =
          TEMP_FAILURE_RETRY(read(descriptor_, buffer, sizeof buffer));
      if (count <= 0) return std::nullopt;
      line.append(buffer, count);
    }
    return line;
  }

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  int descriptor_ = -1;
};

std::string Encode(const Request& request) {
  constexpr const char* kPatterns[] = {"", ".*", ".+"};
  Json json = {{"module", request.module},
               {"dump", kPatterns[static_cast<int>(request.dump)]},
               {"disabled", request.disabled_passes},
               {"seconds", request.seconds}};
  if (request.inputs) {
    std::vector<Buffers> inputs = *request.inputs;
    for (Buffers& input : inputs) {
      for (std::string& bytes : input) bytes = absl::Base64Escape(bytes);
    }
    json["inputs"] = inputs;
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::vector<DumpedStep> StepsOf(const Json& files) {
  std::vector<DumpedStep> steps;
  for (const auto& [stem, text] : files.items()) {
    std::optional<DumpName> name = ParseDumpName(stem);
    if (name && name->step != DumpName::kLast)
      steps.push_back({.name = *std::move(name), .text = text});
  }
  std::ranges::sort(steps, {},
                    [](const DumpedStep& step) { return step.name.step; });
  std::vector<DumpName> names;
  names.reserve(steps.size());
  for (const DumpedStep& step : steps) names.push_back(step.name);
  std::vector<std::string> charged =
      PassesToCharge(names, /*is_filtered=*/false);
  for (size_t i = 0; i < steps.size(); ++i)
    steps[i].charged = std::move(charged[i]);
  return steps;
}

// Throws if it is no reply.
Reply Decode(const std::string& line) {
  const Json json = Json::parse(line);
  Reply reply = {.last = json.value("last", ""),
                 .results = json.value("results", std::vector<Buffers>())};
  for (Buffers& result : reply.results) {
    for (std::string& bytes : result)
      absl::Base64Unescape(std::exchange(bytes, ""), &bytes);
  }
  reply.steps = StepsOf(json.at("files"));
  if (json.contains("stage")) {
    reply.failure = {json.at("stage"), json.value("error", ""),
                     json.value("death", ""), json.at("printed")};
  }
  return reply;
}

// A traceback ends with its cause.
std::string LastLineOf(int file) {
  const std::string text =
      ReadFile(absl::StrCat("/proc/self/fd/", file)).value_or("");
  const std::string_view lines = absl::StripAsciiWhitespace(text);
  return std::string(lines.substr(lines.rfind('\n') + 1));
}

}  // namespace

struct Worker::State {
  ~State() { close(printed); }

  absl::Status Connect() {
    if (connection.is_open() && connected_in == getpid())
      return absl::OkStatus();
    ASSIGN_OR_RETURN(auto ends, Socket::Pair());
    if (!control.Pass(ends.second)) return Gone();
    connection = std::move(ends.first);
    connected_in = getpid();
    return absl::OkStatus();
  }
  absl::Status Gone() const {
    return absl::UnavailableError(absl::StrCat(
        "the worker that runs XLA has ended: ", LastLineOf(printed)));
  }

  int printed = memfd_create("printed", MFD_CLOEXEC);
  reproc::process python;
  // Python ends when this is closed.
  Socket control;
  Socket connection;
  pid_t connected_in = -1;
  std::string version;
  std::string flags;
};

Worker::Worker() : state_(std::make_unique<State>()) {}
Worker::~Worker() = default;

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(
    const std::string& python) {
  std::unique_ptr<Worker> worker(new Worker);
  State& state = *worker->state_;
  ASSIGN_OR_RETURN(auto ends, Socket::Pair());
  state.control = std::move(ends.first);

  reproc::options options;
  options.redirect.in.handle = ends.second.descriptor();
  options.redirect.out.handle = options.redirect.err.handle = state.printed;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  // -P keeps the current folder, which may be a checkout of JAX, off the path.
  const std::vector<std::string> arguments = {
      python.empty() ? "python3" : python, "-P", "-c", kScript};
  const auto unfit = [&](std::string_view cause) {
    return absl::FailedPreconditionError(
        absl::StrCat("--xla needs a Python with jaxlib 0.10.2 or later, and ",
                     arguments[0], " is none: ", cause, "\n", kHowToInstall));
  };
  if (const std::error_code code = state.python.start(arguments, options))
    return unfit(code.message());
  ends.second = Socket();
  const Json handshake =
      Json::parse(state.control.ReceiveLine().value_or(""), nullptr,
                  /*allow_exceptions=*/false);
  if (!handshake.is_object()) return unfit(LastLineOf(state.printed));
  state.version = handshake.value("version", "");
  state.flags = handshake.value("flags", "");
  return worker;
}

const std::string& Worker::version() const { return state_->version; }
const std::string& Worker::flags() const { return state_->flags; }

absl::StatusOr<Reply> Worker::Compile(const Request& request) {
  RETURN_IF_ERROR(state_->Connect());
  if (!state_->connection.Send(Encode(request))) return state_->Gone();
  const std::optional<std::string> line = state_->connection.ReceiveLine();
  if (!line) return state_->Gone();
  try {
    Reply reply = Decode(*line);
    if (reply.failure && !reply.failure->death.empty()) HangUp();
    return reply;
  } catch (const Json::exception& error) {
    return absl::InternalError(
        absl::StrCat("the worker that runs XLA sent nonsense: ", error.what()));
  }
}

void Worker::HangUp() { state_->connection = Socket(); }

}  // namespace hlocheck::xla
