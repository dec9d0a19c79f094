load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "main",
    srcs = ["main.cc"],
    visibility = ["//:__pkg__"],
    deps = [
        ":command_line",
        ":outcome",
        "//interpreter:allocator",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        ":analyze_command",
        ":audit_command",
        ":check_command",
        ":commands",
        ":equiv_command",
        ":flag_set",
        ":fuzz_command",
        ":generate_command",
        ":opt_command",
        ":outcome",
        ":overwriting",
        ":passes_command",
        ":reduce_command",
        ":report_command",
        ":run_command",
        ":suggest",
        ":verify_command",
        "//base:shell",
        "//base:status_macros",
        "//base:version",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@cli11",
    ],
)

cc_library(
    name = "commands",
    hdrs = ["commands.h"],
    deps = [
        ":flag_set",
        ":outcome",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "flag_set",
    srcs = ["flag_set.cc"],
    hdrs = ["flag_set.h"],
    deps = [
        "@abseil-cpp//absl/log:check",
        "@abseil-cpp//absl/status",
    ],
)

cc_library(
    name = "overwriting",
    srcs = ["overwriting.cc"],
    hdrs = ["overwriting.h"],
    deps = [
        "//base:files",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "flags",
    srcs = ["flags.cc"],
    hdrs = ["flags.h"],
    deps = [
        ":flag_set",
        ":suggest",
        "//base:status_macros",
        "//check",
        "//check:command",
        "//check:step",
        "//hlo/text:parse_limits",
        "//interpreter",
        "//oracle:judgement",
        "//oracle:verdict",
        "//passes:pass",
        "//passes:registry",
        "//xla",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "generator_flags",
    srcs = ["generator_flags.cc"],
    hdrs = ["generator_flags.h"],
    deps = [
        ":flag_set",
        ":suggest",
        "//base:status_macros",
        "//check:corpus",
        "//fuzz/generator",
        "//hlo:element_type",
        "//hlo:opcode",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//xla",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "outcome",
    srcs = ["outcome.cc"],
    hdrs = ["outcome.h"],
    deps = [
        ":terminal",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "suggest",
    srcs = ["suggest.cc"],
    hdrs = ["suggest.h"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "summary",
    srcs = ["summary.cc"],
    hdrs = ["summary.h"],
    deps = [
        ":outcome",
        ":terminal",
        "//base:wording",
        "//check:tally",
        "//check:tally_json",
        "//finding",
        "//finding:json",
        "//finding:text",
        "//oracle:verdict",
        "//report:escape",
        "//report:facts",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "terminal",
    srcs = ["terminal.cc"],
    hdrs = ["terminal.h"],
    deps = [
        "//base:utf8",
        "//oracle:verdict",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "analyze_command",
    srcs = ["analyze_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":terminal",
        "//base:status_macros",
        "//base:wording",
        "//hlo:module",
        "//hlo:opcode",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//passes/analysis:cost",
        "//passes/analysis:points_to",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "check_command",
    srcs = ["check_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":report_output",
        ":summary",
        ":terminal",
        "//base:status_macros",
        "//check",
        "//check:blame",
        "//check:given",
        "//check:step",
        "//check:tally",
        "//finding:folder",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//oracle:judgement",
        "//oracle:verdict",
        "//report:facts",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "equiv_command",
    srcs = ["equiv_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":summary",
        ":terminal",
        "//base:files",
        "//base:status_macros",
        "//check:given",
        "//finding",
        "//finding:folder",
        "//finding:json",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//hlo/text:printer",
        "//oracle",
        "//oracle:judgement",
        "//oracle:verdict",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "fuzz_command",
    srcs = ["fuzz_command.cc"],
    deps = [
        ":campaign_summary",
        ":commands",
        ":flag_set",
        ":flags",
        ":generator_flags",
        ":outcome",
        ":report_output",
        ":terminal",
        "//base:files",
        "//base:status_macros",
        "//base:wording",
        "//finding:folder",
        "//fuzz/campaign",
        "//fuzz/campaign:plan",
        "//hlo/text:parse_limits",
        "//oracle:judgement",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "reduce_command",
    srcs = ["reduce_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":summary",
        ":terminal",
        "//base:shell",
        "//base:status_macros",
        "//base:wording",
        "//check",
        "//check:given",
        "//finding:folder",
        "//finding:json",
        "//fuzz/campaign:faults",
        "//fuzz/campaign:guard",
        "//fuzz/campaign:shrink",
        "//fuzz/reducer",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//oracle:judgement",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "report_command",
    srcs = ["report_command.cc"],
    deps = [
        ":campaign_summary",
        ":commands",
        ":flag_set",
        ":outcome",
        ":report_output",
        ":terminal",
        "//base:status_macros",
        "//fuzz/campaign:results",
        "//report:bug_report",
        "@abseil-cpp//absl/status:statusor",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "campaign_summary",
    srcs = ["campaign_summary.cc"],
    hdrs = ["campaign_summary.h"],
    deps = [
        ":outcome",
        ":summary",
        ":terminal",
        "//base:wording",
        "//fuzz/campaign:results",
        "//report:facts",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "generate_command",
    srcs = ["generate_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":generator_flags",
        ":outcome",
        ":terminal",
        "//base:files",
        "//base:random",
        "//base:status_macros",
        "//base:wording",
        "//fuzz/generator",
        "//hlo/text:parse_limits",
        "//hlo/text:printer",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "opt_command",
    srcs = ["opt_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":terminal",
        "//base:status_macros",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//hlo/text:printer",
        "//passes:pass",
        "//passes:pipeline",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "passes_command",
    srcs = ["passes_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":terminal",
        "//base:status_macros",
        "//check",
        "//oracle:verdict",
        "//passes:pass",
        "//passes:registry",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "run_command",
    srcs = ["run_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":terminal",
        "//base:status_macros",
        "//base:wording",
        "//check:given",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:shape",
        "//hlo/numpy",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//interpreter",
        "//oracle:judgement",
        "//oracle/sampling:inputs",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "verify_command",
    srcs = ["verify_command.cc"],
    deps = [
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":terminal",
        "//base:status_macros",
        "//base:wording",
        "//hlo:module",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//hlo/text:parser",
        "//hlo/verifier",
        "//hlo/verifier:xla_rules",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_test(
    name = "text_test",
    size = "small",
    srcs = ["text_test.cc"],
    deps = [
        ":suggest",
        ":terminal",
        "//base:wording",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "audit_command",
    srcs = ["audit_command.cc"],
    deps = [
        ":audit_facts",
        ":commands",
        ":flag_set",
        ":flags",
        ":outcome",
        ":report_output",
        ":summary",
        ":terminal",
        "//audit",
        "//base:status_macros",
        "//base:wording",
        "//finding:folder",
        "//finding:json",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "report_output",
    srcs = ["report_output.cc"],
    hdrs = ["report_output.h"],
    deps = [
        ":flag_set",
        ":outcome",
        ":terminal",
        "//base:status_macros",
        "//passes:registry",
        "//report:facts",
        "//report:report_file",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_library(
    name = "audit_facts",
    srcs = ["audit_facts.cc"],
    hdrs = ["audit_facts.h"],
    deps = [
        "//audit",
        "//check:tally",
        "//hlo/text:load",
        "//hlo/text:parse_limits",
        "//passes/analysis:cost",
        "//report:facts",
        "@abseil-cpp//absl/strings",
    ],
)
