"""Turns the candidates in the inbox into findings: confirm, reduce, group by the reduced signature.

A candidate leaves the inbox only once its outcome is stored. Candidates with the same quick key likely have
one cause, so a few deaths of a key are examined, and one mismatch. Workers are told what that was reduced to,
and send a follow-up if a later one does not fit it. Follow-ups get only spare time.
"""

import os
import shutil
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from pathlib import Path

from harness.campaign.folder import Campaign, Flake
from harness.program import programs
from harness.subjects.cpython import versions
from harness.subjects.runtime.checker import LOOP, Checker
from harness.subjects.runtime.repro import repro_script
from harness.subjects.runtime.threads import FREE
from harness.subjects.verdict import Reduction, Symptom
from harness.system import build
from harness.system.files import write_record, write_whole
from harness.triage.findings import Example, Finding, Origin, Record

_EXAMINED_PER_KEY = 3
_FRUITLESS_FOLLOW_UPS = 8
_SHARE_FOR_FOLLOW_UPS = 0.1
_ATTEMPTS = 5
_SECONDS_TO_REDUCE = 25
_KEY_SUFFIX, _LOG_SUFFIX = ".signature", ".log"


@dataclass(frozen=True)
class Candidate:
    path: Path
    key: str
    turn: int  # how many of its key came before it
    is_follow_up: bool

    @property
    def target(self) -> str:
        return self.path.parent.name

    @property
    def priority(self) -> tuple[bool, bool, int, bool]:
        """However many mismatches there are, what ended a worker goes first."""
        return self.is_follow_up, _is_mismatch(self.key), self.turn, self.path.name.startswith("timeout")


@dataclass(frozen=True)
class Confirmed:
    program: bytes
    symptom: Symptom
    reduced: bool
    script: bytes | None = None  # only if it may be stored
    variant: bytes | None = None  # as it was reduced with its own symptom kept


def submit(artifact: Path, key: str, inbox: Path, log: str = "") -> None:
    """The log is all that is known of a death that does not repeat."""
    inbox.mkdir(exist_ok=True)
    if log:
        write_whole(inbox / f"{artifact.name}{_LOG_SUFFIX}", log.encode())
    write_whole(inbox / f"{artifact.name}{_KEY_SUFFIX}", key.encode())
    artifact.replace(inbox / artifact.name)


class Explanations:
    """What workers know of triage's results. fuzzers/triage/familiar.c reads it."""

    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        self._folder = folder
        self._count = 0

    def add(self, key: str, original: bytes, reduced: bytes | None) -> None:
        """A program that was not reduced explains little but itself."""
        if reduced is None:
            reduced = original
        elif versions.names_its_cause(key):
            reduced = programs.EMPTY
        for suffix, contents in {
            "original": original,
            "reduced": reduced,
            "key": key.encode(errors="replace"),
        }.items():
            write_whole(self._folder / f"{self._count}.{suffix}", contents)
        self._count += 1


