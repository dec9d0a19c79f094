load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "worker",
    srcs = ["worker.cc"],
    hdrs = ["worker.h"],
    additional_compiler_inputs = ["worker.py"],
    copts = ["-Wno-c23-extensions"],
    deps = [
        "//audit:dump_names",
        "//base:files",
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
        ":failures",
        ":flatten",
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
        "//base:status_macros",
        "//check:given",
        "//finding",
        "//hlo/text:load",
        "//hlo/text:printer",
        "//interpreter",
        "//oracle/sampling:inputs",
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
