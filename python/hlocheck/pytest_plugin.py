"""`pytest --hlocheck` audits all that the tests compile, and fails a test for a finding."""

from __future__ import annotations

import shlex
from collections.abc import Generator
from typing import Any

import pytest

from hlocheck import _binary
from hlocheck._hook import sitecustomize
from hlocheck._watch import Watch

# What was audited for one test, as plain values, which pytest-xdist can send.
Record = dict[str, Any]

_OUTSIDE = "outside any test"
_MOST_GAPS_SHOWN = 20


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("hlocheck")
    group.addoption("--hlocheck", action="store_true", help="audit XLA's passes on all that is run")
    group.addoption(
        "--hlocheck-strict",
        action="store_true",
        help="as --hlocheck, and fail a test if a pass cannot be judged",
    )
    group.addoption(
        "--hlocheck-flags",
        default="",
        metavar="FLAGS",
        help="flags of `hlocheck audit`: --hlocheck-flags='--out found --baseline known'",
    )


def _start(config: pytest.Config, options: Any) -> None:
    is_wanted = options.hlocheck or options.hlocheck_strict
    if is_wanted and not config.pluginmanager.has_plugin("hlocheck-auditor"):
        config.pluginmanager.register(Auditor(config, options), "hlocheck-auditor")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may compile."""
    _start(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    _start(config, config.option)


class Auditor:
    def __init__(self, config: pytest.Config, options: Any) -> None:
        self.is_strict = options.hlocheck_strict
        self.flags = shlex.split(options.hlocheck_flags)
        self.records: list[Record] = []
        self.outside: list[Record] = []
        self.watch = Watch()
        config.add_cleanup(self.watch.close)
        try:
            self.watch.check_flags(self.flags)
        except _binary.Error as error:
            raise pytest.UsageError(f"--hlocheck: {error}") from None
        environment = pytest.MonkeyPatch()
        config.add_cleanup(environment.undo)
        for name, value in self.watch.variables().items():
            environment.setenv(name, value)
        sitecustomize.install(str(self.watch.root))

    def _audit(self, place: str, *, is_last: bool = False) -> list[Record]:
        earlier = self.watch.compilations
        result = self.watch.audit(self.flags, is_last=is_last)
        if result is None:
            return []
        new = [each for each in result.findings if each.json.get("status") != "known"]
        fails = new or (self.is_strict and not result.ok)
        record = {
            "place": place,
            "compilations": self.watch.compilations - earlier,
            "findings": [
                f"{each.json.get('status', '')} {each.verdict} in {each.pass_name} "
                f"{each.source and 'at ' + each.source} [{each.json['path']}]".strip()
                for each in result.findings
            ],
            "not_judged": [str(gap) for gap in result.not_judged],
            "failure": f"hlocheck: {result.verdict}\n{result}" if fails else "",
        }
        return [record]

    def pytest_collection_finish(self) -> None:
        self.outside += self._audit(_OUTSIDE)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        # What its fixtures compile counts with the test.
        is_waiting = call.when == "setup" and call.excinfo is None
        records = [] if is_waiting else self._audit(item.nodeid)
        failure = "".join(record["failure"] for record in records)
        report = (yield).get_result()
        if failure and report.failed:
            report.sections.append(("hlocheck", failure))
        elif failure:
            # A test that is skipped or expected to fail is so for reasons of its own.
            report.outcome, report.longrepr = "failed", failure
            vars(report).pop("wasxfail", None)
        if records:
            report.hlocheck = records

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.records += getattr(report, "hlocheck", [])

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """On the controller of pytest-xdist."""
        died = {"place": node.gateway.id, "compilations": 0, "findings": [], "failure": ""}
        died["not_judged"] = ["the worker died, with what it had not audited"]
        self.outside += getattr(node, "workeroutput", {}).get("hlocheck", [died])

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.outside += self._audit(_OUTSIDE, is_last=True)
        if hasattr(session.config, "workeroutput"):
            session.config.workeroutput["hlocheck"] = self.outside
        # A plugin that runs a failed test again sees it pass, since nothing is compiled again.
        elif session.exitstatus == pytest.ExitCode.OK and any(
            each["failure"] for each in self.outside + self.records
        ):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        write = terminalreporter.write_line
        terminalreporter.section("hlocheck")
        # Each worker of pytest-xdist collects every test.
        for failure in dict.fromkeys(each["failure"] for each in self.outside if each["failure"]):
            write(f"{_OUTSIDE}:\n{failure}\n")
        records = self.outside + self.records
        findings, gaps = (
            list(
                dict.fromkeys(f"{each['place']}: {line}" for each in records for line in each[key])
            )
            for key in ("findings", "not_judged")
        )
        for line in findings:
            write(line, red=True)
        shown = gaps if terminalreporter.verbosity > 0 else gaps[:_MOST_GAPS_SHOWN]
        for line in shown:
            write(f"not judged: {line}", yellow=True)
        if len(shown) < len(gaps):
            write(f"and {len(gaps) - len(shown)} more, which -v shows", yellow=True)
        compilations = sum(each["compilations"] for each in records)
        write(
            f"compilations audited: {compilations}, findings: {len(findings)}, "
            f"not judged: {len(gaps)}",
            red=bool(findings),
            yellow=not findings and bool(gaps or not compilations),
        )
