load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "buffers",
    srcs = [
        "assignment.cc",
        "assignment.h",
        "buffers.cc",
        "in_place.cc",
        "in_place.h",
        "layouts.cc",
        "layouts.h",
        "memory.h",
    ],
    hdrs = ["buffers.h"],
    visibility = ["//:above_oracle"],
    deps = [
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:shape",
        "//hlo/text:source_location",
        "//interpreter/library:layouts",
        "//interpreter/library:lower",
        "//interpreter/ops:op",
        "//oracle:judgement",
        "//oracle/match:view",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_test(
    name = "buffers_test",
    size = "small",
    srcs = ["buffers_test.cc"],
    deps = [
        ":buffers",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
