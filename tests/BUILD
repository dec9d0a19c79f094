load("//tests/soundness:soundness.bzl", "pass_soundness")
load("//tools:cc.bzl", "cc_library", "cc_test")

pass_soundness(
    name = "built_in",
    header = "passes/registry.h",
    passes = ["hlocheck::DefaultPipeline()"],
    deps = ["//passes:registry"],
)

cc_library(
    name = "shell_test_base",
    testonly = True,
    srcs = ["shell_test_base.cc"],
    hdrs = ["shell_test_base.h"],
    data = [
        "//:hlocheck",
        "//corpus",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//base:files",
        "//base:shell",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
        "@nlohmann_json//:json",
        "@reproc",
    ],
)

cc_test(
    name = "command_line_test",
    srcs = ["command_line_test.cc"],
    deps = [
        ":shell_test_base",
        "//base:shell",
        "//hlo:element_type",
        "//hlo:literal",
        "//hlo:shape",
        "//hlo/numpy",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "fuzz_test",
    srcs = ["fuzz_test.cc"],
    deps = [
        ":shell_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "audit_test",
    srcs = ["audit_test.cc"],
    deps = [
        ":shell_test_base",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "report_test_base",
    testonly = True,
    hdrs = ["report_test_base.h"],
    deps = [
        ":shell_test_base",
        "//base:shell",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

cc_test(
    name = "report_test",
    srcs = ["report_test.cc"],
    deps = [
        ":report_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

# Run with --config=chromium.
cc_test(
    name = "report_browser_test",
    srcs = ["report_browser_test.cc"],
    env_inherit = ["PATH"],
    tags = ["chromium"],
    deps = [
        ":report_test_base",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "readme_test",
    size = "small",
    srcs = ["readme_test.cc"],
    data = ["//:README.md"],
    deps = [
        ":shell_test_base",
        "//base:files",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "overwriting_test",
    srcs = ["overwriting_test.cc"],
    deps = [
        ":shell_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "user_inputs_test",
    srcs = ["user_inputs_test.cc"],
    deps = [
        ":shell_test_base",
        "//hlo:literal",
        "//hlo:shape",
        "//hlo/numpy",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "interrupt_test",
    srcs = ["interrupt_test.cc"],
    deps = [
        ":shell_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "releases_test",
    size = "small",
    srcs = ["releases_test.cc"],
    data = glob(["releases/**"]),
    deps = [
        ":shell_test_base",
        "//base:shell",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "nightly_test",
    srcs = ["nightly_test.cc"],
    data = ["//docs:campaigns.md"],
    deps = [
        ":shell_test_base",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "libraries_test",
    size = "small",
    srcs = ["libraries_test.cc"],
    deps = [
        ":shell_test_base",
        "//hlo/testing:parse",
        "//interpreter",
        "//oracle",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)
