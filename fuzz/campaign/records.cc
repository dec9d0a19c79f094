#include "fuzz/campaign/records.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/version.h"
#include "check/tally_json.h"
#include "fuzz/campaign/suppressions.h"
#include "nlohmann/json.hpp"

namespace hlocheck {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false,
                   Json::error_handler_t::replace);
}

// The JSON library reports by exception what is missing or mistyped.
template <typename T>
absl::StatusOr<T> Decode(std::string_view text,
                         absl::StatusOr<T> (*read)(const Json&)) {
  try {
    return read(Json::parse(text));
  } catch (const Json::exception& error) {
    return absl::InvalidArgumentError(
        absl::StrCat("not what a campaign writes: ", error.what()));
  }
}

void WriteCounts(const Counts& counts, Json& json) {
  json["modules"] = counts.modules;
  json["abandoned"] = counts.abandoned;
  json["why_abandoned"] = counts.why_abandoned;
  json["suppressed"] = counts.suppressed;
  json["passes"] = TallyToJson(counts.tally);
  for (const OpcodeInfo& info : OpcodeTable()) {
    json["ops"][info.name] = counts.ops[static_cast<int>(info.opcode)];
  }
  for (const ElementType type : AllArrayTypes()) {
    json["types"][Name(type)] = counts.types[static_cast<int>(type)];
  }
}

absl::StatusOr<Counts> ReadCounts(const Json& json) {
  Counts counts = {.modules = json.at("modules"),
                   .abandoned = json.at("abandoned"),
                   .why_abandoned = json.at("why_abandoned")};
  if (counts.modules < 0) {
    return absl::InvalidArgumentError("the count of modules is negative");
  }
  ASSIGN_OR_RETURN(counts.tally, TallyFromJson(json.at("passes")));
  if (json.contains("suppressed")) {
    counts.suppressed = json.at("suppressed");
  } else if (const int64_t steps = SuppressedSteps(counts.tally); steps > 0) {
    counts.suppressed["(0.1.0 did not record the line)"] = steps;
  }
  for (const OpcodeInfo& info : OpcodeTable()) {
    counts.ops[static_cast<int>(info.opcode)] =
        json.at("ops").value(info.name, int64_t{0});
  }
  for (const ElementType type : AllArrayTypes()) {
    counts.types[static_cast<int>(type)] =
        json.at("types").value(Name(type), int64_t{0});
  }
  return counts;
}

absl::StatusOr<CampaignRecord> ReadCampaign(const Json& json) {
  if (json.at("format_version") != kFormat) {
    return absl::InvalidArgumentError(
        absl::StrCat("it has format ", Dump(json.at("format_version"), -1),
                     ", and this hlocheck reads format ", kFormat));
  }
  CampaignRecord record = {.settings = json.at("settings"),
                           .seconds = json.at("seconds")};
  record.settings.emplace(kVersionSetting, json.at("version"));
  ASSIGN_OR_RETURN(record.counts, ReadCounts(json));
  for (const Json& entry : json.at("findings")) {
    record.findings.push_back(
        {entry.at("folder"), entry.at("count"), entry.at("settled")});
  }
  return record;
}

absl::StatusOr<Batch> ReadBatch(const Json& json) {
  Batch batch;
  ASSIGN_OR_RETURN(batch.counts, ReadCounts(json));
  for (const Json& hit : json.at("hits")) {
    batch.hits.push_back(
        {.signature = {.pass = hit.at("pass"),
                       .rule = hit.at("rule"),
                       .verdict = hit.at("verdict"),
                       .features = hit.at("features"),
                       .is_command = hit.at("is_command"),
                       .circumstances = hit.at("circumstances")},
         .staged = hit.at("staged")});
  }
  return batch;
}

}  // namespace

std::string EncodeCampaign(const CampaignRecord& record) {
  Json json = {{"format_version", kFormat},
               {"version", kVersion},
               {"settings", record.settings},
               {"seconds", record.seconds},
               {"findings", Json::array()}};
  for (const auto& [folder, count, settled] : record.findings) {
    json["findings"].push_back(
        {{"folder", folder}, {"count", count}, {"settled", settled}});
  }
  WriteCounts(record.counts, json);
  return Dump(json, 2) + "\n";
}

absl::StatusOr<CampaignRecord> DecodeCampaign(std::string_view text) {
  return Decode(text, ReadCampaign);
}

std::string EncodeBatch(const Batch& batch) {
  Json json = {{"hits", Json::array()}};
  for (const auto& [signature, staged] : batch.hits) {
    json["hits"].push_back({{"pass", signature.pass},
                            {"rule", signature.rule},
                            {"verdict", signature.verdict},
                            {"features", signature.features},
                            {"is_command", signature.is_command},
                            {"circumstances", signature.circumstances},
                            {"staged", staged}});
  }
  WriteCounts(batch.counts, json);
  return Dump(json, -1);
}

absl::StatusOr<Batch> DecodeBatch(std::string_view text) {
  return Decode(text, ReadBatch);
}

}  // namespace hlocheck
