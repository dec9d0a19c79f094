#include "fuzz/generator/generator.h"

#include <algorithm>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/log/check.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/growth.h"
#include "fuzz/generator/layers.h"
#include "fuzz/generator/mutation.h"
#include "fuzz/generator/scope.h"
#include "fuzz/generator/shardings.h"
#include "fuzz/generator/theme.h"
#include "fuzz/generator/vocabulary.h"
#include "hlo/text/load.h"
#include "passes/algsimp/algsimp.h"

namespace hlocheck {
namespace generator {
namespace {

using Modules = std::vector<std::shared_ptr<const Module>>;

// The patterns that a simplifier looks for, which chance seldom assembles.
const Modules& RuleExamples() {
  static const absl::NoDestructor<Modules> kExamples([] {
    Modules examples;
    for (const Rule& rule : AlgsimpRules()) {
      auto example = ParseAndVerify(rule.example, rule.name);
      CHECK_OK(example.status());
      examples.push_back(*std::move(example));
    }
    return examples;
  }());
  return *kExamples;
}

void FillAfresh(Scope& entry) {
  Choices& choices = entry.choices();
  if (choices.OneIn(3)) {
    if (choices.OneIn(4)) GrowChain(entry, nullptr, 1);
    Instruction* result = Splice(entry, *choices.Pick(RuleExamples()));
    if (result != nullptr && IsPlainArray(*result) && choices.OneIn(2)) {
      GrowChain(entry, result, 1);
    }
  }
  GrowEntry(entry);
  FinishEntry(entry, nullptr);
}

void FillWithLayer(Scope& entry) {
  Instruction* result = AddLayer(entry);
  if (result == nullptr) return FillAfresh(entry);
  if (entry.choices().OneIn(4)) GrowChain(entry, result, 1);
  FinishEntry(entry, nullptr);
}

void FillFrom(Scope& entry, const Module& original) {
  Draft& draft = entry.draft();
  // The copies keep their metadata, so a finding names the user's source line.
  draft.module.header.stack_frames = original.header.stack_frames;
  draft.max_instructions += original.InstructionCount();
  Instruction* result = Mutate(entry, original);
  for (int64_t chains = draft.choices.Below(3); chains > 0; --chains) {
    Instruction* start = entry.Find(IsPlainArray);
    GrowChain(entry, start, draft.choices.Between(1, 3));
  }
  FinishEntry(entry, result);
}

std::unique_ptr<Module> Generate(Choices choices, const Vocabulary& vocabulary,
                                 const GeneratorOptions& options) {
  const Modules& corpus = options.corpus;
  const auto one_in = [&](int64_t count) {
    return corpus.empty() && count > 0 && choices.OneIn(count);
  };
  const bool is_large = one_in(options.large_arrays);
  const bool is_layer = !is_large && one_in(options.layers);
  Scale scale = is_large ? Scale::kLarge : Scale::kSmall;
  if (!is_large && options.devices > 1 && one_in(2)) scale = Scale::kShardable;
  auto module = std::make_unique<Module>();
  module->header.name = "generated";
  Draft draft = {choices, vocabulary, DrawTheme(choices, vocabulary, scale),
                 *module};
  Scope entry(draft);
  if (is_layer) {
    FillWithLayer(entry);
  } else if (corpus.empty()) {
    FillAfresh(entry);
  } else {
    FillFrom(entry, *corpus[choices.Below(std::ssize(corpus))]);
  }
  module->RemoveUnusedComputations();
  if (options.devices > 1) AddShardings(*module, options.devices, choices);
  return module;
}

// An op may be allowed without the others that it needs, which only trying
// shows.
bool GeneratesAnything(const Vocabulary& vocabulary) {
  if (vocabulary.empty()) return false;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    if (Generate(Choices(seed), vocabulary, {})->InstructionCount() > 1) {
      return true;
    }
  }
  return false;
}

}  // namespace
}  // namespace generator

struct Generator::Setup {
  explicit Setup(GeneratorOptions options)
      : vocabulary(options.ops, options.types), options(std::move(options)) {}

  generator::Vocabulary vocabulary;
  GeneratorOptions options;
};

Generator::Generator()
    : Generator(std::make_shared<const Setup>(GeneratorOptions())) {}

Generator::Generator(std::shared_ptr<const Setup> setup)
    : setup_(std::move(setup)) {
  // Now and not on first use, which each forked worker would pay for again.
  generator::RuleExamples();
}

absl::StatusOr<Generator> Generator::Create(GeneratorOptions options) {
  const std::vector<Opcode> known = generator::GeneratedOpcodes();
  for (const Opcode opcode : options.ops) {
    if (!std::ranges::binary_search(known, opcode)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "cannot generate ", Name(opcode), ", which cannot be evaluated"));
    }
  }
  auto setup = std::make_shared<const Setup>(std::move(options));
  if (!generator::GeneratesAnything(setup->vocabulary)) {
    return absl::InvalidArgumentError(
        "no module can be made of these ops and types: an op may need others, "
        "or a type such as pred or s32 (see docs/generator.md)");
  }
  return Generator(std::move(setup));
}

std::unique_ptr<Module> Generator::FromSeed(uint64_t seed) const {
  return generator::Generate(generator::Choices(seed), setup_->vocabulary,
                             setup_->options);
}

std::unique_ptr<Module> Generator::FromBytes(std::string_view bytes) const {
  return generator::Generate(generator::Choices(bytes), setup_->vocabulary,
                             setup_->options);
}

std::vector<Opcode> Generator::ops() const {
  std::vector<Opcode> ops = generator::GeneratedOpcodes();
  std::erase_if(ops, [&](Opcode op) { return !setup_->vocabulary.Allows(op); });
  return ops;
}

std::vector<ElementType> Generator::types() const {
  std::vector<ElementType> types;
  for (const ElementType type : AllArrayTypes()) {
    if (setup_->vocabulary.Allows(type)) types.push_back(type);
  }
  return types;
}

}  // namespace hlocheck
