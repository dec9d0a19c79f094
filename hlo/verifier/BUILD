load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "fault",
    hdrs = ["fault.h"],
    deps = [
        "//hlo:error_position",
        "//hlo:module",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "verifier",
    srcs = [
        "structure.cc",
        "structure.h",
        "verifier.cc",
    ],
    hdrs = ["verifier.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":fault",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:module",
        "//hlo/inference:infer",
        "//hlo/inference:invalid",
        "//hlo/inference:parameter_table",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "xla_rules",
    srcs = [
        "aliasing.cc",
        "collectives.cc",
        "shardings.cc",
        "xla_checks.h",
        "xla_rules.cc",
    ],
    hdrs = ["xla_rules.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":fault",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:module",
        "//hlo/inference:invalid",
        "//hlo/inference:parameter_table",
        "//hlo/text:scanner",
        "//hlo/text:shape_text",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_test(
    name = "verifier_test",
    size = "small",
    srcs = ["verifier_test.cc"],
    deps = [
        ":verifier",
        ":xla_rules",
        "//hlo/builder",
        "//hlo/testing:small_module",
        "//hlo/text:parser",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
