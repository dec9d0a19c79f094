// `hlocheck generate`: writes random modules.
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/generator_flags.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "fuzz/generator/generator.h"
#include "hlo/text/parse_limits.h"
#include "hlo/text/printer.h"
#include "nlohmann/json.hpp"

namespace hlocheck {
namespace {

struct GenerateFlags {
  uint64_t seed = 1;
  int64_t count = 1;
  std::string out;
  GeneratorFlags generator;
  ParseLimits parse;
  bool json = false;
};

std::string FileName(const GenerateFlags& flags, int64_t number) {
  return absl::StrFormat("seed%d-%06d.hlo", flags.seed, number);
}

// Those that are there already, since --count may be huge.
Flag::Paths FilesToReplace(const GenerateFlags& flags) {
  Flag::Paths files;
  std::error_code error;
  for (const auto& entry :
       std::filesystem::directory_iterator(flags.out, error)) {
    const std::string stem = entry.path().stem();
    int64_t number = 0;
    if (absl::SimpleAtoi(stem.substr(stem.find('-') + 1), &number) &&
        number < flags.count &&
        entry.path().filename() == FileName(flags, number)) {
      files.push_back(entry);
    }
  }
  return files;
}

void Declare(FlagSet& set, GenerateFlags& flags) {
  AddSeed(set, flags.seed);
  set.Add({.name = "--count",
           .value = Flag::Number{&flags.count, 1},
           .help = "How many"});
  set.Add({.name = "--out",
           .value = &flags.out,
           .kind = "DIR",
           .help = "Where they go",
           .required = true,
           .writes = [&flags] { return FilesToReplace(flags); }});
  AddGeneratorFlags(set, flags.generator);
  AddParseLimits(set, flags.parse);
}

absl::Status WriteModules(const Generator& generator,
                          const GenerateFlags& flags) {
  const std::filesystem::path folder = flags.out;
  std::error_code code;
  std::filesystem::create_directories(folder, code);
  if (code) return absl::ErrnoToStatus(code.value(), flags.out);
  Progress progress("generating");
  for (int64_t i = 0; i < flags.count; ++i) {
    progress.Set(absl::StrCat(WithCommas(i), " of ", WithCommas(flags.count)));
    RETURN_IF_ERROR(WriteFileAtomically(
        folder / FileName(flags, i),
        PrintModule(*generator.FromSeed(MixSeed(flags.seed, i)))));
  }
  return absl::OkStatus();
}

absl::StatusOr<ExitStatus> Run(const GenerateFlags& flags) {
  ASSIGN_OR_RETURN(const Generator generator,
                   MakeGenerator(flags.generator, flags.parse));
  RETURN_IF_ERROR(WriteModules(generator, flags));
  if (flags.json) {
    PrintJson({{"count", flags.count}, {"path", flags.out}});
  } else {
    Print(absl::StrCat("wrote ", Counted(flags.count, "module"), " into ",
                       flags.out, "\n"));
  }
  return ExitStatus::kOk;
}

}  // namespace

Command GenerateCommand() {
  return MakeCommand("generate", "Write random modules",
                     "--seed 7 --count 100 --out modules", Declare, Run);
}

}  // namespace hlocheck
