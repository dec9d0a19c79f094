// Holds corpus/xla to its page and to its list of suppressions, without XLA.
#include "tests/xla/known_faults.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/files.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "finding/replay.h"
#include "fuzz/campaign/signature.h"
#include "fuzz/campaign/suppressions.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

class XlaCorpusTest : public ShellTest,
                      public testing::WithParamInterface<std::string> {};

TEST_P(XlaCorpusTest, IsDocumentedAndSuppressedAndReplays) {
  EXPECT_THAT(ReadFile("docs/xla-bugs.md").value(),
              testing::HasSubstr("| `" + GetParam() + "` |"));

  const Finding finding = ReadFinding("corpus/xla/" + GetParam()).value();
  const std::vector<Signature> known =
      ParseSuppressions(ReadFile("corpus/xla/known.txt").value(), "known.txt")
          .value();
  const Signature signature = SignatureOf(finding);
  EXPECT_TRUE(std::ranges::any_of(known, [&](const Signature& line) {
    return line.Covers(signature);
  })) << signature.ToString();

  if (finding.verdict != Verdict::kMiscompile) return;
  const Ran ran = Shell("cd $CORPUS/xla/" + GetParam() + " && " +
                        ReplayCommand(finding, /*folder=*/""));
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out, testing::HasSubstr("miscompile"));
  if (finding.pass == "codegen") {
    EXPECT_THAT(ran.out,
                testing::HasSubstr("before    " + finding.symptom->before));
  }
}

INSTANTIATE_TEST_SUITE_P(Corpus, XlaCorpusTest,
                         testing::ValuesIn(KnownFaults()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace hlocheck
