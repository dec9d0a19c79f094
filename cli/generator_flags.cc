#include "cli/generator_flags.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/digest.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "check/corpus.h"
#include "cli/suggest.h"
#include "fuzz/generator/generator.h"
#include "hlo/element_type.h"
#include "hlo/opcode.h"
#include "hlo/text/load.h"
#include "interpreter/devices/topology.h"
#include "xla/failures.h"

namespace hlocheck {
namespace {

absl::StatusOr<Opcode> ParseOpcode(std::string_view name) {
  if (const std::optional<Opcode> opcode = OpcodeNamed(name)) return *opcode;
  std::vector<std::string_view> known;
  for (const OpcodeInfo& info : OpcodeTable()) known.push_back(info.name);
  return UnknownName("op", name, known, "spell it as HLO text does");
}

absl::StatusOr<ElementType> ParseType(std::string_view name) {
  std::vector<std::string_view> known;
  for (const ElementType type : AllArrayTypes()) {
    if (Name(type) == name) return type;
    known.push_back(Name(type));
  }
  return UnknownName("type", name, known);
}

template <typename T>
std::vector<T> AcceptedByXla(std::vector<T> all) {
  std::erase_if(all, [](T each) { return !xla::Accepts(each); });
  return all;
}

}  // namespace

void AddGeneratorFlags(FlagSet& set, GeneratorFlags& flags) {
  set.Add({.name = "--ops",
           .value = Flag::List{&flags.ops},
           .help = "Generate only these ops"});
  set.Add({.name = "--types",
           .value = Flag::List{&flags.types},
           .help = "Generate only these element types"});
  set.Add({.name = "--layers",
           .value = Flag::Number{&flags.layers, 0},
           .help = "Make one module in N a layer of a neural network",
           .shown_default = "none; with --xla 16, or 2 for a GPU"});
  set.Add({.name = "--large-arrays",
           .value = Flag::Number{&flags.large_arrays, 0},
           .help = "Give one module in N arrays of up to 65,536 rows",
           .shown_default = "none; with --xla 128"});
  set.Add({.name = "--devices",
           .value = Flag::Number{&flags.devices, 1},
           .help = "Give modules random shardings over N devices"});
  set.Add({.name = "--corpus",
           .value = &flags.corpus,
           .kind = "DIR",
           .help = "Mutate the *.hlo files in this folder",
           .is_input = true});
}

absl::StatusOr<Generator> MakeGenerator(const GeneratorFlags& flags,
                                        const ParseLimits& limits,
                                        bool for_xla) {
  GeneratorOptions options = {.layers = flags.layers.value_or(0),
                              .large_arrays = flags.large_arrays.value_or(0),
                              .devices = flags.devices};
  RETURN_IF_ERROR(devices::Topology{.partitions = flags.devices}.CheckSize());
  for (const std::string& name : flags.ops) {
    ASSIGN_OR_RETURN(options.ops.emplace_back(), ParseOpcode(name));
  }
  for (const std::string& name : flags.types) {
    ASSIGN_OR_RETURN(options.types.emplace_back(), ParseType(name));
  }
  if (for_xla) {
    if (options.ops.empty()) {
      options.ops = AcceptedByXla(Generator().ops());
      if (flags.is_for_gpu) std::erase(options.ops, Opcode::kScan);
    }
    if (options.types.empty())
      options.types = AcceptedByXla(Generator().types());
  }
  if (!flags.corpus.empty()) {
    ASSIGN_OR_RETURN(const std::vector<std::string> files,
                     ListCorpus(flags.corpus));
    for (const std::string& file : files) {
      ASSIGN_OR_RETURN(options.corpus.emplace_back(), LoadModule(file, limits));
    }
  }
  return Generator::Create(std::move(options));
}

absl::StatusOr<std::string> CorpusDigest(const GeneratorFlags& flags) {
  if (flags.corpus.empty()) return "";
  ASSIGN_OR_RETURN(const std::vector<std::string> files,
                   ListCorpus(flags.corpus));
  std::string digests;
  for (const std::string& file : files) {
    ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    digests += Digest(text);
  }
  return Digest(digests);
}

}  // namespace hlocheck
