"""repro.py: the first script that was seen to fail where the fault is, and to pass where it is not."""

import re
from dataclasses import dataclass

from harness.program import programs
from harness.program.reduce_script import reduce_script
from harness.subjects.interface import Side, Sides, Subject
from harness.subjects.verdict import Reduction, Symptom
from harness.system.console import printable
from harness.triage.evidence import Rate

_COMMENT_WIDTH = 200
_LINES_OF_A_SHORT_SCRIPT = 25
_SECONDS_TO_SHORTEN = 5
_UNVERIFIED = "This script alone does not show it: run `objfuzz replay` on the finding or its program."


@dataclass(frozen=True)
class Repro:
    script: bytes
    is_verified: bool


def find_repro(subject: Subject, reduction: Reduction, rate: Rate) -> Repro:
    symptom, sides = reduction.symptom, subject.sides(reduction)
    title = f"{symptom.label}: {symptom.summary}"
    for source in subject.repro_candidates(reduction, sides):
        failing = (side for side in sides.faulty if _fails(subject, side, source, symptom, rate))
        if (side := next(failing, None)) and _passes(sides.sound, source):
            source = _shortened(subject, source, side, sides, symptom) if rate.is_steady else source
            return Repro(_comments(title, _advice(side, sides, rate)) + source, is_verified=True)
    remarks = [title, _UNVERIFIED]
    if symptom.runtime or symptom.oracle:
        remarks.append(f"It gives `{symptom.runtime or ''}`, where `{symptom.oracle or ''}` is right.")
    return Repro(_comments(*remarks) + programs.lift(reduction.program), is_verified=False)


def _shortened(subject: Subject, source: bytes, side: Side, sides: Sides, symptom: Symptom) -> bytes:
    """Helpers can make a script long. Only a sound side shows that a shorter one passes once it is fixed."""

    def still_fails(smaller: bytes) -> bool:
        return _fails(subject, side, smaller, symptom, Rate()) and _passes(sides.sound, smaller)

    if source.count(b"\n") <= _LINES_OF_A_SHORT_SCRIPT or symptom.is_hang or not sides.sound:
        return source
    return reduce_script(source, still_fails, _SECONDS_TO_SHORTEN)


def _fails(subject: Subject, side: Side, source: bytes, symptom: Symptom, rate: Rate) -> bool:
    """One failure may be luck, so a steady finding's repro must fail twice. A hang is too slow for that."""

    def fails_once() -> bool:
        ended = side.run(source)
        return ended is not None and subject.fails_alike(ended, symptom)

    if symptom.is_hang:
        return fails_once()
    if rate.is_steady:
        return fails_once() and fails_once()
    return any(fails_once() for _ in range(rate.tries_to_show))


def _passes(side: Side | None, source: bytes) -> bool:
    return side is None or ((ended := side.run(source)) is not None and ended.status == 0)


def _advice(side: Side, sides: Sides, rate: Rate) -> str:
    passes = f", and passes on {sides.sound.name}" if sides.sound else ""
    return f"Fails{'' if rate.is_steady else ' in some runs'} on {side.name}{passes}: {side.command}"


def _comments(*texts: str) -> bytes:
    """Python would read `coding:` in a first or second line as the file's encoding."""
    lines = (re.sub(r"coding(?=[:=])", "coding ", printable(text))[:_COMMENT_WIDTH] for text in texts)
    return "".join(f"# {line}\n" for line in lines).encode()
