load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

package(default_visibility = [
    "//interpreter:__subpackages__",
    "//oracle:__subpackages__",
])

cc_library(
    name = "allocator",
    srcs = ["allocator.cc"],
    hdrs = ["allocator.h"],
    visibility = ["//:above_interpreter"],
)

cc_library(
    name = "budget",
    srcs = ["budget.cc"],
    hdrs = ["budget.h"],
    deps = [
        ":evaluation_limits",
        "//hlo:module",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

cc_library(
    name = "work",
    srcs = ["work.cc"],
    hdrs = ["work.h"],
    visibility = ["//:above_interpreter"],
    deps = [
        "//hlo:module",
        "//interpreter/ops:definitions",
        "//interpreter/ops:op",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "evaluation_limits",
    hdrs = ["evaluation_limits.h"],
    visibility = ["//:above_interpreter"],
)

cc_library(
    name = "interpreter",
    srcs = [
        "evaluator.cc",
        "interpreter.cc",
    ],
    hdrs = [
        "evaluator.h",
        "interpreter.h",
    ],
    visibility = ["//:above_interpreter"],
    deps = [
        ":budget",
        ":evaluation_limits",
        ":plan",
        ":walker",
        ":work",
        "//base:status_macros",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/devices:arguments",
        "//interpreter/fast:fast_paths",
        "//interpreter/fast:fuse",
        "//interpreter/fast:scalar_program",
        "//interpreter/fast:tuning",
        "//interpreter/library:lower",
        "//interpreter/ops:definitions",
        "//interpreter/ops:dynamic",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:op",
        "//interpreter/ops:sorting",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    deps = [
        ":work",
        "//base:status_macros",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/ops:definitions",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_test(
    name = "interpreter_test",
    size = "small",
    srcs = ["interpreter_test.cc"],
    data = ["//docs:semantics.md"],
    deps = [
        ":interpreter",
        "//base:files",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_binary(
    name = "interpreter_benchmark",
    testonly = True,
    srcs = ["interpreter_benchmark.cc"],
    data = ["//corpus"],
    deps = [
        ":allocator",
        ":interpreter",
        "//base:files",
        "//hlo/testing:parse",
        "//interpreter/testing:agreement",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/strings",
        "@google_benchmark//:benchmark_main",
    ],
)

cc_library(
    name = "walker",
    hdrs = ["walker.h"],
    deps = [
        ":budget",
        ":plan",
        "//base:status_macros",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/ops:definitions",
        "//interpreter/ops:dynamic",
        "//interpreter/ops:op",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)
