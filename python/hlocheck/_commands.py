"""The commands that the wheel installs."""

from __future__ import annotations

import os
import pkgutil
import signal
import sys

from hlocheck import _binary, _server


def hlocheck() -> None:
    """The binary, with this Python for `--xla`."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it.
    os.execve(_binary.path(), ["hlocheck", *sys.argv[1:]], _binary.environment())


def hlocheck_pass() -> None:
    """`hlocheck-pass MODULE:FUNCTION` is a Python pass as a command, for `--pass-cmd`."""
    # What a shell gives for a command that cannot be started, so that it is no crash of the pass.
    not_found = 127
    sys.path.insert(0, "")
    try:
        [name] = sys.argv[1:]
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        print(
            f"usage: hlocheck-pass MODULE:FUNCTION ({error}). For a function that cannot be "
            "imported, call hlocheck.check(finding.path / 'before.hlo', passes=function)",
            file=sys.stderr,
        )
        sys.exit(not_found)
    output, sys.stdout = sys.stdout, sys.stderr
    output.write(_server.apply(function, sys.stdin.read()))
