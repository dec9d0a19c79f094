load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//:above_hlo"])

cc_library(
    name = "element_type",
    srcs = ["element_type.cc"],
    hdrs = ["element_type.h"],
)

cc_library(
    name = "number_format",
    srcs = ["number_format.cc"],
    hdrs = ["number_format.h"],
    deps = [":element_type"],
)

cc_library(
    name = "opcode",
    srcs = ["opcode.cc"],
    hdrs = ["opcode.h"],
    deps = [":element_type"],
)

cc_library(
    name = "shape",
    srcs = ["shape.cc"],
    hdrs = ["shape.h"],
    deps = [
        ":element_type",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "clone_name",
    hdrs = ["clone_name.h"],
)

cc_library(
    name = "dims",
    srcs = ["dims.cc"],
    hdrs = ["dims.h"],
    deps = [":shape"],
)

cc_library(
    name = "literal",
    srcs = [
        "literal.cc",
        "literal_elements.cc",
    ],
    hdrs = ["literal.h"],
    deps = [
        ":element_type",
        ":number_format",
        ":shape",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "attributes",
    srcs = ["attributes.cc"],
    hdrs = ["attributes.h"],
    deps = [
        ":devices",
        ":literal",
        ":precision",
        ":shape",
        "@abseil-cpp//absl/hash",
    ],
)

cc_library(
    name = "module",
    srcs = [
        "computation.cc",
        "module.cc",
    ],
    hdrs = ["module.h"],
    deps = [
        ":attributes",
        ":clone_name",
        ":opcode",
        ":shape",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "equality",
    srcs = ["equality.cc"],
    hdrs = ["equality.h"],
    deps = [
        ":module",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_test(
    name = "core_test",
    size = "small",
    srcs = ["core_test.cc"],
    deps = [
        ":dims",
        ":equality",
        ":literal",
        ":module",
        ":number_format",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "devices",
    srcs = ["devices.cc"],
    hdrs = ["devices.h"],
    deps = [
        ":dims",
        ":shape",
    ],
)

cc_library(
    name = "precision",
    srcs = ["precision.cc"],
    hdrs = ["precision.h"],
    deps = [":element_type"],
)

cc_library(
    name = "error_position",
    srcs = ["error_position.cc"],
    hdrs = ["error_position.h"],
    deps = [
        ":module",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:cord",
    ],
)

cc_library(
    name = "loop_hints",
    srcs = ["loop_hints.cc"],
    hdrs = ["loop_hints.h"],
    deps = [
        ":module",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)
