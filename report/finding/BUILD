load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "illustration",
    srcs = ["illustration.cc"],
    hdrs = ["illustration.h"],
    visibility = ["//report:__pkg__"],
    deps = [
        ":diff",
        ":graph",
        ":picture",
        "//base:status_macros",
        "//finding",
        "//hlo:error_position",
        "//hlo/text:parser",
        "//hlo/verifier",
        "//interpreter",
        "//interpreter/devices:arguments",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "witness",
    srcs = ["witness.cc"],
    hdrs = ["witness.h"],
    visibility = ["//report:__pkg__"],
    deps = [
        "//base:wording",
        "//hlo:dims",
        "//hlo:literal",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "align",
    srcs = ["align.cc"],
    hdrs = ["align.h"],
    deps = [
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "diff",
    srcs = ["diff.cc"],
    hdrs = ["diff.h"],
    deps = [
        ":align",
        "//base:wording",
        "//hlo/text:parser",
        "//oracle/match:correspondence",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "graph",
    srcs = ["graph.cc"],
    hdrs = ["graph.h"],
    deps = [
        ":layout",
        "//base:wording",
        "//hlo:module",
        "//hlo/text:printer",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "layout",
    srcs = ["layout.cc"],
    hdrs = ["layout.h"],
    deps = [
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "picture",
    srcs = ["picture.cc"],
    hdrs = ["picture.h"],
    deps = [
        "//base:wording",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:number_format",
        "//hlo:shape",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "diff_test",
    size = "small",
    srcs = ["diff_test.cc"],
    deps = [
        ":align",
        ":diff",
        "//base:random",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "illustration_test",
    size = "small",
    srcs = ["illustration_test.cc"],
    deps = [
        ":illustration",
        ":layout",
        ":witness",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
