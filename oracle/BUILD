load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//oracle:__subpackages__"])

cc_library(
    name = "verdict",
    srcs = ["verdict.cc"],
    hdrs = ["verdict.h"],
    visibility = ["//:above_interpreter"],
)

cc_library(
    name = "judgement",
    hdrs = ["judgement.h"],
    visibility = ["//:above_interpreter"],
    deps = [
        ":verdict",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:shape",
        "//interpreter",
    ],
)

cc_library(
    name = "interface",
    srcs = ["interface.cc"],
    hdrs = ["interface.h"],
    deps = [
        ":judgement",
        "//hlo:module",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "oracle",
    srcs = ["oracle.cc"],
    hdrs = ["oracle.h"],
    visibility = ["//:above_interpreter"],
    deps = [
        ":interface",
        ":judgement",
        "//hlo:module",
        "//hlo/verifier",
        "//interpreter:work",
        "//oracle/match:matcher",
        "//oracle/regions",
        "//oracle/sampling",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "oracle_test",
    size = "small",
    srcs = ["oracle_test.cc"],
    deps = [
        ":oracle",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "regions_test",
    srcs = ["regions_test.cc"],
    deps = [
        ":oracle",
        "//hlo/testing:parse",
        "//hlo/text:printer",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
