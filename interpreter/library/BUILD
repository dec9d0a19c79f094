load("//tools:cc.bzl", "cc_library")

cc_library(
    name = "layouts",
    srcs = ["layouts.cc"],
    hdrs = ["layouts.h"],
    visibility = ["//:above_interpreter"],
    deps = [
        "//hlo:module",
        "//hlo:shape",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "lower",
    srcs = [
        "call.cc",
        "call.h",
        "config.cc",
        "config.h",
        "cublas.cc",
        "cudnn.cc",
        "lapack.cc",
        "lower.cc",
        "lowerings.h",
        "onednn.cc",
        "sorts.cc",
    ],
    hdrs = ["lower.h"],
    visibility = ["//:above_interpreter"],
    deps = [
        ":layouts",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:module",
        "//hlo:number_format",
        "//hlo/builder",
        "//hlo/inference:infer",
        "//interpreter/ops:factorisations",
        "//interpreter/ops:op",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)
