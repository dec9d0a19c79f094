load("//tools:cc.bzl", "cc_binary", "cc_library")

exports_files([
    ".clang-tidy",
    "README.md",
])

cc_binary(
    name = "hlocheck",
    visibility = ["//visibility:public"],
    deps = ["//cli:main"],
)

# What other workspaces may use: see docs/testing-a-pass.md.
cc_library(
    name = "api",
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/builder",
        "//hlo/text:load",
        "//hlo/text:printer",
        "//interpreter",
        "//oracle",
        "//passes/rules:rule",
    ],
)

# The layers. Each folder is visible to the groups above it and no other.
package_group(
    name = "above_fuzz",
    packages = [
        "//",
        "//cli/...",
        "//fuzz/...",
        "//report/...",
        "//tests/...",
    ],
)

package_group(
    name = "above_check",
    includes = [":above_fuzz"],
    packages = [
        "//audit/...",
        "//check/...",
        "//xla/...",
    ],
)

package_group(
    name = "above_oracle",
    includes = [":above_check"],
    packages = ["//finding/..."],
)

package_group(
    name = "above_interpreter",
    includes = [":above_oracle"],
    packages = [
        "//interpreter/...",
        "//oracle/...",
        "//passes/...",
    ],
)

package_group(
    name = "above_hlo",
    includes = [":above_interpreter"],
    packages = [
        "//base/...",
        "//hlo/...",
    ],
)
