// Whole campaigns, on passes with planted faults.
#include "fuzz/campaign/campaign.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "check/given.h"
#include "check/worker.h"
#include "finding/folder.h"
#include "fuzz/campaign/crash_triage.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/campaign/suppressions.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "oracle/oracle.h"
#include "passes/rules/rule.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;
using enum Opcode;

template <Opcode kInstead>
Instruction* Swap(const Instruction& root, Builder& b) {
  return b.Add(kInstead, root.operands());
}

Instruction* NegateAsProduct(const Instruction& root, Builder& b) {
  return b.Add(kMultiply, {b.Filled(root.shape(), -1), root.operand(0)});
}

constexpr Rule kRules[] = {
    {.name = "sound", .roots = kNegate, .apply = NegateAsProduct},
    {.name = "xor-as-or", .roots = kXor, .apply = Swap<kOr>},
    {.name = "max-as-min", .roots = kMaximum, .apply = Swap<kMinimum>},
    {.name = "idle", .roots = kSort, .apply = NegateAsProduct},
};

// Changes nothing, but does `misdeed` on a module that has a popcnt.
Pass Misbehaving(const std::function<void()>& misdeed) {
  const auto run = [=](Module& module, const PassOptions&) {
    for (const Computation* computation : module.computations()) {
      for (const Instruction* instruction : computation->instructions()) {
        if (instruction->opcode() == kPopcnt) misdeed();
      }
    }
    return PassResult();
  };
  return {.name = "misbehaving", .run = run};
}

void Abort() {
  std::fputs("last words", stderr);
  std::abort();
}

// Each finding, down to its module and its count.
std::vector<std::string> Findings(const Results& results) {
  std::vector<std::string> findings;
  for (const KnownFault& fault : results.faults.all()) {
    const Finding& finding = fault.saved.finding;
    findings.push_back(absl::StrCat(fault.saved.folder.filename().string(), " ",
                                    finding.count, " ", finding.before_text));
  }
  return findings;
}

std::vector<std::pair<std::string, int64_t>> Repeats(const Results& results) {
  std::vector<std::pair<std::string, int64_t>> repeats;
  for (const KnownFault& fault : results.faults.all()) {
    repeats.emplace_back(fault.signature.rule, fault.saved.finding.count);
  }
  return repeats;
}

class CampaignTest : public testing::Test {
 protected:
  static constexpr int64_t kCount = 200;

  CampaignTest() {
    plan_.pipeline = BuiltInPasses({&planted_});
    plan_.generator = *Generator::Create(
        {.ops = {kAdd, kMultiply, kNegate, kXor, kMaximum, kPopcnt, kSlice,
                 kReshape, kBroadcast, kCall, kTuple, kGetTupleElement},
         .types = {ElementType::kS8, ElementType::kS32, ElementType::kS64}});
  }

  fs::path Folder(const std::string& name) const {
    return fs::path(testing::TempDir()) /
           testing::UnitTest::GetInstance()->current_test_info()->name() / name;
  }

  Results Run(const std::string& name, int jobs = 1, int64_t count = kCount) {
    return RunCampaign(plan_,
                       {.folder = Folder(name), .count = count, .jobs = jobs})
        .value()
        .results;
  }

  // An endless campaign that gets `signal` once it has a finding.
  absl::StatusOr<CampaignEnd> RunUntil(int signal, const std::string& name) {
    const auto strike = [=](const Results& results) {
      if (results.counts.modules > 0 && !results.faults.all().empty()) {
        std::raise(signal);
      }
    };
    return RunCampaign(
        plan_, {.folder = Folder(name), .jobs = 3, .on_progress = strike});
  }

  void ExpectToResumeAsIfUnbroken(const std::string& name) {
    const int64_t count = ReadCampaign(Folder(name))->counts.modules + kCount;
    const Results resumed = Run(name, 2, count);
    const Results unbroken = Run("unbroken", 1, count);
    EXPECT_EQ(Findings(resumed), Findings(unbroken));
    EXPECT_EQ(resumed.counts.tally, unbroken.counts.tally);
  }

  const Pass planted_ = MakeRulePass("planted", "", kRules);
  CampaignPlan plan_;
};

TEST_F(CampaignTest, KeepsOneSmallFindingForEachRuleAndItsWitnessShowsIt) {
  const Results results = Run("out");
  EXPECT_EQ(results.counts.modules, kCount);
  EXPECT_EQ(results.Worst(), Verdict::kMiscompile);
  EXPECT_THAT(
      Repeats(results),
      UnorderedElementsAre(testing::Pair("xor-as-or", testing::Gt(1)),
                           testing::Pair("max-as-min", testing::Gt(1))));
  int64_t repeats = 0;
  for (const KnownFault& fault : results.faults.all()) {
    const Finding finding = ReadFinding(fault.saved.folder).value();
    repeats += finding.count;
    const auto before = MustParse(finding.before_text);
    EXPECT_LE(before->InstructionCount(), 3) << finding.before_text;
    const OracleOptions replay = {
        .inputs = 0, .given = ReadWitness(fault.saved.folder, *before).value()};
    EXPECT_EQ(Judge(*before, *MustParse(finding.after_text), replay).verdict,
              Verdict::kMiscompile);
  }
  EXPECT_EQ(repeats, results.counts.tally.passes[0].findings);
}

