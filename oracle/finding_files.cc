// A finding's folder.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "hlo/numpy/numpy.h"
#include "hlo/text/load.h"
#include "nlohmann/json.hpp"
#include "oracle/finding.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// Raise it when a key changes its meaning, and keep reading the earlier ones.
constexpr int kFormatVersion = 1;

Json ToJson(const Finding& finding) {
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
               // From inside the folder, so that the folder can be moved.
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
  return json;
}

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
  Finding finding{.verdict = *verdict,
                  .reason = json.at("reason"),
                  .allowed = *allowed,
                  .pass = json.at("pass"),
                  .pass_command = json.at("pass_command"),
                  .compiler = json.value("compiler", ""),
                  .compiler_passes = json.value("compiler_passes", ""),
                  .rule = json.at("rule"),
                  .standard_error = json.at("standard_error"),
                  .fault = json.at("fault"),
                  .count = json.at("count")};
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

absl::StatusOr<std::vector<Literal>> ReadWitness(const std::string& before_text,
                                                 const fs::path& folder) {
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Module> before,
      ParseAndVerify(before_text, (folder / "before.hlo").string()));
  std::vector<Shape> shapes;
  for (const Instruction* parameter : before->entry()->Parameters())
    shapes.push_back(parameter->shape());
  ASSIGN_OR_RETURN(const Arguments arguments,
                   ReadArguments({(folder / "witness.npz").string()}, shapes));
  return LeavesOf(arguments);
}

absl::Status Failure(const fs::path& path, int error) {
  return absl::ErrnoToStatus(
      error, absl::StrCat(path.string(), ": cannot write a finding"));
}

}  // namespace

absl::Status WriteFinding(const Finding& finding, const fs::path& folder) {
  const fs::path target = folder.has_filename() ? folder : folder.parent_path();
  std::error_code error;
  const bool replaces =
      fs::exists(target, error) && !fs::is_empty(target, error);
  if (replaces && !fs::exists(target / "finding.json", error)) {
    return absl::FailedPreconditionError(absl::StrCat(
        target.string(), ": is not a finding, so it will not be replaced"));
  }
  const fs::path draft =
      target.parent_path() /
      absl::StrCat(".", target.filename().string(), ".", getpid());
  fs::create_directories(draft, error);
  if (error) return Failure(target, error.value());
  // What is there in the end is a failed draft, or the finding that was
  // replaced.
  const absl::Cleanup remove_draft = [&] { fs::remove_all(draft, error); };

  RETURN_IF_ERROR(
      WriteFileAtomically(draft / "before.hlo", finding.before_text));
  RETURN_IF_ERROR(WriteFileAtomically(draft / "after.hlo", finding.after_text));
  if (!finding.input_text.empty()) {
    RETURN_IF_ERROR(
        WriteFileAtomically(draft / "input.hlo", finding.input_text));
  }
  RETURN_IF_ERROR(WriteNpz(draft / "witness.npz", "arg", finding.witness));
  RETURN_IF_ERROR(WriteFileAtomically(
      draft / "finding.json",
      ToJson(finding).dump(2, ' ', false, Json::error_handler_t::replace) +
          "\n"));
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, target.c_str(),
                replaces ? RENAME_EXCHANGE : 0) != 0)
    return Failure(target, errno);
  return absl::OkStatus();
}

absl::StatusOr<Finding> ReadFinding(const fs::path& folder) {
  const std::string path = folder / "finding.json";
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  absl::StatusOr<Finding> finding;
  bool has_witness = false;
  try {
    const Json json = Json::parse(text);
    finding = FromJson(json);
    has_witness = finding.ok() && json.at("witness_arrays") != 0;
  } catch (const Json::exception& error) {
    finding = absl::InvalidArgumentError(error.what());
  }
  if (!finding.ok())
    return absl::InvalidArgumentError(
        absl::StrCat(path, ": ", finding.status().message()));

  ASSIGN_OR_RETURN(finding->before_text, ReadFile(folder / "before.hlo"));
  ASSIGN_OR_RETURN(finding->after_text, ReadFile(folder / "after.hlo"));
  if (std::error_code ignored; fs::exists(folder / "input.hlo", ignored)) {
    ASSIGN_OR_RETURN(finding->input_text, ReadFile(folder / "input.hlo"));
  }
  if (has_witness) {
    ASSIGN_OR_RETURN(finding->witness,
                     ReadWitness(finding->before_text, folder));
  }
  return finding;
}

}  // namespace hlocheck
