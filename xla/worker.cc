#include "xla/worker.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "audit/dump_names.h"
#include "base/files.h"
#include "base/socket.h"
#include "base/status_macros.h"
#include "nlohmann/json.hpp"
#include "reproc++/reproc.hpp"
#include "xla/convert.h"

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
    "and give ~/xla-env/bin/python as --python or $HLOCHECK_PYTHON";
constexpr char kHowToInstallForGpu[] =
    "A GPU's passes need no GPU, but they need the CUDA build of jaxlib (2 GB "
    "to fetch, 6 GB on disk). Install it with\n"
    "  CONDA_OVERRIDE_CUDA=12.9 micromamba create -y -p ~/xla-gpu-env -c "
    "conda-forge python=3.12 'jaxlib=0.10.2=cuda129*' jax=0.10.2\n"
    "and give ~/xla-gpu-env/bin/python as --python or $HLOCHECK_PYTHON";

std::string Encode(const Request& request) {
  constexpr const char* kPatterns[] = {"", ".*", ".+"};
  Json json = {{"module", request.module},
               {"dump", kPatterns[static_cast<int>(request.dump)]},
               {"disabled", request.disabled_passes},
               {"seconds", request.seconds},
               {"replicas", request.replicas},
               {"partitions", request.partitions},
               {"verbatim", request.verbatim},
               {"only_cublas", request.only_cublas}};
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
  const std::vector<LayoutStage> stages = LayoutStages(names);
  for (size_t i = 0; i < steps.size(); ++i) {
    steps[i].charged = std::move(charged[i]);
    steps[i].layouts = stages[i];
  }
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
  for (const auto& [stem, text] : json.at("files").items()) {
    if (stem.ends_with(kBufferAssignment)) reply.buffer_assignment = text;
    if (stem.ends_with("after_optimizations")) reply.assigned = text;
  }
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
  int64_t devices = 1;
  std::string version;
  std::string flags;
};

Worker::Worker() : state_(std::make_unique<State>()) {}
Worker::~Worker() = default;

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(const std::string& python,
                                                      const std::string& gpu) {
  std::unique_ptr<Worker> worker(new Worker);
  State& state = *worker->state_;
  ASSIGN_OR_RETURN(auto ends, Socket::Pair());
  state.control = std::move(ends.first);

  reproc::options options;
  options.redirect.in.handle = ends.second.descriptor();
  options.redirect.out.handle = options.redirect.err.handle = state.printed;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  const std::vector<std::string> arguments = {PythonToUse(python), "-c",
                                              kScript, gpu};
  const auto unfit = [&](std::string_view cause) {
    return absl::FailedPreconditionError(
        absl::StrCat("--xla needs a Python with jaxlib 0.6.2 or later, and ",
                     arguments[0], " will not do: ", cause, "\n",
                     gpu.empty() ? kHowToInstall : kHowToInstallForGpu));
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
  // A process makes its devices once.
  if (const int64_t devices = request.replicas * request.partitions;
      devices > state_->devices || !state_->connection.is_open() ||
      state_->connected_in != getpid()) {
    HangUp();
    state_->devices = devices;
  }
  RETURN_IF_ERROR(state_->Connect());
  if (!state_->connection.Send(Encode(request))) return state_->Gone();
  const absl::StatusOr<std::string> line = state_->connection.ReceiveLine();
  if (!line.ok()) return state_->Gone();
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