TEST_F(CampaignTest, CountsASuppressedFaultAndKeepsTheOthers) {
  plan_.suppressed = *ParseSuppressions(
      absl::StrCat(planted_.name, " xor-as-or miscompile"), "known");
  const Results results = Run("out");
  EXPECT_THAT(Repeats(results),
              testing::ElementsAre(testing::Key("max-as-min")));
  const PassTally& pass = results.counts.tally.passes[0];
  EXPECT_EQ(pass.findings, Repeats(results)[0].second);
  EXPECT_THAT(pass.causes, Contains(testing::Field(&NamedCount::name,
                                                   HasSubstr("suppressed"))));
}

TEST_F(CampaignTest, SaysWhatASoundRunNeverReached) {
  plan_.pipeline = BuiltInPasses(
      {&planted_}, {.disabled_rules = {"xor-as-or", "max-as-min"}});
  const Results results = Run("out");
  EXPECT_THAT(results.faults.all(), IsEmpty());
  EXPECT_EQ(results.Worst(), Verdict::kIdentical);
  EXPECT_THAT(results.counts.OpsNeverReached(), Contains("sort"));
  EXPECT_THAT(results.counts.OpsNeverReached(), Not(Contains("xor")));
  EXPECT_THAT(results.counts.TypesNeverReached(), Contains("f32"));
  EXPECT_THAT(results.counts.TypesNeverReached(), Not(Contains("s8")));
}

TEST_F(CampaignTest, EvaluatesProvedStepsOnAShareOfModules) {
  int64_t evaluated = 0;
  for (int64_t number = 0; number < 100 * kOneInEvaluatesProved; ++number)
    evaluated +=
        plan_.OptionsFor(number, *plan_.MakeModule(0)).oracle.evaluate_proved;
  EXPECT_NEAR(evaluated, 100, 30);
}

TEST_F(CampaignTest, JobsChangeNothing) {
  const Results one = Run("one", 1);
  const Results four = Run("four", 4);
  EXPECT_EQ(Findings(one), Findings(four));
  EXPECT_EQ(one.counts, four.counts);
}

TEST_F(CampaignTest, ShardsAddUpToTheWhole) {
  const Results whole = Run("whole");
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    plan_.shard = Shard::Parse(shard).value();
    Run(absl::StrCat("shards/", plan_.shard.index));
  }
  Run("shards/again", 1, kCount / 2);
  const Results merged =
      MergeResults({Folder("shards"), Folder("shards/1")}).value();
  EXPECT_EQ(merged.counts, whole.counts);
  EXPECT_THAT(Repeats(merged),
              testing::UnorderedElementsAreArray(Repeats(whole)));
}

TEST_F(CampaignTest, ResumesAfterAKillThatLeavesNoChild) {
  int inherited[2];
  ASSERT_EQ(pipe(inherited), 0);
  const WorkerEnd end = Worker::Run([&](Mailbox&) {
                          return RunUntil(SIGKILL, "out").status().ToString();
                        }).value();
  EXPECT_THAT(end.death, HasSubstr("signal 9"));
  // The pipe ends only when every process that had it is gone.
  close(inherited[1]);
  char byte = 0;
  EXPECT_EQ(read(inherited[0], &byte, 1), 0);

  EXPECT_THAT(ReadCampaign(Folder("out")).value().faults.all(), Not(IsEmpty()));
  ExpectToResumeAsIfUnbroken("out");
}

TEST_F(CampaignTest, AnInterruptEndsWithSavedResults) {
  const CampaignEnd end = RunUntil(SIGINT, "out").value();
  EXPECT_TRUE(end.interrupted);
  const Results saved = ReadCampaign(Folder("out")).value();
  EXPECT_EQ(saved.counts.modules, end.results.counts.modules);
  EXPECT_EQ(Findings(saved), Findings(end.results));
  EXPECT_EQ(Repeats(Run("out", 1, saved.counts.modules + kCount)),
            Repeats(Run("unbroken", 1, saved.counts.modules + kCount)));
}

TEST_F(CampaignTest, RefusesAFolderThatItCannotResume) {
  Run("out", 1, 1);
  const auto error = [&] {
    return RunCampaign(plan_, {.folder = Folder("out"), .count = 2})
        .status()
        .ToString();
  };
  plan_.oracle.seed = 2;
  EXPECT_THAT(error(), HasSubstr("with --seed 1, and this one has --seed 2"));
  plan_.oracle.seed = 1;
  const fs::path file = Folder("out") / kCampaignFile;
  ASSERT_TRUE(WriteFileAtomically(file, R"({"format_version": 9})").ok());
  EXPECT_THAT(error(), HasSubstr("it has format 9"));
  ASSERT_TRUE(WriteFileAtomically(file, "{").ok());
  EXPECT_THAT(error(), HasSubstr("not what a campaign writes"));
}

