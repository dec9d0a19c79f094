load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "pairs",
    testonly = True,
    srcs = ["pairs.cc"],
    hdrs = ["pairs.h"],
    data = ["//corpus"],
    deps = [
        "//base:files",
        "//hlo:module",
        "//hlo/numpy",
        "//hlo/text:load",
        "//hlo/text:parser",
        "//oracle:judgement",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "pairs_test",
    srcs = ["pairs_test.cc"],
    deps = [
        ":pairs",
        "//finding",
        "//oracle",
        "//oracle/sampling:inputs",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "enclosure_test",
    srcs = ["enclosure_test.cc"],
    env = {"RC_PARAMS": "seed=1 max_success=12000"},
    deps = [
        "//base:random",
        "//fuzz/generator",
        "//fuzz/generator:arbitrary",
        "//hlo:number_format",
        "//hlo/testing:parse",
        "//oracle/enclosure:encloser",
        "//oracle/sampling:inputs",
        "//oracle/sampling/compare:wide",
        "@googletest//:gtest_main",
        "@rapidcheck",
    ],
)

cc_binary(
    name = "oracle_benchmark",
    testonly = True,
    srcs = ["oracle_benchmark.cc"],
    deps = [
        ":pairs",
        "//hlo/text:load",
        "//oracle",
        "@google_benchmark//:benchmark_main",
    ],
)

cc_test(
    name = "mutation_test",
    srcs = [
        "mutation.cc",
        "mutation.h",
        "mutation_test.cc",
    ],
    data = ["//corpus"] + glob(["iterative/*"]),
    deps = [
        "//base:random",
        "//hlo:module",
        "//hlo/numpy",
        "//hlo/text:load",
        "//hlo/verifier",
        "//interpreter",
        "//oracle",
        "//oracle:judgement",
        "//oracle/enclosure",
        "//oracle/sampling",
        "//oracle/sampling:inputs",
        "//oracle/sampling/compare:wide",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "matcher_test",
    srcs = ["matcher_test.cc"],
    deps = [
        "//base:random",
        "//fuzz/generator",
        "//hlo/text:printer",
        "//hlo/verifier",
        "//interpreter",
        "//oracle/match:matcher",
        "//oracle/regions:extract",
        "//oracle/regions:indices",
        "//oracle/regions:projection",
        "//oracle/regions:seams",
        "//oracle/sampling:inputs",
        "//oracle/solver",
        "//passes:registry",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "encoding_test",
    srcs = ["encoding_test.cc"],
    deps = [
        "//base:random",
        "//fuzz/generator",
        "//hlo:dims",
        "//hlo/testing:parse",
        "//hlo/text:load",
        "//hlo/text:printer",
        "//interpreter",
        "//interpreter/ops:elementwise",
        "//interpreter/ops:scalar_ops",
        "//oracle/sampling:inputs",
        "//oracle/solver:decider",
        "//oracle/solver:encoder",
        "//oracle/solver:smt",
        "//oracle/solver:terms",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)
