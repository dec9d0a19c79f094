"""The NumPy files that the binary writes."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any


def _typed(array: Any, shape: str) -> Any:
    """A NumPy file has no name for the types of `ml_dtypes`, so they come as bytes."""
    if array.dtype.kind != "V":
        return array
    import ml_dtypes

    name = shape.partition("[")[0]
    if name == "bf16":
        return array.view(ml_dtypes.bfloat16)
    if name[0] == "f":
        return array.view(getattr(ml_dtypes, f"float{name[1]}_{name[2:]}"))
    return array.view(getattr(ml_dtypes, ("int" if name[0] == "s" else "uint") + name[1:]))


def load(file: Path, prefix: str, shapes: Sequence[str]) -> list[Any]:
    """The arrays `prefix`0, `prefix`1 and so on, which have these HLO shapes."""
    import numpy as np

    with np.load(file) as arrays:
        return [_typed(arrays[f"{prefix}{k}"], shape) for k, shape in enumerate(shapes)]


def save(file: Path, arrays: Sequence[Any], named: dict[str, Any] | None = None) -> Path:
    import numpy as np

    np.savez(file, *arrays, **(named or {}))
    return file
