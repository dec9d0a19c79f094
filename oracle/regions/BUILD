load("//tools:cc.bzl", "cc_library")

package(default_visibility = [
    "//oracle:__subpackages__",
    "//tests/oracle:__pkg__",
])

cc_library(
    name = "cut",
    srcs = ["cut.cc"],
    hdrs = ["cut.h"],
    deps = [
        ":reads",
        "//base:status_macros",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/match:matcher",
        "//oracle/match:value_graph",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "extract",
    srcs = ["extract.cc"],
    hdrs = ["extract.h"],
    deps = [
        "//hlo:module",
        "//hlo/builder",
        "//oracle/match:value_graph",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "reads",
    srcs = ["reads.cc"],
    hdrs = ["reads.h"],
    deps = [
        "//hlo:dims",
        "//hlo:module",
        "//oracle/match:view",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "projection",
    srcs = [
        "boundaries.cc",
        "projection.cc",
        "seams.cc",
    ],
    hdrs = ["projection.h"],
    deps = [
        ":extract",
        ":reads",
        "//base:random",
        "//hlo:dims",
        "//hlo/builder",
        "//interpreter",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/match:view",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/log:check",
    ],
)

cc_library(
    name = "shrink",
    srcs = ["shrink.cc"],
    hdrs = ["shrink.h"],
    deps = ["//oracle:judgement"],
)

cc_library(
    name = "sample",
    srcs = [
        "reals.cc",
        "sample.cc",
    ],
    hdrs = ["sample.h"],
    deps = [
        ":projection",
        ":shrink",
        "//hlo:dims",
        "//hlo:number_format",
        "//interpreter",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/enclosure",
        "//oracle/sampling",
        "//oracle/sampling:inputs",
        "//oracle/sampling/compare:wide",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "counters",
    srcs = ["counters.cc"],
    hdrs = ["counters.h"],
    deps = [
        ":cut",
        ":extract",
        "//interpreter",
        "//interpreter:work",
        "//oracle/match:matcher",
    ],
)

cc_library(
    name = "regions",
    srcs = ["regions.cc"],
    hdrs = ["regions.h"],
    deps = [
        ":counters",
        ":cut",
        ":extract",
        ":sample",
        "//hlo/text:printer",
        "//hlo/text:source_location",
        "//oracle:judgement",
        "//oracle/match:matcher",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings",
    ],
)
