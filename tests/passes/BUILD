load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "long_module",
    testonly = True,
    hdrs = ["long_module.h"],
    deps = [
        "//hlo:module",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings:strings",
    ],
)

cc_test(
    name = "properties_test",
    size = "small",
    srcs = ["properties_test.cc"],
    deps = [
        ":long_module",
        "//base:random",
        "//fuzz/generator",
        "//hlo/text:printer",
        "//hlo/verifier:xla_rules",
        "//passes:pipeline",
        "//passes:registry",
        "//passes/algsimp",
        "//passes/analysis:cost",
        "//passes/analysis:points_to",
        "//passes/layout:layout_assignment",
        "//passes/testing:rewrite",
        "//passes/transforms",
        "//passes/transforms:traversal",
        "@abseil-cpp//absl/functional:function_ref",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "points_to_run_test",
    size = "small",
    srcs = ["points_to_run_test.cc"],
    deps = [
        "//base:random",
        "//fuzz/generator",
        "//interpreter",
        "//oracle/sampling:inputs",
        "//passes/analysis:points_to",
        "@googletest//:gtest_main",
    ],
)

cc_binary(
    name = "passes_benchmark",
    testonly = True,
    srcs = ["passes_benchmark.cc"],
    deps = [
        ":long_module",
        "//base:random",
        "//fuzz/generator",
        "//passes:registry",
        "@google_benchmark//:benchmark_main",
    ],
)
