#include "audit/dump_source.h"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "audit/dump_folder.h"
#include "audit/dump_names.h"
#include "audit/series.h"
#include "base/files.h"
#include "check/check.h"
#include "check/step.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck {
namespace {

constexpr char kAllPasses[] = "all passes";

class DumpSource : public StepSource {
 public:
  DumpSource(Dump dump, const ParseLimits& limits)
      : dump_(std::move(dump)), limits_(limits) {}

  absl::Status Run(std::shared_ptr<const Module>,
                   Driver& driver) const override {
    if (!dump_.defect.empty()) {
      driver.Take(Gap(kAllPasses, dump_.files.front(), dump_.defect,
                      "not one compilation as text"));
      return absl::OkStatus();
    }
    std::shared_ptr<const Module> compiled;
    ModuleSeries series = Start(driver, compiled);
    const size_t last_change = LastChange();
    for (size_t i = 1; i < dump_.files.size(); ++i) {
      const DumpFile& file = dump_.files[i];
      driver.Announce(file.charged);
      Step step = series.Next(
          file.charged, Read(file), file.path.string(),
          i < last_change ? file.layouts : dump_.files.back().layouts);
      if (std::holds_alternative<Unchanged>(step.outcome))
        step.pass = file.name.pass;
      step.origin = origin_;
      step.compiled = compiled;
      step.file = file.path.filename();
      driver.Take(std::move(step));
    }
    if (dump_.files.back().name.step != DumpName::kLast) driver.Take(NoEnd());
    if (!dump_.buffer_assignment.empty()) {
      driver.Announce(kBufferAssignment);
      driver.Take(Assignment(compiled));
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::string> Read(const DumpFile& file) const {
    return ReadFile(file.path, limits_.max_file_bytes);
  }

  // The first file that holds the last module already, and so its layouts.
  size_t LastChange() const {
    size_t i = dump_.files.size() - 1;
    if (i < 2 || dump_.files[i - 1].layouts != LayoutStage::kUnknown) return i;
    const absl::StatusOr<std::string> last = Read(dump_.files[i]);
    while (i > 1 && Read(dump_.files[i - 1]) == last) --i;
    return i;
  }

  Step Gap(std::string pass, const DumpFile& file, std::string_view reason,
           std::string cause) const {
    return {.pass = std::move(pass),
            .origin = origin_,
            .outcome = NotJudged{std::string(reason), std::move(cause)},
            .file = file.path.filename()};
  }

  // Sets `compiled` to the first module, if XLA could be given it again.
  ModuleSeries Start(Driver& driver,
                     std::shared_ptr<const Module>& compiled) const {
    const DumpFile& file = dump_.files.front();
    const bool is_input = file.name.step == DumpName::kFirst;
    if (!is_input) {
      driver.Take(Gap("the first passes", file,
                      "the dump lacks this module's before_optimizations.txt",
                      "the dump has no start"));
    }
    absl::StatusOr<std::string> text = Read(file);
    absl::StatusOr<std::shared_ptr<const Module>> first =
        text.ok() ? ParseAndVerify(*text, file.path.string(), limits_)
                  : text.status();
    if (!first.ok()) {
      driver.Take(Gap("the first passes", file, first.status().message(),
                      "a module that cannot be read"));
      return {nullptr, "", limits_};
    }
    if (is_input && !absl::StrContains(*text, "constant({...})"))
      compiled = *first;
    return {*std::move(first), *std::move(text), limits_};
  }

  // It needs the last file's own names and order, which a series may pass over.
  Step Assignment(std::shared_ptr<const Module> compiled) const {
    const DumpFile file = {dump_.buffer_assignment};
    absl::StatusOr<std::string> text = Read(file);
    absl::StatusOr<std::shared_ptr<const Module>> last =
        text.ok() ? LoadModule(dump_.files.back().path, limits_)
                  : text.status();
    if (!last.ok()) {
      return Gap(kBufferAssignment, file, last.status().message(),
                 "a module that cannot be read");
    }
    return {.pass = kBufferAssignment,
            .origin = origin_,
            .before = *std::move(last),
            .outcome = Assigned{*std::move(text)},
            .compiled = std::move(compiled),
            .file = file.path.filename()};
  }

  Step NoEnd() const {
    const DumpFile& file = dump_.files.back();
    const DumpName& name = file.name;
    const bool names_next =
        !name.next_pass.empty() && name.next_pass != kPipelineEnd;
    const std::string place =
        !name.is_step() ? "before its first pass"
        : names_next
            ? absl::StrCat("in or after ", name.next_pass)
            : absl::StrCat("after ", name.pass == kPipelineStart ? name.pipeline
                                                                 : name.pass);
    return Gap(names_next ? name.next_pass : "the last passes", file,
               absl::StrCat("the dump stops with no after_optimizations.txt: "
                            "XLA failed or was stopped ",
                            place, ", or is still running"),
               "the dump has no end");
  }

  Dump dump_;
  ParseLimits limits_;
  std::shared_ptr<const Origin> origin_ = std::make_shared<Origin>(
      Origin{.kind = Origin::Kind::kDump, .compiler = "XLA"});
};

}  // namespace

std::shared_ptr<const StepSource> StepsOfDump(Dump dump,
                                              const ParseLimits& limits) {
  return std::make_shared<DumpSource>(std::move(dump), limits);
}

}  // namespace hlocheck
