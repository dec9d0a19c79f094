load("//tools:cc.bzl", "cc_library")

cc_library(
    name = "dump_folder",
    srcs = ["dump_folder.cc"],
    hdrs = ["dump_folder.h"],
    deps = [
        "//base:files",
        "//base:shell",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "unknowns",
    srcs = ["unknowns.cc"],
    hdrs = ["unknowns.h"],
    deps = [
        "//base:random",
        "//base:status_macros",
        "//hlo:dims",
        "//hlo:module",
        "//hlo/builder",
        "//interpreter",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "audit",
    srcs = ["audit.cc"],
    hdrs = ["audit.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        ":auditor",
        ":dump_folder",
        "//base:files",
        "//base:status_macros",
        "//check:blame",
        "//check:given",
        "//finding",
        "//hlo/text:parse_limits",
        "//oracle:judgement",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "auditor",
    srcs = ["auditor.cc"],
    hdrs = ["auditor.h"],
    visibility = ["//xla:__pkg__"],
    deps = [
        ":unknowns",
        "//check",
        "//hlo:equality",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//oracle",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)
