load("//tools:cc.bzl", "cc_binary", "cc_test")

cc_test(
    name = "fast_paths_property_test",
    size = "small",
    srcs = ["fast_paths_property_test.cc"],
    data = ["//corpus"],
    env = {"RC_PARAMS": "seed=8 max_success=1000"},
    deps = [
        "//fuzz/generator:arbitrary",
        "//hlo/text:load",
        "//interpreter/testing:agreement",
        "@googletest//:gtest_main",
        "@rapidcheck",
    ],
)

# Build with --config=fuzz.
cc_binary(
    name = "fast_paths_fuzzer",
    testonly = True,
    srcs = ["fast_paths_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = [
        "fuzzer",
        "manual",
    ],
    deps = [
        "//fuzz/generator",
        "//hlo/text:printer",
        "//interpreter/testing:agreement",
        "@abseil-cpp//absl/log:check",
    ],
)
