"""What workers have done, as they report it in OBJFUZZ_STATS."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Ops:
    ops: int = 0
    compared_ops: int = 0

    def __add__(self, other: Ops) -> Ops:
        return Ops(self.ops + other.ops, self.compared_ops + other.compared_ops)


@dataclass(frozen=True)
class Totals:
    programs: int = 0
    ops: int = 0
    compared_ops: int = 0
    wasted_ops: int = 0
    hook_ops: int = 0  # entered a hook
    disturbing_ops: int = 0  # and it resized, retyped or orphaned an operand
    unordered: int = 0  # collections whose events were compared as a set
    families: dict[str, Ops] = field(default_factory=dict)
    cuts: dict[str, int] = field(default_factory=dict)  # by "reason: detail"
    hits: dict[str, int] = field(default_factory=dict)  # by quick key
    tallies: dict[str, dict[str, int]] = field(default_factory=dict)  # the subject's own, by their names

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            programs=self.programs + other.programs,
            ops=self.ops + other.ops,
            compared_ops=self.compared_ops + other.compared_ops,
            wasted_ops=self.wasted_ops + other.wasted_ops,
            hook_ops=self.hook_ops + other.hook_ops,
            disturbing_ops=self.disturbing_ops + other.disturbing_ops,
            unordered=self.unordered + other.unordered,
            families={
                name: self.families.get(name, Ops()) + other.families.get(name, Ops())
                for name in self.families | other.families
            },
            cuts=_sum(self.cuts, other.cuts),
            hits=_sum(self.hits, other.hits),
            tallies={
                name: _sum(self.tallies.get(name, {}), other.tallies.get(name, {}))
                for name in self.tallies | other.tallies
            },
        )


def _sum(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    return dict((Counter(first) + Counter(second)).most_common())
