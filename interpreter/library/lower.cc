#include "interpreter/library/lower.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "interpreter/library/call.h"
#include "interpreter/library/layouts.h"
#include "interpreter/library/lowerings.h"

namespace hlocheck {
namespace library {
namespace {

using enum Opcode;

struct Row {
  // `?` is LAPACK's letter for the first operand's type.
  std::string_view target;
  Lowered (*lower)(Call&);
  // The operand over which it may write its first result, with no alias
  // declared.
  std::optional<int64_t> in_place;
};

// The table of lowerings. Triton's, cuDNN's and oneDNN's fusions need no row:
// their bodies are plain HLO.
constexpr Row kLowerings[] = {
    {"__cublas$gemm", CublasGemm},
    {"__cublas$lt$matmul", CublasLtMatmul, /*in_place=*/2},
    {"__cublas$lt$matmul$f8", CublasLtMatmulF8, /*in_place=*/2},
    {"__cublas$triangularSolve", CublasTriangularSolve},
    {"__cudnn$convForward", CudnnForward},
    {"__cudnn$convBiasActivationForward", CudnnBiasActivationForward},
    {"__cudnn$convBackwardInput", CudnnBackwardInput},
    {"__cudnn$convBackwardFilter", CudnnBackwardFilter},
    {"__onednn$matmul", OneDnnMatmul},
    {"__onednn$convolution", OneDnnConvolution},
    {"__onednn$softmax", OneDnnSoftmax},
    {"__onednn$layernorm", OneDnnLayerNorm},

    {"__gpu$TopK", GpuTopK},
    {"__cub$DeviceRadixSort", CubSort},
    {"__cub$DeviceRadixSortUnassignedScratchSize", CubSort},
    {"xla.gpu.ext.cub_sort_unassigned_scratch_size", CubSort},
    {"xla.gpu.ext.cub_sort_keys", CubSort},
    {"xla.gpu.ext.cub_sort_pairs", CubSort},
    {"xla.gpu.ext.cub_scan_unassigned_scratch_size", CubScan},
    {"xla.gpu.ext.cub_scan", CubScan},

    {"lapack_?potrf_ffi", Potrf},
    {"lapack_?trsm_ffi", Trsm},
    {"lapack_?getrf_ffi", Getrf},
    {"lapack_?geqrf_ffi", Geqrf},
    {"lapack_?geqp3_ffi", Geqp3},
    {"lapack_?orgqr_ffi", Orgqr},
    {"lapack_?ungqr_ffi", Orgqr},
    {"lapack_?ormqr_ffi", Ormqr},
    {"lapack_?unmqr_ffi", Ormqr},
    {"lapack_?gehrd_ffi", Gehrd},
    {"lapack_?gtsv_ffi", Gtsv},
    {"lapack_?syevd_ffi", Syevd},
    {"lapack_?heevd_ffi", Syevd},
    {"lapack_?gesdd_ffi", Gesvd},
    {"lapack_?gesvd_ffi", Gesvd},

    {"cusolver_potrf_ffi", Potrf},
    {"cusolver_getrf_ffi", Getrf},
    {"cu_lu_pivots_to_permutation", PivotsToPermutation},
    {"cusolver_geqrf_ffi", Geqrf},
    {"cuhybrid_geqp3", Geqp3},
    {"cusolver_orgqr_ffi", Orgqr},
    {"cusolver_ormqr_ffi", Ormqr},
    {"cusparse_gtsv2_ffi", Gtsv},
    {"cusolver_syevd_ffi", Syevd},
    {"cusolver_gesvd_ffi", CusolverGesvd},
    {"cusolver_gesvdj_ffi", CusolverGesvdj},
    {"cusolver_gesvdp_ffi", CusolverGesvdj},
};

char LapackLetter(ElementType type) {
  using enum ElementType;
  return type == kF32    ? 's'
         : type == kF64  ? 'd'
         : type == kC64  ? 'c'
         : type == kC128 ? 'z'
                         : ' ';
}

const Row* RowOf(const Instruction& call) {
  if (call.operand_count() == 0) return nullptr;
  const char letter = LapackLetter(call.operand(0)->type());
  for (const Row& row : kLowerings) {
    if (std::ranges::equal(
            row.target, call.attributes().custom_call_target,
            [&](char a, char b) { return (a == '?' ? letter : a) == b; }))
      return &row;
  }
  return nullptr;
}

bool IsPlainArray(const Shape& shape) {
  return shape.is_array() && shape.is_static() &&
         shape.layout_details().tiles.empty();
}

// A module whose entry gives the call's results; the scratch memory too, if it
// is among the first `results_read`.
absl::StatusOr<std::shared_ptr<const Module>> LibraryMeaning(
    const Instruction& instruction, const Row& row, LayoutStage stage,
    int64_t results_read) {
  if (instruction.attributes().custom_call_has_side_effect)
    return NotUnderstood("side effect");
  const Shape& shape = instruction.shape();
  if (!std::ranges::all_of(instruction.operands(), IsPlainArray,
                           &Instruction::shape) ||
      !(IsPlainArray(shape) ||
        (!shape.elements().empty() &&
         std::ranges::all_of(shape.elements(), IsPlainArray))))
    return NotUnderstood("shape");
  auto module = std::make_shared<Module>();
  Computation* body = module->AddComputation(instruction.name());
  module->set_entry(body);
  Call call(instruction, stage == LayoutStage::kAssigned, body);
  ASSIGN_OR_RETURN(InstructionList results, row.lower(call));
  RETURN_IF_ERROR(call.config.Finish());
  if (!call.b.ok()) {
    return NotUnderstood(
        absl::StrCat("shape (", call.b.status().message(), ")"));
  }
  if (std::ssize(results) < results_read)
    results.push_back(call.Scratch(results_read - 1));
  for (int64_t k = 0; Instruction*& result : results) {
    const Shape& declared = call.result(k++);
    if (!Compatible(result->shape(), declared))
      return NotUnderstood("result's shape");
    // A bitcast of the result reads this layout.
    if (result->shape() != declared)
      result = call.b.AddWithShape(kCopy, declared, {result});
  }
  body->set_root(shape.is_tuple() ? call.b.Tuple(results) : results[0]);
  // So that a finding names the call, and the two sides of a step pair up.
  for (Instruction* op : body->instructions()) {
    op->set_name(absl::StrCat(instruction.name(), "_", Name(op->opcode()), "_",
                              op->id()));
  }
  return module;
}

using Kernel = KernelMeanings::value_type;

const Kernel* KernelOf(const Instruction& call, const KernelMeanings& kernels) {
  if (call.opcode() != kCustomCall) return nullptr;
  const Attributes& attributes = call.attributes();
  const std::string_view config =
      FindCarried(attributes.carried, "backend_config").value_or("");
  for (const Kernel& kernel : kernels) {
    const std::string& name = kernel.first;
    if (name == attributes.custom_call_target ||
        absl::StrContains(config, absl::StrCat(" name = \"", name, "\"")) ||
        absl::StrContains(call.metadata(),
                          absl::StrCat("/", name, "/pallas_call")))
      return &kernel;
  }
  return nullptr;
}

absl::Status CheckFits(const Instruction& call, const Module& meaning) {
  if (call.attributes().custom_call_has_side_effect)
    return NotUnderstood("side effect");
  if (!call.callees().empty()) return NotUnderstood("called computation");
  const Computation& entry = *meaning.entry();
  if (std::ranges::equal(call.operands(), entry.Parameters(), Compatible,
                         &Instruction::shape, &Instruction::shape) &&
      Compatible(call.shape(), entry.root()->shape()))
    return absl::OkStatus();
  return absl::UnimplementedError(
      absl::StrCat("its shapes are not those of ", meaning.header.file));
}

// All that a kernel may rely on, beyond the values of its operands.
std::string FormOf(const Instruction& call, LayoutStage stage) {
  const Attributes& attributes = call.attributes();
  std::vector<Shape> layouts;
  for (const Instruction* operand : call.operands())
    layouts.push_back(operand->shape());
  layouts = attributes.operand_layout_constraints.value_or(layouts);
  layouts.push_back(call.shape());
  Shape all = Shape::Tuple(std::move(layouts));
  if (!attributes.operand_layout_constraints && stage != LayoutStage::kAssigned)
    all = all.WithDefaultLayout();
  std::string form = absl::StrCat(attributes.custom_call_target, all);
  for (const Alias& alias : attributes.output_to_operand_aliasing) {
    absl::StrAppend(&form, " {", absl::StrJoin(alias.output, ","),
                    "}:", alias.number, "{", absl::StrJoin(alias.input, ","),
                    "}");
  }
  for (const char* key : {"api_version", "backend_config"})
    absl::StrAppend(&form, " ",
                    FindCarried(attributes.carried, key).value_or(""));
  return form;
}

// By id: how many of a tuple's first elements are read.
std::vector<int64_t> ElementsRead(const Computation& computation) {
  std::vector<int64_t> read(computation.size());
  const auto read_whole = [&](const Instruction* tuple) {
    read[tuple->id()] = std::ssize(tuple->shape().elements());
  };
  read_whole(computation.root());
  for (const Instruction* user : computation.instructions()) {
    if (user->opcode() == kGetTupleElement) {
      int64_t& count = read[user->operand(0)->id()];
      count = std::max(count, user->attributes().index + 1);
    } else {
      std::ranges::for_each(user->operands(), read_whole);
    }
  }
  return read;
}

// `meaning_of` is given a custom-call and how many of its results are read, and
// returns null to leave it.
std::unique_ptr<Module> Lower(const Module& module,
                              absl::FunctionRef<std::shared_ptr<const Module>(
                                  const Instruction&, int64_t)>
                                  meaning_of) {
  std::unique_ptr<Module> lowered;
  for (const Computation* computation : module.computations()) {
    std::vector<int64_t> read;
    for (const Instruction* original : computation->instructions()) {
      if (original->opcode() != kCustomCall) continue;
      if (read.empty()) read = ElementsRead(*computation);
      const std::shared_ptr<const Module> meaning =
          meaning_of(*original, read[original->id()]);
      if (meaning == nullptr) continue;
      if (lowered == nullptr) {
        lowered = module.Clone();
        lowered->set_entry(lowered->entry());
      }
      Computation* body = lowered->AddDeepCopy(*meaning->entry());
      Instruction& call = *lowered->computations()[computation->id()]
                               ->instructions()[original->id()];
      call.set_opcode(kCall);
      call.mutable_callees() = {body};
      // Scratch memory is tens of megabytes, so it is left out unless read.
      const bool is_whole = Compatible(call.shape(), body->root()->shape());
      if (!is_whole) call.set_shape(body->root()->shape());
      call.set_attributes(
          is_whole ? Attributes{.sharding = original->attributes().sharding}
                   : Attributes());
    }
  }
  return lowered;
}

}  // namespace
}  // namespace library

std::unique_ptr<Module> LowerLibraryCalls(const Module& module,
                                          const KernelMeanings* kernels) {
  // A kernel's meaning may call a library.
  std::unique_ptr<Module> first =
      kernels != nullptr ? LowerKernels(module, *kernels) : nullptr;
  std::unique_ptr<Module> second = library::Lower(
      first ? *first : module, [&](const Instruction& call, int64_t read) {
        const library::Row* row = library::RowOf(call);
        return row == nullptr ? nullptr
                              : library::LibraryMeaning(
                                    call, *row, LayoutStageOf(module), read)
                                    .value_or(nullptr);
      });
  return second ? std::move(second) : std::move(first);
}

std::unique_ptr<Module> LowerKernels(const Module& module,
                                     const KernelMeanings& kernels) {
  auto forms = FormsOfKernels(module, kernels);
  return library::Lower(module, [&](const Instruction& call, int64_t) {
    const library::Kernel* kernel = library::KernelOf(call, kernels);
    return kernel != nullptr && forms[kernel->first].size() == 1 &&
                   library::CheckFits(call, *kernel->second).ok()
               ? kernel->second
               : nullptr;
  });
}

std::map<std::string, std::set<std::string>> FormsOfKernels(
    const Module& module, const KernelMeanings& kernels) {
  std::map<std::string, std::set<std::string>> forms;
  const LayoutStage stage = LayoutStageOf(module);
  for (const Computation* computation : module.computations()) {
    for (const Instruction* call : computation->instructions()) {
      const library::Kernel* kernel = library::KernelOf(*call, kernels);
      if (kernel == nullptr || !library::CheckFits(*call, *kernel->second).ok())
        continue;
      forms[kernel->first].insert(library::FormOf(*call, stage));
    }
  }
  return forms;
}

bool LibraryWorksInPlace(const Instruction& instruction, int64_t k) {
  const library::Row* row = library::RowOf(instruction);
  return row != nullptr && row->in_place == k &&
         instruction.operand(k)->shape() == instruction.shape().Leaves()[0];
}

absl::Status WhyNotLowered(const Instruction& instruction,
                           const KernelMeanings* kernels) {
  if (const library::Kernel* kernel =
          kernels ? library::KernelOf(instruction, *kernels) : nullptr) {
    RETURN_IF_ERROR(library::CheckFits(instruction, *kernel->second));
    return absl::UnimplementedError(
        "its calls have several configs or layouts, and one meaning");
  }
  const library::Row* row = library::RowOf(instruction);
  if (row == nullptr) return absl::OkStatus();
  return library::LibraryMeaning(instruction, *row, LayoutStage::kUnknown, 0)
      .status();
}

}  // namespace hlocheck
