"""A worker of the generator engine: runs programs on the interpreter, and leaves differences in the inbox.

It first runs the corpus, whose programs all passed on an earlier build. Each top-level statement is compared
by itself, so a known fault costs one statement and not the rest of the program.
"""

import hashlib
import json
import os
import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.program import programs
from harness.subjects.external import cases
from harness.subjects.external.cases import Case
from harness.subjects.external.coverage import Coverage
from harness.subjects.external.difference import Difference, differences
from harness.subjects.external.interpreter import Interpreter, Outcome
from harness.subjects.external.offers import Offers, Sighting
from harness.subjects.external.probes import every_probe
from harness.subjects.external.runner import Runner
from harness.subjects.totals import Ops, Totals
from harness.system.errors import UserError
from harness.system.files import from_json, write_record, write_whole
from harness.system.processes import describe_status

BRIEFING, TALLY = "OBJFUZZ_BRIEFING", "against"
_SPARE_SECONDS = 0.02  # Triage gives a program that seems not to end far longer.
_SECONDS_PER_ROUND, _SECONDS_BETWEEN_REPORTS = 0.3, 0.5
_LINES_PER_PROGRAM, _MOST_PER_ROUND = 200, 200
_ROUNDS_PER_WHOLE_ONE = 8  # The others avoid what the interpreter lacks.
_MOST_IN_CORPUS, _MOST_KEPT_PER_RUN, _KEPT_UNCHOSEN, _LEAST_STATEMENTS_KEPT = 6000, 3000, 300, 10
_MOST_REGRESSIONS, _MOST_RECALLED = 20, 1000
_MOST_CUTS = 40


@dataclass(frozen=True)
class Briefing:
    """What the campaign has found out about the interpreter."""

    interpreter: Interpreter
    masked: list[str]
    forms: list[int]  # of syntax that it cannot parse
    avoided: list[str]  # words that the user wants in no program
    lacked: list[str]  # and those that most programs leave out
    broken_rules: list[str]  # the names of their probes
    planted: str


@dataclass
class _Tally:
    programs: int = 0
    ops: Counter[str] = field(default_factory=Counter)  # by the letter of their family
    uncompared: Counter[str] = field(default_factory=Counter)
    cuts: Counter[str] = field(default_factory=Counter)
    hits: Counter[str] = field(default_factory=Counter)
    own: Counter[str] = field(default_factory=Counter)

    def count(self, case: Case, found: Sequence[Difference], masked: tuple[str, ...]) -> None:
        """A statement that differs after another may only follow from that one, so it is not compared."""
        census, first = case.census.split("\n"), found[0] if found else None
        if first and first.trace.rejection:
            self.cuts[f"it cannot compile a statement: {first.shape.partition(': ')[2]}"] += 1
            return
        lost, blockers = [], set()
        if first and first.trace.death:
            lost, blockers = census[first.index + 1 :], {f"it dies: {first.trace.death}"}
            earlier = differences(case, replace(first.trace, death=None), masked)
            found = [*(one for one in earlier if one.index < first.index), first]
        lost += [census[one.index] for one in found[1:]]
        blockers |= {f"after a first difference, a statement {one.shape}" for one in found[1:]}
        self.programs += 1
        self.own["differing"] += bool(found)
        self.ops.update(case.census)
        self.uncompared.update("".join(lost))
        self.cuts.update(filter(None, [*blockers, case.cut]))

    def totals(self) -> Totals:
        families = {
            name: Ops(self.ops[letter], self.ops[letter] - self.uncompared[letter])
            for letter, name in cases.families().items()
        }
        whole = sum(families.values(), Ops())
        cuts = dict(self.cuts.most_common(_MOST_CUTS))
        return Totals(
            self.programs,
            whole.ops,
            whole.compared_ops,
            families=families,
            cuts=cuts,
            hits=dict(self.hits),
            tallies={TALLY: dict(self.own)},
        )


