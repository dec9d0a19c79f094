"""Has XLA dump each of JAX's compilations into a new folder under $HLOCHECK_DUMPS.

With this file's folder on PYTHONPATH, each Python process runs it at its start. It imports nothing
of hlocheck's, which that Python may lack, and leaves it to the program to import JAX.

XLA_FLAGS would not do: a program may overwrite them, and two processes number their modules alike.
"""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import os
import sys
import tempfile
from typing import Any

VARIABLE = "HLOCHECK_DUMPS"
# The file that says that XLA is done with a folder. If there is no dump, it may say why.
DONE = "done"
COMPILER = "jax._src.compiler"

# They override all that the user's flags could do to thin the dump.
FLAGS = {
    "xla_dump_hlo_pass_re": ".*",
    "xla_dump_hlo_module_re": ".*",
    "xla_dump_hlo_pipeline_re": ".*",
    "xla_dump_hlo_as_text": True,
    "xla_dump_large_constants": True,
    "xla_dump_max_hlo_modules": -1,
}


def _new_folder(root: str) -> str:
    return tempfile.mkdtemp(prefix="", dir=root)


def _finish(folder: str, why_no_dump: str = "") -> None:
    with open(os.path.join(folder, DONE), "w") as file:
        file.write(why_no_dump)


def _patch(compiler: Any, first_root: str) -> None:
    names = [x for x in ("backend_compile_and_load", "backend_compile") if hasattr(compiler, x)]
    cache: Any = getattr(compiler, "compilation_cache", None)
    if not names or not hasattr(cache, "is_cache_used"):
        _finish(_new_folder(first_root), "hlocheck cannot watch this version of JAX")
        return
    compile_module = getattr(compiler, names[0])
    if hasattr(compile_module, "is_watched"):
        return
    is_cache_used = cache.is_cache_used

    def root() -> str | None:
        folder = os.environ.get(VARIABLE, first_root)
        return folder if os.path.isdir(folder) else None

    @functools.wraps(compile_module)
    def compile_and_dump(*args: Any, **kwargs: Any) -> Any:
        if (parent := root()) is None:
            return compile_module(*args, **kwargs)
        folder = _new_folder(parent)
        for options in (*args, *kwargs.values()):
            if isinstance(options, compiler.CompileOptions):
                flags = {**dict(options.env_option_overrides), **FLAGS, "xla_dump_to": folder}
                options.env_option_overrides = list(flags.items())
        try:
            return compile_module(*args, **kwargs)
        finally:
            _finish(folder)

    compile_and_dump.is_watched = True  # type: ignore[attr-defined]
    setattr(compiler, names[0], compile_and_dump)
    cache.is_cache_used = lambda backend: root() is None and is_cache_used(backend)


class _Finder:
    """Patches JAX's compiler once it is imported."""

    def __init__(self, root: str) -> None:
        self.root = root

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name != COMPILER:
            return None
        sys.meta_path.remove(self)
        spec: Any = importlib.util.find_spec(name)
        execute = spec.loader.exec_module

        def execute_and_patch(module: Any) -> None:
            execute(module)
            _patch(module, self.root)

        spec.loader.exec_module = execute_and_patch
        return spec


def install(root: str) -> None:
    if COMPILER in sys.modules:
        _patch(sys.modules[COMPILER], root)
        sys.modules["jax"].clear_caches()
    else:
        sys.meta_path.insert(0, _Finder(root))


def _run_the_one_that_this_hides() -> None:
    here = os.path.dirname(__file__)
    spec = importlib.machinery.PathFinder.find_spec(__name__, [p for p in sys.path if p != here])
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if __name__ == "sitecustomize":
    if VARIABLE in os.environ:
        install(os.environ[VARIABLE])
    _run_the_one_that_this_hides()
