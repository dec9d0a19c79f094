load("//tools:cc.bzl", "cc_library")

package(default_visibility = ["//interpreter:__subpackages__"])

cc_library(
    name = "complex",
    srcs = ["complex.cc"],
    hdrs = ["complex.h"],
)

cc_library(
    name = "elementary",
    hdrs = ["elementary.h"],
)

cc_library(
    name = "triangular",
    srcs = ["triangular.cc"],
    hdrs = ["triangular.h"],
    deps = [
        ":complex",
        "@abseil-cpp//absl/types:span",
        "@eigen",
    ],
)

cc_library(
    name = "factorisations",
    srcs = ["factorisations.cc"],
    hdrs = ["factorisations.h"],
    deps = [
        ":complex",
        "@abseil-cpp//absl/types:span",
        "@eigen",
    ],
)
