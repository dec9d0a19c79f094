"""Runs XLA's CPU compiler for hlocheck.

Standard input is a socket on which hlocheck passes connections. Each gets a
fork of this process, so that a crash costs no second import of jaxlib. On a
connection, each line is a request in JSON, and is answered by a line. worker.h
describes both.
"""

from __future__ import annotations

import base64
import ctypes
import json
import multiprocessing
import os
import re
import resource
import select
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

# Before the imports, which read them. No thread may run when we fork, and how
# XLA splits its loops should not depend on the machine.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["JAX_ENABLE_X64"] = "1"
os.environ.setdefault("PJRT_NPROC", "1")

import jax
import jaxlib._hlo as _hlo
import numpy as np
from jax.extend import xla as jax_xla
from jaxlib import _jax, version, xla_client

Json = dict[str, Any]

# One flag of XLA_FLAGS, whose value may be quoted.
FLAG = re.compile(r"""-[\w-]+(?:=(?:"(?:\\.|[^"])*"|'[^']*'|\S*))?""")
PRINTED_KEPT = 16 << 10


class Scratch:
    """What a compilation leaves where it outlasts a crash."""

    def __init__(self, folder: Path) -> None:
        self.dump = folder / "dump"
        self.dump.mkdir()
        self.printed = os.open(folder / "printed", os.O_CREAT | os.O_RDWR | os.O_APPEND)
        self.stage = multiprocessing.RawArray(ctypes.c_char, 16)

    def begin(self) -> None:
        for file in self.dump.iterdir():
            file.unlink()
        os.ftruncate(self.printed, 0)
        os.dup2(self.printed, sys.stderr.fileno())

    def enter(self, stage: str) -> None:
        self.stage.value = stage.encode()

    def files(self) -> dict[str, str]:
        return {file.stem: file.read_text(errors="replace") for file in self.dump.glob("*.txt")}

    def failure(self, **how: str) -> Json:
        printed = os.pread(self.printed, PRINTED_KEPT, 0).decode(errors="replace")
        stage = self.stage.value.decode()
        return {"stage": stage, "printed": printed, "files": self.files(), **how}


def to_text(module: _hlo.HloModule) -> str:
    options = _hlo.HloPrintOptions()
    options.print_large_constants = True
    text: str = module.to_string(options)
    return text


class Compiler:
    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch
        self.device = jax.devices("cpu")[0]
        self.wants_code = False
        self.optimised: bytes | None = None
        jax_xla.register_hlo_module_transformation(
            self.after_passes, name="hlocheck", platforms="cpu"
        )

    def after_passes(self, proto: bytes) -> None:
        self.optimised = proto
        if not self.wants_code:
            raise InterruptedError  # The only way to stop before code generation.
        self.scratch.enter("codegen")

    def options(self, request: Json) -> xla_client.CompileOptions:
        flags: Json = {"xla_disable_hlo_passes": ",".join(request["disabled"])}
        if request["dump"]:
            flags["xla_dump_to"] = str(self.scratch.dump)
            flags["xla_dump_hlo_pass_re"] = request["dump"]
            flags["xla_dump_large_constants"] = True
        options = xla_client.CompileOptions()
        options.env_option_overrides = [(name, value) for name, value in flags.items() if value]
        return options

    def run(self, code: _jax.LoadedExecutable, shapes: list[_hlo.Shape], data: list[str]) -> Any:
        arrays = [
            np.frombuffer(base64.b64decode(text), shape.numpy_dtype()).reshape(shape.dimensions())
            for shape, text in zip(shapes, data, strict=True)
        ]
        results = code.execute_sharded([jax.device_put(array, self.device) for array in arrays])
        return [
            base64.b64encode(np.asarray(shards[0]).tobytes()).decode()
            for shards in results.disassemble_into_single_device_arrays()
        ]

    def compile(self, request: Json) -> Json:
        self.wants_code = "inputs" in request
        self.optimised = None
        self.scratch.enter("import")
        # XLA writes no dump file whose name would be too long.
        text = re.sub(r"\A(HloModule [^\s,]{40})[^\s,]+", r"\1", request["module"])
        proto = _hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto()
        stablehlo = _jax.mlir.hlo_to_stablehlo(proto)
        self.scratch.enter("passes")
        try:
            code = self.device.client.compile_and_load(
                stablehlo, [self.device], self.options(request)
            )
        except jax.errors.JaxRuntimeError:
            if self.wants_code or self.optimised is None:
                raise
            last = _hlo.HloModule.from_serialized_hlo_module_proto(self.optimised)
            return {"files": self.scratch.files(), "last": to_text(last)}
        self.scratch.enter("run")
        shapes = _hlo.XlaComputation(proto).program_shape().parameter_shapes()
        return {
            "files": self.scratch.files(),
            "last": to_text(code.hlo_modules()[0]),
            "results": [self.run(code, shapes, data) for data in request["inputs"]],
        }


def send(connection: socket.socket, message: Json) -> None:
    connection.sendall(json.dumps(message).encode() + b"\n")


def answer(connection: socket.socket, scratch: Scratch) -> None:
    scratch.begin()
    compiler = Compiler(scratch)
    for line in connection.makefile("rb"):
        request = json.loads(line)
        scratch.begin()
        signal.setitimer(signal.ITIMER_REAL, request["seconds"])
        try:
            reply = compiler.compile(request)
        except (RuntimeError, ValueError, TypeError) as error:
            reply = scratch.failure(error=str(error))
        signal.setitimer(signal.ITIMER_REAL, 0)
        send(connection, reply)


def watch(connection: socket.socket) -> None:
    """Has another process answer, and speaks for it if it dies."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with tempfile.TemporaryDirectory(prefix="hlocheck-") as folder:
        scratch = Scratch(Path(folder))
        child = multiprocessing.get_context("fork").Process(
            target=answer, args=(connection, scratch)
        )
        child.start()
        events = select.poll()
        events.register(child.sentinel)
        events.register(connection, select.POLLRDHUP)
        hung_up = connection.fileno() in dict(events.poll())
        if hung_up:
            child.kill()
        child.join()
        if hung_up:
            return
        status = child.exitcode or 0
        if status == -signal.SIGALRM:
            death = "did not finish in time"
        elif status < 0:
            death = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            death = f"exited with status {status}"
        send(connection, scratch.failure(death=death))


def flags_without_dumps() -> str:
    """XLA_FLAGS, or the file that it names, less what would change the dump that we read."""
    text = os.environ.get("XLA_FLAGS", "").strip()
    if text and not text.startswith("-"):
        text = Path(text).read_text()
    return " ".join(flag for flag in FLAG.findall(text) if not flag.startswith("--xla_dump"))


def main() -> None:
    os.environ["XLA_FLAGS"] = flags_without_dumps()
    # Ctrl-C is for hlocheck to act on. We end when it does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    control = socket.socket(fileno=sys.stdin.fileno())
    send(control, {"version": version.__version__, "flags": os.environ["XLA_FLAGS"]})
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as connection:
            if os.fork() == 0:
                try:
                    watch(connection)
                finally:
                    os._exit(0)


if __name__ == "__main__":
    main()
