"""Reads findings and baselines of format 1 as today's.

Their ids stay. Their signatures followed other rules, so each is taken anew from its program's next failure.
"""

from collections.abc import Callable
from typing import Any

from harness.program import programs
from harness.subjects.interface import Subject
from harness.subjects.verdict import Symptom
from harness.system.files import from_json

_PINNED = ("CPython 3.14.8", "CPython 3.14.7t")
_NO_REPRO = b"This script alone does not show it"


def subject_flags(target: str, others: list[str], program: bytes = b"") -> list[str]:
    """Format 1 kept the target apart from the flags, and the mode of threads in the program alone."""
    mode = ["--mode", programs.schedule(program) or "scheduled"] if target == "threads" and program else []
    return [*(["--target", target] if target not in ("diff", "against") else []), *mode, *others]


def flags_of_entry(target: str, name: str, program: bytes, subject: Subject) -> list[str] | None:
    """An entry of a baseline had only a name, which may be that of this subject."""
    if name in _PINNED:
        return subject_flags(target, [], program)
    return subject.flags if target == "against" or name == subject.name else None


def upgrade_finding(record: Any, program: bytes, read_script: Callable[[], bytes]) -> Any:
    if not isinstance(record, dict) or "id" in record or not isinstance(origin := record.get("origin"), dict):
        return record
    symptom = from_json(Symptom, record.get("symptom"))
    flags = ["--oracle", origin["oracle_path"]] if origin.get("oracle_path") else []
    flags += ["--no-known"] if origin.get("no_known") else []
    flags += ["--against", origin["against"]] if origin.get("against") else []
    is_hang = symptom.kind == "timeout" or symptom.signature.endswith(" hang")
    return record | {
        "id": symptom.id,
        "symptom": record["symptom"] | {"is_hang": is_hang},
        "origin": origin | {"subject": subject_flags(origin.get("target", ""), flags, program)},
        "has_repro": _NO_REPRO not in read_script(),
        "has_old_signature": True,
        "keys": [],
    }
