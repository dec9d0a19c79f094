#include "interpreter/library/layouts.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace hlocheck {
namespace {

constexpr char kKey[] = "frontend_attributes";
constexpr char kAssigned[] = "hlocheck_layouts=\"assigned\"";
constexpr char kUnassigned[] = "hlocheck_layouts=\"unassigned\"";

bool HasCustomCall(const Computation* computation) {
  return std::ranges::count(computation->instructions(), Opcode::kCustomCall,
                            &Instruction::opcode) > 0;
}

}  // namespace

LayoutStage LayoutStageOf(const Module& module) {
  const ModuleAttributes& attributes = module.header.attributes;
  const std::string_view noted =
      FindCarried(attributes.carried, kKey).value_or("");
  if (attributes.is_scheduled || absl::StrContains(noted, kAssigned))
    return LayoutStage::kAssigned;
  return absl::StrContains(noted, kUnassigned) ? LayoutStage::kUnassigned
                                               : LayoutStage::kUnknown;
}

void NoteLayoutStage(LayoutStage stage, Module& module) {
  if (stage == LayoutStage::kUnknown ||
      LayoutStageOf(module) != LayoutStage::kUnknown ||
      std::ranges::none_of(module.computations(), HasCustomCall))
    return;
  const char* note = stage == LayoutStage::kAssigned ? kAssigned : kUnassigned;
  CarriedAttributes& carried = module.header.attributes.carried;
  for (auto& [key, value] : carried) {
    if (key != kKey) continue;
    value.insert(1,
                 absl::StrCat(note, absl::StrContains(value, '=') ? "," : ""));
    return;
  }
  carried.emplace_back(kKey, absl::StrCat("{", note, "}"));
}

bool SameOrderInMemory(DimSpan sizes, DimSpan a, DimSpan b) {
  const auto long_dimensions = [&](DimSpan layout) {
    Dims kept;
    std::ranges::copy_if(layout, std::back_inserter(kept),
                         [&](int64_t d) { return sizes[d] != 1; });
    return kept;
  };
  return a.size() == sizes.size() && b.size() == sizes.size() &&
         long_dimensions(a) == long_dimensions(b);
}

}  // namespace hlocheck
