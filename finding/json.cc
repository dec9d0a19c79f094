#include "finding/json.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "finding/replay.h"
#include "nlohmann/json.hpp"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

// Raise it when a key changes its meaning, and keep reading the earlier ones.
constexpr int kFormatVersion = 1;

// Throws if a key is missing or has the wrong type.
absl::StatusOr<Finding> FromJson(const Json& json) {
  if (const int version = json.at("format_version"); version > kFormatVersion) {
    return absl::InvalidArgumentError(
        absl::StrCat("format version ", version, " needs a newer hlocheck"));
  }
  const std::optional<Verdict> verdict =
      VerdictNamed(json.at("verdict").get<std::string>());
  const std::optional<Verdict> allowed =
      VerdictNamed(json.at("allowed").get<std::string>());
  if (!verdict || !allowed)
    return absl::InvalidArgumentError("unknown verdict");
  Finding finding{
      .verdict = *verdict,
      .reason = json.at("reason"),
      .allowed = *allowed,
      .kernel = json.value("kernel", ""),
      .limit_flags = json.value("limit_flags", Words()),
      .is_region = json.value("region", false),
      .pass = json.at("pass"),
      .pass_command = json.at("pass_command"),
      .compiler = json.value("compiler", ""),
      .compiler_passes = json.value("compiler_passes", ""),
      .xla_flags = json.value("xla_flags", ""),
      .step_flags = json.value("step_flags", Words()),
      .rule = json.at("rule"),
      .standard_error = json.at("standard_error"),
      .fault = json.at("fault"),
      .count = json.at("count"),
      .other_sources = json.value("other_sources", std::set<std::string>())};
  if (const auto symptom = json.find("symptom"); symptom != json.end()) {
    const std::vector<int64_t> index = symptom->at("index");
    finding.symptom = {symptom->at("output"),  Dims(index.begin(), index.end()),
                       symptom->at("before"),  symptom->at("after"),
                       symptom->at("allowed"), symptom->at("differing")};
  }
  if (const auto divergence = json.find("divergence");
      divergence != json.end()) {
    finding.divergence = {divergence->at("before"), divergence->at("after"),
                          divergence->at("source")};
  }
  return finding;
}

}  // namespace

Json FindingToJson(const Finding& finding) {
  Json json = {{"format_version", kFormatVersion},
               {"verdict", Name(finding.verdict)},
               {"reason", finding.reason},
               {"allowed", Name(finding.allowed)},
               {"pass", finding.pass},
               {"pass_command", finding.pass_command},
               {"rule", finding.rule},
               {"fault", finding.fault},
               {"count", finding.count},
               {"witness_arrays", finding.witness.size()},
               {"standard_error", finding.standard_error},
               {"replay", ReplayCommand(finding, "")}};
  if (!finding.compiler.empty()) {
    json["compiler"] = finding.compiler;
    json["compiler_passes"] = finding.compiler_passes;
  }
  if (const std::optional<Symptom>& symptom = finding.symptom) {
    json["symptom"] = {{"output", symptom->output},
                       {"index", std::vector<int64_t>(symptom->index.begin(),
                                                      symptom->index.end())},
                       {"before", symptom->before},
                       {"after", symptom->after},
                       {"allowed", symptom->allowed},
                       {"differing", symptom->differing}};
  }
  if (const std::optional<Divergence>& divergence = finding.divergence) {
    json["divergence"] = {{"before", divergence->before},
                          {"after", divergence->after},
                          {"source", divergence->source}};
  }
  if (finding.is_region) json["region"] = true;
  if (!finding.kernel.empty()) json["kernel"] = finding.kernel;
  if (!finding.other_sources.empty())
    json["other_sources"] = finding.other_sources;
  if (!finding.xla_flags.empty()) json["xla_flags"] = finding.xla_flags;
  if (!finding.step_flags.empty()) json["step_flags"] = finding.step_flags;
  if (!finding.limit_flags.empty()) json["limit_flags"] = finding.limit_flags;
  return json;
}

Json FindingToJson(const SavedFinding& saved) {
  Json json = FindingToJson(saved.finding);
  json["path"] = saved.folder.string();
  if (saved.folder.empty()) {
    json.erase("replay");
  } else {
    json["replay"] = ReplayCommand(saved.finding, saved.folder);
  }
  Json& witness = json["witness"] = Json::array();
  for (const std::string& name : WitnessNames(saved.finding)) {
    const Shape& shape = saved.finding.witness[witness.size()].shape();
    witness.push_back(
        {{"name", name}, {"shape", shape.WithDefaultLayout().ToString()}});
  }
  if (saved.is_known) json["status"] = *saved.is_known ? "known" : "new";
  if (!saved.error.ok()) json["not_saved"] = saved.error.message();
  return json;
}

Json FindingsToJson(absl::Span<const SavedFinding> findings) {
  Json list = Json::array();
  for (const SavedFinding& saved : findings)
    list.push_back(FindingToJson(saved));
  return list;
}

absl::StatusOr<Finding> FindingFromJson(const Json& json) {
  try {
    return FromJson(json);
  } catch (const Json::exception& error) {
    return absl::InvalidArgumentError(error.what());
  }
}

}  // namespace hlocheck
