"""Runs XLA for hlocheck: for the CPU, or for the GPU that the argument describes.

Standard input is a socket on which hlocheck passes connections. Each gets a
fork of this process, so that a crash costs no second import of jaxlib. On a
connection, each line is a request in JSON, and is answered by a line. worker.h
describes both.
"""

from __future__ import annotations

import sys

# The current folder may be a checkout of JAX.
sys.path = [folder for folder in sys.path if folder]

import base64
import ctypes
import importlib.util
import json
import multiprocessing
import os
import re
import resource
import select
import shutil
import signal
import socket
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
import jax.extend
import numpy as np
from jaxlib import _jax, utils, version, xla_client

# Before jaxlib 0.10 these classes were in _jax, and XLA called nobody back after its passes.
_hlo: Any = sys.modules.get("jaxlib._hlo", _jax)
CALLS_BACK = hasattr(getattr(jax.extend, "xla", None), "register_hlo_module_transformation")
READS_STACK_FRAMES = version.__version_info__ >= (0, 9)

Json = dict[str, Any]

# One flag of XLA_FLAGS, whose value may be quoted.
FLAG = re.compile(r"""-[\w-]+(?:=(?:"(?:\\.|[^"])*"|'[^']*'|\S*))?""")
# The tables of source lines, and what refers to them.
STACK_FRAMES = re.compile(
    r"^(FileNames|FunctionNames|FileLocations|StackFrames)\n(\d+ .*\n)*|stack_frame_id=\d+",
    re.MULTILINE,
)
PRINTED_KEPT = 16 << 10
HOOK = "apply-xla-transforms"
TARGET = sys.argv[1]


class Scratch:
    """What a compilation leaves where it outlasts a crash."""

    def __init__(self, folder: Path) -> None:
        self.dump = folder / "dump"
        self.dump.mkdir()
        self.printed = os.open(folder / "printed", os.O_CREAT | os.O_RDWR | os.O_APPEND)
        self.stage = multiprocessing.RawArray(ctypes.c_char, 16)

    def begin(self) -> None:
        shutil.rmtree(self.dump)
        self.dump.mkdir()
        os.ftruncate(self.printed, 0)
        os.dup2(self.printed, sys.stderr.fileno())

    def enter(self, stage: str) -> None:
        self.stage.value = stage.encode()

    def files(self) -> dict[str, str]:
        # A GPU's autotuner dumps its trials as later modules.
        first = next(self.dump.glob("*.before_optimizations.txt"), Path("*"))
        own = self.dump.glob(first.name.split(".")[0] + ".*.txt")
        return {file.stem: file.read_text(errors="replace") for file in own}

    def failure(self, **how: str) -> Json:
        printed = os.pread(self.printed, PRINTED_KEPT, 0).decode(errors="replace")
        stage, files = self.stage.value.decode(), self.files()
        has_last_module = any(name.endswith("after_optimizations") for name in files)
        if stage == "passes" and has_last_module and (TARGET or not CALLS_BACK):
            stage = "codegen"
        return {"stage": stage, "printed": printed, "files": files, **how}


def to_text(module: Any) -> str:
    options = _hlo.HloPrintOptions()
    options.print_large_constants = True
    text: str = module.to_string(options)
    return text


def device_count(request: Json) -> int:
    count: int = request["replicas"] * request["partitions"]
    return count


def with_devices(text: str, request: Json) -> str:
    """Puts back in a module's header what its proto does not hold."""
    if device_count(request) == 1:
        return text
    counts = f", replica_count={request['replicas']}, num_partitions={request['partitions']}\n"
    return text.replace("\n", counts, 1)


def options_for(request: Json, scratch: Scratch, flags: Json) -> xla_client.CompileOptions:
    if request["disabled"]:
        flags["xla_disable_hlo_passes"] = ",".join(request["disabled"])
    if request["dump"]:
        flags["xla_dump_to"] = str(scratch.dump)
        flags["xla_dump_hlo_pass_re"] = request["dump"]
        flags["xla_dump_large_constants"] = True
    options = xla_client.CompileOptions()
    options.env_option_overrides = list(flags.items())
    grid = request["replicas"], request["partitions"]
    if grid != (1, 1):
        options.num_replicas, options.num_partitions = grid
        numbers = np.arange(device_count(request)).reshape(grid)
        options.device_assignment = xla_client.DeviceAssignment.create(numbers)
        options.executable_build_options.use_spmd_partitioning = request["partitions"] > 1
        options.executable_build_options.use_shardy_partitioner = "xla.sdy." in request["module"]
    return options


def to_proto(text: str) -> bytes:
    # XLA writes no dump file whose name would be too long.
    text = re.sub(r"\A(HloModule [^\s,]{40})[^\s,]+", r"\1", text)
    if not READS_STACK_FRAMES:
        text = STACK_FRAMES.sub("", text)
    proto: bytes = _hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto()
    return proto


def stub_of(proto: bytes) -> bytes:
    """A module with the same signature, which XLA's import leaves alone."""
    signature = xla_client.XlaComputation(proto).program_shape()
    shapes = signature.parameter_shapes()
    parameters = "".join(f"p{k} = {shape} parameter({k})\n" for k, shape in enumerate(shapes))
    operands = ", ".join(f"p{k}" for k in range(len(shapes)))
    call = f'r = {signature.result_shape()} custom-call({operands}), custom_call_target="stub"'
    return to_proto(f"HloModule stub\nENTRY e {{\n{parameters}ROOT {call}\n}}")


