load("//tools:cc.bzl", "cc_library")

package(default_visibility = [
    "//oracle:__subpackages__",
    "//tests/oracle:__pkg__",
])

cc_library(
    name = "wide",
    srcs = ["wide.cc"],
    hdrs = ["wide.h"],
    deps = [
        "//hlo:literal",
        "//hlo:module",
        "//oracle/enclosure:relaxations",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "subject",
    srcs = ["subject.cc"],
    hdrs = ["subject.h"],
    deps = [
        ":wide",
        "//hlo:module",
    ],
)

cc_library(
    name = "sharing",
    srcs = ["sharing.cc"],
    hdrs = ["sharing.h"],
    deps = [
        "//hlo:equality",
        "//hlo:module",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "ladder",
    srcs = [
        "bits.cc",
        "enclosures.cc",
        "ladder.cc",
        "lost_precision.cc",
        "lost_values.cc",
        "noise.cc",
        "steps.h",
    ],
    hdrs = ["ladder.h"],
    deps = [
        ":sharing",
        ":subject",
        "//base:random",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:number_format",
        "//oracle:judgement",
        "//oracle/enclosure",
        "//oracle/enclosure:encloser",
        "//oracle/enclosure:relaxations",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
