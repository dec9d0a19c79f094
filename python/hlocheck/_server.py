"""Serves a Python pass to the binary's `--pass-socket`.

The server is a fork of the caller, so any callable will do, and nothing is imported again. Each
connection gets a fork of the server, which may crash or hang and do no harm.
"""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import json
import os
import resource
import select
import signal
import socket
import stat
import sys
import sysconfig
import tempfile
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

# Of what a pass printed, the end: enough for a traceback.
_PRINTED_KEPT = 16 << 10
# How often the server looks whether its caller was killed, in milliseconds.
_PARENT_CHECK = 200
# Filters of warnings are shared by all threads.
_forking = threading.Lock()


def _fork(work: Callable[[], None]) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    return pid


def _send(connection: socket.socket, **reply: object) -> None:
    connection.sendall(json.dumps(reply).encode() + b"\n")


def _end_of(printed: int) -> str:
    start = max(0, os.fstat(printed).st_size - _PRINTED_KEPT)
    return os.pread(printed, _PRINTED_KEPT, start).decode(errors="replace")


def apply(function: Callable[[str], str], module: str) -> str:
    result: object = function(module)
    if not isinstance(result, str):
        raise TypeError(f"a pass returns HLO text, not {type(result).__name__}")
    return result


def _place_of(frames: traceback.StackSummary) -> str:
    """The last line of the user's own code, without its number, which edits would change."""
    installed = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    own = [frame for frame in frames if not frame.filename.startswith(installed)] or frames
    return f" in {own[-1].name}, at `{own[-1].line}`" if own else ""


def _answer(function: Callable[[str], str], connection: socket.socket, printed: int) -> None:
    os.dup2(printed, 1)
    os.dup2(printed, 2)
    sys.stdout = sys.stderr = open(2, "w", buffering=1, errors="replace")  # noqa: SIM115
    faulthandler.enable(all_threads=False)
    for line in connection.makefile("rb"):
        os.ftruncate(printed, 0)
        os.lseek(printed, 0, os.SEEK_SET)
        try:
            result = apply(function, json.loads(line)["module"])
        except BaseException as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_globals is globals():
                frames = frames.tb_next
            traceback.print_exception(type(error), error, frames)
            failure = f"raised {type(error).__name__}{_place_of(traceback.extract_tb(frames))}"
            _send(connection, failure=failure, standard_error=_end_of(printed))
        else:
            # A lone surrogate is no JSON.
            _send(connection, module=result.encode(errors="replace").decode())


@dataclass(frozen=True)
class _Child:
    pid: int
    connection: socket.socket
    printed: int
    # A pipe that it holds open while it lives.
    alive: int

    @staticmethod
    def start(function: Callable[[str], str], connection: socket.socket) -> _Child:
        with tempfile.TemporaryFile() as file:
            printed = os.dup(file.fileno())
        alive, held = os.pipe()
        pid = _fork(lambda: _answer(function, connection, printed))
        os.close(held)
        return _Child(pid, connection, printed, alive)

    def end(self) -> None:
        """Speaks for it, if it died at work."""
        os.kill(self.pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        death = (
            f"exited with status {status}"
            if status >= 0
            else f"was killed by signal {-status} ({signal.strsignal(-status)})"
        )
        with self.connection, contextlib.suppress(OSError):
            _send(self.connection, failure=death, standard_error=_end_of(self.printed), last=True)
        os.close(self.printed)
        os.close(self.alive)


def _leave_the_caller(listener: socket.socket) -> None:
    """Lets go of its pipes and sockets, whose other ends wait for them to close."""
    os.setpgid(0, 0)
    gc.freeze()  # Its garbage may remove its files when collected.
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGTERM, signal.SIGCHLD, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        with contextlib.suppress(OSError):
            mode = os.fstat(descriptor).st_mode
            if (stat.S_ISSOCK(mode) or stat.S_ISFIFO(mode)) and descriptor != listener.fileno():
                os.dup2(null, descriptor)


def _serve(function: Callable[[str], str], listener: socket.socket, caller: int) -> None:
    _leave_the_caller(listener)
    children: list[_Child] = []
    try:
        while os.getppid() == caller:
            events = select.poll()
            events.register(listener)
            for child in children:
                events.register(child.alive)
                events.register(child.connection, select.POLLRDHUP)
            ready = dict(events.poll(_PARENT_CHECK))
            for child in [c for c in children if ready.keys() & {c.alive, c.connection.fileno()}]:
                children.remove(child)
                child.end()
            if listener.fileno() in ready:
                children.append(_Child.start(function, listener.accept()[0]))
    finally:
        os.killpg(0, signal.SIGKILL)


@contextlib.contextmanager
def serving(function: Callable[[str], str], path: Path) -> Iterator[str]:
    """Listens at `path`, in a folder that no other user can enter. Yields its address."""
    with contextlib.ExitStack() as stack:
        # An address has about 100 bytes, which a temporary folder's path may pass.
        folder = os.open(path.parent, os.O_PATH)
        stack.callback(os.close, folder)
        caller = os.getpid()
        address = f"/proc/{caller}/fd/{folder}/{path.name}"
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(address)
            listener.listen()
            # JAX and Python warn of any fork beside threads. The server uses none of theirs.
            with _forking, warnings.catch_warnings():
                warnings.simplefilter("ignore")
                server = _fork(lambda: _serve(function, listener, caller))
        os.setpgid(server, server)
        stack.callback(os.waitpid, server, 0)
        stack.callback(os.killpg, server, signal.SIGKILL)
        yield address
