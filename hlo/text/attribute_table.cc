#include "hlo/text/attribute_table.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hlo/text/attribute_values.h"
#include "hlo/text/device_text.h"
#include "hlo/text/shape_text.h"

namespace hlocheck {
namespace {

using Kind = AttributeSyntax::Kind;

const Attributes& Defaults() {
  static const absl::NoDestructor<Attributes> kDefaults;
  return *kDefaults;
}

// `kPath` leads from Attributes to the field, one member at a time.
template <auto... kPath>
constexpr AttributeSyntax Field(std::string_view key) {
  return {
      .key = key,
      .kind = Kind::kField,
      .read = [](Scanner& in,
                 Attributes& a) { ReadValue(in, (a.*....*kPath)); },
      .append = [](const Attributes& a,
                   std::string& out) { AppendValue((a.*....*kPath), out); },
      .is_default =
          [](const Attributes& a) {
            return (a.*....*kPath) == (Defaults().*....*kPath);
          },
  };
}

constexpr AttributeSyntax Carried(std::string_view key,
                                  void (*skip)(Scanner&)) {
  return {.key = key, .kind = Kind::kCarried, .skip = skip};
}

constexpr AttributeSyntax Callee(std::string_view key, int position) {
  return {.key = key, .kind = Kind::kCallee, .callee = position};
}

constexpr AttributeSyntax Callees(std::string_view key) {
  return {.key = key, .kind = Kind::kCallees};
}

void SkipInteger(Scanner& in) { in.ReadInteger(); }
void SkipBool(Scanner& in) { in.ReadBool(); }
void SkipWord(Scanner& in) { in.ReadWord("a name"); }
void SkipString(Scanner& in) { in.SkipString(); }
void SkipGroup(Scanner& in) { in.SkipGroup(); }
void SkipShape(Scanner& in) { ReadShape(in); }

void SkipStringOrGroup(Scanner& in) {
  in.Peek() == '{' ? in.SkipGroup() : in.SkipString();
}

void SkipBoolOrGroup(Scanner& in) {
  in.Peek() == '{' ? in.SkipGroup() : SkipBool(in);
}

// `{{0,1},{2,3}}`.
void SkipIntegerLists(Scanner& in) {
  in.ReadList('{', '}',
              [&] { in.ReadList('{', '}', [&] { in.ReadInteger(); }); });
}

// `s32[] 1`, `f32[2]{0} {1, 2}` or `(s32[] 1, s32[] 2)`.
void SkipShapeAndLiteral(Scanner& in) {
  if (in.Peek() == '(') {
    while (in.Peek() == '(') in.SkipGroup();
    return;
  }
  ReadShapeOfLiteral(in);
  if (in.Peek() != '{' && in.Peek() != '(') {
    in.ReadAtom("a literal");
    if (in.Peek() != '(') return;  // Or else a NaN's payload follows.
  }
  in.SkipGroup();
}

using A = Attributes;

constexpr AttributeSyntax kOwn[] = {
    Field<&A::index>("index"),
    Field<&A::dimensions>("dimensions"),
    Field<&A::iota_dimension>("iota_dimension"),
    Field<&A::slice>("slice"),
    Field<&A::slice_sizes>("slice_sizes"),
    Field<&A::slice_sizes>("dynamic_slice_sizes"),
    Field<&A::padding>("padding"),
    Field<&A::window>("window"),
    Field<&A::convolution>("dim_labels"),
    Field<&A::feature_group_count>("feature_group_count"),
    Field<&A::batch_group_count>("batch_group_count"),
    Field<&A::dot, &DotDims::lhs_batch>("lhs_batch_dims"),
    Field<&A::dot, &DotDims::lhs_contracting>("lhs_contracting_dims"),
    Field<&A::dot, &DotDims::rhs_batch>("rhs_batch_dims"),
    Field<&A::dot, &DotDims::rhs_contracting>("rhs_contracting_dims"),
    Field<&A::dot, &DotDims::lhs_ragged>("lhs_ragged_dims"),
    Field<&A::dot, &DotDims::rhs_group>("rhs_group_dims"),
    Field<&A::indexing, &IndexingDims::window>("offset_dims"),
    Field<&A::indexing, &IndexingDims::window>("update_window_dims"),
    Field<&A::indexing, &IndexingDims::collapsed>("collapsed_slice_dims"),
    Field<&A::indexing, &IndexingDims::collapsed>("inserted_window_dims"),
    Field<&A::indexing, &IndexingDims::index_map>("start_index_map"),
    Field<&A::indexing, &IndexingDims::index_map>(
        "scatter_dims_to_operand_dims"),
    Field<&A::indexing, &IndexingDims::operand_batching>(
        "operand_batching_dims"),
    Field<&A::indexing, &IndexingDims::operand_batching>("input_batching_dims"),
    Field<&A::indexing, &IndexingDims::indices_batching>(
        "start_indices_batching_dims"),
    Field<&A::indexing, &IndexingDims::indices_batching>(
        "scatter_indices_batching_dims"),
    Field<&A::indexing, &IndexingDims::index_vector_dim>("index_vector_dim"),
    Field<&A::indices_are_sorted>("indices_are_sorted"),
    Field<&A::unique_indices>("unique_indices"),
    Field<&A::direction>("direction"),
    Field<&A::comparison_type>("type"),
    Field<&A::is_stable>("is_stable"),
    Field<&A::k>("k"),
    Field<&A::largest>("largest"),
    Field<&A::num_carries>("num_carries"),
    Field<&A::is_reverse>("is_reverse"),
    Field<&A::exponent_bits>("exponent_bits"),
    Field<&A::mantissa_bits>("mantissa_bits"),
    Field<&A::fft_type>("fft_type"),
    Field<&A::fft_length>("fft_length"),
    Field<&A::lower>("lower"),
    Field<&A::left_side>("left_side"),
    Field<&A::unit_diagonal>("unit_diagonal"),
    Field<&A::transpose_a>("transpose_a"),
    Field<&A::epsilon>("epsilon"),
    Field<&A::feature_index>("feature_index"),
    Field<&A::rng_algorithm>("algorithm"),
    Field<&A::fusion_kind>("kind"),
    Field<&A::custom_call_target>("custom_call_target"),
    Field<&A::channel_id>("channel_id"),
    Field<&A::constrain_layout>("constrain_layout"),
    Field<&A::custom_call_has_side_effect>("custom_call_has_side_effect"),
    Field<&A::distribution>("distribution"),
    Field<&A::is_host_transfer>("is_host_transfer"),
    Field<&A::operand_layout_constraints>("operand_layout_constraints"),
    Field<&A::operand_precision>("operand_precision"),
    Field<&A::output_to_operand_aliasing>("output_to_operand_aliasing"),
    Field<&A::replica_groups>("replica_groups"),
    Field<&A::result_accuracy>("result_accuracy"),
    Field<&A::source_target_pairs>("source_target_pairs"),
    Field<&A::sparsity_config>("sparsity_config"),
    Field<&A::use_global_device_ids>("use_global_device_ids"),
    Field<&A::has_dynamic_root>("has_dynamic_root"),

    Callee("to_apply", 0),
    Callee("calls", 0),
    Callee("condition", 0),
    Callee("body", 1),
    Callee("select", 0),
    Callee("scatter", 1),
    Callee("true_computation", 0),
    Callee("false_computation", 1),
    Callees("branch_computations"),
    Callees("called_computations"),

    Carried("api_version", SkipWord),
    Carried("async_execution_thread", SkipString),
    Carried("convolution_kind", SkipWord),
    Carried("cross_program_prefetch_index", SkipInteger),
    Carried("delta", SkipInteger),
    Carried("domain", SkipGroup),
    Carried("infeed_config", SkipString),
    Carried("inferred_dimension", SkipInteger),
    Carried("is_associative", SkipBool),
    Carried("is_composite", SkipBool),
    Carried("literal", SkipShapeAndLiteral),
    Carried("mode", SkipWord),
    Carried("outfeed_config", SkipString),
    Carried("outfeed_shape", SkipShape),
    Carried("padding_type", SkipWord),
    Carried("schedule", SkipWord),
};

// Three keys have a second meaning.
constexpr AttributeSyntax kDotAlgorithm = Field<&A::dot_algorithm>("algorithm");
constexpr AttributeSyntax kTopkIsStable =
    Field<&A::topk_is_stable>("is_stable");
constexpr AttributeSyntax kPermuteSliceSizes =
    Carried("slice_sizes", SkipIntegerLists);

constexpr AttributeSyntax kCommon[] = {
    Field<&A::sharding>("sharding"),
    Field<&A::frontend_attributes>("frontend_attributes"),
    Carried("backend_config", SkipStringOrGroup),
    Carried("origin", SkipGroup),
    Carried("parameter_replication", SkipGroup),
    Carried("statistics", SkipGroup),
};

constexpr AttributeSyntax kOfModule[] = {
    Carried("alias_passthrough_params", SkipBool),
    Carried("allow_spmd_sharding_propagation_to_output", SkipBoolOrGroup),
    Carried("allow_spmd_sharding_propagation_to_parameters", SkipBoolOrGroup),
    Carried("debug_attributes", SkipGroup),
    Carried("frontend_attributes", SkipGroup),
    Carried("origin_recovery_table", SkipGroup),
};

// Calls `visit(key, field, its value where the key is absent)`.
void ForEachField(auto& of_module, const auto& visit) {
  const ModuleAttributes none;
  visit("is_scheduled", of_module.is_scheduled, none.is_scheduled);
  visit("input_output_alias", of_module.input_output_alias,
        none.input_output_alias);
  visit("buffer_donor", of_module.buffer_donor, none.buffer_donor);
  visit("replica_count", of_module.replica_count, none.replica_count);
  visit("num_partitions", of_module.num_partitions, none.num_partitions);
}

const AttributeSyntax* Find(absl::Span<const AttributeSyntax> table,
                            std::string_view key) {
  const auto* row = std::ranges::find(table, key, &AttributeSyntax::key);
  return row == table.end() ? nullptr : row;
}

const AttributeSyntax* SyntaxFor(Opcode opcode, std::string_view key) {
  if (key == "algorithm" && opcode != Opcode::kRngBitGenerator)
    return &kDotAlgorithm;
  if (key == "is_stable" && opcode == Opcode::kTopk) return &kTopkIsStable;
  if (key == "slice_sizes" && opcode != Opcode::kGather)
    return &kPermuteSliceSizes;
  const AttributeSyntax* syntax = Find(kOwn, key);
  CHECK(syntax != nullptr) << "The opcode table has the unknown key " << key;
  return syntax;
}

using ByOpcode = std::array<std::vector<OpcodeAttribute>, kOpcodeCount>;

ByOpcode ResolveOpcodeTable() {
  ByOpcode resolved;
  for (const OpcodeInfo& info : OpcodeTable()) {
    for (std::string_view key :
         absl::StrSplit(info.attributes, ' ', absl::SkipEmpty())) {
      const bool required = !absl::ConsumeSuffix(&key, "?");
      resolved[static_cast<int>(info.opcode)].push_back(
          {SyntaxFor(info.opcode, key), required});
    }
  }
  return resolved;
}

}  // namespace

absl::Span<const OpcodeAttribute> AttributesOf(Opcode opcode) {
  static const absl::NoDestructor<ByOpcode> kResolved(ResolveOpcodeTable());
  return (*kResolved)[static_cast<int>(opcode)];
}

const AttributeSyntax* FindOwnAttribute(Opcode opcode, std::string_view key) {
  for (const OpcodeAttribute& attribute : AttributesOf(opcode)) {
    if (attribute.syntax->key == key) return attribute.syntax;
  }
  return nullptr;
}

absl::Span<const AttributeSyntax> CommonAttributes() { return kCommon; }

const AttributeSyntax* FindCommonAttribute(std::string_view key) {
  return Find(kCommon, key);
}

bool ReadModuleAttribute(Scanner& in, std::string_view key,
                         ModuleAttributes& attributes) {
  bool is_known = false;
  ForEachField(attributes,
               [&](std::string_view name, auto& field, const auto&) {
                 if (name != key) return;
                 ReadValue(in, field);
                 is_known = true;
               });
  const AttributeSyntax* carried = Find(kOfModule, key);
  if (carried != nullptr) ReadCarried(in, *carried, attributes.carried);
  return is_known || carried != nullptr;
}

void AppendModuleFields(const ModuleAttributes& attributes, std::string& out) {
  ForEachField(attributes, [&](std::string_view key, const auto& field,
                               const auto& absent) {
    if (field == absent) return;
    absl::StrAppend(&out, ", ", key, "=");
    key == "buffer_donor" ? AppendDonors(attributes.buffer_donor, out)
                          : AppendValue(field, out);
  });
}

void ReadCarried(Scanner& in, const AttributeSyntax& syntax,
                 CarriedAttributes& carried) {
  const size_t start = in.offset();
  syntax.skip(in);
  carried.emplace_back(syntax.key, in.TextSince(start));
}

}  // namespace hlocheck
