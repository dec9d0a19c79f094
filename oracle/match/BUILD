load("//tools:cc.bzl", "cc_library")

package(default_visibility = [
    "//oracle:__subpackages__",
    "//tests/oracle:__pkg__",
])

cc_library(
    name = "view",
    srcs = ["view.cc"],
    hdrs = ["view.h"],
    deps = [
        "//hlo:dims",
        "//hlo:module",
        "//interpreter/ops:bitcast",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)

cc_library(
    name = "operation",
    srcs = ["operation.cc"],
    hdrs = ["operation.h"],
    deps = [
        "//hlo:module",
        "//interpreter/ops:definitions",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "value_graph",
    srcs = ["value_graph.cc"],
    hdrs = ["value_graph.h"],
    deps = [
        ":operation",
        ":view",
        "//hlo:module",
        "@abseil-cpp//absl/base:core_headers",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "numbering",
    srcs = [
        "collectives.cc",
        "numbering.cc",
    ],
    hdrs = ["numbering.h"],
    deps = [
        ":value_graph",
        "//hlo:clone_name",
        "//hlo:module",
        "//interpreter",
        "//interpreter/devices:shards",
        "//interpreter/devices:topology",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "correspondence",
    srcs = ["correspondence.cc"],
    hdrs = ["correspondence.h"],
    visibility = [
        "//:above_oracle",
        "//oracle:__subpackages__",
    ],
    deps = [
        ":numbering",
        "//hlo:module",
        "//hlo/verifier",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "matcher",
    srcs = [
        "loops.cc",
        "matcher.cc",
        "scope.cc",
    ],
    hdrs = ["matcher.h"],
    deps = [
        ":correspondence",
        ":numbering",
        ":operation",
        ":value_graph",
        "//hlo:loop_hints",
        "//hlo:module",
        "//oracle:judgement",
        "//oracle:verdict",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/strings",
    ],
)
