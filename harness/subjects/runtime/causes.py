"""Tells whether two reduced programs fail for the same cause, by the code of the runtime that they need.

An edge of the runtime weighs most if few seeds reach it, and if it is usually lost when the program is made
one step smaller. Two programs are compared by the cosine of their weights. The constants were fitted to the
tuning half of the fault benchmark.
"""

import math
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence

from harness.program import programs
from harness.subjects.runtime.checker import DIFF, INVARIANTS, Checker
from harness.subjects.verdict import Reduction, Symptom

_POWER_OF_RARITY = 2
_LEAST_SIMILARITY = 0.2
_LEAST_WITH_ONE_SIGNATURE = 0.04
_MOST_JOINED = 32
_MOST_CHANGED_WORDS = 2
_LEAST_SHARED_WORDS = 2
_QUOTED = re.compile(r"\\27;.*?\\27;")  # a name in a message, as a trace spells it
# Any code can get a count wrong, but few places keep the invariants of one structure.
_OF_ONE_STRUCTURE = re.compile("broken invariant: (?!a referent)")


class Causes:
    """It remembers what it has measured, so it serves one build."""

    def __init__(self, checker: Checker, seeds: Callable[[], list[bytes]]) -> None:
        self._checker, self._seeds = checker, seeds
        self._lock = threading.Lock()
        self._rarity: Callable[[int], float] | None = None
        self._weights: dict[bytes, dict[int, float]] = {}
        self._joined: defaultdict[bytes, set[Reduction]] = defaultdict(set)  # by the program that they joined

    def find(self, one: Reduction, others: Sequence[Reduction]) -> int | None:
        """The index of the most similar of those that have its cause. What joined one stands for it too."""
        groups = [(other, *self._joined[other.program]) for other in others]
        scores = [max(self._score(one, member) for member in group) for group in groups]
        if not any(scores):
            return None
        index = scores.index(max(scores))
        if len(groups[index]) <= _MOST_JOINED:
            self._joined[others[index].program].add(one)
        return index

    def _score(self, one: Reduction, other: Reduction) -> float:
        """0 if their causes differ."""
        is_like = one.symptom.is_like(other.symptom)
        if is_like and _OF_ONE_STRUCTURE.search(one.symptom.signature):
            return 1
        if _have_one_wrong_wording(one.symptom, other.symptom):
            return 1
        if one.program == other.program or not (_is_told_by_edges(one) and _is_told_by_edges(other)):
            return is_like
        left, right = self._weights_of(one.program), self._weights_of(other.program)
        if not left or not right:
            return is_like
        similarity = sum(left[edge] * right[edge] for edge in left.keys() & right.keys())
        least = _LEAST_WITH_ONE_SIGNATURE if is_like else _LEAST_SIMILARITY
        return similarity if similarity >= least else 0

    def _weights_of(self, program: bytes) -> dict[int, float]:
        """Their squares add up to 1, unless there are none."""
        with self._lock:
            if program not in self._weights:
                self._rarity = self._rarity or self._measure_rarity()
                target = INVARIANTS if programs.has_faults(program) else DIFF
                shares = self._checker.footprint(program, target)
                weights = {
                    edge: self._rarity(edge) ** _POWER_OF_RARITY * (1 - kept) for edge, kept in shares.items()
                }
                length = math.hypot(*weights.values())
                self._weights[program] = {edge: one / length for edge, one in weights.items() if one}
            return self._weights[program]

    def _measure_rarity(self) -> Callable[[int], float]:
        seeds = self._seeds()
        shares = self._checker.edge_shares(seeds)
        return lambda edge: math.log((len(seeds) + 1) / (shares.get(edge, 0) * len(seeds) + 1))


def _have_one_wrong_wording(one: Symptom, other: Symptom) -> bool:
    """Whether like messages are wrong in the same few words. One format string serves many callers."""
    if not one.category == other.category == "message":
        return False
    (changed, kept), (other_changed, other_kept) = _words(one), _words(other)
    is_same_change = changed == other_changed and 0 < len(changed) <= _MOST_CHANGED_WORDS
    return is_same_change and len(kept & other_kept) >= _LEAST_SHARED_WORDS


def _words(symptom: Symptom) -> tuple[set[str], set[str]]:
    """Those that only one side's message has, and those that both have."""
    ours, theirs = (
        set(re.findall(r"\b[a-z]+\b", _QUOTED.sub("", text or "")))
        for text in (symptom.runtime, symptom.oracle)
    )
    return ours ^ theirs, ours & theirs


def _is_told_by_edges(reduction: Reduction) -> bool:
    """The runtime's edges say little of a hang, of a race, or of a fault in CPython."""
    is_ours = reduction.symptom.kind in ("crash", "invariant", "leak", "mismatch")
    return is_ours and reduction.is_complete and not programs.schedule(reduction.program)
