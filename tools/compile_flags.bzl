"""The flags with which Bazel compiles C++, for rules that run clang themselves."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")

def compile_flags(ctx, toolchain, context):
    """Returns them for a CompilationContext. The rule needs the `cpp` fragment."""
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    return cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = ACTION_NAMES.cpp_compile,
        variables = cc_common.create_compile_variables(
            cc_toolchain = toolchain,
            feature_configuration = features,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
            include_directories = context.includes,
            quote_include_directories = context.quote_includes,
            system_include_directories = context.system_includes,
            preprocessor_defines = depset(transitive = [context.defines, context.local_defines]),
            use_pic = toolchain.needs_pic_for_dynamic_libraries(feature_configuration = features),
        ),
    )

def tidy_tools(toolchain):
    """Returns the folder of clang-tidy's programs, and the flags that they need.

    They are installed apart from the compiler, so they are told where its library is.
    """
    prefix = toolchain.compiler_executable.removesuffix("/bin/clang")
    return prefix + "/tidy/bin", ["--gcc-toolchain=" + prefix, "--target=x86_64-conda-linux-gnu"]
