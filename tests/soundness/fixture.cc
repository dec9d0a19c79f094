#include "tests/soundness/fixture.h"

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/base/no_destructor.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/corpus.h"
#include "check/pipeline.h"
#include "fuzz/generator/generator.h"
#include "hlo/text/load.h"
#include "passes/pass.h"
#include "tests/soundness/plan.h"

namespace hlocheck {

const SoundnessPlan& ThePlan() {
  static const absl::NoDestructor<SoundnessPlan> plan(MakeSoundnessPlan());
  return *plan;
}

const Pipeline& PlannedPipeline() {
  static const absl::NoDestructor<std::shared_ptr<const Pipeline>> pipeline([] {
    std::vector<const Pass*> passes;
    for (const Pass& pass : ThePlan().passes) passes.push_back(&pass);
    return BuiltInPasses(std::move(passes));
  }());
  return **pipeline;
}

absl::StatusOr<std::vector<Generator>> PlannedGenerators() {
  GeneratorOptions mutation;
  for (const std::string& file : ThePlan().examples) {
    if (!IsCorpusModule(file)) continue;
    ASSIGN_OR_RETURN(mutation.corpus.emplace_back(), LoadModule(file));
  }
  std::vector<Generator> generators(1);
  if (!mutation.corpus.empty()) {
    ASSIGN_OR_RETURN(generators.emplace_back(),
                     Generator::Create(std::move(mutation)));
  }
  return generators;
}

std::string TestName(size_t index, std::string text) {
  absl::c_replace_if(text, std::not_fn(absl::ascii_isalnum), '_');
  return absl::StrCat(index, "_", text);
}

}  // namespace hlocheck
