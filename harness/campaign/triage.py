"""Turns the candidates in the inbox into findings: confirm, reduce, group by the reduced signature.

A candidate leaves the inbox only once its outcome is stored. Candidates with the same quick key likely have
one cause, so a few of them are examined and the rest are counted.
"""

import os
from collections import Counter
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from pathlib import Path

from harness import build, processes, programs, versions
from harness.campaign.folder import Campaign, Flake
from harness.checker import Checker
from harness.files import write_record, write_whole
from harness.findings import Example, Finding, Origin, Record
from harness.repro import repro_script
from harness.verdict import Symptom

_EXAMINED_PER_KEY = 3
_ATTEMPTS = 5
_SECONDS_TO_REDUCE = 25
_KEY_SUFFIX = ".signature"


@dataclass(frozen=True)
class Candidate:
    path: Path
    key: str
    turn: int  # how many of its key came before it

    @property
    def target(self) -> str:
        return self.path.parent.name

    @property
    def priority(self) -> tuple[bool, int, bool]:
        """However many mismatches there are, what ended a worker goes first."""
        return self.path.name.startswith("mismatch"), self.turn, self.path.name.startswith("timeout")


@dataclass(frozen=True)
class Confirmed:
    program: bytes
    symptom: Symptom
    reduced: bool
    script: bytes | None = None  # only if it may be stored


def submit(artifact: Path, key: str, inbox: Path) -> None:
    inbox.mkdir(exist_ok=True)
    write_whole(inbox / f"{artifact.name}{_KEY_SUFFIX}", key.encode())
    artifact.replace(inbox / artifact.name)


def recheck(findings: list[Finding], checker: Checker, jobs: int) -> None:
    """Marks the findings that a new build has fixed, and those that it has brought back."""
    current = build.fingerprint(checker.program)

    def recheck_one(finding: Finding) -> None:
        (verdict,) = checker.check([programs.load(finding.program)], finding.target)
        finding.update(replace(finding.record, checked_with=current, fixed=verdict.finding is None))

    with processes.pool(jobs) as pool:
        list(pool.map(recheck_one, [one for one in findings if one.record.checked_with != current]))


