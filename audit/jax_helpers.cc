#include "audit/jax_helpers.h"

#include <string>
#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hlo/module.h"
#include "hlo/text/source_location.h"

namespace hlocheck {
namespace {

// The functions of jax.numpy and jax.random that programs often call outside
// `jit`, where the name is not that of the primitive.
constexpr std::string_view kLibraryFunctions[] = {"_arange",
                                                  "_linspace",
                                                  "_mean",
                                                  "_multi_slice",
                                                  "_normal",
                                                  "_randint",
                                                  "_reduce_all",
                                                  "_reduce_any",
                                                  "_reduce_max",
                                                  "_reduce_min",
                                                  "_reduce_prod",
                                                  "_reduce_sum",
                                                  "_squeeze",
                                                  "_std",
                                                  "_take",
                                                  "_threefry_fold_in",
                                                  "_threefry_seed",
                                                  "_threefry_split",
                                                  "_truncated_normal",
                                                  "_uniform",
                                                  "_unstack",
                                                  "_var",
                                                  "_where",
                                                  "absolute",
                                                  "allclose",
                                                  "array_equal",
                                                  "clip",
                                                  "copy",
                                                  "dot",
                                                  "equal",
                                                  "greater",
                                                  "isclose",
                                                  "isfinite",
                                                  "isnan",
                                                  "less",
                                                  "matmul",
                                                  "maximum",
                                                  "minimum",
                                                  "multiply",
                                                  "negative",
                                                  "not_equal",
                                                  "power",
                                                  "ravel",
                                                  "stage",
                                                  "subtract",
                                                  "true_divide"};

bool IsOnePrimitive(const Module& module, std::string_view function) {
  const std::string op = SourceOpName(*module.entry()->root());
  return op.ends_with(absl::StrCat("/", function)) ||
         function == "convert_element_type" || function == "broadcast_in_dim" ||
         function == "reshape" || function == "squeeze";
}

}  // namespace

bool IsJaxHelper(const Module& module) {
  std::string_view function = module.header.name;
  if (!absl::ConsumePrefix(&function, "jit_")) return false;
  if (!absl::c_linear_search(kLibraryFunctions, function) &&
      !IsOnePrimitive(module, function)) {
    return false;
  }
  const auto& frames = module.header.stack_frames;
  return frames == nullptr ||
         (!absl::StrContains(*frames, absl::StrCat("\"", function, "\"")) &&
          !absl::StrContains(*frames, absl::StrCat(".", function, "\"")));
}

}  // namespace hlocheck
