load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "choices",
    srcs = ["choices.cc"],
    hdrs = ["choices.h"],
    deps = [
        "//base:random",
        "//hlo:dims",
        "//hlo:shape",
    ],
)

# One target, since a recipe grows the bodies and operands that it needs from
# all the other recipes.
cc_library(
    name = "growth",
    srcs = [
        "combiners.cc",
        "combiners.h",
        "constants.cc",
        "constants.h",
        "control.cc",
        "edits.cc",
        "elementwise.cc",
        "growth.cc",
        "indexing.cc",
        "layers.cc",
        "loops.cc",
        "numerical.cc",
        "operands.cc",
        "products.cc",
        "reductions.cc",
        "reshaping.cc",
        "scope.cc",
        "slicing.cc",
        "theme.cc",
        "tuples.cc",
        "vocabulary.cc",
    ],
    hdrs = [
        "edits.h",
        "growth.h",
        "layers.h",
        "operands.h",
        "recipe.h",
        "scope.h",
        "theme.h",
        "vocabulary.h",
    ],
    deps = [
        ":choices",
        "//hlo:attributes",
        "//hlo:dims",
        "//hlo:element_type",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:number_format",
        "//hlo:opcode",
        "//hlo:shape",
        "//hlo/builder",
        "//hlo/inference:infer",
        "//interpreter",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "mutation",
    srcs = [
        "mutation.cc",
        "substitution.cc",
        "substitution.h",
    ],
    hdrs = ["mutation.h"],
    deps = [
        ":growth",
        "//hlo:element_type",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:shape",
        "//interpreter:work",
    ],
)

cc_library(
    name = "generator",
    srcs = ["generator.cc"],
    hdrs = ["generator.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":choices",
        ":growth",
        ":mutation",
        ":shardings",
        "//hlo:element_type",
        "//hlo:module",
        "//hlo:opcode",
        "//hlo/text:load",
        "//passes/algsimp",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "arbitrary",
    testonly = True,
    srcs = ["arbitrary.cc"],
    hdrs = ["arbitrary.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":generator",
        "//base:random",
        "//hlo:module",
        "//hlo/text:printer",
        "@rapidcheck",
    ],
)

cc_test(
    name = "generator_test",
    srcs = [
        "coverage_test.cc",
        "generator_test.cc",
    ],
    deps = [
        ":choices",
        ":generator",
        "//base:random",
        "//hlo/testing:parse",
        "//hlo/text:printer",
        "//hlo/verifier",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/functional:function_ref",
        "@googletest//:gtest_main",
    ],
)

cc_binary(
    name = "generator_benchmark",
    testonly = True,
    srcs = ["generator_benchmark.cc"],
    deps = [
        ":generator",
        "@google_benchmark//:benchmark_main",
    ],
)

cc_library(
    name = "shardings",
    srcs = ["shardings.cc"],
    hdrs = ["shardings.h"],
    deps = [
        ":choices",
        "//hlo:devices",
        "//hlo:dims",
        "//hlo:module",
        "//hlo/text:device_text",
    ],
)
