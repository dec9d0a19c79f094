// `fuzz`: a campaign over generated modules.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "check/given.h"
#include "cli/campaign_summary.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/generator_flags.h"
#include "cli/outcome.h"
#include "cli/report_output.h"
#include "cli/tasks.h"
#include "cli/terminal.h"
#include "finding/folder.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/campaign/suppressions.h"
#include "hlo/text/parse_limits.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"

namespace hlocheck {
namespace {

struct FuzzFlags {
  // With neither a count nor a time.
  static constexpr int64_t kDefaultCount = 10'000;

  StepFlags steps = {.command_limits = {.seconds = kCampaignPassSeconds}};
  GeneratorFlags generator;
  OracleOptions oracle = CampaignOracleOptions();
  std::vector<ParameterRange> ranges;
  ParseLimits parse;
  std::optional<int64_t> count;
  std::optional<double> seconds;
  int jobs = 1;
  int64_t sample = kDefaultSample;
  std::string suppress;
  std::string shard;
  std::string out;
  ReportRequest report;
  bool json = false;
  bool with_text = false;
};

void Declare(FlagSet& set, FuzzFlags& flags) {
  AddStepFlags(set, flags.steps);
  set["--pass-timeout"].help = "The seconds for one run of a pass";
  set["--python"].needs = {"--xla"};
  set.Add({.name = "--count",
           .value = Flag::Number{&flags.count, 1},
           .help = absl::StrCat(
               "Modules, over all shards and runs; without --time, ",
               FuzzFlags::kDefaultCount)});
  set.Add({.name = "--time",
           .value = Flag::Number{&flags.seconds, 0.001},
           .kind = "S",
           .help = "Seconds, for this run"});
  AddJobs(set, flags.jobs);
  set.Add({.name = "--shard",
           .value = &flags.shard,
           .kind = "I/N",
           .help = "Check only this share of the modules"});
  set.Add({.name = "--out",
           .value = &flags.out,
           .kind = "DIR",
           .help = "Where results go; a campaign that is there is resumed",
           .shown_default = "hlocheck-findings/campaign-N",
           .is_input = true});
  AddReportFile(set, flags.report);
  set.Add({.name = "--sample",
           .value = Flag::Number{&flags.sample, 1},
           .help = "Judge XLA's every pass and its code on one module in N",
           .needs = {"--xla"}});
  AddSuppress(set, flags.suppress);
  AddGeneratorFlags(set, flags.generator);
  AddOracleFlags(set, flags.oracle);
  AddRanges(set, flags.ranges);
  set["--inputs"].help = "Inputs to generate for each module";
  set["--inputs"].shown_default = absl::StrCat(*flags.oracle.inputs);
  AddParseLimits(set, flags.parse);
  AddWithText(set, flags.with_text);
}

// --shard, or else the share that Bazel gives a sharded test.
absl::StatusOr<Shard> ChooseShard(const std::string& flag) {
  if (!flag.empty()) return Shard::Parse(flag);
  const char* index = std::getenv("TEST_SHARD_INDEX");
  const char* count = std::getenv("TEST_TOTAL_SHARDS");
  if (index == nullptr || count == nullptr) return Shard();
  // Bazel fails a test that does not say in this way that it shards.
  if (const char* status_file = std::getenv("TEST_SHARD_STATUS_FILE")) {
    RETURN_IF_ERROR(WriteFileAtomically(status_file, ""));
  }
  return Shard::Parse(absl::StrCat(index, "/", count));
}

// Only a folder that the user names is resumed: after a pass has been edited,
// the same command should not answer with the old results.
std::filesystem::path ChooseFolder(const std::string& out) {
  if (!out.empty()) return out;
  for (int64_t n = 1;; ++n) {
    auto folder = FindingsFolder() / absl::StrCat("campaign-", n);
    if (std::error_code ignored; !exists(folder, ignored)) return folder;
  }
}

absl::StatusOr<CampaignPlan> MakePlan(const FuzzFlags& flags) {
  CampaignPlan plan = {
      .other_settings =
          {{"--ops", absl::StrJoin(flags.generator.ops, ",")},
           {"--types", absl::StrJoin(flags.generator.types, ",")},
           {"--corpus", flags.generator.corpus},
           {"--devices", flags.generator.devices > 1
                             ? absl::StrCat(flags.generator.devices)
                             : ""},
           {"--suppress", flags.suppress},
           {"--max-file-bytes", absl::StrCat(flags.parse.max_file_bytes)},
           {"--max-nesting", absl::StrCat(flags.parse.max_nesting)},
           {"--max-constant-bytes",
            absl::StrCat(flags.parse.max_constant_bytes)}},
      .oracle = flags.oracle,
      .ranges = flags.ranges,
      .pass_seconds = flags.steps.command_limits.seconds,
      .sample = flags.sample};
  if (plan.oracle.inputs == 0) {
    return absl::InvalidArgumentError(
        "--inputs 0 would leave a campaign nothing to compare");
  }
  if (!flags.suppress.empty()) {
    ASSIGN_OR_RETURN(plan.suppressed, ReadSuppressions(flags.suppress));
  }
  ASSIGN_OR_RETURN(plan.pipeline, MakePipeline(flags.steps, flags.parse));
  GeneratorFlags generator = flags.generator;
  if (flags.steps.xla) {
    generator.is_for_gpu =
        !flags.steps.target.empty() && flags.steps.target != "cpu";
    generator.layers = generator.layers.value_or(generator.is_for_gpu ? 2 : 16);
    generator.large_arrays = generator.large_arrays.value_or(128);
  }
  if (generator.layers > 0)
    plan.other_settings["--layers"] = absl::StrCat(*generator.layers);
  if (generator.large_arrays > 0)
    plan.other_settings["--large-arrays"] =
        absl::StrCat(*generator.large_arrays);
  ASSIGN_OR_RETURN(plan.generator,
                   MakeGenerator(generator, flags.parse, flags.steps.xla));
  ASSIGN_OR_RETURN(plan.other_settings[kCorpusDigest],
                   CorpusDigest(flags.generator));
  ASSIGN_OR_RETURN(plan.shard, ChooseShard(flags.shard));
  return plan;
}

std::string ProgressLine(const Results& results, std::optional<int64_t> goal) {
  return absl::StrCat(WithCommas(results.counts.modules),
                      goal ? " of " + WithCommas(*goal) : "", " modules, ",
                      Counted(std::ssize(results.faults.all()), "finding"));
}

absl::StatusOr<CampaignEnd> RunWithProgress(const CampaignPlan& plan,
                                            const FuzzFlags& flags) {
  CampaignOptions options = {.folder = ChooseFolder(flags.out),
                             .count = flags.count,
                             .seconds = flags.seconds,
                             .jobs = flags.jobs,
                             .probes = flags.steps.socket.empty()};
  if (!flags.count && !flags.seconds) options.count = FuzzFlags::kDefaultCount;
  std::optional<int64_t> goal;
  if (options.count) goal = plan.shard.ShareOf(*options.count);

  std::optional<Progress> progress;
  options.on_progress = [&](const Results& results) {
    if (!progress && results.counts.modules > 0) {
      std::fprintf(stderr, "Resuming %s after %s.\n", options.folder.c_str(),
                   Counted(results.counts.modules, "module").c_str());
    }
    if (!progress) progress.emplace("");
    progress->Set(ProgressLine(results, goal));
  };
  return RunCampaign(plan, options);
}

absl::StatusOr<ExitStatus> Run(const FuzzFlags& flags) {
  ASSIGN_OR_RETURN(const ReportOutput output,
                   ReportOutput::For(flags.report, {flags.out}));
  ASSIGN_OR_RETURN(const CampaignPlan plan, MakePlan(flags));
  ASSIGN_OR_RETURN(const CampaignEnd end, RunWithProgress(plan, flags));
  report::Facts facts = FactsOf(end.results);
  facts.seed = flags.oracle.seed;
  if (end.interrupted) facts.caveats.insert("The campaign was interrupted.");
  const auto guarded = plan.pipeline->Guarded(plan.pass_seconds);
  output.CompareWithBaseline(facts, {.are_shrunk = true,
                                     .is_partial = end.interrupted,
                                     .pipeline = guarded.get(),
                                     .oracle = plan.oracle});
  Json object = ResultsToJson(end.results, facts);
  object["interrupted"] = end.interrupted;
  const std::string how_to_resume =
      end.interrupted
          ? absl::StrCat("\nInterrupted. The same command with --out ",
                         end.results.campaigns[0].folder.string(),
                         " resumes.\n\n")
          : "";
  PrintAnswer(std::move(object),
              how_to_resume + ResultsToText(end.results, facts), flags.json,
              flags.with_text);
  return output.Finish(ExitStatusOf(end.results), std::move(facts));
}

}  // namespace

Command FuzzCommand() {
  return MakeCommand(
      "fuzz", "Check random modules, and keep one finding for each fault",
      "--pass-cmd './my-opt {}' --time 600 --out results", Declare, Run);
}

}  // namespace hlocheck