class Worker:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing, self._chance = briefing, random.Random(os.environ["OBJFUZZ_SEED"])
        self._masked, self._lacked = tuple(briefing.masked), set(briefing.lacked)
        self._corpus, state = _place("CORPUS"), _place("STATE")
        self._guides = state / "guides"  # programs that reached new edges
        self._guides.mkdir(exist_ok=True)
        self._parents = sorted(self._guides.glob("[!.]*"))
        self._coverage, self._edges = Coverage(), 0
        self._runner = Runner(briefing.interpreter, _SPARE_SECONDS, briefing.planted, self._coverage.settings)
        rules = [probe for probe in every_probe() if probe.name in briefing.broken_rules]
        self._offers, self._tally = Offers(_place("INBOX"), state, rules), _Tally()
        self._room = min(_MOST_KEPT_PER_RUN, _MOST_IN_CORPUS - len(os.listdir(self._corpus)))
        self._kept = 0
        self._agreements: Counter[str] = Counter()  # by behaviour
        self._mending: list[tuple[bytes, str]] = []  # programs that may pass without the masked statements
        self._refused: list[tuple[bytes, str]] = []  # and those that may compile without one
        self._report_due = 0.0

    def work(self) -> None:
        self._run_corpus()
        self._recall_edges()
        while True:
            count = self._round_size()
            self._run_fresh(count)
            self._run_again(count)

    def report(self) -> None:
        self._tally.own["offered"] = self._offers.count
        write_record(_place("STATS"), self._tally.totals())
        self._report_due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def _round_size(self) -> int:
        return min(max(1, self._runner.lines_in(_SECONDS_PER_ROUND) // _LINES_PER_PROGRAM), _MOST_PER_ROUND)

    def _compare(self, batch: Sequence[Case]) -> Iterator[tuple[Case, list[Difference]]]:
        for case, trace in zip(batch, self._runner.run([case.source for case in batch]), strict=True):
            found = list(differences(case, trace, self._masked))
            if trace.shared_death:
                self._offer_shared_death(case, found, trace.shared_death)
            yield case, found
            if time.monotonic() > self._report_due:
                self.report()

    def _offer_shared_death(self, case: Case, found: Sequence[Difference], death: Outcome) -> None:
        """Triage keeps its report as a flake. It ends before any difference, which triage would take up."""
        key = f"{death.death or describe_status(death.status)}, after other programs in the same process"
        self._tally.hits[key] += 1
        self._tally.cuts[f"it dies: {key}"] += 1
        if self._tally.hits[key] == 1:
            agreeing = (
                cases.lift([(case.program, "." * found[0].index + "x" * len(case.expected))]) if found else []
            )
            sighting = Sighting(key, "crash", "", "", (agreeing or [case])[0].program)
            self._offers.submit(sighting, death.crash.report if death.crash else death.errors)

    def _run_corpus(self) -> None:
        """What fails is offered before anything else, and unchanged, so that it is known for a regression."""
        paths = sorted(path for path in self._corpus.glob("[0-9a-f]" * 40) if path.is_file())
        entries = [one for path in paths if (one := path.read_bytes()).startswith(programs.MAGIC)]
        entries = [one for one in entries if one != programs.EMPTY]
        self._chance.shuffle(entries)
        keys: dict[str, str] = {}
        while entries:
            count = self._round_size()
            batch, entries = entries[:count], entries[count:]
            for case, found in self._compare(cases.lift([(entry, "") for entry in batch])):
                self._tally.count(case, found, self._masked)
                self._agreements.update(set(case.behaviours))
                if found and not found[0].is_wording:
                    if found[0].key not in keys:
                        keys[found[0].key] = key = self._key_of_entry(found[0])
                        if len(keys) <= _MOST_REGRESSIONS:
                            self._offers.submit(Sighting.of(found[0], key), found[0].trace.log)
                    self._tally.hits[keys[found[0].key]] += 1

    def _key_of_entry(self, difference: Difference) -> str:
        """It names the first entry that failed so. A report then knows of it, whichever finding it joins."""
        start = f"{difference.key}, in the corpus entry "
        return self._offers.earlier_key(start) or start + _name_of(difference.case.program)

    def _recall_edges(self) -> None:
        """Their numbers change with each build."""
        self._coverage.take()
        parents = self._chance.sample(self._parents, min(len(self._parents), _MOST_RECALLED))
        list(self._compare(cases.lift([(path.read_bytes(), "") for path in parents])))
        self._edges = self._coverage.take()

    def _run_fresh(self, count: int) -> None:
        briefing, chance = self._briefing, self._chance
        words = briefing.avoided + sorted(self._lacked) * bool(chance.randrange(_ROUNDS_PER_WHOLE_ONE))
        parents = chance.choices(self._parents, k=count // 2) if self._parents else []
        focus = os.environ["OBJFUZZ_FOCUS"]
        batch = cases.generate(
            chance.getrandbits(64), focus, words, briefing.forms, count - len(parents), parents
        )
        batch += cases.lift(self._refused)
        self._refused = []
        self._coverage.take()
        for case, found in self._compare(batch):
            self._tally.count(case, found, self._masked)
            self._follow(case, found)
            if self._is_worth_keeping(case, found):
                self._keep(case, found)
            if found and found[0].trace.rejected_line:
                self._refused.append((case.program, _mask([found[0].index])))
        self._keep_guides(batch, self._coverage.take())

    def _run_again(self, count: int) -> None:
        """Without the statements that differed: to offer a later difference, or to get one that passes."""
        later = []
        for sighting in self._offers.due():
            if sighting.earlier:
                later.append(sighting)
            else:
                self._offers.submit(sighting)
        count = (count + self._chance.randrange(2)) // 2
        mending, self._mending = self._mending[:count], self._mending[count:][-_KEPT_UNCHOSEN:]
        batch = cases.lift([(one.program, _mask(one.earlier)) for one in later] + mending)
        for index, (case, found) in enumerate(self._compare(batch)):
            if index >= len(later):
                self._follow(case, found)
                self._keep(case, found)
            elif found and found[0].shape == later[index].shape:
                self._offers.submit(Sighting.of(found[0], later[index].key))

    def _follow(self, case: Case, found: Sequence[Difference]) -> None:
        hits = self._tally.hits
        for position, difference in enumerate(found):
            if difference.trace.crash and difference.trace.crash.function:
                hits[difference.key] += 1
                if _is_power_of_four(hits[difference.key]):
                    self._offers.submit(Sighting.of(difference, difference.key), difference.trace.log)
            elif position:
                self._offers.note(difference, [one.index for one in found[:position]])
            else:
                hits[self._offers.note(difference, [])] += 1
        self._lacked.update(one.missing_name for one in found if one.missing_name)

    def _is_worth_keeping(self, case: Case, found: Sequence[Difference]) -> bool:
        """The corpus gets the 4th, 16th, 64th... example of each behaviour, and so guards rare ones."""
        if self._kept >= self._room:
            return False
        differing = _differing(found)
        agreeing = {one for index, one in enumerate(case.behaviours) if index not in differing}
        self._agreements.update(agreeing)
        counts = (self._agreements[one] for one in agreeing)
        return self._kept < _KEPT_UNCHOSEN or any(count > 1 and _is_power_of_four(count) for count in counts)

    def _keep(self, case: Case, found: Sequence[Difference]) -> None:
        """One that differs is first run again without the statements that did."""
        differing = _differing(found)
        if self._kept >= self._room or len(case.expected) - len(differing) < _LEAST_STATEMENTS_KEPT:
            return
        if not differing:
            self._kept += 1
            _store(self._corpus, case.program)
        elif not found[0].trace.rejection:
            self._mending.append((case.program, _mask(differing)))

    def _keep_guides(self, batch: Sequence[Case], edges: int) -> None:
        """A process runs many programs, so those that reached new edges are found by halves."""
        if not edges & ~self._edges:
            return
        if len(batch) == 1:
            self._parents.append(_store(self._guides, batch[0].program))
            self._tally.own["guides"] += 1
        else:
            for half in batch[: len(batch) // 2], batch[len(batch) // 2 :]:
                if edges & ~self._edges:
                    list(self._runner.run([case.source for case in half]))
                    self._keep_guides(half, self._coverage.take())
        self._edges |= edges


def _differing(found: Sequence[Difference]) -> set[int]:
    return {one.index for one in found if not one.is_wording}


def _mask(dropped: Collection[int]) -> str:
    return "".join("x" if index in dropped else "." for index in range(max(dropped) + 1))


def _is_power_of_four(number: int) -> bool:
    return number.bit_count() == 1 and number.bit_length() % 2 == 1


def _place(name: str) -> Path:
    return Path(os.environ[f"OBJFUZZ_{name}"])


def _name_of(program: bytes) -> str:
    return hashlib.sha1(program, usedforsecurity=False).hexdigest()


def _store(folder: Path, program: bytes) -> Path:
    path = folder / _name_of(program)
    write_whole(path, program)
    return path


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # Unwinding ends the interpreter's process too.
    worker = Worker(from_json(Briefing, json.loads(os.environ[BRIEFING])))
    try:
        worker.work()
    except UserError as error:
        sys.exit(str(error))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        worker.report()


if __name__ == "__main__":
    main()
