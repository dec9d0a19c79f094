load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "known_faults",
    testonly = True,
    hdrs = ["known_faults.h"],
)

cc_test(
    name = "known_faults_test",
    size = "small",
    srcs = ["known_faults_test.cc"],
    data = ["//docs:xla-bugs.md"],
    deps = [
        ":known_faults",
        "//base:files",
        "//finding",
        "//finding:folder",
        "//finding:replay",
        "//fuzz/campaign:signature",
        "//fuzz/campaign:suppressions",
        "//tests:shell_test_base",
        "@googletest//:gtest_main",
    ],
)

# Run with --config=xla.
cc_test(
    name = "real_xla_test",
    size = "large",
    srcs = [
        "devices_test.cc",
        "real_xla_test.cc",
    ],
    tags = ["xla"],
    deps = [
        ":known_faults",
        "//tests:shell_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

# Needs 6 GB of CUDA libraries; docs/xla.md says how to run it.
cc_test(
    name = "gpu_test",
    size = "large",
    srcs = ["gpu_test.cc"],
    env_inherit = ["XLA_GPU_PYTHON"],
    tags = ["manual"],
    deps = [
        ":known_faults",
        "//tests:shell_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)
