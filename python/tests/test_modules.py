"""Modules as text, bytecode and protos, from Python and from the command."""

import io
import os
import subprocess
import sys
from pathlib import Path

import hlocheck
import jax
import numpy as np
import pytest

X = np.arange(20, dtype=np.float32)
LOWERED = jax.jit(lambda x: x * X).lower(X)
NEGATE = "ENTRY e { x = f32[2] parameter(0)\n ROOT y = f32[2] negate(x) }"


def bytecode() -> bytes:
    file = io.BytesIO()
    LOWERED.compiler_ir().operation.write_bytecode(file)  # type: ignore[union-attr]
    return file.getvalue()


def proto() -> bytes:
    return bytes(LOWERED.compiler_ir("hlo").as_serialized_hlo_module_proto())  # type: ignore[union-attr]


def wrapped(message: bytes) -> bytes:
    """As field 1 of another."""
    return bytes([10, len(message) & 127 | 128, len(message) >> 7]) + message


FORMATS = {
    "pasted": lambda: "\ufeffSee:\r\n```mlir\r\n" + LOWERED.as_text(debug_info=True) + "\n```",
    "bytecode": bytecode,
    "HloModuleProto": proto,
    "HloProto": lambda: wrapped(proto()),
}


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_means_the_same(kind: str) -> None:
    assert (hlocheck.run(FORMATS[kind](), X) == X * X).all()


def test_the_command_reads_stablehlo_with_its_own_python() -> None:
    Path("m.mlir").write_text(LOWERED.as_text())
    Path("wrong.mlir").write_text(LOWERED.as_text().replace("multiply", "add"))
    command = [str(Path(sys.executable).with_name("hlocheck")), "equiv", "m.mlir", "wrong.mlir"]
    done = subprocess.run(
        command, env=os.environ | {"PATH": "/usr/bin:/bin"}, capture_output=True, text=True
    )
    assert done.returncode == 1 and "miscompile" in done.stdout


def test_bad_input_is_an_error_that_says_why() -> None:
    with pytest.raises(hlocheck.Error, match="stablehlo.nonsense"):
        hlocheck.run(LOWERED.as_text().replace("multiply", "nonsense"), X)
    with pytest.raises(hlocheck.Error, match="missing.hlo: cannot read"):
        hlocheck.equiv("missing.hlo", NEGATE)
    with pytest.raises(hlocheck.Error, match=r"is f32\[2\]"):
        hlocheck.run(NEGATE, X)


def test_text_needs_nothing_but_python() -> None:
    script = f"""import hlocheck, sys
assert hlocheck.equiv({NEGATE!r}, {NEGATE.replace("negate", "abs")!r}).verdict == "miscompile"
assert not {{"jax", "numpy"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)
