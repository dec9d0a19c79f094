"""JAX functions in, and pytrees out."""

import functools
import math
import re
from pathlib import Path
from typing import Any

import hlocheck
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

X = np.array([1, 2, 3], np.float32)


def window(table: dict[str, Any], i: Any, j: Any, unused: Any = 0) -> Any:
    """jaxlib 0.10.2 merges the two slices, and forgets that each start is clamped."""
    page = jax.lax.dynamic_slice(table["rows"], [i], [4])
    return {"found": jax.lax.dynamic_slice(page, [j], [2])}


WINDOW_ARGS = ({"rows": np.arange(8, dtype=np.int32)}, np.uint32(0), np.uint32(3))


def test_check_blames_the_pass_and_the_line_with_a_witness_that_shows_it() -> None:
    jitted = jax.jit(window)
    result = hlocheck.check(jitted, *WINDOW_ARGS, unused=1.5)
    assert (result.verdict, result.ok, result.proved, bool(result)) == ("miscompile",) + (
        False,
    ) * 3
    [finding] = result.findings
    assert finding.pass_name == "algsimp"
    assert re.search(r"test_functions.py:\d+ \(window\)", finding.source)
    assert finding.change and finding.change.output == "result['found']"
    assert "table['rows'] = s32[8]" in str(result)
    assert "algsimp" in result._repr_html_() and "<iframe" in result._repr_html_()
    witness = finding.witness
    assert witness is not None
    expected = window(*witness.args, **witness.kwargs)["found"]
    assert not np.array_equal(jitted(*witness.args, **witness.kwargs)["found"], expected)


def test_explain_names_the_cause() -> None:
    result = hlocheck.explain(window, *WINDOW_ARGS, observed=jax.jit(window)(*WINDOW_ARGS))
    assert result.verdict == "miscompile"
    assert result.cause and (result.cause.pass_name, result.cause.allowed) == ("algsimp", False)
    assert "--xla_disable_hlo_passes=algsimp" in result.workaround


def test_code_that_was_not_judged_is_not_sound() -> None:
    def calls_back(x: Any) -> Any:
        return jax.pure_callback(np.sin, x, x) + 1

    with pytest.raises(AssertionError, match="inconclusive"):
        hlocheck.assert_sound(calls_back, X)


def training_step(decay: float) -> Any:
    optimiser = optax.adam(1e-2, b1=decay)

    def step(params: Any, state: Any, batch: Any, key: Any) -> Any:
        def loss(params: Any) -> Any:
            kept = jax.random.bernoulli(key, 0.9, batch["x"].shape)
            return jnp.mean((jnp.tanh((kept * batch["x"]) @ params["w"]) - batch["y"]) ** 2)

        updates, state = optimiser.update(jax.grad(loss)(params), state)
        return optax.apply_updates(params, updates), state

    return step


def test_a_training_step() -> None:
    params = {"w": np.full((3, 2), 0.1, np.float32)}
    batch = {"x": np.ones((4, 3), np.float32), "y": np.zeros((4, 2), np.float32)}
    args = (params, optax.adam(1e-2).init(params), batch, jax.random.key(0))
    step = training_step(0.9)
    reference, compiled = hlocheck.run(step, *args), jax.jit(step)(*args)
    jax.tree.map(functools.partial(np.testing.assert_allclose, rtol=1e-5), reference, compiled)
    assert hlocheck.assert_equivalent(step, training_step(0.9), *args).proved
    assert hlocheck.equiv(step, training_step(0.8), *args).verdict == "miscompile"


@pytest.mark.parametrize("wrap", [lambda f: f, jax.jit, lambda f: jax.jit(f).lower(X, X)])
def test_unused_arguments_stay_in_place(wrap: Any) -> None:
    result = hlocheck.equiv(wrap(lambda x, y: x * 2), wrap(lambda x, y: y * 2), X, X)
    assert result.verdict == "miscompile"
    assert set(result.findings[0].arrays) == {"x", "y"}
    assert hlocheck.equiv(wrap(lambda x, y: y * 2), wrap(lambda x, y: 2 * y), X, X).ok


def test_unused_arguments_of_an_export_stay_in_place() -> None:
    first, second = (jax.export.export(jax.jit(f))(X, X) for f in (lambda x, y: x, lambda x, y: y))
    assert hlocheck.equiv(first, second).verdict == "miscompile"
    assert hlocheck.equiv(first.serialize(), second.serialize()).verdict == "miscompile"


def test_the_same_arrays_in_another_pytree_are_not_equivalent() -> None:
    assert hlocheck.equiv(lambda x: {"a": x}, lambda x: {"b": x}, X).verdict == "invalid"


