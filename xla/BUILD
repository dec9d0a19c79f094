load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "worker",
    srcs = ["worker.cc"],
    hdrs = ["worker.h"],
    additional_compiler_inputs = ["worker.py"],
    copts = ["-Wno-c23-extensions"],
    deps = [
        ":convert",
        "//audit:dump_names",
        "//base:files",
        "//base:socket",
        "//base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
        "@reproc",
    ],
)

cc_library(
    name = "flatten",
    srcs = ["flatten.cc"],
    hdrs = ["flatten.h"],
    deps = [
        "//hlo:module",
        "//hlo:opcode",
        "//hlo:shape",
        "//hlo/builder",
    ],
)

cc_library(
    name = "codegen",
    srcs = ["codegen.cc"],
    hdrs = ["codegen.h"],
    deps = [
        ":worker",
        "//base:status_macros",
        "//check:step",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:shape",
        "//interpreter",
        "//interpreter/devices:signature",
        "//interpreter/devices:topology",
        "//interpreter/library:lower",
        "//oracle:judgement",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "failures",
    srcs = ["failures.cc"],
    hdrs = ["failures.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        ":worker",
        "//check:step",
        "//check:words",
        "//hlo:module",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "compilation",
    srcs = ["compilation.cc"],
    hdrs = ["compilation.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        ":codegen",
        ":devices",
        ":failures",
        ":flatten",
        ":kernels",
        ":worker",
        "//audit:dump_names",
        "//audit:series",
        "//base:status_macros",
        "//check",
        "//check:step",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//hlo/text:printer",
        "//interpreter/devices:topology",
        "//oracle:verdict",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "xla",
    srcs = ["xla.cc"],
    hdrs = ["xla.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        ":compilation",
        ":targets",
        ":worker",
        "//audit:dump_names",
        "//base:status_macros",
        "//check",
        "//check:command",
        "//check:pipeline",
        "//check:step",
        "//hlo/text:parse_limits",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "script",
    srcs = ["script.cc"],
    hdrs = ["script.h"],
    visibility = ["//report:__pkg__"],
    deps = [
        ":flatten",
        ":targets",
        "//base:status_macros",
        "//check:given",
        "//finding",
        "//hlo/text:load",
        "//hlo/text:printer",
        "//interpreter",
        "//interpreter/devices:topology",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "xla_test",
    size = "small",
    srcs = ["xla_test.cc"],
    deps = [
        ":codegen",
        ":failures",
        ":flatten",
        "//check",
        "//check:blame",
        "//check:step",
        "//finding:folder",
        "//finding:replay",
        "//hlo/testing:parse",
        "//hlo/verifier",
        "//interpreter",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "convert",
    srcs = ["convert.cc"],
    hdrs = ["convert.h"],
    additional_compiler_inputs = ["convert.py"],
    copts = ["-Wno-c23-extensions"],
    visibility = ["//cli:__pkg__"],
    deps = [
        "//base:shell",
        "//base:status_macros",
        "//check:command",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//hlo/text:parser",
        "//hlo/text:user_text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        "//hlo:module",
        "//hlo/builder",
        "//interpreter",
        "//interpreter/library:lower",
        "//oracle:judgement",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "targets",
    srcs = ["targets.cc"],
    hdrs = ["targets.h"],
    deps = [
        "//base:files",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "devices",
    srcs = ["devices.cc"],
    hdrs = ["devices.h"],
    deps = [
        ":codegen",
        ":worker",
        "//base:status_macros",
        "//check:step",
        "//hlo:dims",
        "//hlo:module",
        "//hlo/text:device_text",
        "//interpreter/devices:shards",
        "//interpreter/devices:signature",
        "//interpreter/devices:topology",
        "//oracle:judgement",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