class Triage:
    """Only `_examine` runs in other threads, and it writes nothing to the campaign."""

    def __init__(self, campaign: Campaign, checker: Checker, origin: Origin) -> None:
        self._campaign = campaign
        self._checker = checker
        self._origin = origin
        self._run = os.urandom(6).hex()
        self._admitted: dict[Path, Candidate] = {}
        self._waiting: list[Candidate] = []
        self._examining: dict[Future[Confirmed | Flake], Candidate] = {}
        self._turns: Counter[str] = Counter()
        self._confirmed: Counter[str] = Counter()
        self._finding_of_key: dict[str, str] = {}
        self.found: set[str] = set()

    @property
    def backlog(self) -> int:
        return len(self._admitted)

    def advance(self, pool: Executor, jobs: int) -> None:
        """Stores what has been examined and starts on more, without waiting."""
        for future in [future for future in self._examining if future.done()]:
            self._store(self._examining.pop(future), future.result())
        self.admit()
        self._waiting.sort(key=lambda candidate: candidate.priority)
        while self._waiting and len(self._examining) < jobs:
            candidate = self._waiting.pop(0)
            self._examining[pool.submit(self._examine, candidate)] = candidate

    def admit(self) -> None:
        for path in self._campaign.candidates():
            if path in self._admitted:
                continue
            key_file = path.with_suffix(_KEY_SUFFIX)
            key = key_file.read_text(errors="replace").strip() if key_file.exists() else path.name
            key = self._grouped(key)
            if self._turns[key] >= self._quota(key):
                _discard(path)
                continue
            self._admitted[path] = Candidate(path, key, self._turns[key])
            self._waiting.append(self._admitted[path])
            self._turns[key] += 1

    def count_hits(self, hits: dict[str, int]) -> None:
        """Credits the hits that were not examined to the finding that their key led to."""
        grouped: Counter[str] = Counter()
        for key, count in hits.items():
            grouped[self._grouped(key)] += count
        for key, id in self._finding_of_key.items():
            self._add_hits(id, max(0, grouped[key] - self._confirmed[key]))

    def _grouped(self, key: str) -> str:
        return key if self._checker.oracle.is_pinned else versions.coarse_key(key)

    def _quota(self, key: str) -> int:
        """Another version rewords many messages, and one example of each says all."""
        is_rewording = not self._checker.oracle.is_pinned and key.startswith("mismatch message")
        return 1 if is_rewording else _EXAMINED_PER_KEY

    def _examine(self, candidate: Candidate) -> Confirmed | Flake:
        outcome = self._confirm(candidate)
        if isinstance(outcome, Flake) or not self._is_best_example(outcome):
            return outcome
        return replace(outcome, script=repro_script(outcome.program, outcome.symptom, self._checker))

    def _is_best_example(self, confirmed: Confirmed) -> bool:
        folder = self._campaign.findings_folder / confirmed.symptom.id
        return not folder.exists() or Finding.load(folder).is_outdone_by(confirmed.program)

    def _confirm(self, candidate: Candidate) -> Confirmed | Flake:
        program, target = candidate.path.read_bytes(), candidate.target
        symptoms = [self._checker.check([program], target)[0].finding]
        if symptoms[0] and (result := self._checker.reduce(program, target, timeout=_SECONDS_TO_REDUCE)):
            return Confirmed(*result, reduced=True)
        # A program that takes until the timeout is too slow both to reduce and to try again and again.
        if symptoms[0] and symptoms[0].kind == "timeout":
            return Confirmed(program, symptoms[0], reduced=False)
        symptoms += [one.finding for one in self._checker.check([program] * (_ATTEMPTS - 1), target)]
        seen = [symptom for symptom in symptoms if symptom]
        if len(seen) == _ATTEMPTS:
            return Confirmed(program, seen[0], reduced=False)
        return Flake(
            candidate.key, len(seen), _ATTEMPTS, seen[0] if seen else None, self._origin.replay_flags
        )

    def _store(self, candidate: Candidate, outcome: Confirmed | Flake) -> None:
        original = candidate.path.read_bytes()
        if isinstance(outcome, Flake):
            path = self._campaign.flaky / candidate.path.name
            write_whole(path, original)
            write_record(path.with_suffix(".json"), outcome)
        else:
            self._store_finding(candidate, original, outcome)
        _discard(candidate.path)
        del self._admitted[candidate.path]

    def _store_finding(self, candidate: Candidate, original: bytes, confirmed: Confirmed) -> None:
        id = confirmed.symptom.id
        folder = self._campaign.findings_folder / id
        origin = replace(self._origin, target=candidate.target)
        record = Record(
            confirmed.symptom, origin, {}, build.fingerprint(self._checker.program), reduced=confirmed.reduced
        )
        if confirmed.script is not None and self._is_best_example(confirmed):
            example = Example(original, confirmed.program, confirmed.script)
            if folder.exists():
                stored = Finding.load(folder)
                stored.rewrite(replace(record, hits=stored.record.hits), example)
            else:
                Finding.create(folder, record, example)
        self._add_hits(id, 1)
        self._confirmed[candidate.key] += 1
        self._finding_of_key.setdefault(candidate.key, id)
        self.found.add(id)

    def _add_hits(self, id: str, count: int) -> None:
        finding = Finding.load(self._campaign.findings_folder / id)
        hits = finding.record.hits
        finding.update(replace(finding.record, hits=hits | {self._run: hits.get(self._run, 0) + count}))


def _discard(candidate: Path) -> None:
    candidate.unlink()
    candidate.with_suffix(_KEY_SUFFIX).unlink(missing_ok=True)
