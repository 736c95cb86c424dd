"""The implementations in a report, under ids that stay the same from night to night."""

import itertools
import re
from argparse import Namespace
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from harness.report.evidence import Evidence
from harness.report.results import Implementation
from harness.subjects import selection
from harness.subjects.interface import Subject
from harness.system.errors import UserError

_AGAINST = " against "  # in a subject's name, before its reference


@dataclass(frozen=True)
class Entrant:
    implementation: Implementation
    subject: Subject
    runs_suite: bool

    @property
    def id(self) -> str:
        return self.implementation.id

    def may_differ_from(self, build: str) -> bool:
        """Whether it may have been built again since it had this identity."""
        return not build or build != self.implementation.build


def enrol(
    choices: Sequence[Namespace], earlier: Sequence[Implementation], evidence: Evidence
) -> tuple[list[Implementation], list[Entrant]]:
    """Each choice holds the flags of one subject. Gives all of them, and those that can run.

    A command keeps its id while it runs the same implementation. Any other takes over the id of its kind.
    """
    commands = {choice.against for choice in choices}
    taken = {one.id for one in earlier if one.command in commands and one.command and one.version}
    everyone, entrants = [], []
    for choice in choices:
        command = choice.against
        last = next((one for one in earlier if command and one.command == command and one.version), None)
        try:
            subject = selection.choose(choice)
            subject.ensure()
        except UserError as error:
            if not command:  # Nothing but an interpreter may be missing for a night.
                raise
            evidence.fail(str(error))
            known = last or Implementation(_unused("unknown", taken), command, command=command)
            everyone.append(replace(known, error=str(error), scores=None, areas={}, was=None))
        else:
            entrants.append(_entrant(subject, command, last, taken))
            everyone.append(entrants[-1].implementation)
            evidence.notes += [f"{everyone[-1].name}: {caveat}" for caveat in subject.profile().caveats]
        taken.add(everyone[-1].id)
    return everyone, entrants


def _entrant(subject: Subject, command: str | None, last: Implementation | None, taken: set[str]) -> Entrant:
    profile = subject.profile()
    name = subject.name.partition(_AGAINST)[0] if subject.flags else "objfuzz runtime"
    # Earlier versions stored only the short name.
    is_same = last and subject.is_same(last.subject or f"{last.name}{_AGAINST}CPython", subject.flags)
    implementation = Implementation(
        id=last.id if last and is_same else _unused(profile.id, taken),
        name=name,
        subject=subject.name,
        version=profile.version or name,
        command=command,
        peer=profile.peer,
        lacks=list(profile.lacks),
        build=subject.identity(),
        was=last.name if last and last.name != name else None,
    )
    return Entrant(implementation, subject, profile.runs_suite)


def plain_id(name: str) -> str:
    """An id also names a campaign's folder."""
    return re.sub(r"[^a-z0-9.]+", "-", name.lower()[:60]).strip("-.") or "unknown"


def _unused(wanted: str, taken: Collection[str]) -> str:
    plain = plain_id(wanted)
    numbered = (f"{plain}-{number}" for number in itertools.count(2))
    return next(id for id in itertools.chain([plain], numbered) if id not in taken)
