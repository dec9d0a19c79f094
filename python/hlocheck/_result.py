"""The binary's answers, as typed values."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from hlocheck import _arrays, _binary
from hlocheck._binary import Answer, FilePath, Json
from hlocheck._program import Program, Witness

Verdict = Literal[
    "identical",
    "rounding",
    "special-values",
    "unspecified",
    "inconclusive",
    "miscompile",
    "invalid",
    "crash",
]


@dataclass(frozen=True)
class Change:
    """One element of a result, with its value on each side as HLO text has it."""

    output: str
    index: tuple[int, ...]
    before: str
    after: str


@dataclass(frozen=True)
class NotJudged:
    module: str
    pass_name: str
    reason: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.module, self.pass_name, self.reason)))


@dataclass(frozen=True)
class Cause:
    """Where the result of your input moves. What is not known is empty."""

    pass_name: str
    instruction: str
    source: str
    verdict: Verdict
    allowed: bool


@dataclass(frozen=True)
class Finding:
    """What shows one fault. Its files are in `path`, which is None if they were not saved."""

    verdict: Verdict
    reason: str
    pass_name: str
    source: str
    change: Change | None
    fault: str
    count: int
    standard_error: str = field(repr=False)
    path: Path | None
    replay: str = field(repr=False)
    json: Json = field(repr=False)
    _program: Program | None = field(repr=False, compare=False)

    def _named_arrays(self) -> list[tuple[str, Any]]:
        listed = [each for each in self.json["witness"] if each["shape"] != "token[]"]
        if self.path is None or not listed:
            return []
        arrays = _arrays.load(self.path / "witness.npz", "arg", [x["shape"] for x in listed])
        return [(each["name"], array) for each, array in zip(listed, arrays, strict=True)]

    @cached_property
    def arrays(self) -> dict[str, Any]:
        """The input of the finding's own modules, by the names of their parameters."""
        return dict(self._named_arrays())

    @cached_property
    def witness(self) -> Witness | None:
        """Arguments for your program; None if the finding is of a region of it, or has no input."""
        if self.path is None or self.json.get("region") or "symptom" not in self.json:
            return None
        arrays = [array for _, array in self._named_arrays()]
        return self._program.witness(arrays) if self._program else Witness(tuple(arrays), {})


@dataclass(frozen=True, repr=False)
class Result:
    """It is true only if it is `ok`: nothing was found, and it could be judged."""

    verdict: Verdict
    ok: bool
    # Whether the verdict holds for every input.
    proved: bool = False
    findings: tuple[Finding, ...] = ()
    not_judged: tuple[NotJudged, ...] = ()
    # The element of the result that moved most on your input, whatever the verdict.
    moved: Change | None = None
    # Of `explain`.
    cause: Cause | None = None
    workaround: str = ""
    # As the terminal shows it, as the HTML report does if there is one, and all that is known.
    text: str = ""
    html: str = ""
    json: Json = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.text.strip("\n")

    def _repr_html_(self) -> str:
        if not self.html:
            return f"<pre>{html.escape(self.text)}</pre>"
        style = "width: 100%; height: 40em; border: 0; resize: vertical"
        return (
            f'<iframe title="hlocheck report" sandbox="allow-scripts" style="{style}" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def _change(json: Json, program: Program | None) -> Change:
    name = program.output_name(json["output"]) if program else None
    return Change(
        name or f"output {json['output']}", tuple(json["index"]), json["before"], json["after"]
    )


def _finding(json: Json, program: Program | None, pass_name: str) -> Finding:
    program = None if json.get("region") else program
    return Finding(
        verdict=json["verdict"],
        reason=json["reason"],
        pass_name=pass_name or json["pass"],
        source=json.get("divergence", {}).get("source", ""),
        change=_change(json["symptom"], program) if "symptom" in json else None,
        fault=json["fault"],
        count=json["count"],
        standard_error=json["standard_error"],
        path=Path(json["path"]).absolute() if json["path"] else None,
        replay=json.get("replay", ""),
        json=json,
        _program=program,
    )


def _not_judged(json: Json) -> list[NotJudged]:
    gaps = [NotJudged(x["module"], x["pass"], x["reason"]) for x in json.get("inconclusive", [])]
    gaps += [NotJudged("", "", why) for why in json.get("why_inconclusive", [])]
    if not gaps and not json["findings"] and "campaigns" not in json:
        # Such as the code for a GPU.
        idle = [each["name"] for each in json.get("passes", []) if each["checks"] == 0]
        gaps += [NotJudged("", name, "it was not run") for name in idle]
    if json.get("interrupted"):
        gaps.append(NotJudged("", "", "the campaign was interrupted"))
    if not gaps and json["verdict"] == "inconclusive":
        gaps.append(NotJudged("", "", json.get("reason", "")))
    return gaps


def _is_proved(json: Json) -> bool:
    if "proved" in json:
        return bool(json["proved"])
    if "campaigns" in json or json["findings"] or _not_judged(json):
        return False
    if "passes" in json:
        return all(each["proved"] == sum(each["verdicts"].values()) for each in json["passes"])
    return bool(json["steps"]) and all(step.get("proved") for step in json["steps"])


def _names_of_outputs(json: Json, program: Program) -> str:
    changes = json.get("given", []) + [
        each["symptom"] for each in json["findings"] if "symptom" in each and "region" not in each
    ]
    changes += [each for step in json.get("steps", []) for each in step.get("given", [])]
    names = {k: program.output_name(k) for k in sorted({each["output"] for each in changes})}
    return "".join(
        f"output {k} is {name}\n" for k, name in names.items() if name not in (None, "result")
    )


def read(
    answer: Answer,
    program: Program | None = None,
    *,
    report: FilePath | None = None,
    pass_name: str = "",
    lost: Sequence[NotJudged] = (),
) -> Result:
    """`lost` is what never reached the binary, which therefore could not count it."""
    json = dict(answer.json)
    text = (_names_of_outputs(json, program) if program else "") + json.pop("text")
    verdict = json["verdict"]
    ok = answer.status == _binary.OK
    if lost or json.get("interrupted"):
        ok = False
        text += "".join(f"not judged: {gap}\n" for gap in lost)
        if not json["findings"]:
            verdict = "inconclusive"
            text += "inconclusive: not all of it was judged\n"
    cause = json.get("cause")
    has_page = report is not None and Path(report).suffix == ".html"
    return Result(
        verdict=verdict,
        ok=ok,
        proved=not lost and _is_proved(json),
        findings=tuple(_finding(each, program, pass_name) for each in json["findings"]),
        not_judged=(*_not_judged(json), *lost),
        moved=_change(json["given"][0], program) if json.get("given") else None,
        cause=cause
        and Cause(*(cause[k] for k in ("pass", "instruction", "source", "verdict", "allowed"))),
        workaround=json.get("workaround", ""),
        text=text,
        html=Path(str(report)).read_text("utf-8")
        if has_page and Path(str(report)).exists()
        else "",
        json=json,
    )
