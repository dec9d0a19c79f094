// Shardy's shardings are put into HLO's own spelling for a mesh, and read as
// such.
#include "hlo/text/frontend_devices.h"

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/text/attribute_values.h"
#include "hlo/text/device_text.h"
#include "hlo/text/scanner.h"

namespace hlocheck {
namespace {

constexpr const char* kGlobalToLocal = "xla.sdy.GlobalToLocalShape";
constexpr const char* kLocalToGlobal = "xla.sdy.LocalToGlobalShape";
constexpr const char* kInShardings = "xla.sdy.in_shardings";
constexpr const char* kOutShardings = "xla.sdy.out_shardings";

using Meshes = std::map<std::string, std::string, std::less<>>;

// `<["x"=2, "y"=2], device_ids=[3,2,1,0]>`.
std::string ReadMesh(Scanner& in) {
  std::vector<std::string> axes;
  in.Expect('<');
  in.ReadList('[', ']', [&] {
    const size_t start = in.offset();
    in.SkipString();
    in.Expect('=');
    in.ReadInteger();
    axes.push_back(in.TextSince(start));
  });
  std::string mesh = absl::StrCat("mesh[", absl::StrJoin(axes, ","), "]");
  if (in.TryConsume(',')) {
    in.Expect("device_ids");
    in.Expect('=');
    absl::StrAppend(&mesh, ", device_ids=(",
                    absl::StrJoin(ReadIntegers(in, '[', ']'), ","), ")");
  }
  in.Expect('>');
  return mesh;
}

absl::StatusOr<Meshes> ReadMeshes(const ModuleAttributes& module) {
  Scanner header(
      FindCarried(module.carried, "frontend_attributes").value_or("{}"));
  FrontendAttributes attributes;
  ReadValue(header, attributes);
  Meshes meshes;
  const auto text = attributes.find("xla.sdy.meshes");
  if (text == attributes.end()) return meshes;
  Scanner in(text->second);
  in.ReadList('{', '}', [&] {
    std::string& mesh = meshes[std::string(in.ReadWord("a mesh's name"))];
    in.Expect('=');
    in.Expect("#sdy.mesh");
    mesh = ReadMesh(in);
  });
  RETURN_IF_ERROR(in.status("xla.sdy.meshes"));
  return meshes;
}

// `{"x", "y":(1)2, ?}p0`, less the axes that are not manual.
std::string ReadDimension(Scanner& in, const std::set<std::string>& manual) {
  std::vector<std::string> axes;
  in.ReadList('{', '}', [&] {
    if (in.TryConsume('?')) return;
    const size_t start = in.offset();
    const bool is_manual = manual.contains(in.ReadString());
    if (in.TryConsume(':')) {
      in.SkipGroup();
      in.ReadInteger();
    }
    if (is_manual) axes.push_back(in.TextSince(start));
  });
  if (in.Peek() == 'p') in.ReadWord("a priority");
  return absl::StrCat("{", absl::StrJoin(axes, ","), "}");
}

// `<@mesh, [{"x"}, {}], replicated={"y"}>`.
std::string ReadSharding(Scanner& in, const Meshes& meshes,
                         const std::set<std::string>& manual) {
  std::string mesh;
  in.Expect('<');
  if (in.TryKeyword("mesh")) {
    mesh = ReadMesh(in);
  } else {
    in.Expect('@');
    const auto named = meshes.find(in.ReadWord("a mesh's name"));
    if (named == meshes.end()) in.Fail("the module has no such mesh");
    if (in.ok()) mesh = named->second;
  }
  in.Expect(',');
  std::vector<std::string> dimensions;
  in.ReadList('[', ']',
              [&] { dimensions.push_back(ReadDimension(in, manual)); });
  if (in.TryConsume(',')) {
    in.Expect("replicated");
    in.Expect('=');
    in.SkipGroup();
  }
  in.Expect('>');
  return absl::StrCat("{", mesh, ", [", absl::StrJoin(dimensions, ","), "]}");
}

}  // namespace

absl::StatusOr<std::vector<Sharding>> ReadManualShardings(
    const Attributes& border, const ModuleAttributes& module) {
  ASSIGN_OR_RETURN(const Meshes meshes, ReadMeshes(module));
  std::set<std::string> manual;
  Scanner axes(
      FindFrontendAttribute(border, "xla.sdy.manual_axes").value_or(""));
  axes.Expect("#sdy<manual_axes");
  axes.ReadList('{', '}', [&] { manual.insert(axes.ReadString()); });
  RETURN_IF_ERROR(axes.status("xla.sdy.manual_axes"));

  const std::string_view key = border.custom_call_target == kGlobalToLocal
                                   ? kInShardings
                                   : kOutShardings;
  Scanner in(FindFrontendAttribute(border, key).value_or(""));
  std::vector<std::string> texts;
  in.Expect("#sdy.sharding_per_value<");
  in.ReadList('[', ']',
              [&] { texts.push_back(ReadSharding(in, meshes, manual)); });
  RETURN_IF_ERROR(in.status(key));

  const std::string all = absl::StrCat("{", absl::StrJoin(texts, ","), "}");
  Scanner respelled(all);
  Shardings shardings;
  ReadValue(respelled, shardings);
  RETURN_IF_ERROR(respelled.status(key));
  return std::move(shardings.list);
}

Attributes ManualShardingAttributes(DimSpan tiles, DimSpan devices,
                                    bool is_global_to_local) {
  std::string mesh;
  std::vector<std::string> axes;
  std::vector<std::string> dimensions;
  for (const int64_t count : tiles) {
    axes.push_back(absl::StrCat("\"d", axes.size(), "\""));
    dimensions.push_back(absl::StrCat("{", axes.back(), "}"));
    absl::StrAppend(&mesh, axes.back(), "=", count, ",");
  }
  FrontendAttributes attributes = {
      {"xla.sdy.manual_axes",
       absl::StrCat("#sdy<manual_axes{", absl::StrJoin(axes, ","), "}>")},
      {is_global_to_local ? kInShardings : kOutShardings,
       absl::StrCat("#sdy.sharding_per_value<[<mesh<[", mesh,
                    "\"copies\"=", std::ssize(devices) / Product(tiles),
                    "], device_ids=[", absl::StrJoin(devices, ","), "]>, [",
                    absl::StrJoin(dimensions, ","), "]>]>")}};
  const auto print = [](std::string* text, const auto& entry) {
    absl::StrAppend(text, entry.first, "=\"", absl::CEscape(entry.second),
                    "\"");
  };
  std::string text =
      absl::StrCat("{", absl::StrJoin(attributes, ",", print), "}");
  return {.custom_call_target =
              is_global_to_local ? kGlobalToLocal : kLocalToGlobal,
          .frontend_attributes = {std::move(attributes), std::move(text)}};
}

std::optional<DevicePairs> ReadTransferPairs(const Attributes& transfer) {
  const std::optional<std::string_view> text =
      FindFrontendAttribute(transfer, "_xla_send_recv_source_target_pairs");
  if (!text) return std::nullopt;
  Scanner in(*text);
  DevicePairs pairs;
  ReadValue(in, pairs);
  if (!in.ok()) return std::nullopt;
  return pairs;
}

}  // namespace hlocheck
