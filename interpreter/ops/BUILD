load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//interpreter:__subpackages__",
    "//oracle:__subpackages__",
    "//tests/oracle:__pkg__",
])

cc_library(
    name = "batch_norm",
    srcs = ["batch_norm.cc"],
    hdrs = ["batch_norm.h"],
    deps = [
        ":elementwise",
        ":op",
        "//hlo:dims",
        "//hlo:literal",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "contraction",
    srcs = ["contraction.cc"],
    hdrs = ["contraction.h"],
    deps = [
        ":elementwise",
        ":index",
        ":op",
        ":window",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:number_format",
        "//hlo:precision",
        "//interpreter/math:complex",
    ],
)

cc_library(
    name = "conversion",
    hdrs = ["conversion.h"],
    deps = [
        ":scalar",
        "//hlo:number_format",
    ],
)

cc_library(
    name = "definitions",
    srcs = ["definitions.cc"],
    hdrs = ["definitions.h"],
    deps = [
        ":batch_norm",
        ":bitcast",
        ":contraction",
        ":dynamic",
        ":elementwise",
        ":factorisations",
        ":fft",
        ":folding",
        ":index",
        ":linear_algebra",
        ":movement",
        ":op",
        ":random_bits",
        ":rendezvous",
        ":scalar",
        ":scalar_ops",
        ":sorting",
        ":window",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "elementwise",
    srcs = ["elementwise.cc"],
    hdrs = ["elementwise.h"],
    deps = [
        ":conversion",
        ":op",
        ":scalar",
        ":scalar_ops",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:number_format",
        "//interpreter/math:complex",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "fft",
    srcs = ["fft.cc"],
    hdrs = ["fft.h"],
    deps = [
        ":dynamic",
        ":elementwise",
        ":index",
        ":op",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/math:complex",
    ],
)

cc_library(
    name = "folding",
    srcs = ["folding.cc"],
    hdrs = ["folding.h"],
    deps = [
        ":index",
        ":indexing",
        ":op",
        ":window",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:shape",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "indexing",
    srcs = ["indexing.cc"],
    hdrs = ["indexing.h"],
    deps = [
        ":index",
        "//hlo:attributes",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:shape",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

cc_library(
    name = "linear_algebra",
    srcs = ["linear_algebra.cc"],
    hdrs = ["linear_algebra.h"],
    deps = [
        ":elementwise",
        ":op",
        "//hlo:literal",
        "//interpreter/math:complex",
        "//interpreter/math:triangular",
    ],
)

cc_library(
    name = "movement",
    srcs = ["movement.cc"],
    hdrs = ["movement.h"],
    deps = [
        ":index",
        ":indexing",
        ":op",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:shape",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "random_bits",
    srcs = ["random_bits.cc"],
    hdrs = ["random_bits.h"],
    deps = [
        ":op",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:number_format",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "sorting",
    srcs = ["sorting.cc"],
    hdrs = ["sorting.h"],
    deps = [
        ":index",
        ":op",
        ":scalar",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "window",
    hdrs = ["window.h"],
    deps = [
        "//hlo:attributes",
        "//hlo:shape",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_test(
    name = "accuracy_test",
    size = "small",
    srcs = ["accuracy_test.cc"],
    data = ["//docs:semantics.md"],
    deps = [
        "//base:files",
        "//base:random",
        "//hlo:number_format",
        "//interpreter",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@mpfr",
    ],
)

cc_test(
    name = "definitions_test",
    size = "small",
    srcs = ["definitions_test.cc"],
    deps = [
        "//hlo/testing:parse",
        "//interpreter",
        "//interpreter/testing:agreement",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "bitcast",
    srcs = ["bitcast.cc"],
    hdrs = ["bitcast.h"],
    deps = [
        ":elementwise",
        ":index",
        ":op",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
    ],
)

cc_library(
    name = "dynamic",
    srcs = ["dynamic.cc"],
    hdrs = ["dynamic.h"],
    deps = [
        ":index",
        ":op",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "//hlo/inference:infer",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "index",
    srcs = ["index.cc"],
    hdrs = ["index.h"],
    deps = [
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:shape",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "op",
    hdrs = ["op.h"],
    deps = [
        "//hlo:literal",
        "//hlo:module",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "scalar",
    hdrs = ["scalar.h"],
    deps = [
        "//hlo:literal",
        "//hlo:number_format",
        "//hlo:opcode",
        "//interpreter/math:complex",
    ],
)

cc_library(
    name = "scalar_functions",
    srcs = ["scalar_functions.cc"],
    hdrs = ["scalar_functions.h"],
    deps = [
        ":scalar",
        "//hlo:literal",
        "//hlo:number_format",
        "//interpreter/math:complex",
    ],
)

cc_library(
    name = "scalar_ops",
    hdrs = ["scalar_ops.h"],
    deps = [
        ":scalar",
        ":scalar_functions",
        "//hlo:number_format",
        "//interpreter/math:complex",
        "//interpreter/math:elementary",
    ],
)

cc_library(
    name = "factorisations",
    srcs = ["factorisations.cc"],
    hdrs = ["factorisations.h"],
    deps = [
        ":op",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:module",
        "//interpreter/math:factorisations",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "rendezvous",
    hdrs = ["rendezvous.h"],
    deps = [
        ":op",
        "//hlo:attributes",
        "//hlo:literal",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
