#include "xla/targets.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "base/files.h"

namespace hlocheck::xla {
namespace {

// From NVIDIA's data sheets and the CUDA programming guide.
struct Card {
  std::string_view target;
  // As the driver gives it. XLA looks up CUB's scratch sizes by it.
  std::string_view name;
  std::string_view compute_capability;
  int multiprocessors;
  int f32_units_each;
  double boost_gigahertz;
  int64_t shared_memory_kib_each;
  int64_t l2_mib;
  int64_t memory_gb;
  int64_t gb_per_second;
};

constexpr Card kCards[] = {
    {"a100", "NVIDIA A100-SXM4-40GB", "major: 8", 108, 64, 1.41, 164, 40, 40,
     1555},
    {"h100", "NVIDIA H100 80GB HBM3",
     "major: 9 feature_extension: ACCELERATED_FEATURES", 132, 128, 1.98, 228,
     50, 80, 3350},
    {"b200", "NVIDIA B200", "major: 10 feature_extension: ACCELERATED_FEATURES",
     148, 128, 1.965, 228, 126, 180, 7700},
};

// The limits are those of every such card, and the versions those of the
// libraries that jaxlib 0.10.2 is built for.
constexpr char kDescription[] = R"(platform_name: "CUDA"
device_description_str: "$0"
dnn_version_info { major: 9 minor: 10 }
gpu_device_info {
  name: "$0" cuda_compute_capability { $1 }
  core_count: $2 fpus_per_core: $3 clock_rate_ghz: $4
  shared_memory_per_core: $5 shared_memory_per_block_optin: $6
  l2_cache_size: $7 device_memory_size: $8 memory_bandwidth: $9
  shared_memory_per_block: 49152
  threads_per_warp: 32 threads_per_block_limit: 1024
  threads_per_core_limit: 2048
  registers_per_core_limit: 65536 registers_per_block_limit: 65536
  thread_dim_limit_x: 1024 thread_dim_limit_y: 1024 thread_dim_limit_z: 64
  block_dim_limit_x: 2147483647 block_dim_limit_y: 65535
  block_dim_limit_z: 65535
  driver_version: "12.9.0" runtime_version: "12.9.0"
  compile_time_toolkit_version: "12.9.0"
  dnn_version: "9.10.0" cub_version: "3.1.2"
}
)";

constexpr int64_t kMostFileBytes = 1 << 20;

}  // namespace

bool IsKnownCard(std::string_view name) {
  return std::ranges::any_of(kCards, [&](const Card& card) {
    return absl::EqualsIgnoreCase(card.target, name);
  });
}

absl::StatusOr<std::string> DescribeTarget(const std::string& target) {
  if (target == kCpu) return "";
  std::string known(kCpu);
  for (const Card& card : kCards) {
    absl::StrAppend(&known, ", ", card.target);
    if (!absl::EqualsIgnoreCase(card.target, target)) continue;
    constexpr int64_t kGiga = 1'000'000'000;
    // The system keeps 1 KiB of each multiprocessor's shared memory.
    return absl::Substitute(
        kDescription, card.name, card.compute_capability, card.multiprocessors,
        card.f32_units_each, card.boost_gigahertz,
        card.shared_memory_kib_each << 10,
        (card.shared_memory_kib_each - 1) << 10, card.l2_mib << 20,
        card.memory_gb * kGiga, card.gb_per_second * kGiga);
  }
  absl::StatusOr<std::string> text = ReadFile(target, kMostFileBytes);
  if (text.ok() && absl::StrContains(*text, "gpu_device_info")) return text;
  return absl::InvalidArgumentError(
      absl::StrCat("--target is one of ", known,
                   ", or a file with XLA's GpuTargetConfigProto as text; ",
                   text.ok() ? target + " has no gpu_device_info"
                             : text.status().message()));
}

}  // namespace hlocheck::xla
