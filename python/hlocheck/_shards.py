"""Runs a campaign's shards on an executor, whose workers need share no disk with us."""

from __future__ import annotations

import concurrent.futures
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hlocheck import _binary, _passes
from hlocheck._binary import Error, FilePath
from hlocheck._passes import Passes
from hlocheck._result import NotJudged

# A shard is tried this often, beside what the executor does when a worker dies.
_TRIES = 3

# Contents by relative path.
Files = dict[str, bytes]


def _pack(folder: Path, pattern: str) -> Files:
    files = sorted(file for file in folder.rglob(pattern) if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def _unpack(files: Files, folder: Path) -> None:
    for name, contents in files.items():
        file = folder / name
        if not file.resolve().is_relative_to(folder.resolve()):
            raise Error(f"a worker sent {name}, which is outside its campaign")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(contents)


@dataclass(frozen=True)
class Campaign:
    """All that a worker needs."""

    passes: Passes
    flags: list[str]
    target: str | None
    # What the flags in `paths` name.
    files: Files
    paths: tuple[str, ...]

    @staticmethod
    def of(passes: Passes, flags: list[str], paths: Mapping[str, FilePath | None]) -> Campaign:
        """`paths` are by the name of their flag. A target may be a name instead."""
        given = {flag: Path(path) for flag, path in paths.items() if path is not None}
        target = given.get("target")
        named = str(given.pop("target")) if target and not target.is_file() else None
        files = {flag: path.read_bytes() for flag, path in given.items() if not path.is_dir()}
        for flag in given.keys() - files.keys():
            files |= {f"{flag}/{name}": data for name, data in _pack(given[flag], "*.hlo").items()}
        return Campaign(passes, flags, named, files, tuple(given))


def run_shard(campaign: Campaign, shard: int, shards: int, attempt: int) -> Files:
    """On a worker. `attempt` keeps an executor from answering with what it remembers."""
    with _binary.scratch_folder() as scratch:
        _unpack(campaign.files, scratch)
        paths = {flag: scratch / flag for flag in campaign.paths}
        target = paths.pop("target", campaign.target)
        own = _binary.flags(shard=f"{shard}/{shards}", out=scratch / "campaign", **paths)
        with _passes.running(campaign.passes, target, scratch) as source:
            answer = _binary.call(["fuzz", *source, *campaign.flags, *own], scratch)
        if answer.json["interrupted"]:
            raise InterruptedError("the worker was told to stop")
        return _pack(scratch / "campaign", "*")


def run_all(
    executor: concurrent.futures.Executor, campaign: Campaign, shards: int, folder: Path
) -> list[NotJudged]:
    """Fetches each shard into `folder`, and returns those that were lost."""
    running: dict[concurrent.futures.Future[Files], int] = {}
    failures: dict[int, list[BaseException]] = {shard: [] for shard in range(shards)}

    def submit(shard: int) -> None:
        attempt = int.from_bytes(os.urandom(8), "little")
        try:
            running[executor.submit(run_shard, campaign, shard, shards, attempt)] = shard
        except RuntimeError as error:  # It is broken, or shut down.
            failures[shard].append(error)

    try:
        for shard in range(shards):
            submit(shard)
        while running:
            done, _ = concurrent.futures.wait(running, return_when="FIRST_COMPLETED")
            for future in done:
                shard = running.pop(future)
                try:
                    _unpack(future.result(), folder / f"shard-{shard}")
                    del failures[shard]
                except (Exception, concurrent.futures.CancelledError) as error:
                    failures[shard].append(error)
                    if len(failures[shard]) < _TRIES:
                        submit(shard)
    finally:
        for future in running:
            future.cancel()
    if len(failures) == shards:
        raise failures[0][0]
    return [
        NotJudged(f"shard {shard} of {shards}", "", f"{type(errors[0]).__name__}: {errors[0]}")
        for shard, errors in failures.items()
    ]