class Triage:
    """Only `_examine` runs in other threads, and it writes nothing to the campaign."""

    def __init__(self, campaign: Campaign, checker: Checker, origin: Origin) -> None:
        self._campaign = campaign
        self._checker = checker
        self._origin = origin
        self._run = os.urandom(6).hex()
        self._explanations = Explanations(campaign.explained)
        self._admitted: dict[Path, Candidate] = {}
        self._waiting: list[Candidate] = []
        self._examining: dict[Future[Confirmed | Flake], tuple[Candidate, float]] = {}
        self._follow_up_due = 0.0
        self._turns: Counter[str] = Counter()
        self._fruitless: Counter[str] = Counter()
        self._confirmed: Counter[str] = Counter()
        self._finding_of_key: dict[str, str] = {}
        self.found: set[str] = set()

    @property
    def backlog(self) -> int:
        return len(self._admitted)

    def recall(self, findings: list[Finding]) -> None:
        """Takes over what earlier runs have learnt, so that their mismatches are only counted."""
        for finding in findings:
            if finding.record.fixed:
                self._reopen_variants(finding)
            for key in [] if finding.record.fixed else finding.record.keys:
                self._explanations.add(key, finding.original.read_bytes(), finding.program.read_bytes())
                self._finding_of_key.setdefault(key, finding.id)

    def _reopen_variants(self, fixed: Finding) -> None:
        """Those that still fail had another cause."""
        paths = fixed.variants
        verdicts = self._checker.check([path.read_bytes() for path in paths], fixed.target)
        for path, verdict in zip(paths, verdicts, strict=True):
            if verdict.finding:
                write_whole(artifact := self._campaign.work / f"variant-{path.stem}", path.read_bytes())
                submit(artifact, artifact.name, self._campaign.inbox(fixed.target))
            path.unlink()

    def advance(self, pool: Executor, jobs: int) -> None:
        """Stores what has been examined and starts on more, without waiting."""
        now = time.monotonic()
        for future in [future for future in self._examining if future.done()]:
            candidate, started = self._examining.pop(future)
            self._store(candidate, future.result())
            if candidate.is_follow_up:
                self._follow_up_due = started + (now - started) / _SHARE_FOR_FOLLOW_UPS
        self.admit()
        self._waiting.sort(key=lambda candidate: candidate.priority)
        while self._waiting and len(self._examining) < jobs:
            if self._waiting[0].is_follow_up and (self._examining or now < self._follow_up_due):
                break
            candidate = self._waiting.pop(0)
            self._examining[pool.submit(self._examine, candidate)] = candidate, now

    def admit(self) -> None:
        for path in self._campaign.candidates():
            if path in self._admitted:
                continue
            key_file = path.with_suffix(_KEY_SUFFIX)
            key = key_file.read_text(errors="replace").strip() if key_file.exists() else path.name
            if not self._wants(key):
                _discard(path)
                continue
            self._admitted[path] = Candidate(
                path, key, self._turns[key], _is_mismatch(key) and key in self._finding_of_key
            )
            self._waiting.append(self._admitted[path])
            self._turns[key] += 1

    def drop_follow_ups(self) -> None:
        """Their keys are reported already, so they count as hits, and the next run meets them again."""
        for candidate in [one for one in self._waiting if one.is_follow_up]:
            self._waiting.remove(candidate)
            del self._admitted[candidate.path]
            _discard(candidate.path)

    def count_hits(self, hits: dict[str, int]) -> None:
        """Credits the hits that were not examined to the finding that their key led to."""
        by_finding: Counter[str] = Counter()
        for key, id in self._finding_of_key.items():
            by_finding[id] += max(0, hits.get(key, 0) - self._confirmed[key])
        for id, count in (+by_finding).items():
            self._add_hits(id, count)
            self.found.add(id)

    def _wants(self, key: str) -> bool:
        if _is_mismatch(key) and any(candidate.key == key for candidate in self._admitted.values()):
            return False
        if _is_mismatch(key) and key in self._finding_of_key:
            return self._fruitless[key] < _FRUITLESS_FOLLOW_UPS
        return self._turns[key] < _EXAMINED_PER_KEY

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
            return self._traced_to_root(result, target)
        # A program that takes until the timeout is too slow both to reduce and to try again and again.
        if symptoms[0] and symptoms[0].is_hang:
            return Confirmed(program, symptoms[0], reduced=False)
        symptoms += [one.finding for one in self._checker.check([program] * (_ATTEMPTS - 1), target)]
        seen = [symptom for symptom in symptoms if symptom]
        if len(seen) == _ATTEMPTS:
            return Confirmed(program, seen[0], reduced=False)
        return Flake(
            candidate.key, len(seen), _ATTEMPTS, seen[0] if seen else None, self._origin.replay_flags
        )

    def _traced_to_root(self, reduction: Reduction, target: str) -> Confirmed:
        """If a program still fails in any way with a part taken out, it has that smaller one's cause."""
        is_cheap = target != LOOP and self._checker.mode != FREE and not reduction.symptom.is_hang
        # With another version, nearly every program differs in some way.
        is_telling = self._checker.oracle.is_pinned or not reduction.symptom.category
        root = None
        if reduction.is_complete and is_cheap and is_telling and reduction.symptom.kind != versions.KIND:
            root = self._checker.reduce(reduction.program, target, _SECONDS_TO_REDUCE, to_any=True)
        if not root or not root.is_complete or root.symptom.kind == versions.KIND:
            root = reduction
        return Confirmed(root.program, root.symptom, root.is_complete, variant=reduction.program)

    def _store(self, candidate: Candidate, outcome: Confirmed | Flake) -> None:
        original = candidate.path.read_bytes()
        is_new = (
            isinstance(outcome, Confirmed)
            and not (self._campaign.findings_folder / outcome.symptom.id).exists()
        )
        self._fruitless[candidate.key] += candidate.is_follow_up and not is_new
        if _is_mismatch(candidate.key):
            self._explanations.add(
                candidate.key,
                original,
                (outcome.variant or outcome.program) if isinstance(outcome, Confirmed) else None,
            )
        if isinstance(outcome, Flake):
            path = self._campaign.flaky / candidate.path.name
            write_whole(path, original)
            if (log := candidate.path.with_suffix(_LOG_SUFFIX)).exists():
                write_whole(path.with_suffix(_LOG_SUFFIX), log.read_bytes())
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
                stored.rewrite(replace(record, hits=stored.record.hits, keys=stored.record.keys), example)
            else:
                Finding.create(folder, record, example)
        if confirmed.variant:
            Finding.load(folder).add_variant(confirmed.variant)
        self._add_hits(id, 1, [candidate.key] if _is_mismatch(candidate.key) else [])
        self._confirmed[candidate.key] += 1
        self._finding_of_key.setdefault(candidate.key, id)
        self.found.add(id)

    def _add_hits(self, id: str, count: int, keys: Sequence[str] = ()) -> None:
        finding = Finding.load(self._campaign.findings_folder / id)
        record = finding.record
        hits = record.hits | {self._run: record.hits.get(self._run, 0) + count}
        finding.update(replace(record, hits=hits, keys=sorted({*record.keys, *keys})))


def _is_mismatch(key: str) -> bool:
    return key.startswith("mismatch")


def _discard(candidate: Path) -> None:
    candidate.unlink()
    for suffix in (_KEY_SUFFIX, _LOG_SUFFIX):
        candidate.with_suffix(suffix).unlink(missing_ok=True)
