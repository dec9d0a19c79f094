load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//oracle:__subpackages__"])

cc_library(
    name = "inputs",
    srcs = [
        "inputs.cc",
        "profiles.cc",
        "ranges.cc",
        "ranges.h",
    ],
    hdrs = [
        "inputs.h",
        "profiles.h",
    ],
    visibility = ["//:above_interpreter"],
    deps = [
        ":ordinary",
        "//base:random",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:number_format",
        "//oracle:judgement",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "ordinary",
    srcs = ["ordinary.cc"],
    hdrs = ["ordinary.h"],
    deps = [
        "//base:random",
        "//hlo:literal",
        "//hlo:number_format",
        "//oracle:judgement",
    ],
)

cc_library(
    name = "result_change",
    srcs = ["result_change.cc"],
    hdrs = ["result_change.h"],
    deps = [
        "//hlo:dims",
        "//hlo:literal",
        "//oracle:judgement",
        "//oracle/enclosure",
    ],
)

cc_library(
    name = "sampler",
    srcs = ["sampler.cc"],
    hdrs = ["sampler.h"],
    deps = [
        ":evidence",
        ":inputs",
        ":ordinary",
        ":result_change",
        ":runner",
        "//oracle:judgement",
        "//oracle/sampling/compare",
    ],
)

cc_library(
    name = "evidence",
    srcs = ["evidence.cc"],
    hdrs = ["evidence.h"],
    deps = [
        "//oracle:judgement",
        "//oracle/enclosure",
        "//oracle/sampling/compare",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "runner",
    srcs = ["runner.cc"],
    hdrs = ["runner.h"],
    deps = [
        "//oracle:judgement",
        "//oracle/sampling/compare:subject",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "sampling",
    srcs = ["sampling.cc"],
    hdrs = ["sampling.h"],
    visibility = [
        "//oracle:__subpackages__",
        "//tests/oracle:__pkg__",
    ],
    deps = [
        ":evidence",
        ":inputs",
        ":result_change",
        ":sampler",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/sampling/search",
    ],
)

cc_test(
    name = "sampling_test",
    srcs = ["sampling_test.cc"],
    deps = [
        ":inputs",
        ":sampling",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
