"""Traces functions so that two of them mean by each parameter and each result the same thing."""

from __future__ import annotations

import dataclasses
import functools
import operator
from collections.abc import Iterable
from typing import Any, NamedTuple

import jax

from hlocheck import _lowering
from hlocheck._program import Call

# Of an argument in a call: its number, or its keyword.
Place = int | str


class Outcome(NamedTuple):
    """What a function returns, and the arguments that it changed in place, as Flax NNX does."""

    result: Any
    args: dict[int, Any]
    kwargs: dict[str, Any]


def is_outcome(tree: Any) -> bool:
    node = tree.node_data()
    return node is not None and node[0] is Outcome


def _cannot_be_traced(argument: Any) -> bool:
    """Such as a string, a function or a dtype."""
    return not all(
        isinstance(leaf, (int, float, complex))
        or (hasattr(leaf, "shape") and hasattr(leaf, "dtype") and not isinstance(leaf, type))
        for leaf in jax.tree.leaves(argument)
    )


def _by_place(args: Iterable[Any], kwargs: Any) -> dict[Place, Any]:
    return {**dict(enumerate(args)), **kwargs}


def _static_places(jitted: Any, call: Call) -> set[Place]:
    numbers, names = _lowering.static_arguments(jitted)
    count = len(call.args)
    places: set[Place] = {k for k in range(count) if k in numbers or k - count in numbers}
    return places | (call.kwargs.keys() & set(names))


def with_static_arguments_of(call: Call, programs: Iterable[Any]) -> Call:
    """The call, with each argument as static that one of the programs takes so."""
    arguments = _by_place(call.args, call.kwargs)
    places = {place for place, each in arguments.items() if _cannot_be_traced(each)}
    for function in filter(callable, programs):
        # Given only numbers or only names, jit works out the others.
        places |= _static_places(jax.jit(function, static_argnums=call.static_argnums), call)
        places |= _static_places(jax.jit(function, static_argnames=call.static_argnames), call)
        if _lowering.is_jitted(function):
            places |= _static_places(function, call)
    return dataclasses.replace(
        call,
        static_argnums=tuple(sorted(k for k in places if isinstance(k, int))),
        static_argnames=tuple(sorted(k for k in places if isinstance(k, str))),
    )


def without_static_arguments(call: Call) -> Call:
    return Call(
        tuple(each for k, each in enumerate(call.args) if k not in call.static_argnums),
        {k: each for k, each in call.kwargs.items() if k not in call.static_argnames},
    )


def trace(function: Any, call: Call, changed: set[Place] | None) -> Any:
    """`changed` gains the arguments that the function changes in place.

    If it then has any, the result is an `Outcome` with all of them. With None, they are left out.
    """
    static = {*call.static_argnums, *call.static_argnames}
    if _lowering.is_jitted(function) and not changed and _static_places(function, call) == static:
        return function.trace(*call.args, **call.kwargs)

    # JAX remembers a function's trace, whatever has since become of the variables that it reads.
    # So this is a new function each time.
    @functools.wraps(function, updated=())
    def anew(*args: Any, **kwargs: Any) -> Any:
        if changed is None:
            return function(*args, **kwargs)
        arguments = {k: each for k, each in _by_place(args, kwargs).items() if k not in static}
        given = {place: jax.tree.leaves(each) for place, each in arguments.items()}
        result = function(*args, **kwargs)
        for place, each in arguments.items():
            left = jax.tree.leaves(each)
            if len(left) != len(given[place]) or not all(map(operator.is_, left, given[place])):
                changed.add(place)
        if not changed:
            return result
        return Outcome(
            result,
            {k: args[k] for k in changed if isinstance(k, int)},
            {k: kwargs[k] for k in changed if isinstance(k, str)},
        )

    jitted = jax.jit(
        anew,
        keep_unused=True,
        static_argnums=call.static_argnums,
        static_argnames=call.static_argnames,
    )
    return jitted.trace(*call.args, **call.kwargs)
