// Modules and passes for the tests of reports.
#ifndef HLOCHECK_TESTS_REPORT_TEST_BASE_H_
#define HLOCHECK_TESTS_REPORT_TEST_BASE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/shell.h"
#include "tests/shell_test_base.h"

namespace hlocheck {

// Would be markup in one format or another.
inline constexpr char kMarkup[] = "<img id=owned src=x>|`&amp;]]>{{ seed }}";

class ReportTestBase : public ShellTest {
 protected:
  ReportTestBase() {
    Write("m.hlo", absl::StrCat(R"(ENTRY e {
      x = f32[2,3] parameter(0)
      a = f32[2,3] abs(x), metadata={source_file=")",
                                kMarkup, R"(" source_line=7}
      ROOT r = f32[2,3] negate(negate(a))
    })"));
    Write("stderr.txt", absl::StrCat(kMarkup, "\n```\n# heading\n\033[1m",
                                     std::string(1, '\0'), "\xff\n"));
  }

  // A pass that drops the abs, with markup in its name and its standard error.
  static std::string HostilePass() {
    return absl::StrCat("cat stderr.txt >&2; sed s/abs/copy/ # \xff\001",
                        kMarkup);
  }

  Ran CheckHostile(std::string_view report) const {
    return Shell(absl::StrCat("hlocheck check m.hlo --pass-cmd ",
                              ShellQuote(HostilePass()), " --report ", report));
  }

  // In `dump`: a sound step, a repeat, and then a miscompile.
  void WriteDump() const {
    std::filesystem::create_directory(folder_ / "dump");
    const auto write = [&](std::string_view place, std::string_view root) {
      Write(absl::StrFormat("dump/module_0001.jit_f.%s.txt", place),
            absl::StrCat("ENTRY e {\nx = f32[4] parameter(0)\nr = ", root,
                         "\n}\n"));
    };
    write("before_optimizations", "abs(negate(x))");
    write("0001.p.after_good.before_idle", "abs(x)");
    write("0002.p.after_idle.before_bad", "abs(x)");
    write("0003.p.after_bad.before_end", "negate(x)");
    write("cpu_after_optimizations", "negate(x)");
  }

  std::string Read(std::string_view file) const {
    return Shell(absl::StrCat("cat ", file)).out;
  }
};

}  // namespace hlocheck

#endif  // HLOCHECK_TESTS_REPORT_TEST_BASE_H_
