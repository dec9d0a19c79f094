"""The functions that judge one program. docs/python.md describes them and their options."""

from __future__ import annotations

import dataclasses
import inspect
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hlocheck import _arrays, _binary, _passes, _result
from hlocheck._binary import FilePath
from hlocheck._passes import Passes
from hlocheck._program import Call, Program, Ranges, is_module
from hlocheck._result import NotJudged, Result, Verdict


def _unfilled_parameters(program: Any, args: tuple[Any, ...]) -> set[str]:
    try:
        signature = inspect.signature(program)
        return set(signature.parameters) - set(signature.bind_partial(*args).arguments)
    except (TypeError, ValueError):
        return set()


def _call_of(
    programs: Sequence[Any], args: tuple[Any, ...], keywords: dict[str, Any], **options: Any
) -> Call:
    """`keywords` are those that name no option."""
    keywords = dict(keywords)
    numbers = keywords.pop("static_argnums", ())
    names = keywords.pop("static_argnames", ())
    kwargs: Mapping[str, Any] | None = keywords.pop("kwargs", None)
    if kwargs is None:
        given = {name for name, value in options.items() if value is not None}
        for program in programs:
            for name in sorted(given & _unfilled_parameters(program, args)):
                raise TypeError(
                    f"{name}= is both an option and a parameter of the function; "
                    "give the function's keywords as kwargs={...}"
                )
    return Call(
        args,
        {**keywords, **(kwargs or {})},
        (numbers,) if isinstance(numbers, int) else tuple(numbers),
        (names,) if isinstance(names, str) else tuple(names),
    )


def _prepare(
    programs: Sequence[Any], call: Call, target: FilePath = "cpu", *, only_result: bool = False
) -> list[Program]:
    if all(map(is_module, programs)):
        return [Program(each, call) for each in programs]
    from hlocheck import _function

    platform = "cpu" if target == "cpu" else "cuda"
    return _function.prepare(programs, call, platform, only_result=only_result)


def _target_for(program: Any, target: FilePath | None, passes: Passes) -> FilePath:
    if target is not None or is_module(program) or callable(passes):
        return target or "cpu"
    from hlocheck import _function

    return _function.own_target()


def _input_flags(program: Program, scratch: Path, ranges: Ranges | None = None) -> list[str]:
    return _binary.flags(args=program.write_input(scratch)) + program.range_flags(ranges)


def _needed_input(program: Program, scratch: Path) -> list[str]:
    if flags := _input_flags(program, scratch):
        return flags
    if type(program) is not Program:
        raise TypeError("every argument needs a value here, not only a shape")
    # The binary says so if the module has parameters.
    return _binary.flags(args=_arrays.save(scratch / "args.npz", []))


def _xla_variables(program: Program) -> dict[str, str]:
    if not program.xla_flags:
        return {}
    return {"XLA_FLAGS": " ".join([os.environ.get("XLA_FLAGS", ""), *program.xla_flags])}


def _with_page_of_findings(result: Result, scratch: Path) -> Result:
    """For the commands that write no report of their own."""
    folders = [finding.path for finding in result.findings if finding.path]
    if not folders:
        return result
    page = scratch / "report.html"
    _binary.call(["report", *folders, "--out", page], scratch)
    return dataclasses.replace(result, html=page.read_text("utf-8"))


def check(
    program: Any,
    /,
    *args: Any,
    target: FilePath | None = None,
    passes: Passes = None,
    ranges: Ranges | None = None,
    seed: int | None = None,
    inputs: int | None = None,
    allow: Verdict | None = None,
    out: FilePath | None = None,
    flags: Iterable[str] | None = None,
    **keywords: Any,
) -> Result:
    """Judges each of XLA's passes and its code, on these arguments and on generated ones.

    `program` is a JAX function, a `Lowered`, an `Exported`, or HLO or StableHLO as text, bytes or a
    path. The arguments are as you would call it with, or `jax.ShapeDtypeStruct`s.

    Args:
        target: Whose passes to run: "cpu", "h100", "a100", "b200" or a file. By default, those of
            JAX's own device.
        passes: The names of the only passes to judge, or a function from HLO text to HLO text to
            judge in place of XLA.
        ranges: The values that arguments can hold, by name or place: `{"variance": (0, math.inf)}`.
        seed: The same seed gives the same inputs and verdicts.
        inputs: How many inputs to generate.
        allow: The worst verdict that is harmless; by default, "unspecified".
        out: Where findings go; by default, `hlocheck-findings`.
        flags: Further words for the command line.
        **keywords: The function's keyword arguments, and `static_argnums` and `static_argnames` as
            for `jax.jit`. A keyword that is named as an option goes in `kwargs={...}`.
    """
    options: dict[str, Any] = {"seed": seed, "inputs": inputs, "allow": allow, "out": out}
    others = {"target": target, "passes": passes, "ranges": ranges, "flags": flags}
    call = _call_of([program], args, keywords, **options, **others)
    target = _target_for(program, target, passes)
    [prepared] = _prepare([program], call, target)
    with _binary.scratch_folder() as scratch, _passes.running(passes, target, scratch) as source:
        report = scratch / "report.html"
        words: list[FilePath] = ["check", prepared.write(scratch), "--with-text", *source]
        words += _input_flags(prepared, scratch, ranges)
        words += [*_binary.flags(report=report, **options), *_binary.words(flags)]
        answer = _binary.call(words, scratch, _xla_variables(prepared))
        return _result.read(answer, prepared, report=report, pass_name=_passes.name_of(passes))


