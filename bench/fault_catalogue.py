"""The planted faults of bench/faults/: patches that open with a description and tags."""

import hashlib
from dataclasses import dataclass
from email.parser import HeaderParser
from pathlib import Path

from harness import ROOT
from harness.subjects.runtime import threads
from harness.subjects.runtime.checker import DIFF
from harness.system.errors import UserError

FOLDER = ROOT / "bench/faults"
HARD_FOLDER = FOLDER / "hard"
TUNING, HELD_OUT = HALVES = ("tuning", "held-out")
RACES = "races"
GROUPS = (*HALVES, RACES)


@dataclass(frozen=True)
class Fault:
    patch: Path
    description: str
    area: str
    expected: str  # a kind of finding, or the category of a mismatch
    is_reentrant: bool  # it shows only if a hook touches what its caller is working on
    target: str
    origin: str | None  # where a hard fault was taken from
    script: Path | None  # that shows a hard fault

    @classmethod
    def read(cls, patch: Path) -> Fault:
        description, _, rest = patch.read_text().partition("\n")
        tags = HeaderParser().parsestr(rest)
        needed = ("Origin", "Script") if patch.parent == HARD_FOLDER else ("Area", "Expect", "Re-entrant")
        if missing := [tag for tag in needed if tag not in tags]:
            raise UserError(f"{patch} lacks the tag {missing[0]}")
        return cls(
            patch,
            description,
            area=tags.get("Area", ""),
            expected=tags.get("Expect", ""),
            is_reentrant=tags["Re-entrant"] == "yes",
            target=tags.get("Target", DIFF),
            origin=tags["Origin"],
            script=ROOT / tags["Script"] if "Script" in tags else None,
        )

    @property
    def name(self) -> str:
        return self.patch.stem

    @property
    def file(self) -> str:
        """The first that it changes."""
        return self.patch.read_text().partition("\n+++ b/")[2].partition("\n")[0]

    @property
    def group(self) -> str:
        if self.target == threads.TARGET:
            return RACES
        return HALVES[hashlib.sha256(self.name.encode()).digest()[0] % 2]


def all_faults() -> list[Fault]:
    return [Fault.read(patch) for patch in sorted(FOLDER.glob("*.patch"))]


def hard_faults() -> list[Fault]:
    faults = [*all_faults(), *map(Fault.read, sorted(HARD_FOLDER.glob("*.patch")))]
    return [fault for fault in faults if fault.origin]


def chosen_faults(choices: list[str], among: list[Fault] | None = None) -> list[Fault]:
    """Each choice is a fault's name or a group. None means all."""
    faults = all_faults() if among is None else among
    if unknown := set(choices) - {*GROUPS, *(fault.name for fault in faults)}:
        raise UserError(f"there is no fault named {min(unknown)}")
    return [fault for fault in faults if not choices or {fault.name, fault.group} & set(choices)]
