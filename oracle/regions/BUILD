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
        ":copies",
        "//base:random",
        "//hlo:dims",
        "//hlo:module",
        "//interpreter/ops:bitcast",
        "//interpreter/ops:index",
        "//interpreter/ops:window",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "projection",
    srcs = ["projection.cc"],
    hdrs = ["projection.h"],
    deps = [
        ":extract",
        ":reads",
        "//hlo:dims",
        "//hlo/builder",
        "//interpreter:work",
        "//oracle:judgement",
        "@abseil-cpp//absl/log:check",
    ],
)

cc_library(
    name = "copies",
    srcs = ["copies.cc"],
    hdrs = ["copies.h"],
    deps = [
        "//base:random",
        "//hlo:dims",
        "//hlo:module",
        "//interpreter/fast:block",
        "//interpreter/fast:copy",
        "//interpreter/fast:strided",
        "//interpreter/ops:definitions",
        "//interpreter/ops:index",
        "//interpreter/ops:indexing",
        "//interpreter/ops:movement",
    ],
)

cc_library(
    name = "boundaries",
    srcs = ["boundaries.cc"],
    hdrs = ["boundaries.h"],
    deps = [
        ":projection",
        "//base:random",
        "//hlo:dims",
        "//hlo:module",
        "//interpreter",
    ],
)

cc_library(
    name = "seams",
    srcs = ["seams.cc"],
    hdrs = ["seams.h"],
    deps = [
        ":boundaries",
        ":copies",
        ":reads",
        "//base:random",
        "//hlo:dims",
        "//interpreter",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/match:view",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "indices",
    srcs = ["indices.cc"],
    hdrs = ["indices.h"],
    deps = [
        ":copies",
        ":seams",
        "//hlo:dims",
        "//hlo/builder",
        "//interpreter",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/sampling:inputs",
    ],
)

cc_library(
    name = "probes",
    srcs = ["probes.cc"],
    hdrs = ["probes.h"],
    deps = [
        ":projection",
        ":reads",
        "//hlo:number_format",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/sampling:inputs",
        "//oracle/sampling:sampler",
        "//oracle/sampling/search",
    ],
)

cc_library(
    name = "shrink",
    srcs = ["shrink.cc"],
    hdrs = ["shrink.h"],
    deps = [
        "//hlo:dims",
        "//hlo:number_format",
        "//hlo/builder",
        "//oracle:judgement",
    ],
)

cc_library(
    name = "sample",
    srcs = ["sample.cc"],
    hdrs = ["sample.h"],
    deps = [
        ":batch",
        ":copies",
        ":indices",
        ":probes",
        ":projection",
        ":seams",
        ":shrink",
        "//hlo:dims",
        "//interpreter",
        "//interpreter:work",
        "//interpreter/ops:index",
        "//oracle:judgement",
        "//oracle/sampling",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "refutation",
    srcs = ["refutation.cc"],
    hdrs = ["refutation.h"],
    deps = [
        ":probes",
        "//hlo:number_format",
        "//interpreter",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/enclosure",
        "//oracle/match:matcher",
        "//oracle/sampling:inputs",
        "//oracle/sampling/compare:wide",
    ],
)

cc_library(
    name = "counters",
    srcs = ["counters.cc"],
    hdrs = ["counters.h"],
    deps = [
        ":cut",
        ":extract",
        "//hlo:loop_hints",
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
        ":refutation",
        ":sample",
        "//base:status_macros",
        "//hlo/text:printer",
        "//hlo/text:source_location",
        "//interpreter/devices:signature",
        "//interpreter/devices:topology",
        "//oracle:judgement",
        "//oracle/devices:device_region",
        "//oracle/match:matcher",
        "//oracle/sampling",
        "//oracle/sampling:inputs",
        "//oracle/solver",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "batch",
    srcs = ["batch.cc"],
    hdrs = ["batch.h"],
    deps = [
        "//hlo:dims",
        "//hlo/verifier",
        "//oracle:judgement",
    ],
)
