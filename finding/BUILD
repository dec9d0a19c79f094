load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//:above_oracle"])

cc_library(
    name = "finding",
    srcs = ["finding.cc"],
    hdrs = ["finding.h"],
    deps = [
        "//hlo:literal",
        "//hlo:module",
        "//hlo/text:parser",
        "//hlo/text:printer",
        "//hlo/text:source_location",
        "//interpreter/devices:topology",
        "//interpreter/library:lower",
        "//oracle:judgement",
        "//oracle:verdict",
        "//oracle/devices:explain",
        "//oracle/explain",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "replay",
    srcs = ["replay.cc"],
    hdrs = ["replay.h"],
    deps = [
        ":finding",
        "//base:shell",
        "//oracle:verdict",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    deps = [
        ":finding",
        ":replay",
        "//base:wording",
        "//hlo:dims",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    deps = [
        ":finding",
        ":replay",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "folder",
    srcs = ["folder.cc"],
    hdrs = ["folder.h"],
    deps = [
        ":finding",
        ":json",
        "//base:digest",
        "//base:files",
        "//base:status_macros",
        "//hlo/numpy",
        "//hlo/text:load",
        "//interpreter/devices:arguments",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "finding_test",
    size = "small",
    srcs = ["finding_test.cc"],
    deps = [
        ":finding",
        ":folder",
        ":json",
        ":replay",
        ":text",
        "//base:files",
        "//hlo/testing:parse",
        "//oracle",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)
