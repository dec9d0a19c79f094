"""The flags that say whose passes to run: XLA's, or a Python function."""

from __future__ import annotations

import contextlib
import functools
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hlocheck import _binary, _server
from hlocheck._binary import FilePath

# From HLO text to HLO text.
Pass = Callable[[str], str]
# A function, the names of some of XLA's passes, or None for all of them.
Passes = Pass | Sequence[str] | None


def _definition(function: Pass) -> object:
    while isinstance(function, functools.partial):
        function = function.func
    return function if hasattr(function, "__qualname__") else type(function)


def name_of(passes: Passes) -> str:
    """Empty for XLA's passes, which have their own."""
    return str(getattr(_definition(passes), "__name__", "")) if callable(passes) else ""


def _command_of(function: Pass) -> str:
    """What a finding replays. One that is not importable, such as a partial, is in brackets."""
    definition = _definition(function)
    name = getattr(definition, "__qualname__", "")
    name = name if definition is function else f"<{name}>"
    return shlex.join(["hlocheck-pass", f"{definition.__module__}:{name}"])


@contextlib.contextmanager
def running(passes: Passes, target: FilePath | None, scratch: Path) -> Iterator[list[str]]:
    if not callable(passes):
        names = passes if passes is None or isinstance(passes, str) else list(passes)
        yield ["--xla", *_binary.flags(passes=names, target=None if target == "cpu" else target)]
        return
    with _server.serving(passes, scratch / "socket") as socket:
        yield _binary.flags(pass_cmd=_command_of(passes), pass_socket=socket)
