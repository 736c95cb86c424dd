"""The implementations in a report, under ids that stay the same from night to night."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness import VERSION
from harness.report.evidence import Evidence
from harness.report.results import RUNTIME, Implementation
from harness.subjects.external.subject import Subject
from harness.system.errors import UserError


@dataclass(frozen=True)
class Entrant:
    implementation: Implementation
    subject: Subject | None = None  # none for our runtime, and for an interpreter that does not run

    @property
    def id(self) -> str:
        return self.implementation.id


OUR_RUNTIME = Entrant(Implementation(RUNTIME, "objfuzz runtime", f"libobjrt {VERSION}, with ASan and UBSan"))


def enrol(commands: Sequence[str], earlier: Sequence[Implementation], evidence: Evidence) -> list[Entrant]:
    """A command keeps the id that it had, and a new one takes over that of the same kind of interpreter."""
    ids = {one.command: one.id for one in earlier if one.command in commands and one.version}
    entrants = []
    for command in dict.fromkeys(commands):
        taken = {RUNTIME, *ids.values()}
        try:
            subject = Subject.named(command)
        except UserError as error:
            evidence.fail(str(error))
            id = ids.setdefault(command, _unused("unknown", taken))
            last = next((one for one in earlier if one.id == id), Implementation(id, command))
            entrants.append(Entrant(Implementation(id, last.name, last.version, command, error=str(error))))
            continue
        kind = "{}-{}.{}".format(subject.interpreter.implementation, *subject.interpreter.language)
        entrants.append(_entrant(ids.setdefault(command, _unused(kind, taken)), subject))
        if subject.caveat:
            evidence.notes.append(f"{subject.interpreter.name}: {subject.caveat}")
        if subject.shortcoming:
            evidence.notes.append(f"{subject.interpreter.name} was not probed: {subject.shortcoming}")
    return entrants


def _entrant(id: str, subject: Subject) -> Entrant:
    interpreter = subject.interpreter
    implementation = Implementation(
        id,
        interpreter.name,
        interpreter.version,
        interpreter.command,
        peer=subject.peer.name if subject.peer else None,
        lacks=[probe.title for probe in subject.lacks],
    )
    return Entrant(implementation, subject)


def _unused(wanted: str, taken: set[str]) -> str:
    """An id also names a campaign's folder."""
    plain = re.sub(r"[^a-z0-9.]+", "-", wanted.lower()[:60]).strip("-.")
    numbered = (f"{plain}-{number}" for number in itertools.count(2))
    return next(id for id in itertools.chain([plain], numbered) if id not in taken)
