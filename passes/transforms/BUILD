load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "editing",
    srcs = ["editing.cc"],
    hdrs = ["editing.h"],
    visibility = ["//passes/layout:__pkg__"],
    deps = [
        "//hlo:module",
        "//hlo:shape",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "traversal",
    srcs = ["traversal.cc"],
    hdrs = ["traversal.h"],
    visibility = [
        "//passes/layout:__pkg__",
        "//tests/passes:__pkg__",
    ],
    deps = [
        "//hlo:module",
        "//hlo:opcode",
        "//passes:pass",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

cc_library(
    name = "behaviours",
    srcs = ["behaviours.cc"],
    hdrs = ["behaviours.h"],
    deps = [
        "//hlo:module",
        "//hlo:opcode",
    ],
)

cc_library(
    name = "trip_count",
    srcs = ["trip_count.cc"],
    hdrs = ["trip_count.h"],
    deps = [
        "//hlo:literal",
        "//hlo:module",
        "//interpreter",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "loop_state",
    srcs = ["loop_state.cc"],
    hdrs = ["loop_state.h"],
    deps = [
        ":behaviours",
        ":editing",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:shape",
    ],
)

cc_library(
    name = "transforms",
    srcs = [
        "call_inliner.cc",
        "constant_folding.cc",
        "cse.cc",
        "dce.cc",
        "fusion.cc",
        "tuple_simplifier.cc",
        "while_simplifier.cc",
    ],
    hdrs = ["transforms.h"],
    visibility = [
        "//passes:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":behaviours",
        ":editing",
        ":loop_state",
        ":traversal",
        ":trip_count",
        "//base:random",
        "//base:status_macros",
        "//hlo:equality",
        "//hlo:literal",
        "//hlo:module",
        "//hlo/verifier",
        "//interpreter",
        "//passes:pass",
        "//passes/analysis:cost",
        "//passes/analysis:points_to",
        "//passes/layout:bitcasts",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_test(
    name = "control_flow_test",
    size = "small",
    srcs = ["control_flow_test.cc"],
    deps = [
        ":transforms",
        "//hlo/testing:parse",
        "//passes/testing:rewrite",
        "@abseil-cpp//absl/strings:strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "data_flow_test",
    size = "small",
    srcs = ["data_flow_test.cc"],
    deps = [
        ":transforms",
        "//hlo/testing:parse",
        "//passes/analysis:cost",
        "//passes/testing:rewrite",
        "@abseil-cpp//absl/strings:strings",
        "@googletest//:gtest_main",
    ],
)