TEST_F(CampaignTest, RefusesAFolderInUse) {
  std::string error;
  const auto intrude = [&](const Results&) {
    error = **Worker::Run([&](Mailbox&) {
                return RunCampaign(plan_, {.folder = Folder("out"), .count = 1})
                    .status()
                    .ToString();
              })->result;
  };
  ASSERT_TRUE(
      RunCampaign(plan_,
                  {.folder = Folder("out"), .count = 1, .on_progress = intrude})
          .ok());
  EXPECT_THAT(error, HasSubstr("a campaign is running"));
}

TEST_F(CampaignTest, ACrashIsAFindingAndLaterPassesStillRun) {
  const Pass crashing = Misbehaving(Abort);
  plan_.pipeline = BuiltInPasses({&crashing, &planted_});
  const Results results = Run("out", 2, 60);
  EXPECT_EQ(results.counts.tally.passes[1].checks, 60);
  EXPECT_EQ(results.counts.tally.passes[0].count(Verdict::kCrash),
            results.counts.ops[static_cast<int>(kPopcnt)]);
  EXPECT_EQ(Findings(results), Findings(Run("serial", 1, 60)));
  ASSERT_THAT(results.faults.all(), SizeIs(3));
  const KnownFault& crash = *std::ranges::find(
      results.faults.all(), Verdict::kCrash,
      [](const KnownFault& fault) { return fault.signature.verdict; });
  EXPECT_EQ(crash.instructions, 2);
  EXPECT_THAT(crash.saved.finding.reason, HasSubstr("signal 6"));
  EXPECT_EQ(crash.saved.finding.standard_error, "last words");
}

constexpr char kPopcount[] = R"(ENTRY e {
    x = s32[] parameter(0)
    y = s32[] negate(x)
    ROOT p = s32[] popcnt(y) })";

TEST_F(CampaignTest, AHangIsAFinding) {
  const Pass hanging = Misbehaving([] { pause(); });
  plan_.pipeline = BuiltInPasses({&hanging});
  plan_.pass_seconds = 0.1;
  plan_.generator = *Generator::Create({.ops = {kPopcnt}});
  const Results results = Run("out", 2, 2);
  EXPECT_EQ(results.counts.modules, 2);
  ASSERT_THAT(results.faults.all(), SizeIs(1));
  EXPECT_THAT(results.faults.all()[0].saved.finding.reason,
              HasSubstr("did not finish in time"));
}

// The pass survives its rehearsal, so the death looks like hlocheck's own.
Pass DyingOutsideTheGuard() {
  return Misbehaving([test = getpid()] {
    if (getppid() == test) Abort();
  });
}

TEST_F(CampaignTest, OurOwnCrashIsCountedAndBlamesNoPass) {
  const Pass dying = DyingOutsideTheGuard();
  plan_.pipeline = BuiltInPasses({&dying});
  plan_.generator = *Generator::Create({.ops = {kPopcnt}});
  const Results results = Run("out", 2, 10);
  EXPECT_EQ(results.counts.modules, 10);
  EXPECT_GT(results.counts.abandoned, 0);
  EXPECT_THAT(results.counts.why_abandoned, Contains(HasSubstr("last words")));
  EXPECT_THAT(results.faults.all(), IsEmpty());
  EXPECT_EQ(results.Worst(), Verdict::kInconclusive);
}

TEST_F(CampaignTest, CrashTriageShrinksACrashAndCountsItsRepeats) {
  const Pass crashing = Misbehaving(Abort);
  for (int i = 0; i < 2; ++i) {
    ASSERT_TRUE(TriageCrash(MustParse(kPopcount), *BuiltInPasses({&crashing}),
                            {}, Folder("out"))
                    .ok());
  }
  const Results results = MergeResults({Folder("out")}).value();
  ASSERT_THAT(results.faults.all(), SizeIs(1));
  EXPECT_EQ(results.faults.all()[0].instructions, 2);
  EXPECT_EQ(results.faults.all()[0].saved.finding.count, 2);
  EXPECT_EQ(results.faults.all()[0].signature.pass, "misbehaving");
}

TEST_F(CampaignTest, CrashTriageLeavesAFindingWhenNoPassIsToBlame) {
  const Pass dying = DyingOutsideTheGuard();
  ASSERT_TRUE(TriageCrash(MustParse(kPopcount), *BuiltInPasses({&dying}), {},
                          Folder("out"))
                  .ok());
  const Results results = MergeResults({Folder("out")}).value();
  ASSERT_THAT(results.faults.all(), SizeIs(1));
  EXPECT_EQ(results.faults.all()[0].signature.pass, "hlocheck");
  EXPECT_EQ(results.faults.all()[0].saved.finding.standard_error, "last words");
}

}  // namespace
}  // namespace hlocheck
