load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "reducer",
    srcs = ["reducer.cc"],
    hdrs = ["reducer.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":draft",
        ":edits",
        ":refit",
        ":specimen",
        ":survey",
        "//hlo/text:printer",
        "//hlo/verifier",
        "//interpreter",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

cc_library(
    name = "specimen",
    hdrs = ["specimen.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        "//hlo:literal",
        "//hlo:module",
    ],
)

cc_library(
    name = "survey",
    srcs = ["survey.cc"],
    hdrs = ["survey.h"],
    deps = [
        ":specimen",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "draft",
    srcs = ["draft.cc"],
    hdrs = ["draft.h"],
    deps = [
        ":specimen",
        ":survey",
        "//hlo:dims",
        "//hlo:module",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

cc_library(
    name = "refit",
    srcs = ["refit.cc"],
    hdrs = ["refit.h"],
    deps = [
        ":draft",
        "//hlo:dims",
        "//hlo/inference:infer",
    ],
)

cc_library(
    name = "axes",
    srcs = ["axes.cc"],
    hdrs = ["axes.h"],
    deps = [
        "//hlo:dims",
        "//hlo:module",
        "//hlo:shape",
    ],
)

cc_library(
    name = "edits",
    srcs = [
        "attribute_edits.cc",
        "graph_edits.cc",
        "shape_edits.cc",
        "sharding_edits.cc",
        "tuple_edits.cc",
    ],
    hdrs = ["edits.h"],
    deps = [
        ":axes",
        ":draft",
        ":survey",
        "//hlo:devices",
        "//hlo:dims",
        "//hlo/text:device_text",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "reducer_test",
    srcs = ["reducer_test.cc"],
    deps = [
        ":reducer",
        "//fuzz/generator",
        "//hlo/testing:parse",
        "//hlo/text:printer",
        "//hlo/verifier",
        "//hlo/verifier:xla_rules",
        "//interpreter",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
