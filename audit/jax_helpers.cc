#include "audit/jax_helpers.h"

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hlo/module.h"
#include "hlo/text/source_location.h"

namespace hlocheck {
namespace {

// The functions of jax.numpy and jax.random that programs often call outside
// `jit`, and the primitives that may leave no instruction of their name.
constexpr std::string_view kCommonFunctions =
    " _arange _linspace _mean _multi_slice _normal _randint _reduce_all "
    "_reduce_any _reduce_max _reduce_min _reduce_prod _reduce_sum _squeeze "
    "_std "
    "_take _threefry_fold_in _threefry_seed _threefry_split _truncated_normal "
    "_uniform _unstack _var _where absolute allclose array_equal "
    "broadcast_in_dim clip convert_element_type copy dot equal greater isclose "
    "isfinite isnan less matmul maximum minimum multiply negative not_equal "
    "power ravel reshape squeeze stage subtract true_divide ";

// The jitted function, unless the stack frames show it to be the user's.
std::optional<std::string_view> ForeignFunction(const Module& module) {
  std::string_view function = module.header.name;
  if (!absl::ConsumePrefix(&function, "jit_") || function == "_lambda")
    return std::nullopt;
  const auto& frames = module.header.stack_frames;
  if (frames != nullptr &&
      (absl::StrContains(*frames, absl::StrCat("\"", function, "\"")) ||
       absl::StrContains(*frames, absl::StrCat(".", function, "\""))))
    return std::nullopt;
  return function;
}

}  // namespace

bool IsJaxHelper(const Module& module) {
  const std::optional<std::string_view> function = ForeignFunction(module);
  return function && (absl::StrContains(kCommonFunctions,
                                        absl::StrCat(" ", *function, " ")) ||
                      SourceOpName(*module.entry()->root())
                          .ends_with(absl::StrCat("/", *function)));
}

bool MayBeJaxHelper(const Module& module) {
  if (module.header.stack_frames == nullptr || !ForeignFunction(module))
    return false;
  std::set<std::string> lines = {""};
  for (const Instruction* instruction : module.entry()->instructions()) {
    lines.insert(SourceLocation(module, *instruction));
    if (lines.size() > 2) return false;
  }
  return true;
}

}  // namespace hlocheck
