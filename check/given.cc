#include "check/given.h"

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "hlo/module.h"
#include "hlo/numpy/numpy.h"
#include "hlo/shape.h"
#include "oracle/judgement.h"

namespace hlocheck {

absl::StatusOr<std::vector<Arguments>> ReadGivenArguments(
    absl::Span<const std::string> files, const Module& module) {
  std::vector<Arguments> given;
  if (files.empty()) return given;
  std::vector<Shape> shapes;
  for (const Instruction* parameter : module.entry()->Parameters()) {
    shapes.push_back(parameter->shape());
  }
  ASSIGN_OR_RETURN(given.emplace_back(), ReadArguments(files, shapes));
  return given;
}

absl::StatusOr<std::vector<Arguments>> ReadWitness(
    const std::filesystem::path& folder, const Module& before) {
  ASSIGN_OR_RETURN(const Finding finding, ReadFinding(folder));
  // A module without parameters has one input all the same.
  if (finding.witness.empty() && !finding.symptom)
    return std::vector<Arguments>();
  return ReadGivenArguments({folder / "witness.npz"}, before);
}

}  // namespace hlocheck
