"""Reads a `jax.stages.Lowered`. All that the package needs of JAX's private parts to do so."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

import jax
from jax._src.core import jaxprs_in_params
from jax.interpreters import mlir
from jaxlib import _jax
from jaxlib.mlir import ir

from hlocheck._binary import Error

try:
    from jaxlib._hlo import HloPrintOptions
except ImportError:  # Before jaxlib 0.10.
    from jaxlib._jax import HloPrintOptions

# The parameters of a primitive that say what it has Python do.
_WHAT_IS_CALLED = ("callback", "fmt", "static_args")


def is_jitted(function: Any) -> bool:
    # functools.wraps copies the attributes of a jitted function to its wrapper.
    return isinstance(function, _jax.PjitFunction) and hasattr(function, "_jit_info")


def static_arguments(jitted: Any) -> tuple[tuple[int, ...], tuple[str, ...]]:
    return jitted._jit_info.static_argnums, jitted._jit_info.static_argnames


def is_key(leaf: Any) -> bool:
    return hasattr(leaf, "dtype") and jax.numpy.issubdtype(leaf.dtype, jax.dtypes.prng_key)


def is_weak(argument_info: Any) -> bool:
    return bool(argument_info._aval.weak_type)


def physical(leaf: Any) -> Any:
    """The shape and type that a leaf has in the module."""
    shape = jax.ShapeDtypeStruct(leaf.shape, bool if leaf.dtype == jax.float0 else leaf.dtype)
    return jax.eval_shape(jax.random.key_data, shape) if is_key(leaf) else shape


def wrap_key(data: Any, like: Any) -> Any:
    return jax.random.wrap_key_data(data, impl=like.dtype._impl)


def argument_names(lowered: Any) -> list[str]:
    """Of each leaf, such as `params['w']`."""
    names = lowered._lowering.compile_args["all_args_info"].debug_info.arg_names
    count = lowered.in_tree.num_leaves
    return list(names) if names and len(names) == count else [f"arg{k}" for k in range(count)]


def xla_flags(lowered: Any) -> list[str]:
    """The `compiler_options` of `jit`."""
    return [
        f"--{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in lowered._lowering._compiler_options_kvs
        if name.startswith("xla_")
    ]


def _callbacks_in(jaxpr: Any) -> Iterator[tuple[object, ...]]:
    for equation in jaxpr.eqns:
        if what := [equation.params[k] for k in _WHAT_IS_CALLED if k in equation.params]:
            yield equation.primitive, *what
        for inner in jaxprs_in_params(equation.params):
            yield from _callbacks_in(inner)


def callbacks(lowered: Any, traced: Any) -> list[object]:
    """The Python functions that the module calls, of which it has only the numbers.

    One that cannot be told, as without `traced`, is equal to no other.
    """
    count = len(lowered._lowering.compile_args["host_callbacks"])
    found: list[object] = list(_callbacks_in(traced.jaxpr.jaxpr)) if count and traced else []
    return found if len(found) == count else [object() for _ in range(count)]


def _main(module: Any) -> Any:
    return ir.SymbolTable(module.operation)["main"]


def token_count(lowered: Any) -> int:
    """Ordered effects put tokens before the parameters, and before the results."""
    return sum("token" in str(each) for each in _main(lowered.compiler_ir()).type.inputs)


def _bytecode(module: Any) -> bytes:
    file = io.BytesIO()
    module.operation.write_bytecode(file)
    return file.getvalue()


def _restore_arguments(main: Any, lowered: Any, kept: list[int]) -> None:
    """Puts back the arguments that `jit` dropped. Else `x * 2` and `y * 2` are one module."""
    block = main.entry_block
    count = len(block.arguments)
    has_attributes = "arg_attrs" in main.attributes
    attributes = list(main.arg_attrs) if has_attributes else [ir.DictAttr.get()] * count
    tokens = count - len(kept)
    places = {leaf: tokens + k for k, leaf in enumerate(kept)}
    leaves = jax.tree.leaves(lowered.args_info)
    for k, name in enumerate(argument_names(lowered)):
        if k in places:
            old = block.arguments[places[k]]
            old.replace_all_uses_with(block.add_argument(old.type, ir.Location.name(name)))
            attributes.append(attributes[places[k]])
        else:
            shape = physical(leaves[k])
            tensor = ir.RankedTensorType.get(shape.shape, mlir.dtype_to_ir_type(shape.dtype))
            block.add_argument(tensor, ir.Location.name(name))
            attributes.append(ir.DictAttr.get())
    for _ in kept:
        block.erase_argument(tokens)
    signature = ir.FunctionType.get([each.type for each in block.arguments], main.type.results)
    main.attributes["function_type"] = ir.TypeAttr.get(signature)
    main.attributes["arg_attrs"] = ir.ArrayAttr.get(attributes[:tokens] + attributes[count:])


def hlo_text(lowered: Any) -> str:
    """With a parameter for each leaf of the arguments, and every constant in full."""
    if lowered._lowering.compile_args.get("mut"):
        raise Error("the function uses a jax.Ref from outside; wrap it to take and return arrays")
    module = lowered.compiler_ir()
    kept = sorted(lowered._lowering.compile_args["kept_var_idx"])
    leaves = lowered.in_tree.num_leaves
    parameters = len(_main(module).type.inputs) - token_count(lowered)
    if parameters != len(kept) or getattr(lowered._lowering, "const_args", None):
        raise Error(
            "JAX gave the module parameters that are no arguments of the function; "
            "switch off jax_use_simplified_jaxpr_constants"
        )
    if len(kept) < leaves:
        with module.context, ir.Location.unknown():
            module = ir.Module.parse(_bytecode(module))  # JAX will use its own again.
            _restore_arguments(_main(module), lowered, kept)
    options = HloPrintOptions()
    options.print_large_constants = True
    computation = _jax.mlir.mlir_module_to_xla_computation(_bytecode(module))
    return str(computation.get_hlo_module().to_string(options))
