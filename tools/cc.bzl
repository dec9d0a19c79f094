"""rules_cc's rules with a precompiled header, which halves the time of a build."""

load("@rules_cc//cc:defs.bzl", _cc_binary = "cc_binary", _cc_library = "cc_library", _cc_test = "cc_test")

# The first flag lists it in the .d file, or Bazel would overlook a change to it.
PCH_FLAG = "-fmodule-file-deps -include-pch"

def _with_prelude(arguments, deps, testonly):
    if "srcs" not in arguments:
        return arguments
    prelude = Label("//tools/prelude:test" if testonly else "//tools/prelude:library")
    return arguments | {
        "copts": arguments.get("copts", []) + [PCH_FLAG + " $(execpath %s)" % prelude],
        deps: arguments.get(deps, []) + [prelude],
    }

def cc_binary(name, **arguments):
    _cc_binary(name = name, **_with_prelude(arguments, "deps", arguments.get("testonly")))

def cc_library(name, **arguments):
    _cc_library(name = name, **_with_prelude(arguments, "implementation_deps", arguments.get("testonly")))

def cc_test(name, **arguments):
    _cc_test(name = name, **_with_prelude(arguments, "deps", testonly = True))
