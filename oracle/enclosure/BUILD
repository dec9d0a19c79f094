load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

package(default_visibility = [
    "//oracle:__subpackages__",
    "//tests/oracle:__pkg__",
])

cc_library(
    name = "enclosure",
    srcs = ["enclosure.cc"],
    hdrs = ["enclosure.h"],
    deps = [
        "//hlo:literal",
        "//hlo:number_format",
        "//interpreter/ops:index",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "relaxations",
    srcs = ["relaxations.cc"],
    hdrs = ["relaxations.h"],
    deps = [
        "//hlo:module",
        "//hlo:number_format",
        "//interpreter/ops:definitions",
        "//interpreter/ops:scalar",
        "//interpreter/ops:scalar_ops",
    ],
)

cc_library(
    name = "encloser",
    srcs = [
        "any_fold.cc",
        "elementwise.cc",
        "encloser.cc",
        "fold.cc",
        "fold.h",
        "known_fold.cc",
        "movement.cc",
        "numerical.cc",
        "ops.h",
        "ordering.cc",
        "radius.cc",
        "scatter.cc",
        "sources.cc",
        "special_values.cc",
    ],
    hdrs = ["encloser.h"],
    deps = [
        ":enclosure",
        ":relaxations",
        "//base:random",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:number_format",
        "//hlo:precision",
        "//hlo:shape",
        "//interpreter",
        "//interpreter:budget",
        "//interpreter:plan",
        "//interpreter:walker",
        "//interpreter/ops:contraction",
        "//interpreter/ops:definitions",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:folding",
        "//interpreter/ops:op",
        "//interpreter/ops:scalar",
        "//interpreter/ops:scalar_ops",
        "//interpreter/ops:window",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_test(
    name = "encloser_test",
    size = "small",
    srcs = ["encloser_test.cc"],
    deps = [
        ":encloser",
        ":enclosure",
        ":relaxations",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_binary(
    name = "encloser_benchmark",
    testonly = True,
    srcs = ["encloser_benchmark.cc"],
    deps = [
        ":encloser",
        "//hlo/testing:parse",
        "//interpreter:allocator",
        "//interpreter/testing:agreement",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/strings",
        "@google_benchmark//:benchmark_main",
    ],
)