def test_a_serialised_export_keeps_its_pytrees() -> None:
    def bounds(x: Any) -> Any:
        return {"low": x.min(), "up": x.max()}

    saved = jax.export.export(jax.jit(bounds))(X).serialize()
    Path("old.export").write_bytes(saved)
    for old in [saved, Path("old.export")]:
        assert not hlocheck.equiv(old, lambda x: {"high": x.min(), "low": x.max()}, X).ok
    assert hlocheck.equiv(saved, bounds, X).ok


def test_an_export_takes_the_names_and_static_arguments_of_the_function_beside_it() -> None:
    def new(mode: str, n: Any) -> Any:
        return n

    old = jax.export.export(jax.jit(jnp.abs))(np.int32(1))
    assert not hlocheck.equiv(old, new, "fast", np.int32(1)).ok
    assert hlocheck.equiv(old, new, "fast", np.int32(1), ranges={"n": (0, 9)}).ok


def test_a_function_is_traced_with_what_it_reads_now() -> None:
    settings = {"factor": 2}

    def scale(x: Any) -> Any:
        return x * settings["factor"]

    assert hlocheck.equiv(lambda x: x * 2, scale, X).ok
    settings["factor"] = 3
    assert hlocheck.equiv(lambda x: x * 2, scale, X).verdict == "miscompile"
    settings["factor"] = 4
    assert (jax.jit(scale)(X) == X * 4).all()


def test_an_argument_that_is_static_on_one_side_is_so_on_both() -> None:
    doubles_b = jax.jit(lambda a, b: b * 2, static_argnums=0)
    doubles_a = jax.jit(lambda a, b: a * 2, static_argnums=1)
    assert hlocheck.equiv(doubles_b, doubles_a, 2, 3).verdict == "miscompile"
    assert hlocheck.equiv(doubles_b, jax.jit(lambda a, b: b + b), 2, 3).ok


def test_an_argument_that_is_changed_in_place_is_a_result() -> None:
    def step(rate: float) -> Any:
        def update(model: dict[str, Any]) -> Any:
            loss = model["w"].sum()
            model["w"] = model["w"] - rate
            return loss

        return update

    def only_loss(model: dict[str, Any]) -> Any:
        return model["w"].sum()

    model = {"w": X}
    assert hlocheck.equiv(step(1), step(1), model).ok
    for old, new in [(step(1), step(2)), (step(1), jax.jit(only_loss)), (only_loss, step(1))]:
        result = hlocheck.equiv(old, new, model)
        assert result.verdict == "miscompile"
        assert result.moved and result.moved.output == "args[0]['w']"
    assert not hlocheck.equiv(step(1), step(2), model=model).ok
    assert hlocheck.equiv(jax.jit(step(1)), only_loss, model).ok
    assert hlocheck.run(step(1), model) == 6 and model["w"] is X


def test_a_ref_from_outside_is_refused() -> None:
    def bump(ref: Any) -> None:
        ref[...] += 1

    with pytest.raises(hlocheck.Error, match="jax.Ref"):
        hlocheck.run(bump, jax.new_ref(jnp.zeros(2)))


def test_a_python_number_stays_one_in_the_witness() -> None:
    result = hlocheck.equiv(lambda x, s: x * s, lambda x, s: x + s, X.astype(jnp.bfloat16), 2.0)
    witness = result.findings[0].witness
    assert witness is not None and type(witness.args[1]) is float


def test_a_fraction_is_not_cut_to_fit_an_integer() -> None:
    with pytest.raises(hlocheck.Error, match="s32"):
        hlocheck.run(jax.jit(jnp.negative).lower(np.int32(1)), 1.5)


@pytest.mark.parametrize("dtype", [np.dtype("int32"), np.int32, jnp.int32])
def test_a_dtype_is_static(dtype: Any) -> None:
    assert hlocheck.run(lambda x, dtype: x.astype(dtype), X, dtype).dtype == np.int32


def test_options_that_are_not_lists() -> None:
    assert hlocheck.equiv(jnp.sin, jnp.sin, X, flags="--seed 2 --inputs 1").ok
    with pytest.raises(hlocheck.Error, match="passes= is empty"):
        hlocheck.check(jnp.sin, X, passes=[])


def test_explain_names_each_output_in_its_table() -> None:
    def f(x: Any) -> Any:
        return {"a": x / 3, "b": x * 2}

    x = np.array([1, 2, 5], np.float32)
    text = str(hlocheck.explain(f, x, observed={"a": x / 3, "b": x * 5}))
    assert "output 0 is result['a']" in text and "output 1 is result['b']" in text


