load("//tools:cc.bzl", "cc_library", "cc_test")

cc_library(
    name = "facts",
    hdrs = ["facts.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        "//check:tally",
        "//finding",
        "//fuzz/campaign:baseline",
        "//fuzz/campaign:counts",
        "//fuzz/campaign:results",
        "//oracle:verdict",
        "//passes:pass",
    ],
)

cc_library(
    name = "report_file",
    srcs = ["report_file.cc"],
    hdrs = ["report_file.h"],
    visibility = ["//:above_fuzz"],
    deps = [
        ":facts",
        ":model",
        ":render",
        "//base:files",
        "//base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "bug_report",
    srcs = ["bug_report.cc"],
    hdrs = ["bug_report.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        ":json",
        ":render",
        "//base:version",
        "//base:wording",
        "//finding",
        "//finding:replay",
        "//finding:text",
        "//xla:script",
        "@abseil-cpp//absl/status:statusor",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "answer",
    srcs = ["answer.cc"],
    hdrs = ["answer.h"],
    deps = [
        ":facts",
        ":pass_status",
        "//base:wording",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

cc_library(
    name = "escape",
    srcs = ["escape.cc"],
    hdrs = ["escape.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        "//base:utf8",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "finding_model",
    srcs = ["finding_model.cc"],
    hdrs = ["finding_model.h"],
    deps = [
        ":json",
        "//base:wording",
        "//finding",
        "//finding:json",
        "//finding:text",
        "//fuzz/campaign:signature",
        "//report/finding:illustration",
        "//report/finding:witness",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "json",
    hdrs = ["json.h"],
    deps = ["@nlohmann_json//:json"],
)

cc_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    deps = [
        ":answer",
        ":facts",
        ":finding_model",
        ":json",
        ":pass_status",
        "//base:version",
        "//finding:json",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "render",
    srcs = ["render.cc"],
    hdrs = ["render.h"],
    deps = [
        ":escape",
        ":json",
        ":templates",
        "//base:wording",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@inja",
        "@nlohmann_json//:json",
    ],
)

cc_library(
    name = "pass_status",
    srcs = ["pass_status.cc"],
    hdrs = ["pass_status.h"],
    deps = [
        ":facts",
        "//check:pipeline",
        "//check:tally",
        "//fuzz/campaign:results",
        "//fuzz/campaign:suppressions",
        "//oracle:verdict",
    ],
)

cc_library(
    name = "templates",
    srcs = ["templates.cc"],
    hdrs = ["templates.h"],
    textual_hdrs = ["templates.inc"],
    deps = ["@abseil-cpp//absl/log"],
)

cc_test(
    name = "escape_test",
    size = "small",
    srcs = ["escape_test.cc"],
    deps = [
        ":escape",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "pass_status_test",
    size = "small",
    srcs = ["pass_status_test.cc"],
    deps = [
        ":answer",
        ":pass_status",
        "@googletest//:gtest_main",
    ],
)

# The name and the text of each template, as C++.
genrule(
    name = "templates_inc",
    srcs = glob(["templates/*"]),
    outs = ["templates.inc"],
    cmd = """
        for file in $(SRCS); do
          printf '{"%s", R"template(' "$${file##*/}"
          cat "$$file"
          echo ')template"},'
        done > $@
    """,
)
