"""Collects what JAX compiles, in this process and those that it starts, and audits it."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from hlocheck import _binary, _result
from hlocheck._hook import sitecustomize
from hlocheck._result import NotJudged, Result


def _age(folder: Path) -> float:
    return folder.stat().st_mtime


class Watch:
    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="hlocheck-"))
        self.compilations = 0
        # The flags' paths start here, wherever a test goes.
        self.cwd = Path.cwd()

    def variables(self) -> dict[str, str]:
        """For the environment of a process that is to be watched."""
        hook = os.path.dirname(sitecustomize.__file__)
        others = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        folders = [hook, *(each for each in others if each and each != hook)]
        return {sitecustomize.VARIABLE: str(self.root), "PYTHONPATH": os.pathsep.join(folders)}

    def close(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def check_flags(self, flags: Sequence[str]) -> None:
        """Raises the error of a wrong flag now, and not after hours of work."""

        # The binary reads its flags first, so with good ones it only objects to the empty folder.
        def objection(words: Sequence[str]) -> str:
            try:
                with _binary.scratch_folder() as scratch:
                    (scratch / "empty").mkdir()
                    _binary.call(["audit", scratch / "empty", *words], scratch)
            except _binary.Error as error:
                return str(error)
            return ""

        if flags and (cause := objection(flags)) != objection([]):
            raise _binary.Error(cause)

    def audit(self, flags: Sequence[str], *, is_last: bool = False) -> Result | None:
        """Of what was compiled since the last call, if anything was.

        A compilation that is under way waits for the next call, unless this is the last.
        """
        folders = [x for x in self.root.iterdir() if is_last or (x / sitecustomize.DONE).exists()]
        if not folders:
            return None
        with _binary.scratch_folder() as scratch:
            lost = []
            dumps = scratch / "dumps"
            dumps.mkdir()
            for folder in sorted(folders, key=_age):
                self.compilations += 1
                # The binary passes over a folder with no module in it.
                if not any(folder.glob("*.txt")):
                    done = folder / sitecustomize.DONE
                    why = (done.exists() and done.read_text()) or "XLA dumped nothing"
                    lost.append(NotJudged(f"compilation {self.compilations}", "", why))
                shutil.move(folder, dumps / f"{self.compilations:04}")
            try:
                answer = _binary.call(
                    ["audit", dumps, "--with-text", *flags], scratch, cwd=self.cwd
                )
            except _binary.Error as error:
                gaps = (
                    tuple(lost) if len(lost) == len(folders) else (NotJudged("", "", str(error)),)
                )
                text = "".join(f"not judged: {gap}\n" for gap in gaps)
                return Result("inconclusive", ok=False, not_judged=gaps, text=text)
            return _result.read(answer, lost=lost)
