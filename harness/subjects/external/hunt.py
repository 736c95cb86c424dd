"""One run of `fuzz --against`. With no coverage to guide it, it spends its reductions on what is rare."""

import os
import random
import re
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.campaign.folder import Campaign, Flake
from harness.subjects.external import cases
from harness.subjects.external.cases import Case
from harness.subjects.external.difference import VALUES, Difference
from harness.subjects.external.examiner import Comparison, Examiner, Explanation
from harness.subjects.external.findings import (
    NO_REPRO,
    NOT_OWED,
    UNSTEADY,
    explained_symptom,
    is_owed,
    repro_script,
)
from harness.subjects.external.interpreter import HANG
from harness.subjects.external.subject import Subject
from harness.subjects.totals import Ops, Totals
from harness.system.files import write_record, write_whole
from harness.triage.findings import Example, Finding, Origin, Record

_BATCH = 40
_BATCHES_PER_WHOLE_ONE = 4  # The others avoid what the interpreter lacks.
_MOST_FLAKES = 10
_OPERATION = re.compile(r"\b(?![Krf]\d|tracer|value)(\w+)['(]")

type Look = tuple[str, ...]  # how a difference looks before it is reduced


class Hunt:
    """Each job calls `work`. The lock guards the tallies and the campaign's folder."""

    def __init__(
        self, campaign: Campaign, subject: Subject, origin: Origin, focus: Sequence[str], parents: list[Path]
    ) -> None:
        self._campaign, self._subject, self._origin = campaign, subject, origin
        self._focus, self._parents = focus, parents
        self.parent_count = len(parents)
        self._avoided = [word for probe in subject.failing for word in probe.words]
        self._run = os.urandom(6).hex()
        self._lock = threading.Lock()
        self._findings = {finding.id: finding for finding in campaign.findings()}
        self._sightings: Counter[Look] = Counter()
        self._causes_of: defaultdict[Look, set[str]] = defaultdict(set)  # their ids
        self._flakes: set[Look] = set()
        self._ops: Counter[str] = Counter()
        self._compared_ops: Counter[str] = Counter()
        self._cuts: Counter[str] = Counter()
        self._programs = self.differing = self.reductions = 0
        self.hits: Counter[str] = Counter()

    def work(self, job: int, deadline: float) -> None:
        chance = random.Random(f"{self._origin.seed} {job}")
        with Examiner(self._subject) as examiner:
            while True:
                for case in self._batch(chance):
                    if time.monotonic() > deadline:
                        return
                    comparison = examiner.compare(case)
                    self._count(case, comparison)
                    if comparison.difference:
                        self._follow(comparison.difference, examiner)

    def totals(self) -> Totals:
        with self._lock:
            families = {name: Ops(ops, self._compared_ops[name]) for name, ops in self._ops.most_common()}
            ops, compared = self._ops.total(), self._compared_ops.total()
            return Totals(
                self._programs, ops, compared, families=families, cuts=dict(self._cuts.most_common())
            )

    def save_hits(self) -> None:
        with self._lock:
            for id, hits in self.hits.items():
                record = self._findings[id].record
                self._findings[id].update(replace(record, hits={**record.hits, self._run: hits}))

    def _batch(self, chance: random.Random) -> list[Case]:
        self._campaign.require_space()
        parents = chance.choices(self._parents, k=_BATCH // 2) if self._parents else []
        avoided = self._avoided if chance.randrange(_BATCHES_PER_WHOLE_ONE) else []
        return cases.generate(chance.getrandbits(64), self._focus, avoided, _BATCH - len(parents), parents)

    def _count(self, case: Case, comparison: Comparison) -> None:
        """An op counts once in a program, if its statement gave a value. Comparison ends at a difference."""
        events, difference = comparison.expected.events, comparison.difference
        end = (
            0
            if comparison.cut
            else difference.index + 1
            if difference and not difference.is_wording
            else None
        )
        ran, compared = ({one.site for one in part if one.kind == "value"} for part in (events, events[:end]))
        with self._lock:
            self._programs += 1
            self.differing += bool(difference)
            self._ops.update(case.families_at(ran))
            self._compared_ops.update(case.families_at(compared))
            self._cuts.update(filter(None, [comparison.cut]))

    def _follow(self, difference: Difference, examiner: Examiner) -> None:
        look = _look_of(difference)
        with self._lock:
            self._sightings[look] += 1
            causes = list(self._causes_of[look])
            is_due = _is_due(self._sightings[look], len(causes)) or difference.death not in (None, HANG)
            self.reductions += is_due
            if not is_due and len(causes) == 1:
                self.hits.update(causes)
        if is_due and (explanation := examiner.explain(difference)):
            self._consider(look, difference.case, explanation)
        elif is_due:
            self._drop(look, difference, UNSTEADY)

    def _consider(self, look: Look, original: Case, explanation: Explanation) -> None:
        """It is stored if its cause is new, or if it is a smaller example."""
        interpreter, reduced = self._subject.interpreter, explanation.difference.case.program
        symptom = explained_symptom(explanation, interpreter)
        record = Record(symptom, self._origin, {}, interpreter.version, reduced=explanation.is_reduced)
        known = self._findings.get(symptom.id)
        is_dear = explanation.difference.death == HANG  # Its repro takes the whole time limit.
        if not known or known.record.fixed or (known.is_outdone_by(reduced) and not is_dear):
            if not is_owed(explanation):
                return self._drop(look, explanation.difference, NOT_OWED)
            if script := repro_script(explanation, interpreter):
                self._store(record, Example(original.program, reduced, script))
            elif not known or known.record.fixed:
                return self._drop(look, explanation.difference, NO_REPRO)
        with self._lock:
            self._causes_of[look].add(symptom.id)
            self.hits[symptom.id] += 1

    def _store(self, record: Record, example: Example) -> None:
        id = record.symptom.id
        with self._lock:
            if not (known := self._findings.get(id)):
                self._findings[id] = Finding.create(self._campaign.findings_folder / id, record, example)
            elif known.is_outdone_by(example.reduced):
                known.rewrite(replace(record, hits=known.record.hits), example)

    def _drop(self, look: Look, difference: Difference, reason: str) -> None:
        """A crash is kept all the same, as a flake."""
        with self._lock:
            self._cuts[reason] += 1
            if difference.death in (None, HANG) or look in self._flakes or len(self._flakes) >= _MOST_FLAKES:
                return
            self._flakes.add(look)
            path = self._campaign.flaky / f"against-{re.sub(r'\W+', '-', difference.death or '')}"
            write_whole(path, difference.case.program)
            flake = Flake(f"{difference.death} on {self._subject.interpreter.name}", 0, 1)
            write_record(path.with_suffix(".json"), replace(flake, replay_flags=self._origin.replay_flags))


def _look_of(difference: Difference) -> Look:
    """Values differ for every reason, so the operation tells those apart."""
    if difference.shape != VALUES and difference.shape[0] != "calls":
        return difference.shape
    event = difference.actual if difference.expected.function else difference.expected
    statement = "" if event.function else difference.case.statement_at(event.site)
    return *difference.hooks, *_OPERATION.findall(statement)[:1]


def _is_due(sightings: int, causes: int) -> bool:
    """At 1, 4, 16 and so on; and at 8, 32 and so on too, for a look that has had several causes."""
    return sightings.bit_count() == 1 and (sightings.bit_length() % 2 == 1 or causes > 1)
