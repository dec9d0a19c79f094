load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_testonly = True)

cc_library(
    name = "matchers",
    srcs = ["matchers.cc"],
    hdrs = ["matchers.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":evidence",
        "//check",
        "//check:blame",
        "//check:pipeline",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:printer",
        "//oracle:judgement",
        "//oracle:verdict",
        "//passes:pass",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
    ],
)

# These four are public only for pass_soundness to use in other workspaces.
cc_library(
    name = "plan",
    hdrs = ["plan.h"],
    visibility = ["//visibility:public"],
    deps = ["//passes:pass"],
)

cc_library(
    name = "property_suite",
    srcs = ["property_suite.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":fixture",
        ":property",
        ":suite_report",
        "//check:pipeline",
        "//fuzz/generator",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@googletest//:gtest_main",
    ],
    alwayslink = True,
)

cc_library(
    name = "corpus_suite",
    srcs = ["corpus_suite.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":evidence",
        ":fixture",
        ":suite_report",
        "//check",
        "//check:blame",
        "//check:corpus",
        "//check:given",
        "//check:pipeline",
        "//hlo:module",
        "//hlo/text:load",
        "//oracle:judgement",
        "//oracle:verdict",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
        "@googletest//:gtest_main",
    ],
    alwayslink = True,
)

cc_library(
    name = "fuzzer",
    srcs = ["fuzzer.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":evidence",
        ":fixture",
        "//check",
        "//check:blame",
        "//fuzz/campaign:crash_triage",
        "//fuzz/campaign:plan",
        "//fuzz/generator",
        "//hlo:module",
        "//oracle:judgement",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/log:check",
    ],
    alwayslink = True,
)

cc_library(
    name = "evidence",
    srcs = ["evidence.cc"],
    hdrs = ["evidence.h"],
    deps = [
        "//finding",
        "//finding:folder",
        "//finding:text",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "fixture",
    srcs = ["fixture.cc"],
    hdrs = ["fixture.h"],
    deps = [
        ":plan",
        "//base:status_macros",
        "//check:corpus",
        "//check:pipeline",
        "//fuzz/generator",
        "//hlo/text:load",
        "//passes:pass",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "property",
    srcs = ["property.cc"],
    hdrs = ["property.h"],
    deps = [
        ":evidence",
        "//check",
        "//check:blame",
        "//check:pipeline",
        "//finding",
        "//fuzz/campaign:plan",
        "//fuzz/campaign:shrink",
        "//fuzz/generator",
        "//fuzz/generator:arbitrary",
        "//oracle:judgement",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@rapidcheck",
    ],
)

cc_test(
    name = "soundness_test",
    size = "small",
    srcs = ["soundness_test.cc"],
    deps = [
        ":matchers",
        ":property",
        "//check:pipeline",
        "//check/testing:planted",
        "//fuzz/generator",
        "//hlo/testing:parse",
        "//passes:pass",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "suite_report",
    srcs = ["suite_report.cc"],
    hdrs = ["suite_report.h"],
    deps = [
        ":evidence",
        ":fixture",
        "//check",
        "//fuzz/campaign:merge",
        "//report:facts",
        "//report:report_file",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
        "@googletest//:gtest",
    ],
)
