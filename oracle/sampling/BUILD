load("//tools:cc.bzl", "cc_library")

package(default_visibility = ["//oracle:__subpackages__"])

cc_library(
    name = "inputs",
    srcs = [
        "inputs.cc",
        "profiles.cc",
    ],
    hdrs = [
        "inputs.h",
        "profiles.h",
    ],
    visibility = ["//:above_interpreter"],
    deps = [
        "//base:random",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:number_format",
        "//oracle:judgement",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "evidence",
    srcs = ["evidence.cc"],
    hdrs = ["evidence.h"],
    deps = [
        "//oracle:judgement",
        "//oracle/sampling/ladder",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "runner",
    srcs = ["runner.cc"],
    hdrs = ["runner.h"],
    deps = [
        "//oracle:judgement",
        "//oracle/sampling/ladder:subject",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "sampling",
    srcs = ["sampling.cc"],
    hdrs = ["sampling.h"],
    deps = [
        ":evidence",
        ":inputs",
        ":runner",
        "//hlo:literal",
        "//hlo:module",
        "//hlo/builder",
        "//interpreter:work",
        "//oracle:judgement",
        "//oracle/sampling/search",
    ],
)
