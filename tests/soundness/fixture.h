// A plan made ready to run: what its tests and its fuzzer share.
#ifndef HLOCHECK_TESTS_SOUNDNESS_FIXTURE_H_
#define HLOCHECK_TESTS_SOUNDNESS_FIXTURE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "check/pipeline.h"
#include "fuzz/generator/generator.h"
#include "tests/soundness/plan.h"

namespace hlocheck {

// The plan of this binary.
const SoundnessPlan& ThePlan();

// Its passes, in order.
const Pipeline& PlannedPipeline();

// The plain generator and, if there are examples, one that mutates them.
absl::StatusOr<std::vector<Generator>> PlannedGenerators();

// A distinct name that googletest accepts.
std::string TestName(size_t index, std::string text);

}  // namespace hlocheck

#endif  // HLOCHECK_TESTS_SOUNDNESS_FIXTURE_H_
