load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "memory_traffic",
    srcs = ["memory_traffic.cc"],
    hdrs = ["memory_traffic.h"],
    deps = [
        "//hlo:module",
        "//passes/layout:bitcasts",
    ],
)

cc_library(
    name = "cost",
    srcs = ["cost.cc"],
    hdrs = ["cost.h"],
    visibility = [
        "//:above_check",
        "//passes:__subpackages__",
    ],
    deps = [
        ":memory_traffic",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:opcode",
    ],
)

cc_library(
    name = "points_to",
    srcs = ["points_to.cc"],
    hdrs = ["points_to.h"],
    visibility = [
        "//:above_check",
        "//passes:__subpackages__",
    ],
    deps = [
        "//hlo:module",
        "//hlo:shape",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "cost_test",
    size = "small",
    srcs = ["cost_test.cc"],
    deps = [
        ":cost",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings:strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "points_to_test",
    size = "small",
    srcs = ["points_to_test.cc"],
    deps = [
        ":points_to",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings:strings",
        "@googletest//:gtest_main",
    ],
)
