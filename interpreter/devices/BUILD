load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//:above_interpreter"])

cc_library(
    name = "topology",
    srcs = ["topology.cc"],
    hdrs = ["topology.h"],
    deps = [
        "//hlo:dims",
        "//hlo:module",
        "//hlo:shape",
        "//hlo/text:frontend_devices",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "shards",
    srcs = ["shards.cc"],
    hdrs = ["shards.h"],
    deps = [
        ":topology",
        "//base:status_macros",
        "//hlo:devices",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:shape",
        "//hlo/text:frontend_devices",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "lowering",
    srcs = [
        "collectives.cc",
        "control_flow.cc",
        "emitter.cc",
        "lowering.cc",
        "order.cc",
    ],
    hdrs = [
        "collectives.h",
        "emitter.h",
        "lowering.h",
        "order.h",
    ],
    deps = [
        ":shards",
        ":topology",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:loop_hints",
        "//hlo:module",
        "//hlo:shape",
        "//hlo/text:frontend_devices",
        "//interpreter/ops:definitions",
        "//interpreter/ops:rendezvous",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    deps = [
        ":lowering",
        ":shards",
        ":topology",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    deps = [
        ":signature",
        ":topology",
        "//base:status_macros",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:shape",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_test(
    name = "devices_test",
    srcs = ["devices_test.cc"],
    deps = [
        ":signature",
        "//base:status_macros",
        "//hlo:literal",
        "//hlo:module",
        "//hlo/testing:parse",
        "//hlo/verifier",
        "//interpreter",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
