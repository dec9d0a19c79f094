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
    srcs = ["real_xla_test.cc"],
    tags = ["xla"],
    deps = [
        ":known_faults",
        "//tests:shell_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)
