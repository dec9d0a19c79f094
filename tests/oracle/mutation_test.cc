// For a longer run, on other programs too:
//   bazelw run //tests/oracle:mutation_test -- FIRST_SEED COUNT [FILE.hlo ...]
#include "tests/oracle/mutation.h"

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <vector>

#include "absl/strings/numbers.h"
#include "gtest/gtest.h"
#include "oracle/oracle.h"
#include "oracle/sampling/sampling.h"

namespace hlocheck {
namespace {

uint64_t first_seed = 0;
uint64_t seed_count = 2;
std::vector<std::filesystem::path> programs;

// Sampling alone must hold too, since it judges whatever cannot be matched.
TEST(MutationTest, NoEditThatMovesAResultIsHarmless) {
  int mutants = 0;
  int caught = 0;
  for (const std::filesystem::path& file : programs) {
    const MutatedProgram program(file);
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; ++seed) {
      const std::optional<Mutant> mutant = program.Mutate(seed);
      if (!mutant) continue;
      SCOPED_TRACE(testing::Message()
                   << file << ", seed " << seed << ", " << mutant->edit);
      const OracleOptions options = {.seed = seed, .given = {program.input()}};
      const Judgement sampled =
          JudgeBySampling(program.module(), *mutant->module, options);
      EXPECT_GE(sampled.verdict, Verdict::kInconclusive) << sampled.reason;
      const Judgement judged =
          Judge(program.module(), *mutant->module, options);
      EXPECT_GE(judged.verdict, Verdict::kInconclusive) << judged.reason;
      ++mutants;
      caught += judged.verdict == Verdict::kMiscompile;
    }
  }
  std::cout << caught << " of " << mutants << " mutants are miscompiles\n";
  EXPECT_GT(mutants, 0);
  EXPECT_GE(caught, 0.9 * mutants);
}

}  // namespace
}  // namespace hlocheck

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1 &&
      (argc < 3 || !absl::SimpleAtoi(argv[1], &hlocheck::first_seed) ||
       !absl::SimpleAtoi(argv[2], &hlocheck::seed_count))) {
    std::cerr << "expected FIRST_SEED COUNT [FILE.hlo ...]\n";
    return 2;
  }
  if (argc > 3) {
    hlocheck::programs.assign(argv + 3, argv + argc);
  } else {
    for (const char* folder : {"corpus/examples", "tests/oracle/iterative"}) {
      for (const auto& file : std::filesystem::directory_iterator(folder)) {
        if (file.path().extension() == ".hlo")
          hlocheck::programs.push_back(file.path());
      }
    }
  }
  return RUN_ALL_TESTS();
}
