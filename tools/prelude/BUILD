load("@rules_cc//cc:defs.bzl", "cc_library")
load(":precompiled_header.bzl", "precompiled_header")

package(default_visibility = ["//:__subpackages__"])

cc_library(
    name = "library_headers",
    hdrs = ["library.h"],
    visibility = ["//visibility:private"],
    deps = [
        "@abseil-cpp//:absl",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "test_headers",
    hdrs = ["test.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":library_headers",
        "@googletest//:gtest",
    ],
)

precompiled_header(
    name = "library",
    library = ":library_headers",
)

precompiled_header(
    name = "test",
    testonly = True,
    library = ":test_headers",
)

precompiled_header(
    name = "library_for_tidy",
    for_tidy = True,
    library = ":library_headers",
    tags = ["manual"],
)

precompiled_header(
    name = "test_for_tidy",
    for_tidy = True,
    library = ":test_headers",
    tags = ["manual"],
)
