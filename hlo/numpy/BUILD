load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "numpy",
    srcs = ["numpy.cc"],
    hdrs = ["numpy.h"],
    visibility = ["//:above_hlo"],
    deps = [
        ":npy",
        ":zip_archive",
        "//base:files",
        "//base:status_macros",
        "//base:wording",
        "//hlo:literal",
        "//hlo:shape",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "npy",
    srcs = ["npy.cc"],
    hdrs = ["npy.h"],
    deps = [
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:literal",
        "//hlo:shape",
        "//hlo/text:scanner",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "zip_archive",
    srcs = ["zip_archive.cc"],
    hdrs = ["zip_archive.h"],
    deps = [
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
        "@libzip",
    ],
)

cc_test(
    name = "numpy_test",
    size = "small",
    srcs = ["numpy_test.cc"],
    data = glob(["testdata/*"]),
    deps = [
        ":npy",
        ":numpy",
        ":zip_archive",
        "//base:files",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

# Build with --config=fuzz.
cc_binary(
    name = "numpy_fuzzer",
    srcs = ["numpy_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = [
        "fuzzer",
        "manual",
    ],
    deps = [
        ":numpy",
        "@abseil-cpp//absl/log:check",
    ],
)
