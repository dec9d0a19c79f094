load("//tools:cc.bzl", "cc_library", "cc_test")

package(default_visibility = ["//oracle:__subpackages__"])

cc_library(
    name = "verdict",
    srcs = ["verdict.cc"],
    hdrs = ["verdict.h"],
    visibility = ["//:above_interpreter"],
)

cc_library(
    name = "judgement",
    hdrs = ["judgement.h"],
    visibility = ["//:above_interpreter"],
    deps = [
        ":verdict",
        "//hlo:literal",
        "//hlo:module",
        "//hlo:shape",
        "//interpreter",
    ],
)

cc_library(
    name = "interface",
    srcs = ["interface.cc"],
    hdrs = ["interface.h"],
    deps = [
        ":judgement",
        "//hlo:module",
        "//interpreter/devices:shards",
        "//interpreter/devices:topology",
        "//interpreter/library:layouts",
        "//interpreter/library:lower",
        "@abseil-cpp//absl/strings",
    ],
)

cc_library(
    name = "oracle",
    srcs = ["oracle.cc"],
    hdrs = ["oracle.h"],
    visibility = ["//:above_interpreter"],
    deps = [
        ":interface",
        ":judgement",
        ":narrow_products",
        "//hlo:module",
        "//hlo/verifier",
        "//interpreter",
        "//interpreter:work",
        "//interpreter/devices:arguments",
        "//interpreter/devices:signature",
        "//interpreter/devices:topology",
        "//interpreter/library:lower",
        "//oracle/devices:partitioning",
        "//oracle/devices:plain_pair",
        "//oracle/devices:waits",
        "//oracle/match:matcher",
        "//oracle/regions",
        "//oracle/regions:probes",
        "//oracle/sampling",
        "//oracle/sampling/compare",
        "//oracle/solver",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

cc_test(
    name = "oracle_test",
    size = "small",
    srcs = ["oracle_test.cc"],
    deps = [
        ":oracle",
        "//hlo/testing:parse",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_test(
    name = "regions_test",
    srcs = ["regions_test.cc"],
    deps = [
        ":oracle",
        "//hlo/testing:parse",
        "//hlo/text:printer",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest_main",
    ],
)

cc_library(
    name = "narrow_products",
    srcs = ["narrow_products.cc"],
    hdrs = ["narrow_products.h"],
    deps = [
        ":judgement",
        "//hlo:literal",
        "//hlo:module",
        "//hlo/builder",
        "//interpreter",
        "//oracle/enclosure",
        "//oracle/sampling",
    ],
)

cc_library(
    name = "first_fault",
    srcs = ["first_fault.cc"],
    hdrs = ["first_fault.h"],
    visibility = ["//fuzz/campaign:__pkg__"],
    deps = [
        ":interface",
        ":judgement",
        "//hlo:module",
        "//hlo/verifier",
        "//interpreter/library:lower",
        "//oracle/devices:partitioning",
        "//oracle/match:matcher",
        "//oracle/regions",
    ],
)
