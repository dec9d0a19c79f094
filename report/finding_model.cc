#include "report/finding_model.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/wording.h"
#include "finding/finding.h"
#include "finding/json.h"
#include "finding/text.h"
#include "fuzz/campaign/signature.h"
#include "nlohmann/json.hpp"
#include "report/finding/illustration.h"
#include "report/finding/witness.h"

namespace hlocheck::report {

#define KEYS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE
KEYS(DiffLine, number, head, change, tail, marked)
KEYS(DiffRow, skipped, changed, before, after)
KEYS(Diff, changes, hidden_changes, rows, skipped_at_end)
KEYS(GraphNode, name, label, text, changed, marked, cut, x, y, width, height)
KEYS(Graph, computation, hidden, width, height, nodes, edges)
KEYS(ValuePair, before, after, differs, marked)
KEYS(ValueRow, index, values)
KEYS(Picture, shape, elements, different, close, map, scale, marked_row,
     marked_column, rows, columns)
#undef KEYS

namespace {

constexpr size_t kMaxReasonBytes = 2000;
// Of its end, where a traceback or a failed check has its cause.
constexpr size_t kMaxErrorBytes = 8000;
constexpr size_t kMaxInputBytes = 8000;
constexpr int64_t kMaxWitnessArrays = 12;

Json WitnessModel(const Finding& finding) {
  if (!finding.symptom) return nullptr;
  const int64_t shown =
      std::min<int64_t>(std::ssize(finding.witness), kMaxWitnessArrays);
  const std::vector<std::string> names = WitnessNames(finding);
  Json arrays = Json::array();
  for (int64_t k = 0; k < shown; ++k) {
    const Literal& array = finding.witness[k];
    arrays.push_back({{"name", names[k]},
                      {"shape", array.shape().WithDefaultLayout().ToString()},
                      {"values", SummariseValues(array)}});
  }
  return {{"arrays", arrays}, {"hidden", std::ssize(finding.witness) - shown}};
}

Json IllustrationModel(const Finding& finding) {
  const Illustration illustration = MakeIllustration(finding);
  Json graphs = Json::array();
  const auto add = [&](const char* side, const std::optional<Graph>& graph) {
    if (graph) graphs.emplace_back(*graph)["side"] = side;
  };
  add("before", illustration.before);
  add("after", illustration.after);
  return {{"has_after", !finding.after_text.empty()},
          {"diff", illustration.diff},
          {"unified_diff", Unified(illustration.diff)},
          {"graphs", graphs},
          {"picture",
           illustration.picture.ok() ? Json(*illustration.picture) : Json()},
          {"why_no_picture", illustration.picture.status().message()}};
}

Json FindingModel(const SavedFinding& saved, int64_t number) {
  const Finding& finding = saved.finding;
  // A template needs every key, so what does not apply is null or empty.
  Json model = {{"number", number},      {"compiler", ""},
                {"status", nullptr},     {"replay", ""},
                {"not_saved", ""},       {"symptom", nullptr},
                {"divergence", nullptr}, {"other_sources", Json::array()}};
  model.update(FindingToJson(saved));
  model.update(
      Json{{"fault", SignatureOf(finding).ToString()},
           {"input", KeepStart(finding.input_text, kMaxInputBytes)},
           {"reason", KeepStart(finding.reason, kMaxReasonBytes)},
           {"name", saved.folder.filename().string()},
           {"standard_error", KeepEnd(finding.standard_error, kMaxErrorBytes)},
           {"description", Describe(saved)},
           {"witness", WitnessModel(finding)},
           {"exhibit", number <= kMaxIllustrations ? IllustrationModel(finding)
                                                   : Json()}});
  return model;
}

}  // namespace

Json FindingsModel(absl::Span<const SavedFinding> findings) {
  Json models = Json::array();
  std::map<std::string, int64_t> times_named;
  for (int64_t k = 0; k < std::ssize(findings); ++k) {
    Json& model = models.emplace_back(FindingModel(findings[k], k + 1));
    const std::string fault = model["fault"];
    const int64_t times = ++times_named[fault];
    model["test_name"] =
        times == 1 ? fault : absl::StrCat(fault, " (", times, ")");
  }
  return models;
}

}  // namespace hlocheck::report
