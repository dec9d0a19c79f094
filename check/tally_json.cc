#include "check/tally_json.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "check/tally.h"
#include "nlohmann/json.hpp"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

using Json = nlohmann::ordered_json;

std::string VerdictKey(int verdict) {
  return std::string(Name(static_cast<Verdict>(verdict)));
}

Json CountsToJson(const std::vector<NamedCount>& counts) {
  Json object = Json::object();
  for (const auto& [name, count] : counts) object[name] = count;
  return object;
}

std::vector<NamedCount> CountsFromJson(const Json& object) {
  std::vector<NamedCount> counts;
  for (const auto& [name, count] : object.get_ref<const Json::object_t&>()) {
    counts.push_back({name, count.get<int64_t>()});
  }
  return counts;
}

Json CostToJson(const CostChange& cost) {
  return {{"before", cost.before}, {"after", cost.after}};
}

CostChange CostFromJson(const Json& object) {
  return {object.at("before").get<double>(), object.at("after").get<double>()};
}

Json PassToJson(const PassTally& pass) {
  Json verdicts = Json::object();
  for (int v = 0; v < kVerdictCount; ++v) {
    if (pass.verdicts[v] > 0) verdicts[VerdictKey(v)] = pass.verdicts[v];
  }
  Json object = {
      {"name", pass.name},
      {"checks", pass.checks},
      {"changed", pass.changed},
      {"proved", pass.proved},
      {"inputs", pass.inputs},
      {"set_aside", pass.set_aside},
      {"findings", pass.findings},
      {"verdicts", verdicts},
      {"obstacles", CountsToJson(pass.causes)},
      {"rules", CountsToJson(pass.rules)},
      {"rules_proved", CountsToJson(pass.rules_proved)},
      {"rules_proved_over_reals", CountsToJson(pass.rules_proved_over_reals)}};
  if (pass.has_costs()) {
    object["flops"] = CostToJson(pass.flops);
    object["bytes_accessed"] = CostToJson(pass.bytes_accessed);
  }
  return object;
}

PassTally PassFromJson(const Json& object) {
  PassTally pass = {.name = object.at("name").get<std::string>(),
                    .checks = object.at("checks").get<int64_t>(),
                    .changed = object.at("changed").get<int64_t>(),
                    .proved = object.value("proved", int64_t{0}),
                    .inputs = object.at("inputs").get<int64_t>(),
                    .set_aside = object.at("set_aside").get<int64_t>(),
                    .findings = object.at("findings").get<int64_t>(),
                    .rules = CountsFromJson(object.at("rules")),
                    .rules_proved = CountsFromJson(
                        object.value("rules_proved", Json::object())),
                    .rules_proved_over_reals = CountsFromJson(object.value(
                        "rules_proved_over_reals", Json::object())),
                    .causes = CountsFromJson(object.at("obstacles"))};
  for (int v = 0; v < kVerdictCount; ++v) {
    pass.verdicts[v] = object.at("verdicts").value(VerdictKey(v), int64_t{0});
  }
  if (object.contains("flops")) {
    pass.flops = CostFromJson(object.at("flops"));
    pass.bytes_accessed = CostFromJson(object.at("bytes_accessed"));
  }
  return pass;
}

}  // namespace

Json TallyToJson(const Tally& tally) {
  Json passes = Json::array();
  for (const PassTally& pass : tally.passes) passes.push_back(PassToJson(pass));
  return passes;
}

absl::StatusOr<Tally> TallyFromJson(const Json& passes) {
  try {
    Tally tally;
    for (const Json& pass : passes.get_ref<const Json::array_t&>()) {
      tally.passes.push_back(PassFromJson(pass));
    }
    return tally;
  } catch (const Json::exception& error) {
    return absl::InvalidArgumentError(
        absl::StrCat("not a list of passes: ", error.what()));
  }
}

}  // namespace hlocheck
