"""Tells whether XLA, a pass or a refactor changed what a program means.

>>> hlocheck.check(step, state, batch)   # XLA's passes and code
>>> hlocheck.equiv(old, new, x)          # two versions of a function
>>> hlocheck.explain(f, x)               # why jit gives another number
>>> hlocheck.fuzz(my_pass, count=1000)   # a pass from HLO text to HLO text

Every verdict comes from the `hlocheck` binary. JAX is imported only when a function is given.
"""

from hlocheck._api import assert_equivalent, assert_sound, audit, check, equiv, explain, run
from hlocheck._binary import Error
from hlocheck._fuzz import fuzz
from hlocheck._program import Witness
from hlocheck._result import Cause, Change, Finding, NotJudged, Result, Verdict

__all__ = [
    "Cause",
    "Change",
    "Error",
    "Finding",
    "NotJudged",
    "Result",
    "Verdict",
    "Witness",
    "assert_equivalent",
    "assert_sound",
    "audit",
    "check",
    "equiv",
    "explain",
    "fuzz",
    "run",
]
