"""Precompiles a library's one header, with the flags of the build at hand."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain")
load("//tools:compile_flags.bzl", "compile_flags", "tidy_tools")

def _impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    context = ctx.attr.library[CcInfo].compilation_context
    [header] = context.direct_public_headers
    pch = ctx.actions.declare_file(ctx.label.name + ".pch")
    compiler, flags = toolchain.compiler_executable, []
    if ctx.attr.for_tidy:
        folder, flags = tidy_tools(toolchain)
        compiler = folder + "/clang-22"
        flags.append("-DHLOCHECK_FOR_TIDY")
    ctx.actions.run(
        executable = compiler,
        arguments = compile_flags(ctx, toolchain, context) + flags + [
            "-fpch-instantiate-templates",
            "-Xclang",
            "-fno-pch-timestamp",
            "-xc++-header",
            header.path,
            "-o" + pch.path,
        ],
        # It records its headers' paths, which must hold in every sandbox.
        env = {"PWD": "/proc/self/cwd"},
        inputs = context.headers,
        outputs = [pch],
        mnemonic = "Precompile",
    )
    with_pch = cc_common.merge_compilation_contexts(compilation_contexts = [
        context,
        cc_common.create_compilation_context(headers = depset([pch])),
    ])
    return [DefaultInfo(files = depset([pch])), CcInfo(compilation_context = with_pch)]

precompiled_header = rule(
    implementation = _impl,
    attrs = {
        "for_tidy": attr.bool(doc = "Whether clang-tidy, which is another version of clang, reads it."),
        "library": attr.label(providers = [CcInfo]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)
