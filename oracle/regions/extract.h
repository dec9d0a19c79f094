// Turns numbered values back into a module.
#ifndef HLOCHECK_ORACLE_REGIONS_EXTRACT_H_
#define HLOCHECK_ORACLE_REGIONS_EXTRACT_H_

#include <cstdint>
#include <memory>

#include "absl/types/span.h"
#include "hlo/module.h"
#include "oracle/match/value_graph.h"

namespace hlocheck {

// Without names and metadata, regions of one kind have the same text.
enum class Names : uint8_t { kFresh, kKept };

// Computes the roots, as a tuple if there are several, from one parameter for
// each input. Every path from a root ends in an input or a constant, and holds
// no unknown.
std::unique_ptr<Module> Extract(const ValueGraph& graph,
                                absl::Span<const Value> roots,
                                absl::Span<const Value> inputs, Names names);

// Adds an instruction with the metadata of `like` and, unless it is taken, its
// name.
Instruction* AddNamed(Computation& computation, Instruction instruction,
                      const Instruction& like);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_EXTRACT_H_
