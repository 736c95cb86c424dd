"""All that the rest of the harness knows of what it tests.

A subject owns its identity, its limits, its known defects and its way of dying. The reference that it is
compared with, if any, is part of it. The flags of the command line name it completely.
"""

import abc
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from harness.subjects.totals import Totals
from harness.subjects.verdict import Reduction, Symptom, Verdict
from harness.system.processes import Ended

LIBFUZZER, AFL, GENERATOR = "libfuzzer", "afl", "generator"


@dataclass(frozen=True)
class FuzzTarget:
    """A program that an engine starts as a worker. docs/internals.md lists what a worker is told."""

    command: Sequence[str]
    environment: Mapping[str, str]


class Side(Protocol):
    """A place where a reader can run a repro."""

    @property
    def name(self) -> str:
        """Such as `CPython 3.14.0`."""

    @property
    def command(self) -> str:
        """What the reader types, such as `PYTHONMALLOC=debug python repro.py`."""

    def run(self, source: bytes) -> Ended | None:
        """In a fresh process. None if this side refuses the script."""


@dataclass(frozen=True)
class Sides:
    """A repro must fail on one of the faulty sides, of which the plainest comes first."""

    faulty: Sequence[Side]
    sound: Side | None = None  # where it must pass
    others: Sequence[Side] = ()  # other versions, which a bug report should try too


@dataclass(frozen=True)
class Remarks:
    """What a subject adds to the summary of a run."""

    lines: Sequence[str] = ()
    json: Mapping[str, object] = field(default_factory=dict)
    shortfall: str | None = None  # why the run tested too little to be called clean


@dataclass(frozen=True)
class Profile:
    """What a report says of a subject."""

    id: str  # the same for each build of it, such as `runtime`, `pypy-3.9` or `wrapt`
    version: str = ""  # in full, such as sys.version
    runs_suite: bool = False  # whether the conformance suite says anything about it
    peer: str | None = None  # the CPython of its language version, if there is one to ask
    lacks: Sequence[str] = ()  # features of the language
    caveats: Sequence[str] = ()


class Subject(abc.ABC):
    """Making one checks the flags. Its methods may be called from several threads at once."""

    name: str  # for people, such as `CPython 3.14.0`
    target: str  # a word for what it does with a program, such as `diff`
    flags: list[str]  # from which subjects.selection makes it again, in any folder
    engines: Sequence[str]  # that can drive it, with the default first
    compares: bool  # whether it has a reference
    side_names: tuple[str, str] = ("runtime", "CPython")  # short words for it and for its reference
    is_judged_by_repros = False  # whether a failure counts only if a plain script shows it

    @abc.abstractmethod
    def ensure(self) -> None:
        """Builds what its checks run."""

    @abc.abstractmethod
    def identity(self) -> str:
        """A digest of the real binaries that its checks run, or an empty string if they cannot be known."""

    def is_same(self, name: str, flags: Sequence[str]) -> bool:
        """Whether the subject that had this name and these flags was an earlier build of this one."""
        return list(flags) == self.flags

    @abc.abstractmethod
    def check(self, batch: Sequence[bytes]) -> list[Verdict]:
        """Runs each program so that no other can affect it."""

    @abc.abstractmethod
    def check_script(self, path: Path) -> Verdict: ...

    def check_variant(self, path: Path, original: Path) -> Verdict:
        """Checks a script that was made by editing the user's. No edit may be able to do harm."""
        return self.check_script(path)

    @abc.abstractmethod
    def reduce(self, program: bytes, seconds: float | None) -> Reduction | None:
        """The smallest program with the same cause that there is CPU time for. None if it does not fail."""

    def same_cause(self, one: Reduction, others: Sequence[Reduction]) -> int | None:
        """The index of the other that has the same cause. All of them fail on this build."""
        return next((index for index, other in enumerate(others) if one.symptom.is_like(other.symptom)), None)

    @abc.abstractmethod
    def sides(self, reduction: Reduction) -> Sides: ...

    @abc.abstractmethod
    def repro_candidates(self, reduction: Reduction, sides: Sides) -> Iterator[bytes]:
        """Scripts that may show the fault, with the most readable first. Triage runs them."""

    def fails_alike(self, ended: Ended, symptom: Symptom) -> bool:
        """Whether a repro failed on a faulty side for the finding's own reason."""
        return symptom.is_shown_by(ended)

    @abc.abstractmethod
    def fuzz_target(self, engine: str, *, sanitized: bool) -> FuzzTarget:
        """Builds it, or raises UserError if there is no such target."""

    def seeds(self) -> list[bytes]:
        """The programs that a campaign starts from, unless the user leaves them out."""
        return []

    def second_check(self) -> Subject | None:
        """A slower subject, on which new corpus entries are also checked in spare time."""
        return None

    @abc.abstractmethod
    def with_planted_faults(self) -> Mapping[str, Subject]:
        """For the self-test: variants whose workers meet a planted fault at once, by the kind of finding.

        Each of their seeds shows its fault.
        """

    def profile(self) -> Profile:
        return Profile(self.name)

    def review(self) -> Remarks:
        """Runs once beside the workers, to check what the subject takes for granted."""
        return Remarks()

    def remarks(self, totals: Totals, state: Path) -> Remarks:
        """After a run. `state` is the folder that its workers were given as OBJFUZZ_STATE."""
        return Remarks()
