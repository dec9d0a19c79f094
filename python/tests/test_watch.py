"""`pytest --hlocheck` and `python -m hlocheck`."""

import subprocess
import sys
from pathlib import Path

import pytest

# It overwrites XLA_FLAGS and caches every compilation. jaxlib 0.10.2 miscompiles `window`.
PROGRAM = """
import os
os.environ["XLA_FLAGS"] = "--xla_dump_hlo_module_re=nothing"
import jax, numpy as np
jax.config.update("jax_compilation_cache_dir", os.path.abspath("cache"))
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)

def window(x, i, j):
    return jax.lax.dynamic_slice(jax.lax.dynamic_slice(x, [i], [4]), [j], [2])

def miscompile():
    jax.jit(window)(np.arange(8, dtype=np.int32), np.uint32(0), np.uint32(1))
"""

TESTS = """
import jax, numpy as np, program

def test_sound():
    jax.jit(lambda x: x + 1)(np.int32(1))

def test_wrong():
    program.miscompile()

def test_nothing():
    pass

def test_too_large():
    jax.jit(lambda x: x + np.arange(1000))(np.int32(1))
"""


def python(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, *words], capture_output=True, text=True)


@pytest.fixture(autouse=True)
def program(tmp_path: Path) -> None:
    (tmp_path / "program.py").write_text(PROGRAM)


def test_a_script_is_audited_with_its_children_whatever_the_cache_holds() -> None:
    Path("child.py").write_text("import program; program.miscompile()")
    assert python("child.py").returncode == 0 and any(Path("cache").iterdir())
    Path("train.py").write_text(
        "import subprocess, sys; subprocess.run([sys.executable, sys.argv[2]])"
    )
    done = python("-m", "hlocheck", "--report", "r.html", "train.py", "--out", "child.py")
    assert done.returncode == 1, done.stderr
    assert "miscompile in algsimp" in done.stderr and "program.py:9" in Path("r.html").read_text()


def test_a_script_that_compiles_nothing_is_not_ok() -> None:
    Path("idle.py").write_text("")
    Path("fails.py").write_text("raise SystemExit(7)")
    assert python("-m", "hlocheck", "idle.py").returncode == 3
    assert python("-m", "hlocheck", "fails.py").returncode == 7


def test_a_wrong_flag_is_refused_before_the_script_runs() -> None:
    Path("fails.py").write_text("raise SystemExit(7)")
    assert python("-m", "hlocheck", "--allow", "anything", "fails.py").returncode == 2


@pytest.mark.parametrize(
    ("mode", "workers", "counts"),
    [("--hlocheck-strict", "0", "2 failed, 2 passed"), ("--hlocheck", "2", "1 failed, 3 passed")],
)
def test_a_finding_fails_the_test_that_compiled_it(mode: str, workers: str, counts: str) -> None:
    Path("test_it.py").write_text(TESTS)
    limit = "--hlocheck-flags=--max-constant-bytes=1K"
    done = python("-m", "pytest", mode, limit, "-n", workers)
    assert "FAILED test_it.py::test_wrong" in done.stdout, done.stdout
    assert counts in done.stdout
    assert "not judged: test_it.py::test_too_large" in done.stdout
    assert "compilations audited: 3, findings: 1" in done.stdout


EXCUSED = """
import jax, program, pytest, subprocess, unittest

def miscompile():
    jax.clear_caches()
    program.miscompile()

@pytest.mark.xfail
def test_expected_to_fail():
    miscompile()
    assert False

class Case(unittest.TestCase):
    def test_skipped(self):
        miscompile()
        self.skipTest("for a reason of its own")

def test_mocks(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    miscompile()
"""


def test_a_finding_fails_a_test_whatever_else_it_does() -> None:
    Path("test_it.py").write_text(EXCUSED)
    done = python("-m", "pytest", "--hlocheck")
    assert done.returncode == 1 and "3 failed in" in done.stdout, done.stdout


def test_a_finding_fails_the_run_although_a_plugin_passes_its_test() -> None:
    Path("test_it.py").write_text("import program\ndef test(): program.miscompile()")
    Path("conftest.py").write_text(
        "import pytest\n@pytest.hookimpl(tryfirst=True)\n"
        "def pytest_runtest_logreport(report): report.outcome = 'passed'"
    )
    done = python("-m", "pytest", "--hlocheck")
    assert done.returncode == 1 and "1 passed" in done.stdout, done.stdout


def test_a_finding_at_import_fails_the_run() -> None:
    Path("test_it.py").write_text("import program\nprogram.miscompile()\ndef test(): pass")
    done = python("-m", "pytest", "--hlocheck", "-n", "1")
    assert done.returncode == 1 and "outside any test: miscompile in algsimp" in done.stdout
