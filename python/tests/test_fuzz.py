"""Passes in Python, here and on executors."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import distributed
import hlocheck
import pytest

SMALL: dict[str, Any] = {"ops": ["add", "negate", "multiply"], "types": ["s32"], "jobs": 1}
NEGATE = "ENTRY e { x = s32[] parameter(0)\n ROOT y = s32[] negate(x) }"


def two_faults(text: str) -> str:
    if " multiply(" in text and " add(" not in text:
        raise ValueError("no product")
    return text.replace(" add(", " subtract(")


def summary(result: hlocheck.Result) -> Any:
    [tally] = result.json["passes"]
    faults = {finding.fault: finding.count for finding in result.findings}
    return result.verdict, result.json["modules"], tally["verdicts"], faults


def test_each_fault_has_one_finding_that_replays(monkeypatch: pytest.MonkeyPatch) -> None:
    result = hlocheck.fuzz(two_faults, count=100, **SMALL)
    findings = {finding.verdict: finding for finding in result.findings}
    assert len(result.findings) == 2 and not result.ok
    assert findings["miscompile"].fault == "command miscompile: add to subtract"
    assert findings["crash"].pass_name == "two_faults"
    assert "in two_faults\n" in findings["crash"].standard_error
    assert "Traceback" not in findings["crash"].fault and "no product" in findings["crash"].fault
    assert findings["crash"].standard_error.endswith("ValueError: no product\n")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    for finding in result.findings:
        assert subprocess.run(finding.replay, shell=True).returncode == 1


def test_a_pass_that_changes_nothing_is_not_ok() -> None:
    result = hlocheck.fuzz(lambda text: text, count=50, **SMALL)
    assert (result.verdict, result.ok) == ("inconclusive", False)
    assert "No pass changed" in result.not_judged[0].reason


def test_a_pass_that_always_raises_is_a_crash() -> None:
    assert hlocheck.fuzz(lambda text: text[len(text)], count=40, **SMALL).verdict == "crash"


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda text: os.kill(os.getpid(), signal.SIGSEGV), "Segmentation fault"),
        (lambda text: time.sleep(600), "did not finish"),
        (lambda text: sys.exit(0), "raised SystemExit"),
        (lambda text: None, "raised TypeError"),
    ],
)
def test_a_pass_that_fails_does_no_harm(function: Any, reason: str) -> None:
    timeout = 0.2 if reason == "did not finish" else 60
    result = hlocheck.check(NEGATE, passes=function, flags=[f"--pass-timeout={timeout}"])
    assert result.verdict == "crash" and reason in result.findings[0].reason


def is_running(pid: int) -> bool:
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_nothing_running(number: int, tmp_path: Path) -> None:
    script = """import hlocheck, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
def note(text):
    open("started", "w").close()
    return text
hlocheck.fuzz(note, seconds=600, jobs=1, out="campaign")"""
    variables = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", script], env=variables, stderr=subprocess.PIPE
    ) as process:
        while not Path("started").exists():
            assert process.poll() is None
            time.sleep(0.05)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        process.send_signal(number)
        printed = process.communicate()[1].decode()
    assert len(children) == 2
    if number == signal.SIGINT:
        assert "Interrupted" in printed and "KeyboardInterrupt" in printed
    deadline = time.monotonic() + 30
    while any(is_running(int(pid)) for pid in children):
        assert time.monotonic() < deadline
        time.sleep(0.05)


class LosesShardOne(ThreadPoolExecutor):
    def submit(self, function: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(function if args[1] != 1 else os.stat, *args, **kwargs)


def test_a_lost_shard_is_not_ok() -> None:
    def swaps(text: str) -> str:
        return re.sub(r" add\(([^,]+), ([^)]+)\)", r" add(\2, \1)", text)

    with ThreadPoolExecutor(2) as executor:
        assert hlocheck.fuzz(swaps, count=60, executor=executor, shards=3, **SMALL).ok
    with LosesShardOne(2) as executor:
        result = hlocheck.fuzz(swaps, count=60, executor=executor, shards=3, **SMALL)
    assert (result.verdict, result.ok, result.json["modules"]) == ("inconclusive", False, 40)
    assert [gap.module for gap in result.not_judged] == ["shard 1 of 3"]


def test_a_cluster_that_loses_a_worker_gives_the_result_of_one_machine(tmp_path: Path) -> None:
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = set(client.run(os.getpid).values())
        killed = tmp_path / "killed"

        def kills_its_worker_once(text: str) -> str:
            server = Path(f"/proc/{os.getppid()}/stat").read_text()
            if (worker := int(server.rpartition(") ")[2].split()[1])) in workers:
                with contextlib.suppress(FileExistsError):
                    killed.touch(exist_ok=False)
                    os.kill(worker, signal.SIGKILL)
            return text.replace(" add(", " subtract(")

        executor = client.get_executor()
        spread = hlocheck.fuzz(
            kills_its_worker_once, count=120, executor=executor, shards=4, **SMALL
        )
    assert killed.exists()
    assert summary(spread) == summary(hlocheck.fuzz(kills_its_worker_once, count=120, **SMALL))
    [finding] = spread.findings
    assert finding.witness and subprocess.run(finding.replay, shell=True).returncode == 1
