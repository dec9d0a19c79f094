// What a report concludes from the facts.
#include "report/pass_status.h"

#include <map>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "report/answer.h"

namespace hlocheck::report {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;
using enum Verdict;

PassTally Tallied(std::string name, const std::map<Verdict, int>& verdicts) {
  PassTally pass = {.name = std::move(name), .checks = 100};
  for (const auto& [verdict, count] : verdicts) {
    pass.verdicts[static_cast<int>(verdict)] = count;
    pass.changed += count;
    pass.inputs += verdict == kInconclusive ? 0 : 10 * count;
  }
  return pass;
}

Facts FactsOf(std::vector<PassTally> passes) {
  Facts facts = {.counts = {.tally = {std::move(passes)}}};
  facts.verdict = facts.counts.tally.WorstSettled();
  return facts;
}

void Blame(Facts& facts, std::string pass, std::string rule, Verdict verdict) {
  facts.findings.push_back(
      {{.verdict = verdict, .pass = std::move(pass), .rule = std::move(rule)}});
}

Answer AnswerTo(const Facts& facts) {
  return MakeAnswer(facts, RankPasses(facts));
}

TEST(PassStatusTest, RanksPassesWorstFirst) {
  Facts facts =
      FactsOf({Tallied("idle", {}), Tallied("exact", {{kIdentical, 9}}),
               Tallied("rounds", {{kRounding, 1}}),
               Tallied("unsure", {{kIdentical, 99}, {kInconclusive, 1}}),
               Tallied("overreaches", {{kRounding, 1}})});
  Blame(facts, "overreaches", "", kRounding);
  Blame(facts, "untallied", "", kCrash);
  std::vector<std::pair<std::string, Trust>> ranked;
  for (const PassStatus& pass : RankPasses(facts))
    ranked.emplace_back(pass.tally.name, pass.trust);
  EXPECT_THAT(ranked, ElementsAre(Pair("untallied", Trust::kFailed),
                                  Pair("overreaches", Trust::kFailed),
                                  Pair("unsure", Trust::kInconclusive),
                                  Pair("rounds", Trust::kPassed),
                                  Pair("exact", Trust::kPassed),
                                  Pair("idle", Trust::kUntested)));
}

TEST(PassStatusTest, ObservesOfARuleOnlyWhatCanBeChargedToIt) {
  const Pass pass = {.name = "p",
                     .rules = {{"idle"},
                               {"exact"},
                               {"loose", "", Guarantee::kSpecialValues},
                               {"wrong"}}};
  Facts facts = FactsOf({Tallied("p", {{kRounding, 5}})});
  facts.counts.tally.passes[0].rules = {
      {"idle", 0}, {"exact", 7}, {"loose", 3}, {"wrong", 1}};
  facts.declared = {&pass};
  Blame(facts, "p", "wrong", kRounding);

  const auto is = [](const std::string& name, Trust trust, Verdict declared,
                     std::optional<Verdict> observed) {
    return testing::AllOf(testing::Field(&RuleStatus::name, name),
                          testing::Field(&RuleStatus::trust, trust),
                          testing::Field(&RuleStatus::declared, declared),
                          testing::Field(&RuleStatus::observed, observed));
  };
  EXPECT_THAT(
      RankPasses(facts).at(0).rules,
      ElementsAre(is("wrong", Trust::kFailed, kIdentical, kRounding),
                  is("exact", Trust::kPassed, kIdentical, {}),
                  is("loose", Trust::kPassed, kSpecialValues, kRounding),
                  is("idle", Trust::kUntested, kIdentical, {})));
}

TEST(AnswerTest, GivesTheEvidenceForAPass) {
  const Answer answer = AnswerTo(
      FactsOf({Tallied("p", {{kIdentical, 300}, {kInconclusive, 2}})}));
  EXPECT_EQ(answer.trust, Trust::kPassed);
  EXPECT_EQ(answer.headline, "No fault found in p");
  EXPECT_EQ(answer.evidence,
            "Judged 300 changes on 3,000 inputs, which is evidence and not "
            "proof. Could not judge 2 more.");
}

TEST(AnswerTest, VouchesForNothingThatWasNotCompared) {
  EXPECT_EQ(AnswerTo(FactsOf({Tallied("p", {})})).trust, Trust::kUntested);
  EXPECT_EQ(AnswerTo(FactsOf({Tallied("p", {{kInconclusive, 1}})})).trust,
            Trust::kInconclusive);
}

TEST(AnswerTest, NamesTheCulprit) {
  Facts facts = FactsOf({Tallied("good", {{kIdentical, 1}})});
  Blame(facts, "bad", "", kMiscompile);
  EXPECT_EQ(AnswerTo(facts).headline, "bad changed what a program means");
  Blame(facts, "worse", "", kCrash);
  EXPECT_EQ(AnswerTo(facts).headline, "2 passes went wrong");
  EXPECT_EQ(AnswerTo(facts).evidence,
            "2 findings: 1 crash, 1 miscompile. Nothing was found against 1 "
            "other pass.");
}

TEST(AnswerTest, StillFailsAPassWhoseFindingWasMovedAway) {
  Facts facts = FactsOf({Tallied("p", {{kMiscompile, 1}})});
  facts.counts.tally.passes[0].findings = 1;
  EXPECT_EQ(AnswerTo(facts).trust, Trust::kFailed);
}

}  // namespace
}  // namespace hlocheck::report
