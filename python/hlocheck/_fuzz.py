"""Campaigns, on this machine or on an executor."""

from __future__ import annotations

import concurrent.futures
import contextlib
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

from hlocheck import _binary, _passes, _result, _shards
from hlocheck._binary import FilePath
from hlocheck._passes import Passes
from hlocheck._result import NotJudged, Result, Verdict

# As for the command.
_DEFAULT_COUNT = 10_000
# Each shard shrinks each fault anew, so a small campaign gets few.
_MODULES_A_SHARD = 250
_MOST_SHARDS = 256


def _empty_folder(out: FilePath | None) -> Path:
    if out is not None:
        Path(out).mkdir(parents=True, exist_ok=True)
        if any(Path(out).iterdir()):
            raise FileExistsError(f"{out} is not empty, and a campaign on an executor needs it so")
        return Path(out)
    for number in itertools.count(1):
        folder = Path("hlocheck-findings", f"campaign-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir(parents=True)
            break
    return folder


def fuzz(
    passes: Passes = None,
    /,
    *,
    count: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    target: FilePath | None = None,
    ops: Sequence[str] | None = None,
    types: Sequence[str] | None = None,
    corpus: FilePath | None = None,
    inputs: int | None = None,
    allow: Verdict | None = None,
    timeout: float | None = None,
    suppress: FilePath | None = None,
    baseline: FilePath | None = None,
    jobs: int | None = None,
    out: FilePath | None = None,
    executor: concurrent.futures.Executor | None = None,
    shards: int | None = None,
    flags: Iterable[str] | None = None,
) -> Result:
    """Runs a pass on generated modules, and keeps one shrunk finding for each fault.

    `passes` is a function from HLO text to HLO text, the names of some of XLA's passes, or None for
    all of XLA. An exception in the function is a `crash`. The options are the flags of `hlocheck
    fuzz`, with `seconds` for `--time` and `timeout` for `--pass-timeout`.

    Args:
        executor: Runs the campaign in shards, on workers that have hlocheck installed. `seconds`
            and `jobs` are then for each shard, and `jobs` is 1 by default.
        shards: How many; by default, one for each 250 modules, up to 256.
    """
    if callable(passes) and target is not None:
        raise TypeError("target= chooses XLA's passes, and a function runs in their place")
    if executor is None and shards is not None:
        raise TypeError("shards= needs an executor")
    if executor is not None and seconds is not None and count is None and shards is None:
        raise TypeError("with seconds= and an executor, give shards=: one for each worker")
    words = _binary.flags(count=count, time=seconds, seed=seed, ops=ops, types=types, inputs=inputs)
    words += _binary.flags(allow=allow, pass_timeout=timeout, jobs=jobs or (executor and 1))
    words += _binary.words(flags)
    lost: list[NotJudged] = []
    with _binary.scratch_folder() as scratch:
        report = scratch / "report.html"
        last = ["--with-text", *_binary.flags(baseline=baseline)]
        if executor is None:
            words += _binary.flags(corpus=corpus, suppress=suppress, out=out, report=report)
            with _passes.running(passes, target, scratch) as source:
                answer = _binary.call(["fuzz", *source, *words, *last], scratch)
        else:
            paths = {"corpus": corpus, "suppress": suppress, "target": target}
            campaign = _shards.Campaign.of(passes, words, paths)
            modules = count or _DEFAULT_COUNT
            shards = shards or min(-(-modules // _MODULES_A_SHARD), _MOST_SHARDS)
            folder = _empty_folder(out)
            lost = _shards.run_all(executor, campaign, min(shards, modules), folder)
            answer = _binary.call(["report", folder, "--out", report, *last], scratch)
        return _result.read(answer, report=report, pass_name=_passes.name_of(passes), lost=lost)
