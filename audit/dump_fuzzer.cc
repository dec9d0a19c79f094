// What a dump holds is refused or read, with no crash: the names of its files;
// a module with its shardings, collectives and library calls; and its buffer
// assignment. An input is a module, and then perhaps an assignment.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/str_split.h"
#include "audit/dump_names.h"
#include "hlo/text/load.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/devices/signature.h"
#include "interpreter/devices/topology.h"
#include "interpreter/library/lower.h"
#include "oracle/buffers/buffers.h"

namespace hlocheck {
namespace {

void ReadAsNames(std::string_view text) {
  std::vector<DumpName> names;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    if (std::optional<DumpName> name = ParseDumpName(line))
      names.push_back(*std::move(name));
  }
  CHECK_EQ(LayoutStages(names).size(), names.size());
  for (const bool is_filtered : {false, true})
    CHECK_EQ(PassesToCharge(names, is_filtered).size(), names.size());
}

void ReadAsModule(std::string_view text) {
  // Lowering thousands would only slow the search.
  constexpr int64_t kMostDevices = 16;
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits("BufferAssignment:", 1));
  const auto module =
      ParseAndVerify(parts.first, "input", {.max_constant_bytes = 1 << 14});
  if (!module.ok()) return;
  JudgeBufferAssignment(**module, text.substr(parts.first.size()));
  const WithLibraryCallsLowered plain(**module, nullptr);
  CHECK_OK(Verify(*plain));
  const devices::Topology topology = devices::TopologyOf(*plain);
  if (!topology.CheckSize().ok() || topology.size() > kMostDevices) return;
  const auto signature = devices::Signature::Of(*plain);
  if (!signature.ok()) return;
  if (const auto lowered = devices::OnOneDevice(*plain, *signature);
      lowered.ok())
    CHECK_OK(Verify(**lowered));
}

}  // namespace
}  // namespace hlocheck

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  hlocheck::ReadAsNames(text);
  hlocheck::ReadAsModule(text);
  return 0;
}