class GpuCompiler:
    """Runs every pass and generates code, for a device that is not there."""

    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch

    def compile(self, request: Json) -> Json:
        from jax._src.interpreters import mlir
        from jax.experimental import topologies
        from jaxlib.mlir import ir

        self.scratch.enter("import")
        devices: Any = topologies.get_topology_desc(
            "gpu", "cuda", target_config=TARGET, topology=f"1x1x{device_count(request)}"
        ).devices
        stablehlo = _jax.mlir.hlo_to_stablehlo(to_proto(request["module"]))
        # The code is never run, so it need not be fast.
        flags: Json = {"xla_gpu_disable_gpuasm_optimizations": True}
        if Path(sys.prefix, "nvvm").is_dir() and "cuda_data_dir" not in os.environ["XLA_FLAGS"]:
            flags["xla_gpu_cuda_data_dir"] = sys.prefix
        if request["only_cublas"]:
            flags["xla_gpu_enable_triton_gemm"] = False
        options = options_for(request, self.scratch, flags)
        self.scratch.enter("passes")
        try:
            with mlir.make_ir_context():
                code = devices[0].client.compile(
                    ir.Module.parse(stablehlo), xla_client.DeviceList(tuple(devices)), options, []
                )
        except jax.errors.JaxRuntimeError as error:
            # The code of a large sort asks for the device, once every pass has run.
            last = next(self.scratch.dump.glob("*after_optimizations.txt"), None)
            if last is None or "CUDA Runtime error" not in str(error):
                raise
            return {"files": self.scratch.files(), "last": last.read_text()}
        return {"files": self.scratch.files(), "last": to_text(code.hlo_modules()[0])}


class Compiler:
    def __init__(self, scratch: Scratch, devices: int) -> None:
        self.scratch = scratch
        if devices > 1:
            jax.config.update("jax_num_cpu_devices", devices)
        self.devices = jax.devices("cpu")
        self.wants_code = False
        self.optimised: bytes | None = None
        self.verbatim: bytes | None = None
        if CALLS_BACK:
            jax.extend.xla.register_hlo_module_transformation(
                self.after_passes, name="hlocheck", platforms="cpu"
            )

    def after_passes(self, proto: bytes) -> bytes | None:
        self.optimised = proto
        if not self.wants_code:
            raise InterruptedError  # The only way to stop before code generation.
        self.scratch.enter("codegen")
        return self.verbatim

    def run(self, code: _jax.LoadedExecutable, shapes: list[Any], data: list[str]) -> Any:
        devices = code.local_devices()
        # It only says that each device has an array of its own.
        spread = jax.sharding.NamedSharding(
            jax.sharding.Mesh(devices, "d"), jax.sharding.PartitionSpec()
        )
        arrays = []
        for shape, text in zip(shapes, data, strict=True):
            sizes = shape.dimensions()
            parts = np.frombuffer(base64.b64decode(text), shape.numpy_dtype())
            placed = list(map(jax.device_put, parts.reshape(len(devices), *sizes), devices))
            arrays.append(jax.make_array_from_single_device_arrays(sizes, spread, placed))
        return [
            base64.b64encode(b"".join(np.asarray(shard).tobytes() for shard in shards)).decode()
            for shards in code.execute_sharded(arrays).disassemble_into_single_device_arrays()
        ]

    def compile(self, request: Json) -> Json:
        self.wants_code = "inputs" in request
        self.optimised = None
        self.scratch.enter("import")
        proto = to_proto(request["module"])
        if self.wants_code and "lapack_" in request["module"]:
            importlib.import_module("jaxlib.cpu._lapack").initialize()
        # Only the hook runs, and puts the module in the place of a stub.
        self.verbatim = proto if request["verbatim"] else None
        flags: Json = {"xla_enable_hlo_passes_only": HOOK} if self.verbatim else {}
        stablehlo = _jax.mlir.hlo_to_stablehlo(stub_of(proto) if self.verbatim else proto)
        self.scratch.enter("passes")
        try:
            code = self.devices[0].client.compile_and_load(
                stablehlo,
                self.devices[: device_count(request)],
                options_for(request, self.scratch, flags),
            )
        except jax.errors.JaxRuntimeError:
            if self.wants_code or self.optimised is None:
                raise
            last = _hlo.HloModule.from_serialized_hlo_module_proto(self.optimised)
            return {"files": self.scratch.files(), "last": with_devices(to_text(last), request)}
        self.scratch.enter("run")
        last = code.hlo_modules()[0]
        if request["partitions"] > 1:
            proto = last.as_serialized_hlo_module_proto()
        shapes = xla_client.XlaComputation(proto).program_shape().parameter_shapes()
        return {
            "files": self.scratch.files(),
            "last": to_text(last),
            "results": [self.run(code, shapes, data) for data in request.get("inputs", [])],
        }


def send(connection: socket.socket, message: Json) -> None:
    connection.sendall(json.dumps(message).encode() + b"\n")


def answer(connection: socket.socket, scratch: Scratch) -> None:
    scratch.begin()
    # It prints the function in which XLA dies, which tells one such fault from another.
    if install := getattr(utils, "install_failure_signal_handler", None):
        install(call_previous_handler=False)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    compiler: GpuCompiler | Compiler | None = None
    for line in connection.makefile("rb"):
        request = json.loads(line)
        if compiler is None:
            compiler = GpuCompiler(scratch) if TARGET else Compiler(scratch, device_count(request))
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
    if TARGET and not any(
        map(importlib.util.find_spec, ["jax_cuda12_plugin", "jax_cuda13_plugin"])
    ):
        sys.exit("its jaxlib is not built for CUDA")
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
