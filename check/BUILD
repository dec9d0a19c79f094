load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//:above_check"])

cc_library(
    name = "command",
    srcs = ["command.cc"],
    hdrs = ["command.h"],
    deps = [
        "//base:shell",
        "//base:socket",
        "//base:status_macros",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/time",
        "@reproc",
    ],
)

cc_library(
    name = "blame",
    srcs = ["blame.cc"],
    hdrs = ["blame.h"],
    deps = [
        ":check",
        ":step",
        "//finding",
        "//hlo:module",
        "//hlo/text:printer",
        "//oracle:judgement",
        "//oracle:verdict",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "corpus",
    srcs = ["corpus.cc"],
    hdrs = ["corpus.h"],
    deps = [
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "given",
    srcs = ["given.cc"],
    hdrs = ["given.h"],
    deps = [
        "//base:status_macros",
        "//base:wording",
        "//finding",
        "//finding:folder",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:shape",
        "//hlo/numpy",
        "//hlo/text:source_location",
        "//interpreter/devices:arguments",
        "//oracle:judgement",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "tally",
    srcs = ["tally.cc"],
    hdrs = ["tally.h"],
    deps = [
        ":check",
        ":pipeline",
        "//oracle:verdict",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "tally_json",
    srcs = ["tally_json.cc"],
    hdrs = ["tally_json.h"],
    deps = [
        ":tally",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "check_test",
    size = "small",
    srcs = ["check_test.cc"],
    deps = [
        ":blame",
        ":check",
        ":pipeline",
        ":step",
        ":tally",
        ":tally_json",
        "//check/testing:planted",
        "//finding",
        "//finding:folder",
        "//finding:replay",
        "//hlo:element_type",
        "//hlo:module",
        "//hlo:opcode",
        "//hlo:shape",
        "//hlo/testing:parse",
        "//oracle:verdict",
        "//passes:pass",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "command_test",
    size = "small",
    srcs = ["command_test.cc"],
    deps = [
        ":command",
        "//base:shell",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "words",
    srcs = ["words.cc"],
    hdrs = ["words.h"],
    deps = [
        "//hlo:opcode",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "step",
    hdrs = ["step.h"],
    deps = [
        "//hlo:literal",
        "//hlo:module",
        "//oracle:judgement",
        "//oracle:verdict",
    ],
)

cc_library(
    name = "pipeline",
    srcs = [
        "built_in_passes.cc",
        "pass_command.cc",
    ],
    hdrs = ["pipeline.h"],
    deps = [
        ":check",
        ":command",
        ":pass_server",
        ":step",
        ":worker",
        "//base:status_macros",
        "//hlo:equality",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//hlo/text:printer",
        "//hlo/verifier",
        "//oracle:verdict",
        "//passes:pass",
        "//passes:pipeline",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "check",
    srcs = ["check.cc"],
    hdrs = ["check.h"],
    deps = [
        ":given",
        ":step",
        "//base:status_macros",
        "//hlo:module",
        "//hlo:shape",
        "//oracle",
        "//oracle:judgement",
        "//oracle:verdict",
        "//oracle/buffers",
        "//passes/analysis:cost",
        "@abseil-cpp//absl/functional:overload",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "worker",
    srcs = ["worker.cc"],
    hdrs = ["worker.h"],
    deps = [
        "//base:status_macros",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/time",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "record",
    srcs = ["record.cc"],
    hdrs = ["record.h"],
    deps = [
        ":blame",
        ":check",
        ":given",
        ":step",
        ":tally",
        "//finding",
        "//finding:folder",
        "//hlo:module",
        "//interpreter",
        "//interpreter:work",
        "//oracle",
        "//oracle:judgement",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "cause",
    srcs = ["cause.cc"],
    hdrs = ["cause.h"],
    deps = [
        ":check",
        ":given",
        ":step",
        "//hlo:literal",
        "//hlo:module",
        "//hlo/text:source_location",
        "//interpreter",
        "//interpreter/devices:arguments",
        "//interpreter/devices:topology",
        "//interpreter/library:lower",
        "//oracle:judgement",
        "//oracle:verdict",
        "//oracle/devices:explain",
        "//oracle/explain",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "pass_server",
    srcs = ["pass_server.cc"],
    hdrs = ["pass_server.h"],
    deps = [
        ":command",
        "//base:socket",
        "//base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/time",
        "@nlohmann_json//:json",
    ],
)
