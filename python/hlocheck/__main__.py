"""`python -m hlocheck [FLAG...] train.py [ARGUMENT...]` audits all that a script compiles."""

from __future__ import annotations

import argparse
import contextlib
import os
import shlex
import signal
import subprocess
import sys

from hlocheck import _binary
from hlocheck._watch import Watch

# A shell's status for a process that a signal killed, less the signal's number.
_KILLED = 128


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m hlocheck",
        description="Runs a script, and then audits each pass of all that JAX compiled for it.",
        epilog="Exit status: 1 a finding; or else the script's own, if that is not 0; or else 3 if "
        "something was not judged. The `hlocheck` command has the other commands.",
        allow_abbrev=False,
    )
    parser.add_argument("--out", metavar="DIR", help="where findings go")
    parser.add_argument("--report", metavar="FILE", help="a report: .html, .md, .json or .xml")
    parser.add_argument("--allow", metavar="VERDICT", help="the worst verdict that is harmless")
    parser.add_argument("--baseline", metavar="DIR", help="findings that are known")
    parser.add_argument("--flags", default="", help="more of `hlocheck audit`: --flags='--seed 2'")
    parser.add_argument("-m", action="store_true", help="the script is a module, as for python")
    parser.add_argument("script")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.m and not os.path.exists(options.script):
        parser.error(f"there is no script {options.script}")
    return options


def _run(words: list[str], variables: dict[str, str]) -> int:
    """A terminal's Ctrl-C is the script's to act on, and what it has compiled is still audited."""
    with subprocess.Popen([sys.executable, *words], env=os.environ | variables) as script:
        handler = signal.signal(signal.SIGTERM, lambda *_: script.terminate())
        while script.returncode is None:
            with contextlib.suppress(KeyboardInterrupt):
                script.wait()
        signal.signal(signal.SIGTERM, handler)
    return script.returncode if script.returncode >= 0 else _KILLED - script.returncode


def main() -> int:
    options = _parse()
    flags = _binary.flags(
        out=options.out, report=options.report, allow=options.allow, baseline=options.baseline
    )
    flags += shlex.split(options.flags)
    with contextlib.closing(Watch()) as watch:
        watch.check_flags(flags)
        status = _run(["-m"] * options.m + [options.script, *options.arguments], watch.variables())
        print("hlocheck: auditing what was compiled", file=sys.stderr)
        result = watch.audit(flags, is_last=True)
    if result is None:
        print("inconclusive: JAX compiled nothing, so nothing was judged", file=sys.stderr)
        return status or _binary.COULD_NOT_CHECK
    print(result, file=sys.stderr)
    if any(finding.json.get("status") != "known" for finding in result.findings):
        return _binary.FINDING
    return status or (_binary.OK if result.ok else _binary.COULD_NOT_CHECK)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except _binary.Error as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(_binary.BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(_KILLED + signal.SIGINT)
