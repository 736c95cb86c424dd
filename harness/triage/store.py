"""Files confirmed failures under findings, and keeps the stored ones true of each new build."""

import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.subjects.interface import Subject
from harness.subjects.verdict import DIFFERENCES, Reduction, Symptom
from harness.triage.baseline import Baseline, Review
from harness.triage.evidence import GONE, PRESENT, UNKNOWN, presence
from harness.triage.examine import Confirmed
from harness.triage.findings import Example, Finding, Origin, Record, possible_ids
from harness.triage.inbox import Inbox
from harness.triage.repro import find_repro

_MOST_KEYS = 256
_MOST_OF_A_PATTERN = 3
_SIZE_OF_A_BETTER_EXAMPLE = 0.8  # Each costs a search for its repro.


class Store:
    """The findings of one subject. `recheck` comes first; after it, any thread may file."""

    def __init__(self, folder: Path, subject: Subject, origin: Origin, baseline: Baseline) -> None:
        self._folder, self._subject, self._baseline = folder, subject, baseline
        self._origin = replace(origin, oracle=subject.name, target=subject.target, subject=subject.flags)
        self._run = os.urandom(6).hex()
        self._lock = threading.Lock()
        self._identity = ""
        self._open: list[tuple[Finding, Reduction]] = []  # those that fail on this build
        self._by_key: dict[str, Finding] = {}
        self.review = Review()

    def __len__(self) -> int:
        return len(self._open)

    def recheck(self, findings: Sequence[Finding], inbox: Inbox) -> None:
        """Marks the findings that a new build has fixed, and those that it has brought back."""
        self._identity = self._subject.identity()
        self.review = self._baseline.review(self._subject)
        own = [one for one in findings if self._is_own(one.record.origin)]
        for finding in own:
            if not self._identity or finding.record.checked_with != self._identity:
                self._replay(finding, inbox)
        still_open = [one for one in own if not one.record.fixed and not one.record.not_compared]
        for finding in still_open:
            self._match_with_baseline(finding, apart={one.id for one in still_open if one is not finding})
            self._open.append((finding, finding.reduction))
            self._by_key |= dict.fromkeys(finding.record.keys, finding)

    def knows(self, key: str) -> bool:
        return key in self._by_key

    def file(self, original: bytes, confirmed: Confirmed, key: str) -> None:
        reduction = confirmed.reduction
        finding = self._with_same_cause(reduction) or self._joined_by_pattern(reduction.symptom)
        if not finding or _may_be_better(confirmed, finding):
            repro = find_repro(self._subject, reduction, confirmed.rate)
            example = Example(original, reduction.program, repro.script)
            record = Record(
                reduction.symptom.id,
                reduction.symptom,
                self._origin,
                hits={},
                checked_with=self._identity,
                reduced=reduction.is_complete,
                has_repro=repro.is_verified,
                rate=confirmed.rate,
            )
            with self._lock:
                finding = self._keep(finding or self._with_same_cause(reduction), record, example)
        with self._lock:
            finding.add_variant(reduction.program)
            _note_operation(finding, reduction.symptom)
            self._by_key.setdefault(key, finding)
            self._count(finding, 1, key)

    def count_hits(self, key: str, count: int) -> None:
        """Credits sightings that were not examined to the finding that their key led to."""
        with self._lock:
            if count > 0 and key in self._by_key:
                self._count(self._by_key[key], count, key)

    def _is_own(self, origin: Origin) -> bool:
        return origin.target == self._subject.target and self._subject.is_same(origin.oracle, origin.subject)

    def _replay(self, finding: Finding, inbox: Inbox) -> None:
        record, now = finding.record, presence(self._subject, finding.failure)
        if now.status == GONE and not record.fixed:
            self._reopen_variants(finding, inbox)
        symptom = now.verdict.finding if now.status == PRESENT else None
        symptom = symptom if symptom and symptom.signature else None  # Only its repro has shown it.
        finding.update(
            replace(
                record,
                symptom=symptom or record.symptom,
                has_old_signature=record.has_old_signature and not symptom,
                checked_with="" if now.status == UNKNOWN else self._identity,
                fixed=record.fixed if now.status == UNKNOWN else now.status == GONE,
                not_compared=now.obstacle if now.status == UNKNOWN else None,
            )
        )

    def _match_with_baseline(self, finding: Finding, apart: set[str]) -> None:
        """It may have the id of an accepted bug and another cause, or the cause of one and another id.

        A finding that triage has stored apart from it never covers it, however alike they now seem.
        """
        id, review = finding.id, self.review
        entry = self._baseline.accepted.get(id)
        if entry and entry.program == finding.program.read_bytes().hex():
            # An entry has no repro, so it can seem gone while the finding is still shown by its own.
            review.drifts[:] = [drift for drift in review.drifts if drift.id != id]
            return
        covering = review.id_covering(finding.reduction, self._subject, apart)
        if covering != finding.record.covered_by:
            finding.update(replace(finding.record, covered_by=covering))
        if not covering and (id in review.present or any(drift.id == id for drift in review.drifts)):
            finding.rename(self._free_id(id, None))

    def _reopen_variants(self, fixed: Finding, inbox: Inbox) -> None:
        """Those that still fail had another cause."""
        batch = [path.read_bytes() for path in fixed.variants]
        for program, verdict in zip(batch, self._subject.check(batch) if batch else [], strict=True):
            if verdict.finding:
                inbox.submit(verdict.finding.kind, program, key="")  # With no key, it is no repeat.

    def _with_same_cause(self, reduction: Reduction) -> Finding | None:
        known = list(self._open)
        index = self._subject.same_cause(reduction, [stored for _, stored in known]) if known else None
        return None if index is None else known[index][0]

    def _joined_by_pattern(self, symptom: Symptom) -> Finding | None:
        """One mistake, such as a missing check for `__init__`, can show in every method of a type.

        A few findings show the pattern, and more would bury the other bugs. An accepted one hides nothing.
        """
        with self._lock:
            alike = [
                finding
                for finding, stored in self._open
                if symptom.pattern
                and stored.symptom.pattern == symptom.pattern
                and not self._baseline.id_accepting(finding)
            ]
        return alike[0] if len(alike) >= _MOST_OF_A_PATTERN else None

    def _keep(self, finding: Finding | None, record: Record, example: Example) -> Finding:
        reduction = Reduction(example.reduced, record.symptom, record.reduced)
        if not finding:
            covering = self.review.id_covering(reduction, self._subject, {one.id for one, _ in self._open})
            record = replace(record, id=self._free_id(covering or record.id, covering), covered_by=covering)
            finding = Finding.create(self._folder, record, example)
            self._open.append((finding, reduction))
        elif record.symptom.id == finding.record.symptom.id and _worth(record, len(example.reduced)) > _worth(
            finding.record, finding.program.stat().st_size
        ):
            old = finding.record
            finding.rewrite(
                replace(
                    record,
                    id=old.id,
                    covered_by=old.covered_by,
                    hits=old.hits,
                    keys=old.keys,
                    alike=old.alike,
                ),
                example,
            )
        return finding

    def _free_id(self, first: str, accepted: str | None) -> str:
        """An accepted cause keeps its id. No other may take that, nor the id of any stored finding."""
        return next(
            id
            for id in possible_ids(first)
            if not (self._folder / id).exists() and (id == accepted or id not in self._baseline.accepted)
        )

    def _count(self, finding: Finding, count: int, key: str) -> None:
        record = finding.record
        hits = record.hits | {self._run: record.hits.get(self._run, 0) + count}
        keys = list(dict.fromkeys([*record.keys, key]))[-_MOST_KEYS:]
        finding.update(replace(record, hits=hits, keys=keys))


def _note_operation(finding: Finding, symptom: Symptom) -> None:
    """Whoever fixes it should know which other operations fail with it."""
    record = finding.record
    if symptom.kind not in DIFFERENCES and symptom.place not in (None, record.symptom.place, *record.alike):
        finding.update(replace(record, alike=sorted([*record.alike, str(symptom.place)])))


def _worth(record: Record, size: int) -> tuple[bool, bool, int]:
    return record.has_repro, record.rate.is_steady, -size


def _may_be_better(confirmed: Confirmed, finding: Finding) -> bool:
    reduction, stored = confirmed.reduction, finding.record
    if reduction.symptom.id != stored.symptom.id or stored.symptom.is_hang:
        return False
    is_smaller = len(reduction.program) < _SIZE_OF_A_BETTER_EXAMPLE * finding.program.stat().st_size
    return is_smaller or not stored.has_repro or confirmed.rate.is_steady > stored.rate.is_steady
