load("//tools:cc.bzl", "cc_library")

package(default_visibility = [
    "//oracle:__subpackages__",
    "//tests/oracle:__pkg__",
])

cc_library(
    name = "constant_flow",
    srcs = ["constant_flow.cc"],
    hdrs = ["constant_flow.h"],
    deps = [
        "//hlo:module",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "element_set",
    srcs = ["element_set.cc"],
    hdrs = ["element_set.h"],
    deps = ["@abseil-cpp//absl/log"],
)

cc_library(
    name = "wide",
    srcs = ["wide.cc"],
    hdrs = ["wide.h"],
    deps = [
        ":constant_flow",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/ops:definitions",
        "//oracle/enclosure:relaxations",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "subject",
    srcs = ["subject.cc"],
    hdrs = ["subject.h"],
    deps = [
        ":constant_flow",
        ":wide",
        "//hlo:module",
        "//interpreter:work",
        "//oracle/sampling:ordinary",
    ],
)

cc_library(
    name = "sharing",
    srcs = ["sharing.cc"],
    hdrs = ["sharing.h"],
    deps = [
        "//hlo:module",
        "//oracle/match:numbering",
        "//oracle/match:value_graph",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "compare",
    srcs = [
        "choices.cc",
        "choices.h",
        "classify.cc",
        "classify.h",
        "comparer.cc",
        "enclosures.cc",
        "loops.cc",
        "lost_bound.cc",
        "lost_precision.cc",
        "noise.cc",
        "nudged_run.cc",
        "nudged_run.h",
        "refinement.cc",
        "requested_precision.cc",
        "special_values.cc",
        "unspecified.cc",
        "vector_signs.cc",
        "vector_signs.h",
    ],
    hdrs = [
        "comparer.h",
        "refinement.h",
        "steps.h",
    ],
    deps = [
        ":element_set",
        ":sharing",
        ":subject",
        "//base:random",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:equality",
        "//hlo:loop_hints",
        "//hlo:module",
        "//hlo:number_format",
        "//hlo/builder",
        "//interpreter",
        "//interpreter/ops:contraction",
        "//interpreter/ops:factorisations",
        "//oracle:judgement",
        "//oracle/enclosure",
        "//oracle/enclosure:encloser",
        "//oracle/enclosure:relaxations",
        "//oracle/match:operation",
        "//oracle/sampling:ordinary",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
