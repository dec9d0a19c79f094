"""A JAX function as a program: from its pytrees to the module's arrays, and back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import jax.export
import numpy as np

from hlocheck import _arrays, _lowering, _tracing
from hlocheck._binary import Error
from hlocheck._program import Call, Program, Witness, is_module
from hlocheck._tracing import Place


def _has_no_value(leaf: Any) -> bool:
    return isinstance(leaf, jax.ShapeDtypeStruct)


def _to_numpy(leaf: Any, like: Any) -> Any:
    if _lowering.is_key(leaf):
        return np.asarray(jax.random.key_data(leaf))
    if like.dtype == jax.float0:
        return np.zeros(like.shape, bool)
    array = np.asarray(leaf)
    # JAX narrows these unless jax_enable_x64 is set. Any other misfit is the binary's to refuse.
    if type(leaf) in (bool, int, float, complex):
        is_converted = jax.numpy.result_type(leaf, like.dtype) == like.dtype
    else:
        is_converted = jax.dtypes.canonicalize_dtype(array.dtype) == like.dtype
    return array.astype(like.dtype, copy=False) if is_converted else array


def _from_numpy(array: Any, like: Any) -> Any:
    if _lowering.is_key(like):
        return _lowering.wrap_key(array, like)
    return np.zeros(like.shape, jax.float0) if like.dtype == jax.float0 else array


def _as_given(array: Any, like: Any, given: Any) -> Any:
    """With another weak type or sharding, JAX would make another program of the function."""
    if _lowering.is_weak(like) and not like.shape:
        return array.item()
    value = _from_numpy(array, like)
    sharding = getattr(given, "sharding", None)
    has_devices = isinstance(getattr(sharding, "mesh", None), jax.sharding.Mesh)
    return jax.device_put(value, sharding) if has_devices else value


def prepare(
    programs: Sequence[Any], call: Call, platform: str, *, only_result: bool
) -> list[Program]:
    """Unless `only_result`, an argument that one changes in place is among the results of each."""
    call = _tracing.with_static_arguments_of(call, programs)
    changed: set[Place] = set()

    def prepared(program: Any) -> Program:
        if is_module(program):
            return Program(program, call)
        return Function(program, call, platform, None if only_result else changed)

    first = prepared(programs[0])
    known = len(changed)
    others = [prepared(each) for each in programs[1:]]
    return [first if len(changed) == known else prepared(programs[0]), *others]


class Function(Program):
    """A function, a `jax.stages.Lowered` or a `jax.export.Exported`."""

    def __init__(
        self, function: Any, call: Call, platform: str, changed: set[Place] | None
    ) -> None:
        name = re.sub(r"\W", "", getattr(function, "__name__", ""))[:60] or "function"
        if not callable(function):
            call = _tracing.without_static_arguments(call)
        if isinstance(function, jax.export.Exported):
            if not call.args and not call.kwargs:
                shapes = [jax.ShapeDtypeStruct(x.shape, x.dtype) for x in function.in_avals]
                call = Call(*jax.tree.unflatten(function.in_tree, shapes))
            platform = platform if platform in function.platforms else function.platforms[0]
            function = function.call
        traced = None
        if isinstance(function, jax.stages.Lowered):
            lowered = function
        elif callable(function):
            traced = _tracing.trace(function, call, changed)
            lowered = traced.lower(lowering_platforms=(platform,))
        else:
            raise TypeError(
                f"a {type(function).__name__} is no program; give a function, a Lowered, "
                "an Exported, or a module as text, bytes or a path"
            )
        super().__init__(_lowering.hlo_text(lowered), call, name)
        self.xla_flags = _lowering.xla_flags(lowered)
        self.callbacks = _lowering.callbacks(lowered, traced)
        self._tokens = _lowering.token_count(lowered)
        self._names = _lowering.argument_names(lowered)
        self._parameters = jax.tree.leaves(lowered.args_info)
        self._in_tree: Any = lowered.in_tree
        self._outputs = jax.tree.leaves_with_path(lowered.out_info)
        self._out_tree: Any = lowered.out_tree
        # The places of the positional arguments that are traced.
        self._traced = [k for k in range(len(call.args)) if k not in call.static_argnums]

    def _leaves(self) -> list[Any] | None:
        traced = _tracing.without_static_arguments(self.call)
        args, kwargs = traced.args, traced.kwargs
        leaves, tree = jax.tree.flatten((args, kwargs))
        if self._in_tree == tree:
            return leaves
        if args or kwargs:
            raise TypeError(f"the program was lowered for {self._in_tree}, not for {tree}")
        return None

    def write_input(self, folder: Path) -> Path | None:
        leaves = self._leaves()
        if leaves is None or any(map(_has_no_value, leaves)):
            return None
        return _arrays.save(folder / "args.npz", list(map(_to_numpy, leaves, self._parameters)))

    def write_result(self, folder: Path, result: Any) -> Path:
        leaves = self._out_tree.flatten_up_to(result)
        arrays = [_to_numpy(x, like) for x, (_, like) in zip(leaves, self._outputs, strict=True)]
        return _arrays.save(folder / "observed.npz", arrays)

    def parameters_of(self, key: Any) -> list[int]:
        """A name, such as `params` or `params['w']`, or the place of a positional argument."""
        if isinstance(key, str):
            below = (f"{key}[", f"{key}.")
            fits = [name == key or name.startswith(below) for name in self._names]
        else:
            args = self._in_tree.unflatten(range(len(self._names)))[0]
            places = self._traced or range(len(args))
            leaves = jax.tree.leaves(dict(zip(places, args, strict=True)).get(key))
            fits = [k in leaves for k in range(len(self._names))]
        chosen = [k for k, x in enumerate(self._parameters) if fits[k] and not _lowering.is_key(x)]
        if not chosen:
            known = ", ".join(dict.fromkeys(re.split(r"[.\[]", name)[0] for name in self._names))
            raise Error(f"ranges: {key!r} names no numbers among the arguments: {known}")
        return [self._tokens + k for k in chosen]

    def witness(self, arrays: list[Any]) -> Witness | None:
        # After partitioning, a step's parameters are those of one device.
        if [x.shape for x in arrays] != [_lowering.physical(x).shape for x in self._parameters]:
            return None
        given = self._leaves() or self._parameters
        traced, kwargs = self._in_tree.unflatten(map(_as_given, arrays, self._parameters, given))
        args = list(self.call.args or traced)
        for place, value in zip(self._traced, traced, strict=False):
            args[place] = value
        return Witness(tuple(args), {**self.call.kwargs, **kwargs})

    def result(self, arrays: list[Any]) -> Any:
        pairs = zip(arrays, self._outputs, strict=True)
        return self._out_tree.unflatten([_from_numpy(x, like) for x, (_, like) in pairs])

    def output_name(self, number: int) -> str | None:
        if not 0 <= number - self._tokens < len(self._outputs):
            return None
        path = self._outputs[number - self._tokens][0]
        if not _tracing.is_outcome(self._out_tree):
            return "result" + jax.tree_util.keystr(path)
        return jax.tree_util.keystr(path).removeprefix(".")

    def pytrees(self) -> tuple[Any, Any]:
        return self._in_tree, self._out_tree

    def _key_types(self) -> list[str]:
        leaves = self._parameters + [like for _, like in self._outputs]
        return [str(x.dtype) if _lowering.is_key(x) else "numbers" for x in leaves]

    def how_it_differs(self, other: Program) -> str | None:
        reason = super().how_it_differs(other)
        if reason or not isinstance(other, Function) or self._key_types() == other._key_types():
            return reason
        return (
            f"the arguments and results hold {self._key_types()} before, "
            f"and {other._key_types()} after"
        )


def own_target() -> str:
    """The `--target` whose passes JAX runs on this machine."""
    device = jax.devices()[0]
    for target in ("cpu", "h100", "a100", "b200"):
        if target in device.device_kind.lower():
            return target
    raise Error(
        f"JAX runs on a {device.device_kind} here; name the compiler with target=, "
        "or audit this device's own with `python -m hlocheck`"
    )
