load("//tools:cc.bzl", "cc_library")

package(default_visibility = [
    "//oracle/regions:__pkg__",
    "//oracle/sampling:__pkg__",
])

cc_library(
    name = "search",
    srcs = [
        "corners.cc",
        "enumeration.cc",
        "spikes.cc",
        "steering.cc",
    ],
    hdrs = ["search.h"],
    deps = [
        "//base:random",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:number_format",
        "//oracle:judgement",
        "//oracle/sampling:inputs",
        "//oracle/sampling:sampler",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)
