load("//tools:cc.bzl", "cc_binary", "cc_library", "cc_test")

package(default_visibility = [
    "//cli:__pkg__",
    "//xla:__pkg__",
])

cc_library(
    name = "dump_names",
    srcs = ["dump_names.cc"],
    hdrs = ["dump_names.h"],
    deps = [
        "//interpreter/library:layouts",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "dump_folder",
    srcs = ["dump_folder.cc"],
    hdrs = ["dump_folder.h"],
    deps = [
        ":dump_names",
        "//base:files",
        "//base:shell",
        "//base:status_macros",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

cc_library(
    name = "series",
    srcs = ["series.cc"],
    hdrs = ["series.h"],
    deps = [
        ":dump_names",
        "//check",
        "//check:step",
        "//hlo:equality",
        "//hlo:module",
        "//hlo/text:parse_limits",
        "//hlo/text:parser",
        "//hlo/verifier",
        "//interpreter/library:layouts",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "dump_source",
    srcs = ["dump_source.cc"],
    hdrs = ["dump_source.h"],
    deps = [
        ":dump_folder",
        ":dump_names",
        ":series",
        "//base:files",
        "//check",
        "//check:step",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "jax_helpers",
    srcs = ["jax_helpers.cc"],
    hdrs = ["jax_helpers.h"],
    deps = [
        "//hlo:module",
        "//hlo/text:source_location",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "dump_names_test",
    size = "small",
    srcs = ["dump_names_test.cc"],
    deps = [
        ":dump_names",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "dump_test",
    size = "small",
    srcs = ["dump_test.cc"],
    deps = [
        ":dump_folder",
        ":dump_source",
        ":jax_helpers",
        "//base:files",
        "//check",
        "//hlo/testing:parse",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

# Build with --config=fuzz.
cc_binary(
    name = "dump_fuzzer",
    srcs = ["dump_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = [
        "fuzzer",
        "manual",
    ],
    deps = [
        ":dump_names",
        "//hlo/text:load",
        "//hlo/verifier",
        "//interpreter/devices:signature",
        "//interpreter/devices:topology",
        "//interpreter/library:lower",
        "//oracle/buffers",
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/strings",
    ],
)