def equiv(
    before: Any,
    after: Any,
    /,
    *args: Any,
    ranges: Ranges | None = None,
    seed: int | None = None,
    inputs: int | None = None,
    allow: Verdict | None = None,
    out: FilePath | None = None,
    flags: Iterable[str] | None = None,
    **keywords: Any,
) -> Result:
    """Says whether `after` may stand for `before`. Programs and options are as for `check`."""
    options: dict[str, Any] = {"seed": seed, "inputs": inputs, "allow": allow, "out": out}
    call = _call_of([before, after], args, keywords, **options, ranges=ranges, flags=flags)
    old, new = _prepare([before, after], call)
    if reason := old.how_it_differs(new):
        return Result("invalid", ok=False, text=f"invalid: {reason}\n", json={"reason": reason})
    unseen = []
    if old.callbacks != new.callbacks:
        unseen.append(
            NotJudged("", "", "they are not known to call back the same Python functions")
        )
    # A function knows the pytrees and the names, which a module does not.
    named = new if is_module(before) or (callable(after) and not callable(before)) else old
    with _binary.scratch_folder() as scratch:
        files = [old.write(scratch), new.write(scratch, "-after" * (old.name == new.name))]
        words: list[FilePath] = ["equiv", *files, "--with-text"]
        words += [
            *_input_flags(named, scratch, ranges),
            *_binary.flags(**options),
            *_binary.words(flags),
        ]
        result = _result.read(_binary.call(words, scratch), named, lost=unseen)
        return _with_page_of_findings(result, scratch)


def explain(
    program: Any,
    /,
    *args: Any,
    observed: Any = None,
    target: FilePath | None = None,
    passes: Passes = None,
    allow: Verdict | None = None,
    out: FilePath | None = None,
    flags: Iterable[str] | None = None,
    **keywords: Any,
) -> Result:
    """Follows this one input through XLA, and says where its result moves, and whether it may.

    `observed` is a result that you got, on any device; the verdict then says whether the program
    allows it. The other options are as for `check`.
    """
    others = {"observed": observed, "target": target, "passes": passes, "flags": flags}
    call = _call_of([program], args, keywords, allow=allow, out=out, **others)
    target = _target_for(program, target, passes)
    [prepared] = _prepare([program], call, target, only_result=observed is not None)
    with _binary.scratch_folder() as scratch, _passes.running(passes, target, scratch) as source:
        file = prepared.write(scratch)
        result = None if observed is None else prepared.write_result(scratch, observed)
        words: list[FilePath] = ["explain", file, "--with-text", *_needed_input(prepared, scratch)]
        words += [] if file.is_dir() else source
        words += [*_binary.flags(observed=result, allow=allow, out=out), *_binary.words(flags)]
        answer = _binary.call(words, scratch, _xla_variables(prepared))
        explained = _result.read(answer, prepared, pass_name=_passes.name_of(passes))
        return _with_page_of_findings(explained, scratch)


def run(program: Any, /, *args: Any, flags: Iterable[str] | None = None, **keywords: Any) -> Any:
    """The interpreter's result, with no pass of XLA: NumPy arrays in the function's pytree."""
    call = _call_of([program], args, keywords, flags=flags)
    [prepared] = _prepare([program], call, only_result=True)
    with _binary.scratch_folder() as scratch:
        results = scratch / "results.npz"
        words: list[FilePath] = ["run", prepared.write(scratch), *_needed_input(prepared, scratch)]
        answer = _binary.call([*words, *_binary.flags(out=results), *_binary.words(flags)], scratch)
        shapes = [output["shape"] for output in answer.json["outputs"]]
        return prepared.result(_arrays.load(results, "out", shapes))


def audit(
    folder: FilePath,
    /,
    *,
    seed: int | None = None,
    inputs: int | None = None,
    allow: Verdict | None = None,
    out: FilePath | None = None,
    flags: Iterable[str] | None = None,
) -> Result:
    """Judges each pass in a folder that XLA dumped. The options are as for `check`."""
    with _binary.scratch_folder() as scratch:
        report = scratch / "report.html"
        options = _binary.flags(seed=seed, inputs=inputs, allow=allow, out=out, report=report)
        words: list[FilePath] = ["audit", Path(folder).absolute(), "--with-text", *options]
        return _result.read(_binary.call([*words, *_binary.words(flags)], scratch), report=report)


def _require(result: Result) -> Result:
    __tracebackhide__ = True
    if not result.ok:
        raise AssertionError(f"hlocheck: {result.verdict}\n{result}")
    return result


def assert_sound(program: Any, /, *args: Any, **keywords: Any) -> Result:
    """Raises AssertionError if `check` finds a fault, or cannot judge a step."""
    __tracebackhide__ = True
    return _require(check(program, *args, **keywords))


def assert_equivalent(before: Any, after: Any, /, *args: Any, **keywords: Any) -> Result:
    """Raises AssertionError if `equiv` finds a difference, or cannot tell."""
    __tracebackhide__ = True
    return _require(equiv(before, after, *args, **keywords))
