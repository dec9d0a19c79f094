"""A program as the binary takes it: a module's file, an input and ranges."""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hlocheck import _arrays
from hlocheck._binary import Error

Ranges = Mapping[Any, tuple[float, float]]


@dataclass(frozen=True)
class Call:
    """The arguments that the user gave for a program."""

    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    static_argnums: tuple[int, ...] = ()
    static_argnames: tuple[str, ...] = ()


@dataclass(frozen=True)
class Witness:
    """An input that shows a finding, to be used as `f(*witness.args, **witness.kwargs)`."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def is_module(program: object) -> bool:
    return isinstance(program, (str, bytes, bytearray, os.PathLike))


def _serialised_export(module: Any) -> bytearray | None:
    """Of the formats, only that of `jax.export` begins with a small 32-bit number."""
    if isinstance(module, (bytes, bytearray)):
        return bytearray(module) if module[1:4] == bytes(3) else None
    if not os.path.isfile(module):
        return None
    with open(module, "rb") as file:
        start = file.read(4)
        return bytearray(start + file.read()) if start[1:] == bytes(3) else None


class Program:
    """A module as text, bytes or a file. Its arguments are arrays, in order or by name."""

    def __init__(self, module: Any, call: Call, name: str = "module") -> None:
        self.module = module
        self.call = call
        self.name = name
        # What the program asks of XLA, beside XLA_FLAGS.
        self.xla_flags: list[str] = []
        # The Python functions that it calls.
        self.callbacks: list[object] = []

    def write(self, folder: Path, suffix: str = "") -> Path:
        module = self.module
        # Any module has a bracket.
        if isinstance(module, os.PathLike) or (
            isinstance(module, str) and (os.path.exists(module) or "(" not in module)
        ):
            return Path(module).absolute()
        file = folder / f"{self.name}{suffix}.hlo"
        file.write_bytes(module.encode() if isinstance(module, str) else module)
        return file

    def write_input(self, folder: Path) -> Path | None:
        """None if there are no values, and inputs are only generated."""
        if not self.call.args and not self.call.kwargs:
            return None
        if self.call.args and self.call.kwargs:
            names = ", ".join(self.call.kwargs)
            raise TypeError(f"a module takes arrays in order or by name, and {names} is no option")
        return _arrays.save(folder / "args.npz", self.call.args, dict(self.call.kwargs))

    def write_result(self, folder: Path, result: Any) -> Path:
        arrays = result if isinstance(result, (tuple, list)) else [result]
        return _arrays.save(folder / "observed.npz", arrays)

    def parameters_of(self, key: Any) -> Sequence[object]:
        """The module's parameters that a key of `ranges` stands for."""
        return [key]

    def range_flags(self, ranges: Ranges | None) -> list[str]:
        return [
            f"--range={parameter}={float(low)!r}:{float(high)!r}"
            for key, (low, high) in (ranges or {}).items()
            for parameter in self.parameters_of(key)
        ]

    def witness(self, arrays: list[Any]) -> Witness | None:
        return Witness(tuple(arrays), {})

    def result(self, arrays: list[Any]) -> Any:
        return arrays[0] if len(arrays) == 1 else tuple(arrays)

    def output_name(self, number: int) -> str | None:
        """What the user calls that output of the module."""
        return None

    def pytrees(self) -> tuple[Any, Any] | None:
        """Of the arguments and of the result, where they are known."""
        data = _serialised_export(self.module)
        if data is None or not importlib.util.find_spec("jax"):
            return None
        import jax.export

        try:
            exported = jax.export.deserialize(data)
        except Exception as error:
            raise Error(f"jax.export cannot read the module: {error}") from error
        return exported.in_tree, exported.out_tree

    def how_it_differs(self, other: Program) -> str | None:
        """What keeps `other` from standing for this, although their modules do not show it."""
        if (mine := self.pytrees()) and (theirs := other.pytrees()):
            for what, old, new in zip(("arguments are", "result is"), mine, theirs, strict=True):
                if old != new:
                    return f"the {what} {old} before, and {new} after"
        return None
