load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//check:__pkg__",
    "//finding:__pkg__",
    "//oracle:__subpackages__",
])

cc_library(
    name = "plain_pair",
    srcs = ["plain_pair.cc"],
    hdrs = ["plain_pair.h"],
    deps = [
        ":padding",
        "//base:status_macros",
        "//hlo:module",
        "//interpreter/devices:lowering",
        "//interpreter/devices:signature",
        "//interpreter/devices:topology",
        "//oracle:judgement",
        "//oracle/match:correspondence",
        "//oracle/sampling",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "device_region",
    srcs = [
        "device_region.cc",
        "replication.cc",
    ],
    hdrs = [
        "device_region.h",
        "replication.h",
    ],
    deps = [
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:shape",
        "//interpreter/devices:lowering",
        "//interpreter/devices:shards",
        "//interpreter/devices:topology",
        "//oracle:judgement",
        "//oracle/match:numbering",
        "//oracle/match:value_graph",
        "//oracle/regions:extract",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "partitioning",
    srcs = [
        "local_ops.cc",
        "partitioning.cc",
        "shard_matcher.cc",
        "shard_regions.cc",
        "shard_rules.cc",
        "shard_search.cc",
    ],
    hdrs = [
        "local_ops.h",
        "partitioning.h",
        "shard_matcher.h",
        "shard_regions.h",
    ],
    deps = [
        ":device_region",
        ":padding",
        ":plain_pair",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:loop_hints",
        "//hlo:module",
        "//hlo:opcode",
        "//hlo:shape",
        "//hlo/text:source_location",
        "//interpreter:work",
        "//interpreter/devices:lowering",
        "//interpreter/devices:shards",
        "//interpreter/devices:signature",
        "//interpreter/devices:topology",
        "//oracle:judgement",
        "//oracle/match:numbering",
        "//oracle/match:value_graph",
        "//oracle/match:view",
        "//oracle/regions:sample",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "explain",
    srcs = ["explain.cc"],
    hdrs = ["explain.h"],
    deps = [
        ":partitioning",
        ":plain_pair",
        "//hlo:module",
        "//hlo/text:source_location",
        "//interpreter/devices:signature",
        "//oracle:judgement",
        "//oracle/explain",
        "//oracle/sampling",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_test(
    name = "devices_test",
    srcs = ["devices_test.cc"],
    deps = [
        "//hlo:module",
        "//hlo/testing:parse",
        "//oracle",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "padding",
    srcs = ["padding.cc"],
    hdrs = ["padding.h"],
    deps = [
        "//hlo/builder",
        "//interpreter/ops:op",
        "//oracle:judgement",
        "//oracle/sampling:ordinary",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "waits",
    srcs = ["waits.cc"],
    hdrs = ["waits.h"],
    deps = [
        ":partitioning",
        ":plain_pair",
        "//hlo:loop_hints",
        "//hlo:module",
        "//interpreter:work",
        "//interpreter/devices:topology",
        "//interpreter/ops:rendezvous",
        "//oracle:judgement",
    ],
)
