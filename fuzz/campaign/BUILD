load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "campaign",
    srcs = ["campaign.cc"],
    hdrs = ["campaign.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":plan",
        ":probe",
        ":results",
        ":schedule",
        ":store",
        ":triage",
        "//base:status_macros",
        "//base:wording",
        "//check:worker",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":shard",
        ":signature",
        "//base:digest",
        "//base:random",
        "//base:version",
        "//check",
        "//check:given",
        "//check:pipeline",
        "//fuzz/generator",
        "//hlo:module",
        "//oracle:judgement",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

cc_library(
    name = "results",
    srcs = ["results.cc"],
    hdrs = ["results.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":counts",
        ":faults",
        ":plan",
        ":records",
        ":suppressions",
        "//base:files",
        "//base:status_macros",
        "//base:wording",
        "//finding",
        "//finding:folder",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "counts",
    srcs = ["counts.cc"],
    hdrs = ["counts.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        "//check:tally",
        "//hlo:element_type",
        "//hlo:module",
        "//hlo:opcode",
    ],
)

cc_library(
    name = "faults",
    srcs = ["faults.cc"],
    hdrs = ["faults.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":signature",
        "//finding",
        "//fuzz/reducer:specimen",
        "//hlo/text:parser",
        "//oracle:verdict",
    ],
)

cc_library(
    name = "shrink",
    srcs = ["shrink.cc"],
    hdrs = ["shrink.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        "//base:status_macros",
        "//check",
        "//check:blame",
        "//check:given",
        "//check:pipeline",
        "//check:words",
        "//finding",
        "//fuzz/reducer",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/verifier:xla_rules",
        "//interpreter",
        "//oracle",
        "//oracle:judgement",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/time",
    ],
)

cc_library(
    name = "batch",
    srcs = ["batch.cc"],
    hdrs = ["batch.h"],
    deps = [
        ":counts",
        ":faults",
        ":plan",
        ":suppressions",
        "//base:status_macros",
        "//check",
        "//check:blame",
        "//check:pipeline",
        "//check:worker",
        "//finding:folder",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "changes",
    srcs = ["changes.cc"],
    hdrs = ["changes.h"],
    deps = [
        "//hlo:module",
        "//hlo/text:attribute_table",
        "//hlo/text:printer",
        "//interpreter/devices:topology",
        "//oracle/match:correspondence",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "probe",
    srcs = ["probe.cc"],
    hdrs = ["probe.h"],
    deps = [
        ":plan",
        "//base:status_macros",
        "//check",
        "//hlo/text:load",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/time",
    ],
)

cc_library(
    name = "records",
    srcs = ["records.cc"],
    hdrs = ["records.h"],
    deps = [
        ":batch",
        ":counts",
        ":plan",
        ":suppressions",
        "//base:status_macros",
        "//base:version",
        "//check:tally_json",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "schedule",
    srcs = ["schedule.cc"],
    hdrs = ["schedule.h"],
    deps = [
        ":batch",
        ":faults",
        ":plan",
        ":records",
        "//base:status_macros",
        "//check:worker",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/time",
    ],
)

cc_library(
    name = "store",
    srcs = ["store.cc"],
    hdrs = ["store.h"],
    deps = [
        ":plan",
        ":records",
        ":results",
        "//base:files",
        "//base:status_macros",
        "//finding:folder",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "triage",
    srcs = ["triage.cc"],
    hdrs = ["triage.h"],
    deps = [
        ":batch",
        ":faults",
        ":plan",
        ":shrink",
        ":suppressions",
        "//base:status_macros",
        "//check:worker",
        "//finding",
        "//finding:folder",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_test(
    name = "faults_test",
    srcs = ["faults_test.cc"],
    deps = [
        ":faults",
        ":suppressions",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "campaign_test",
    srcs = ["campaign_test.cc"],
    deps = [
        ":campaign",
        ":crash_triage",
        ":merge",
        ":suppressions",
        "//base:files",
        "//check:given",
        "//check:worker",
        "//finding:folder",
        "//hlo/testing:parse",
        "//oracle",
        "//passes/rules:rule",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "crash_triage",
    srcs = ["crash_triage.cc"],
    hdrs = ["crash_triage.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":faults",
        ":merge",
        ":shrink",
        "//base:status_macros",
        "//check",
        "//check:blame",
        "//check:pipeline",
        "//check:worker",
        "//finding:folder",
        "//hlo:module",
        "//hlo/text:printer",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":changes",
        "//check:words",
        "//finding",
        "//hlo/text:parser",
        "//interpreter/devices:topology",
        "//oracle:first_fault",
        "//oracle:verdict",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "shard",
    srcs = ["shard.cc"],
    hdrs = ["shard.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "merge",
    srcs = ["merge.cc"],
    hdrs = ["merge.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":results",
        ":shard",
        "//base:status_macros",
        "//base:wording",
        "//finding",
        "//finding:folder",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "suppressions",
    srcs = ["suppressions.cc"],
    hdrs = ["suppressions.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":counts",
        ":signature",
        "//base:files",
        "//base:status_macros",
        "//base:utf8",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "baseline",
    srcs = ["baseline.cc"],
    hdrs = ["baseline.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":counts",
        ":faults",
        ":merge",
        ":shrink",
        "//base:status_macros",
        "//check",
        "//check:pipeline",
        "//finding",
        "//oracle:judgement",
        "@abseil-cpp//absl/status:statusor",
    ],
)
