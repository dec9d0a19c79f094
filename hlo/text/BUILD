load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "load",
    srcs = ["load.cc"],
    hdrs = ["load.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":parse_limits",
        ":parser",
        "//base:files",
        "//base:status_macros",
        "//hlo:module",
        "//hlo/verifier",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "parse_limits",
    hdrs = ["parse_limits.h"],
    visibility = ["//:above_hlo"],
)

cc_library(
    name = "parser",
    srcs = ["parser.cc"],
    hdrs = ["parser.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":attribute_table",
        ":computation_reader",
        ":implicit_ops",
        ":parse_limits",
        ":scanner",
        ":shape_text",
        ":user_text",
        "//hlo:module",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "printer",
    srcs = ["printer.cc"],
    hdrs = ["printer.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":attribute_table",
        ":literal_text",
        "//hlo:module",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "source_location",
    srcs = ["source_location.cc"],
    hdrs = ["source_location.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":scanner",
        "//hlo:module",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "scanner",
    srcs = ["scanner.cc"],
    hdrs = ["scanner.h"],
    visibility = ["//hlo:__subpackages__"],
    deps = [
        ":parse_limits",
        "//base:utf8",
        "//hlo:error_position",
        "//hlo:module",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "shape_text",
    srcs = ["shape_text.cc"],
    hdrs = ["shape_text.h"],
    visibility = ["//hlo:__subpackages__"],
    deps = [
        ":scanner",
        "//hlo:dims",
        "//hlo:shape",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "assembler",
    srcs = ["assembler.cc"],
    hdrs = ["assembler.h"],
    deps = [
        ":attribute_table",
        ":scanner",
        "//hlo:dims",
        "//hlo:module",
        "//hlo/inference:infer",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "async_shorthand",
    srcs = ["async_shorthand.cc"],
    hdrs = ["async_shorthand.h"],
    deps = [
        ":assembler",
        ":attribute_table",
        "//hlo:module",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "attribute_table",
    srcs = ["attribute_table.cc"],
    hdrs = ["attribute_table.h"],
    visibility = ["//fuzz/campaign:__pkg__"],
    deps = [
        ":attribute_values",
        ":device_text",
        ":scanner",
        ":shape_text",
        "//hlo:attributes",
        "//hlo:opcode",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "attribute_values",
    srcs = ["attribute_values.cc"],
    hdrs = ["attribute_values.h"],
    deps = [
        ":literal_text",
        ":scanner",
        ":shape_text",
        "//hlo:attributes",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "computation_reader",
    srcs = ["computation_reader.cc"],
    hdrs = ["computation_reader.h"],
    deps = [
        ":assembler",
        ":async_shorthand",
        ":attribute_table",
        ":late_binding",
        ":literal_text",
        ":scanner",
        ":shape_text",
        ":spelling_2018",
        "//hlo:module",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "literal_text",
    srcs = ["literal_text.cc"],
    hdrs = ["literal_text.h"],
    deps = [
        ":scanner",
        ":shape_text",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:number_format",
        "//hlo:shape",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "spelling_2018",
    srcs = ["spelling_2018.cc"],
    hdrs = ["spelling_2018.h"],
    deps = [
        ":assembler",
        ":attribute_values",
        ":device_text",
        ":scanner",
        "//hlo:module",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "user_text",
    srcs = ["user_text.cc"],
    hdrs = ["user_text.h"],
    visibility = ["//xla:__pkg__"],
    deps = [
        ":parse_limits",
        ":scanner",
        "//base:utf8",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "parser_test",
    size = "small",
    srcs = ["parser_test.cc"],
    data = ["//corpus"],
    deps = [
        ":attribute_table",
        ":load",
        ":parser",
        ":printer",
        ":source_location",
        "//hlo:equality",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "user_text_test",
    size = "small",
    srcs = ["user_text_test.cc"],
    deps = [
        ":load",
        ":printer",
        "//base:files",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

# Build with --config=fuzz.
cc_binary(
    name = "parser_fuzzer",
    srcs = ["parser_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = [
        "fuzzer",
        "manual",
    ],
    deps = [
        ":parser",
        ":printer",
        ":source_location",
        "//hlo/verifier",
        "@abseil-cpp//absl/log:check",
    ],
)

cc_library(
    name = "device_text",
    srcs = ["device_text.cc"],
    hdrs = ["device_text.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":attribute_values",
        ":scanner",
        ":shape_text",
        "//hlo:attributes",
        "//hlo:devices",
        "//hlo:dims",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "late_binding",
    srcs = ["late_binding.cc"],
    hdrs = ["late_binding.h"],
    deps = [
        "//hlo:module",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "implicit_ops",
    srcs = ["implicit_ops.cc"],
    hdrs = ["implicit_ops.h"],
    deps = [
        "//hlo:dims",
        "//hlo:module",
        "//hlo/inference:infer",
    ],
)

cc_test(
    name = "todays_text_test",
    size = "small",
    srcs = ["todays_text_test.cc"],
    deps = [
        ":load",
        ":parser",
        ":printer",
        "//hlo:equality",
        "//hlo:error_position",
        "//hlo/verifier",
        "//hlo/verifier:xla_rules",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "frontend_devices",
    srcs = ["frontend_devices.cc"],
    hdrs = ["frontend_devices.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":attribute_values",
        ":device_text",
        ":scanner",
        "//base:status_macros",
        "//hlo:attributes",
        "//hlo:devices",
        "//hlo:dims",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
