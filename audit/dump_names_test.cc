#include "audit/dump_names.h"

#include <optional>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace hlocheck {
namespace {

using ::testing::ElementsAre;

// What the files after `before_optimizations` are charged to.
std::vector<std::string> Charged(const std::vector<std::string>& places,
                                 bool is_filtered = false) {
  std::vector<DumpName> names = {DumpName()};
  for (const std::string& place : places)
    names.push_back(ParseDumpName("module_0001.f." + place).value());
  std::vector<std::string> charged = PassesToCharge(names, is_filtered);
  charged.erase(charged.begin());
  return charged;
}

TEST(DumpNamesTest, ReadsEachFormOfName) {
  const DumpName step =
      ParseDumpName(
          "1766.module_0057.jit_f.g.0012.after_layout.after_dce.before_cse")
          .value();
  EXPECT_EQ(step.timestamp, 1766);
  EXPECT_EQ(step.id, 57);
  EXPECT_EQ(step.module, "jit_f.g");
  EXPECT_EQ(step.step, 12);
  EXPECT_EQ(step.pipeline, "after_layout");
  EXPECT_EQ(step.pass, "dce");
  EXPECT_EQ(step.next_pass, "cse");

  EXPECT_EQ(ParseDumpName("module_0000.0003.p.after_a.before_b")->module, "");
  EXPECT_EQ(
      ParseDumpName("module_0000.f.0003.copy-insertion.after_adding")->pass,
      "copy-insertion");
  for (const std::string backend : {"", "cpu_", "sm_9.0a_gpu_"}) {
    EXPECT_EQ(
        ParseDumpName("module_0000.f." + backend + "after_optimizations")->step,
        DumpName::kLast);
  }
  for (const char* other :
       {"", "12", "module_1", "notes.before_optimizations", "module_1.before_x",
        "module_1.f.cpu_after_optimizations-buffer-assignment",
        "module_1.f.after_spmd_partitioner"}) {
    EXPECT_FALSE(ParseDumpName(other)) << other;
  }
}

TEST(DumpNamesTest, ChargesNothingToTheStartOfAPipeline) {
  EXPECT_THAT(
      Charged({"0000.outer.after_pipeline-start.before_a",
               "0001.cleanup.after_pipeline-start.before_dce",
               "0002.cleanup.after_dce.before_pipeline-end",
               "0003.outer.after_partitioner.before_loop",
               "0004.loop.after_pipeline-start.before_b",
               "0005.outer.after_loop.before_pipeline-end",
               "0006.passes_after_scheduling.after_pipeline-start.before_c",
               "cpu_after_optimizations"}),
      ElementsAre("passes before outer", "partitioner", "dce", "partitioner",
                  "passes before loop", "loop", "scheduler",
                  "passes from c on"));
}

TEST(DumpNamesTest, NamesNoSinglePassAcrossAGap) {
  EXPECT_THAT(Charged({"0000.p.after_pipeline-start.before_a",
                       "0001.p.after_b.before_c", "0003.p.after_d.before_e"}),
              ElementsAre("passes before p", "b", "passes up to d"));
  EXPECT_THAT(Charged({"after_optimizations"}), ElementsAre("all passes"));
}

TEST(DumpNamesTest, SeesANarrowPatternInTheNamesAlone) {
  EXPECT_THAT(
      Charged({"0000.p.after_a.before_cse", "0001.p.after_cse.before_b",
               "0002.q.after_c.before_cse", "0003.q.after_cse.before_d"}),
      ElementsAre("passes up to a", "cse", "passes up to c", "cse"));
}

TEST(DumpNamesTest, APhaseWhosePipelineIsFilteredOutSpansOtherPasses) {
  const std::string start = "0000.p.after_pipeline-start.before_a";
  const std::string phase = "0001.copy-insertion.after_adding";
  EXPECT_THAT(Charged({start, phase, "0002.copy-insertion.after_removing"}),
              ElementsAre("passes before p", "passes up to copy-insertion",
                          "copy-insertion"));
  EXPECT_EQ(Charged({start, phase, "0002.p.after_copy-insertion.before_b"})[1],
            "copy-insertion");
}

}  // namespace
}  // namespace hlocheck
