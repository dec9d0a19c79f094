load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "search",
    testonly = True,
    srcs = ["search.cc"],
    hdrs = ["search.h"],
    deps = [
        "//check",
        "//check:pipeline",
        "//fuzz/campaign:plan",
        "//oracle:verdict",
        "//passes:pass",
    ],
)

cc_test(
    name = "found_test",
    srcs = ["found_test.cc"],
    deps = [
        ":search",
        "//passes/algsimp",
        "//passes/faults",
        "@googletest//:gtest_main",
    ],
)

cc_binary(
    name = "benchmark",
    testonly = True,
    srcs = ["benchmark.cc"],
    deps = [
        ":search",
        "//passes/faults",
        "@google_benchmark//:benchmark_main",
    ],
)
