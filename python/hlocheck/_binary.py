"""Finds the hlocheck binary, runs it, and reads its JSON."""

from __future__ import annotations

import contextlib
import importlib.util
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen  # Under --hlocheck, a test may have mocked subprocess.Popen.
from typing import Any

Json = dict[str, Any]
FilePath = str | os.PathLike[str]

# Exit statuses.
OK, FINDING, BAD_INPUT, COULD_NOT_CHECK = range(4)

# In seconds. A terminal sends its Ctrl-C to the binary too, and a second one would lose its answer.
_TIME_TO_NOTICE = 0.5
_TIME_TO_STOP = 10


class Error(Exception):
    """hlocheck could not start on the work, as with a malformed module or a wrong option."""


@dataclass(frozen=True)
class Answer:
    status: int
    json: Json


def path() -> Path:
    binary = os.environ.get("HLOCHECK_BINARY") or Path(__file__).parent / "_bundle/bin/hlocheck"
    if not os.path.isfile(binary):
        raise Error(f"there is no {binary}; install the wheel, or set HLOCHECK_BINARY")
    return Path(binary)


def environment() -> dict[str, str]:
    """Ours, with this Python as the one that has jaxlib."""
    variables = dict(os.environ)
    if importlib.util.find_spec("jaxlib"):
        variables.setdefault("HLOCHECK_PYTHON", sys.executable)
    return variables


def flags(**options: object) -> list[str]:
    """The words of the options that are set: `ops=["a", "b"]` is `--ops=a,b`."""
    words = []
    for name, value in options.items():
        if value is not None:
            is_list = isinstance(value, (list, tuple, set))
            text = ",".join(value) if is_list else value  # type: ignore[arg-type]
            if text == "":
                raise Error(f"{name}= is empty")
            words.append(f"--{name.replace('_', '-')}={text}")
    return words


def words(given: Iterable[str] | None) -> list[str]:
    """The user's own flags, as words or as one line."""
    return shlex.split(given) if isinstance(given, str) else list(given or ())


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hlocheck-") as folder:
        yield Path(folder)


def _stop(process: Popen[bytes]) -> bytes:
    """What an interrupted binary has to say."""
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_TIME_TO_NOTICE)[0]
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_TIME_TO_STOP)[0]
        return b""
    finally:
        process.kill()


def call(
    words: Sequence[FilePath],
    scratch: Path,
    variables: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Answer:
    """Runs a command. The answer names the files in `scratch` without their folder."""

    def decode(output: bytes) -> Json:
        text = output.decode(errors="replace").replace(f"{scratch}/", "")
        with contextlib.suppress(ValueError):
            return dict(json.loads(text))
        return {}

    with Popen(
        [path(), *words, "--json"],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**environment(), **(variables or {}), "HLOCHECK_PARENT": str(os.getpid())},
    ) as process:
        try:
            output, printed = process.communicate()
        except KeyboardInterrupt:
            print(decode(_stop(process)).get("text", ""), end="", file=sys.stderr)
            raise
        except BaseException:
            process.kill()
            raise
    answer = decode(output)
    if "error" in answer:
        raise Error(answer["error"])
    if not answer or process.returncode not in (OK, FINDING, COULD_NOT_CHECK):
        last_words = printed.decode(errors="replace").strip()
        raise Error(f"hlocheck ended with status {process.returncode}\n{last_words}".strip())
    return Answer(process.returncode, answer)
