#include "xla/failures.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "check/words.h"
#include "hlo/module.h"

namespace hlocheck::xla {
namespace {

// A reason is one line of a terminal or two.
constexpr size_t kLongestMessage = 240;

// XLA has a status code for this, but does not always use it.
constexpr std::string_view kWaysToDecline[] = {
    "unimplemented", "not implemented", "unsupported", "not supported",
    "not yet", "does not support", "only support", "resource_exhausted",
    "no registered implementation",
    // It asked for the GPU that is not there.
    "cuda runtime error"};

std::string FirstLine(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return std::string(
      text.substr(0, std::min(text.find('\n'), kLongestMessage)));
}

// The line of a failed check, without the time and the process's number.
std::string FatalMessage(std::string_view printed) {
  for (const std::string_view line : absl::StrSplit(printed, '\n')) {
    if (line.size() > 1 && line[0] == 'F' && absl::ascii_isdigit(line[1]))
      return FirstLine(line.substr(line.rfind(' ', line.find(']')) + 1));
    if (line.starts_with("LLVM ERROR") || line.starts_with("terminate called"))
      return FirstLine(line);
  }
  return "";
}

// The C++ function in the line `PC: @ 0x7f00 (unknown)  xla::Emit<>()`, which
// abseil's handler prints. One of the C library, such as memcpy, tells nothing.
std::string SiteOfDeath(std::string_view printed) {
  for (const std::string_view line : absl::StrSplit(printed, '\n')) {
    if (!line.starts_with("PC: @") || !absl::StrContains(line, "::")) continue;
    return absl::StrReplaceAll(
        line.substr(line.rfind("  ") + 2),
        {{"(anonymous namespace)::", ""}, {"<>", ""}, {"()", ""}});
  }
  return "";
}

bool Declines(std::string_view message) {
  return std::ranges::any_of(kWaysToDecline, [&](std::string_view phrase) {
    return absl::StrContainsIgnoreCase(message, phrase);
  });
}

NotJudged Declined(const std::string& message) {
  return {"XLA declined the module: " + message,
          "declined: " + GistOf(message, Ops::kKept)};
}

const Instruction* Find(const Module& module,
                        bool (*wanted)(const Instruction&)) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (wanted(*instruction)) return instruction;
    }
  }
  return nullptr;
}

// XLA's passes expect any call of a library, but a callback needs the Python
// process that lowered it.
bool IsUnexpected(const Instruction& instruction) {
  if (instruction.opcode() != Opcode::kCustomCall)
    return !Accepts(instruction.opcode());
  return absl::StrContains(instruction.attributes().custom_call_target,
                           "callback");
}

}  // namespace

std::optional<NotJudged> WhyXlaCannotTake(const Module& input) {
  const bool is_scheduled = input.header.attributes.is_scheduled;
  const Instruction* bitcast = Find(input, [](const Instruction& instruction) {
    return instruction.opcode() == Opcode::kBitcast;
  });
  if (!is_scheduled && bitcast == nullptr) return std::nullopt;
  return NotJudged{
      absl::StrCat(
          "XLA takes no module that ",
          is_scheduled ? "is already optimised"
                       : "has a bitcast, as " + bitcast->name() + " is",
          "; give it the one from before its passes, or audit its dump"),
      "declined: an optimised module"};
}

Outcome Classify(const Failure& failure, bool was_imported,
                 const Module& input) {
  const bool died = !failure.death.empty();
  if (died && absl::StrContains(failure.printed, "Traceback (most recent")) {
    return NotJudged{"hlocheck's Python worker failed: " + failure.printed,
                     "the worker failed"};
  }
  const std::string words =
      died ? FatalMessage(failure.printed) : FirstLine(failure.error);
  if (died ? Declines(words) : !was_imported || Declines(failure.error))
    return Declined(words);
  std::string reason =
      died ? absl::StrCat(failure.stage == "run" ? "the code " : "XLA ",
                          failure.death, words.empty() ? "" : ": ", words)
           : "XLA failed: " + words;
  const Instruction* unexpected = Find(input, IsUnexpected);
  if (const std::string site = SiteOfDeath(failure.printed);
      died && words.empty() && !site.empty())
    absl::StrAppend(&reason, kBeforeSiteOfCrash, site);
  if (unexpected == nullptr) return Crashed{std::move(reason)};
  return NotJudged{
      absl::StrCat("XLA cannot be given a ", Name(unexpected->opcode()),
                   " such as ", unexpected->name(), " from outside: ", reason),
      absl::StrCat("declined: ", Name(unexpected->opcode()))};
}

bool Accepts(Opcode opcode) {
  using enum Opcode;
  // Its import lacks tuple-select and the last two. It makes the rest itself,
  // and its early passes do not expect them.
  constexpr Opcode kDeclined[] = {
      kCustomCall, kTupleSelect, kBitcast,   kFusion, kCopyStart, kCopyDone,
      kAsyncStart, kAsyncUpdate, kAsyncDone, kMulhi,  kScaledDot};
  return !absl::c_linear_search(kDeclined, opcode);
}

bool Accepts(ElementType type) {
  using enum ElementType;
  // Its import makes pred of the first two.
  constexpr ElementType kDeclined[] = {kS1, kU1, kF6E2M3FN, kF6E3M2FN};
  return !absl::c_linear_search(kDeclined, type);
}

}  // namespace hlocheck::xla
