load("//tools:cc.bzl", "cc_library")

package(default_visibility = [
    "//oracle:__subpackages__",
    "//tests/oracle:__pkg__",
])

cc_library(
    name = "enclosure",
    srcs = ["enclosure.cc"],
    hdrs = ["enclosure.h"],
    deps = [
        "//hlo:literal",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "relaxations",
    srcs = ["relaxations.cc"],
    hdrs = ["relaxations.h"],
    deps = [
        "//hlo:module",
        "//hlo:number_format",
    ],
)

cc_library(
    name = "encloser",
    srcs = [
        "any_fold.cc",
        "complex_radius.cc",
        "control.cc",
        "elementwise.cc",
        "encloser.cc",
        "fold.cc",
        "fold.h",
        "known_fold.cc",
        "movement.cc",
        "numerical.cc",
        "ops.h",
        "ordering.cc",
        "real_radius.cc",
        "sources.cc",
        "special_values.cc",
    ],
    hdrs = ["encloser.h"],
    deps = [
        ":enclosure",
        ":relaxations",
        "//base:random",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:number_format",
        "//interpreter",
        "//interpreter:contributions",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)
