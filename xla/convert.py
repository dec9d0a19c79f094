"""Prints the module on standard input as HLO text.

It may be StableHLO as text or bytecode, a serialised `jax.export.Exported`, an
HloModuleProto, or an HloProto or HloSnapshot that holds one.
"""

from __future__ import annotations

import sys

# The current folder may be a checkout of JAX.
sys.path = [folder for folder in sys.path if folder]

import os
from typing import Any

os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["JAX_ENABLE_X64"] = "1"
os.environ.pop("XLA_FLAGS", None)

from jaxlib import _jax, xla_client

BYTECODE = b"ML\xefR"
# Of a proto's field 1, if that is a string or a message.
FIRST_FIELD = b"\n"
# An HloSnapshot holds an HloProto, which holds the module.
MOST_WRAPPERS = 2

# jaxlib 0.10 moved the classes of HLO.
hlo: Any = sys.modules.get("jaxlib._hlo", _jax)


def from_stablehlo(module: bytes) -> Any:
    return _jax.mlir.mlir_module_to_xla_computation(module).get_hlo_module()


def from_export(data: bytes) -> Any:
    import jax.export

    exported = jax.export.deserialize(bytearray(data))
    if len(exported.platforms) == 1 and len(exported.module_kept_var_idx) >= len(exported.in_avals):
        return from_stablehlo(exported.mlir_module_serialized)
    # Puts back the arguments that it does not use, and chooses a platform.
    shapes = [jax.ShapeDtypeStruct(each.shape, each.dtype) for each in exported.in_avals]
    args, kwargs = jax.tree.unflatten(exported.in_tree, shapes)
    traced = jax.jit(exported.call, keep_unused=True).trace(*args, **kwargs)
    lowered = traced.lower(lowering_platforms=exported.platforms[:1])
    return from_stablehlo(lowered.as_text(debug_info=True).encode())


def first_field(proto: bytes) -> bytes:
    length = end = 0
    for end, byte in enumerate(proto[1:], start=2):
        length |= (byte & 0x7F) << 7 * (end - 2)
        if byte < 0x80:
            break
    return proto[end : end + length]


def from_proto(proto: bytes) -> Any:
    # The first field of a module is its name; that of a wrapper is a proto.
    for _ in range(MOST_WRAPPERS):
        if (inner := first_field(proto)).startswith(FIRST_FIELD):
            proto = inner
    return xla_client.XlaComputation(proto).get_hlo_module()


def read(data: bytes) -> Any:
    if data.startswith(FIRST_FIELD) and min(data) < ord("\t"):
        return from_proto(data)
    return from_export(data) if data.find(BYTECODE) > 0 else from_stablehlo(data)


def main() -> None:
    options = hlo.HloPrintOptions()
    options.print_large_constants = True
    try:
        text = read(sys.stdin.buffer.read()).to_string(options)
    except (RuntimeError, ValueError) as error:
        sys.exit(" ".join(str(error).split())[:1000])
    sys.stdout.buffer.write(text.encode())


if __name__ == "__main__":
    main()
