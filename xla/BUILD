load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "worker",
    srcs = ["worker.cc"],
    hdrs = ["worker.h"],
    additional_compiler_inputs = ["worker.py"],
    copts = ["-Wno-c23-extensions"],
    deps = [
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
        "//check",
        "//hlo:module",
        "//hlo/builder",
        "//interpreter",
        "//oracle",
        "//oracle:judgement",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "failures",
    srcs = ["failures.cc"],
    hdrs = ["failures.h"],
    deps = [
        ":worker",
        "//check:step",
        "//check:words",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "compilation",
    srcs = ["compilation.cc"],
    hdrs = ["compilation.h"],
    deps = [
        ":codegen",
        ":failures",
        ":flatten",
        ":worker",
        "//audit:auditor",
        "//base:status_macros",
        "//check",
        "//hlo:module",
        "//hlo/text:printer",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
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
        "//base:status_macros",
        "//check",
        "//hlo:element_type",
        "//hlo:opcode",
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
        "//hlo/testing:parse",
        "//hlo/verifier",
        "//interpreter",
        "//oracle/sampling:inputs",
        "@googletest//:gtest_main",
    ],
)
