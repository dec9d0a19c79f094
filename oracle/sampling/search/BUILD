load("//tools:cc.bzl", "cc_library")

package(default_visibility = ["//oracle/sampling:__pkg__"])

cc_library(
    name = "search",
    srcs = [
        "enumeration.cc",
        "input_search.cc",
        "search.h",
        "steering.cc",
    ],
    hdrs = ["input_search.h"],
    deps = [
        "//base:random",
        "//hlo:module",
        "//interpreter",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/sampling:evidence",
        "//oracle/sampling:inputs",
        "//oracle/sampling:runner",
        "//oracle/sampling/ladder",
        "@abseil-cpp//absl/types:span",
    ],
)
