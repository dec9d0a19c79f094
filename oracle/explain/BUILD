load("//tools:cc.bzl", "cc_library")

package(default_visibility = [
    "//check:__pkg__",
    "//finding:__pkg__",
    "//oracle:__subpackages__",
])

cc_library(
    name = "explain",
    srcs = [
        "divergence.cc",
        "witness.cc",
    ],
    hdrs = ["explain.h"],
    deps = [
        "//hlo:module",
        "//hlo:number_format",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/enclosure",
        "//oracle/match:correspondence",
        "//oracle/sampling:inputs",
        "//oracle/sampling/compare",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)
