load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//interpreter:__subpackages__"])

cc_library(
    name = "block",
    hdrs = ["block.h"],
    visibility = [
        "//interpreter:__subpackages__",
        "//oracle/regions:__pkg__",
    ],
    deps = [
        ":strided",
        "//hlo:shape",
    ],
)

cc_library(
    name = "contraction",
    srcs = ["contraction.cc"],
    hdrs = ["contraction.h"],
    deps = [
        ":copy",
        ":kernel",
        ":matrix_product",
        ":strided",
        ":vector_unit",
        "//hlo:attributes",
        "//hlo:dims",
        "//hlo:literal",
        "//interpreter/ops:index",
        "//interpreter/ops:movement",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "copy",
    srcs = ["copy.cc"],
    hdrs = ["copy.h"],
    visibility = [
        "//interpreter:__subpackages__",
        "//oracle/regions:__pkg__",
    ],
    deps = [
        ":block",
        ":strided",
        ":vector_unit",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:shape",
        "//interpreter/ops:bitcast",
        "//interpreter/ops:index",
        "//interpreter/ops:indexing",
        "//interpreter/ops:movement",
        "//interpreter/ops:op",
    ],
)

cc_library(
    name = "fast_paths",
    srcs = ["fast_paths.cc"],
    hdrs = ["fast_paths.h"],
    deps = [
        ":contraction",
        ":copy",
        ":folding",
        ":kernel",
        ":key_sort",
        ":scalar_program",
        ":tuning",
        ":vector_unit",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter:budget",
        "//interpreter/ops:bitcast",
        "//interpreter/ops:contraction",
        "//interpreter/ops:definitions",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:op",
        "//interpreter/ops:scalar",
        "//interpreter/ops:sorting",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "folder",
    srcs = ["folder.cc"],
    hdrs = ["folder.h"],
    deps = [
        ":block",
        ":copy",
        ":formula",
        ":kernel",
        ":lanes",
        ":tuning",
        "//hlo:literal",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "folding",
    srcs = ["folding.cc"],
    hdrs = ["folding.h"],
    deps = [
        ":copy",
        ":folder",
        ":formula",
        ":lanes",
        ":row_reduction",
        ":tuning",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/ops:folding",
        "//interpreter/ops:indexing",
        "//interpreter/ops:op",
        "//interpreter/ops:window",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "formula",
    srcs = ["formula.cc"],
    hdrs = ["formula.h"],
    deps = [
        ":kernel",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/ops:definitions",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:scalar",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "fuse",
    srcs = ["fuse.cc"],
    hdrs = ["fuse.h"],
    deps = [
        ":formula",
        ":fused_loop",
        ":strided",
        ":tuning",
        "//hlo:module",
        "//interpreter:plan",
        "//interpreter/ops:elementwise",
    ],
)

cc_library(
    name = "fused_loop",
    srcs = ["fused_loop.cc"],
    hdrs = ["fused_loop.h"],
    deps = [
        ":block",
        ":copy",
        ":formula",
        ":lanes",
        ":tuning",
        "//hlo:literal",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "key_sort",
    srcs = ["key_sort.cc"],
    hdrs = ["key_sort.h"],
    deps = [
        ":folding",
        ":formula",
        ":tuning",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/ops:scalar",
        "//interpreter/ops:sorting",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "lanes",
    srcs = ["lanes.cc"],
    hdrs = ["lanes.h"],
    deps = [
        ":copy",
        ":formula",
        ":kernel",
        ":vector_unit",
    ],
)

cc_library(
    name = "matrix_product",
    srcs = ["matrix_product.cc"],
    hdrs = ["matrix_product.h"],
    deps = [
        ":kernel",
        ":vector_unit",
        "//hlo:literal",
        "//interpreter/ops:contraction",
        "//interpreter/ops:scalar",
    ],
)

cc_library(
    name = "row_reduction",
    srcs = ["row_reduction.cc"],
    hdrs = ["row_reduction.h"],
    deps = [
        ":copy",
        ":folder",
        ":formula",
        ":kernel",
        ":tuning",
        "//hlo:literal",
        "//interpreter/ops:scalar",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "scalar_program",
    srcs = ["scalar_program.cc"],
    hdrs = ["scalar_program.h"],
    deps = [
        ":copy",
        ":formula",
        ":lanes",
        "//base:status_macros",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter:budget",
        "//interpreter/ops:op",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "tuning",
    hdrs = ["tuning.h"],
    deps = [":vector_unit"],
)

cc_library(
    name = "vector_unit",
    hdrs = ["vector_unit.h"],
    visibility = [
        "//interpreter:__subpackages__",
        "//oracle/solver:__pkg__",
    ],
)

cc_test(
    name = "fast_paths_test",
    size = "small",
    srcs = ["fast_paths_test.cc"],
    deps = [
        ":fast_paths",
        ":fuse",
        "//hlo/testing:parse",
        "//interpreter",
        "//interpreter:plan",
        "//interpreter/testing:agreement",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "kernel",
    srcs = [
        "kernel.cc",
        "vector_kernels.cc",
    ],
    hdrs = [
        "kernel.h",
        "vector_kernels.h",
    ],
    visibility = [
        "//interpreter:__subpackages__",
        "//oracle/solver:__pkg__",
    ],
    deps = [
        ":vector_unit",
        "//hlo:literal",
        "//hlo:number_format",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:index",
        "//interpreter/ops:scalar",
        "//interpreter/ops:scalar_ops",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "strided",
    hdrs = ["strided.h"],
    visibility = [
        "//interpreter:__subpackages__",
        "//oracle/regions:__pkg__",
    ],
    deps = [
        "//hlo:dims",
        "//hlo:shape",
        "//interpreter/ops:index",
    ],
)