def test_prints_of_other_words_are_not_taken_for_the_same() -> None:
    def printing(word: str) -> Any:
        return lambda x: jax.debug.print("{} {}", word, x)

    assert hlocheck.equiv(printing("a"), printing("a"), X).ok
    assert not hlocheck.equiv(printing("a"), printing("b"), X).ok


def test_callbacks_are_not_taken_for_the_same() -> None:
    def calling(function: Any) -> Any:
        return lambda x: jax.pure_callback(function, x, x)

    assert hlocheck.equiv(calling(np.sin), calling(np.sin), X).ok
    result = hlocheck.equiv(calling(np.sin), calling(np.cos), X)
    assert (result.verdict, result.ok, result.proved) == ("inconclusive", False, False)


def test_large_constants_are_compared_in_full() -> None:
    table = np.arange(100, dtype=np.float32)
    other = np.where(table == 57, 0, table)
    result = hlocheck.equiv(lambda x: x + table, lambda x: x + other, 1.0)
    assert result.moved == hlocheck.Change("result", (57,), "58", "1")


def test_static_and_keyword_arguments_come_back_in_the_witness() -> None:
    def old(n: int, x: Any, mode: str, *, scale: Any) -> Any:
        return x[:n] * scale if mode == "scale" else x

    def new(n: int, x: Any, mode: str, *, scale: Any) -> Any:
        return x[:n] + scale

    for result in [
        hlocheck.equiv(old, new, 2, X, "scale", scale=3.0, static_argnums=0),
        hlocheck.equiv(jax.jit(old, static_argnums=(0, 2)), new, 2, X, "scale", scale=3.0),
    ]:
        witness = result.findings[0].witness
        assert witness is not None and witness.args[::2] == (2, "scale")
        assert (old(*witness.args, **witness.kwargs) != new(*witness.args, **witness.kwargs)).any()


def test_a_keyword_that_is_also_an_option_is_refused() -> None:
    def loss(x: Any, seed: Any = 0) -> Any:
        return x + seed

    with pytest.raises(TypeError, match="kwargs="):
        hlocheck.equiv(loss, loss, X, seed=2)
    assert hlocheck.equiv(loss, loss, X, seed=2, kwargs={"seed": 5}).ok


def test_run_keeps_types() -> None:
    def f(key: Any, x: Any, n: Any) -> Any:
        return jax.random.split(key), x * 2, x.astype(jnp.float8_e5m2), n.astype(jnp.int4)

    args = (jax.random.key(3), jnp.array([1.5, -2], jnp.bfloat16), np.array([-3, 4]))
    for mine, theirs in zip(hlocheck.run(f, *args), jax.jit(f)(*args), strict=True):
        assert mine.dtype == theirs.dtype and (mine == theirs).all()


def test_ranges_bound_the_inputs_of_mere_shapes() -> None:
    shape = jax.ShapeDtypeStruct((3,), np.int32)
    pair = (lambda n, p: jnp.abs(p["v"]) + n, lambda n, p: p["v"] + n)
    for ranges in [None, {"n": (0, 9)}]:
        assert not hlocheck.equiv(*pair, shape, {"v": shape}, ranges=ranges).ok
    for key in ["p", "p['v']", 1]:
        assert hlocheck.equiv(*pair, shape, {"v": shape}, ranges={key: (0, math.inf)}).ok
    with pytest.raises(hlocheck.Error, match="n, p"):
        hlocheck.equiv(*pair, shape, {"v": shape}, ranges={"v": (0, 1)})
    with pytest.raises(TypeError, match="needs a value"):
        hlocheck.run(pair[0], shape, {"v": shape})


def test_a_region_has_no_witness_for_the_function() -> None:
    def chain(last: float) -> Any:
        return lambda x: functools.reduce(lambda y, _: jnp.sin(y) + x, range(150), x) * last

    [finding] = hlocheck.equiv(chain(2), chain(3), X).findings
    assert finding.witness is None and finding.arrays


def test_sharded_arguments_are_whole_arrays() -> None:
    mesh = jax.sharding.Mesh(np.array(jax.devices()), "d")
    x = jax.device_put(np.arange(8.0), jax.NamedSharding(mesh, jax.P("d")))
    assert hlocheck.run(lambda x: x.sum(), x) == 28
    witness = hlocheck.equiv(lambda x: x.sum(), lambda x: x[:4].sum(), x).findings[0].witness
    assert witness is not None and witness.args[0].sharding == x.sharding


def test_the_example_of_a_refactor_runs() -> None:
    page = Path(__file__).with_name("refactoring.md").read_text()
    exec(page.split("```")[1].removeprefix("python"), {})


def test_the_settings_of_jax_stay() -> None:
    before = dict(jax.config.values)
    hlocheck.run(jnp.sin, X)
    assert jax.config.values == before
