// Makes steps of the modules that a compiler printed, one after another. It
// holds only the latest.
#ifndef HLOCHECK_AUDIT_SERIES_H_
#define HLOCHECK_AUDIT_SERIES_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "check/step.h"
#include "hlo/module.h"
#include "hlo/text/parse_limits.h"
#include "interpreter/library/layouts.h"

namespace hlocheck {

class ModuleSeries {
 public:
  // `first` verifies, or is null if it is not known.
  ModuleSeries(std::shared_ptr<const Module> first, std::string text,
               const ParseLimits& limits)
      : latest_(std::move(first)), text_(std::move(text)), limits_(limits) {}

  // The step by which `pass` made `text`, which messages call `file`. A text
  // that cannot be read is no fault of the compiler's: that step is not judged,
  // and the next is charged with both.
  Step Next(std::string pass, absl::StatusOr<std::string> text,
            std::string_view file, LayoutStage stage = LayoutStage::kUnknown);

 private:
  // Null after a module that does not verify.
  std::shared_ptr<const Module> latest_;
  std::string text_;
  ParseLimits limits_;
  LayoutStage stage_ = LayoutStage::kUnknown;
  bool has_skipped_ = false;
};

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_SERIES_H_
