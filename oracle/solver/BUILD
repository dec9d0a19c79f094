load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//tests/oracle:__pkg__"])

cc_library(
    name = "terms",
    srcs = [
        "lanes.cc",
        "rewriting.cc",
        "terms.cc",
    ],
    hdrs = [
        "answer.h",
        "lanes.h",
        "rewriting.h",
        "terms.h",
        "values.h",
    ],
    deps = [
        "//hlo:element_type",
        "//hlo:literal",
        "//hlo:number_format",
        "//hlo:opcode",
        "//interpreter/fast:kernel",
        "//interpreter/fast:vector_unit",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:scalar",
        "//interpreter/ops:scalar_ops",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "encoder",
    srcs = [
        "encoder.cc",
        "folds.cc",
        "movement.cc",
        "offsets.cc",
    ],
    hdrs = [
        "encoder.h",
        "offsets.h",
    ],
    deps = [
        ":terms",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:equality",
        "//hlo:literal",
        "//hlo:loop_hints",
        "//hlo:module",
        "//hlo:number_format",
        "//hlo:shape",
        "//interpreter:plan",
        "//interpreter:walker",
        "//interpreter/ops:bitcast",
        "//interpreter/ops:contraction",
        "//interpreter/ops:definitions",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:index",
        "//interpreter/ops:movement",
        "//interpreter/ops:op",
        "//interpreter/ops:scalar_functions",
        "//interpreter/ops:window",
        "//oracle:judgement",
        "//oracle/match:operation",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "smt",
    srcs = [
        "arithmetic.cc",
        "bit_vectors.cc",
        "smt.cc",
        "theories.h",
    ],
    hdrs = ["smt.h"],
    deps = [
        ":terms",
        "//hlo:number_format",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/log",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/numeric:int128",
        "@abseil-cpp//absl/strings",
        "@z3",
    ],
)

cc_library(
    name = "decider",
    srcs = [
        "decider.cc",
        "search.cc",
    ],
    hdrs = [
        "decider.h",
        "search.h",
    ],
    deps = [
        ":smt",
        ":terms",
        "//base:random",
        "//hlo:number_format",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "solver",
    srcs = [
        "problem.cc",
        "problem.h",
        "solver.cc",
    ],
    hdrs = ["solver.h"],
    visibility = [
        "//cli:__pkg__",
        "//oracle:__subpackages__",
        "//tests/oracle:__pkg__",
    ],
    deps = [
        ":decider",
        ":encoder",
        ":terms",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:number_format",
        "//interpreter:work",
        "//interpreter/ops:op",
        "//oracle:judgement",
        "//oracle/regions:projection",
        "//oracle/sampling",
        "//oracle/sampling:inputs",
        "//oracle/sampling:sampler",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_test(
    name = "solver_test",
    srcs = ["solver_test.cc"],
    deps = [
        ":solver",
        "//hlo/testing:parse",
        "//oracle",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
