#include "audit/dump_names.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"

namespace hlocheck {
namespace {

using Names = absl::Span<const DumpName>;

// Takes STEP.PIPELINE.after_PASS[.before_NEXT] off the end of `parts`.
bool ReadStep(absl::Span<std::string_view>& parts, DumpName& name) {
  if (absl::ConsumePrefix(&parts.back(), "before_")) {
    name.next_pass = parts.back();
    parts.remove_suffix(1);
  }
  const size_t n = parts.size();
  if (n < 3 || !absl::ConsumePrefix(&parts[n - 1], "after_") ||
      !absl::SimpleAtoi(parts[n - 3], &name.step) || name.step < 0) {
    return false;
  }
  const bool is_phase = name.next_pass.empty();
  name.pass = parts[is_phase ? n - 2 : n - 1];
  if (!is_phase) name.pipeline = parts[n - 2];
  parts.remove_suffix(3);
  return true;
}

// A narrow --xla_dump_hlo_pass_re dumps just before and just after each pass
// that it matches, and so leaves out the starts of pipelines.
bool LooksFiltered(Names names) {
  std::set<std::string_view> started = {""};
  bool lacks_a_start = false;
  bool has_a_pair = false;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].pass == kPipelineStart) started.insert(names[i].pipeline);
    lacks_a_start |= !started.contains(names[i].pipeline);
    has_a_pair |= i > 0 && names[i - 1].next_pass == names[i].pass;
  }
  return lacks_a_start && has_a_pair &&
         (names[0].step == 0 || names[1].step == 0);
}

// The pass within which the pipeline that starts at names[start] runs: the next
// to end in a pipeline that was open then.
std::optional<std::string> EnclosingPass(Names names, size_t start) {
  std::set<std::string_view> open;
  for (const DumpName& earlier : names.first(start))
    open.insert(earlier.pipeline);
  open.erase("");
  for (const DumpName& later : names.subspan(start)) {
    if (later.pass == kPipelineStart) open.erase(later.pipeline);
    if (!open.contains(later.pipeline)) continue;
    // A pipeline that is itself the pass has done nothing by its start.
    if (later.pass == names[start].pipeline) break;
    return later.pass;
  }
  return std::nullopt;
}

std::string ChargeOfAStart(Names names, size_t i, bool follows_a_gap) {
  const std::string& pipeline = names[i].pipeline;
  if (!follows_a_gap) {
    if (absl::EndsWith(pipeline, "after_scheduling") ||
        pipeline == "latency-hiding-scheduler") {
      return kScheduler;
    }
    // It is known by name, for a dump that stops within it.
    if (pipeline == "spmd-cleanup") return "spmd-partitioning";
    if (std::optional<std::string> pass = EnclosingPass(names, i)) return *pass;
  }
  return absl::StrCat("passes before ", pipeline);
}

// A phase is dumped even where its pipeline is filtered out.
bool IsPhaseOfADumpedPass(Names names, size_t i) {
  for (const DumpName& later : names.subspan(i)) {
    if (!later.pipeline.empty()) return later.pass == names[i].pass;
  }
  return false;
}

std::string ChargeOf(Names names, size_t i, bool is_filtered) {
  const DumpName& name = names[i];
  const DumpName& previous = names[i - 1];
  if (name.step == DumpName::kLast) {
    if (!previous.is_step()) return "all passes";
    return previous.pass == kPipelineStart
               ? absl::StrCat("passes from ", previous.next_pass, " on")
               : absl::StrCat("passes after ", previous.pass);
  }
  const bool lacks_files = previous.is_step() && name.step > previous.step + 1;
  if (name.pass == kPipelineStart)
    return ChargeOfAStart(names, i, lacks_files || is_filtered);
  const bool is_sure =
      !lacks_files &&
      (previous.next_pass == name.pass ||
       (name.pipeline.empty()
            ? previous.pass == name.pass ||
                  (!is_filtered && IsPhaseOfADumpedPass(names, i))
            : !is_filtered));
  return is_sure ? name.pass : PassesUpTo(name.pass);
}

}  // namespace

std::optional<DumpName> ParseDumpName(std::string_view stem) {
  std::vector<std::string_view> all = absl::StrSplit(stem, '.');
  absl::Span<std::string_view> parts(all);
  DumpName name;
  if (int64_t time = 0; absl::SimpleAtoi(parts.front(), &time)) {
    name.timestamp = time;
    parts.remove_prefix(1);
  }
  if (parts.size() < 2 || !absl::ConsumePrefix(&parts.front(), "module_") ||
      !absl::SimpleAtoi(parts.front(), &name.id)) {
    return std::nullopt;
  }
  parts.remove_prefix(1);
  if (parts.back() == "before_optimizations") {
    parts.remove_suffix(1);
  } else if (parts.back().ends_with("after_optimizations")) {
    name.step = DumpName::kLast;
    name.pass = kPipelineEnd;
    parts.remove_suffix(1);
  } else if (!ReadStep(parts, name)) {
    return std::nullopt;
  }
  name.module = absl::StrJoin(parts, ".");
  return name;
}

std::vector<std::string> PassesToCharge(Names names, bool is_filtered) {
  is_filtered = is_filtered || LooksFiltered(names);
  std::vector<std::string> passes(names.size());
  for (size_t i = 1; i < names.size(); ++i)
    passes[i] = ChargeOf(names, i, is_filtered);
  return passes;
}

std::vector<LayoutStage> LayoutStages(Names names) {
  constexpr std::string_view kPass = "layout-assignment";
  std::vector<LayoutStage> stages(names.size(), LayoutStage::kUnknown);
  for (size_t i = 0; i < names.size(); ++i) {
    const DumpName& name = names[i];
    // The pass has no file if it changed nothing, but later pipelines do.
    const bool follows =
        name.pass == kPass ||
        absl::StrContains(name.pipeline, "after_layout_assignment") ||
        absl::StrContains(name.pipeline, "post-layout_assignment");
    if (follows || name.next_pass == kPass)
      std::fill_n(stages.begin(), i + 1, LayoutStage::kUnassigned);
    if (follows || name.step == DumpName::kLast) {
      std::fill(stages.begin() + i, stages.end(), LayoutStage::kAssigned);
      break;
    }
  }
  return stages;
}

// XLA puts `_` for each space in a file's name.
bool IsOnePass(std::string_view charged) {
  return !absl::StrContains(charged, ' ');
}

std::string PassesUpTo(std::string_view charged) {
  return absl::StrCat(IsOnePass(charged) ? "passes up to " : "", charged);
}

}  // namespace hlocheck
