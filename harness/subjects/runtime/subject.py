"""Our runtime as a subject: compared with CPython, alone with faults injected, or with threads."""

import copy
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness import ROOT, VERSION
from harness.program import programs
from harness.subjects.cpython import defects
from harness.subjects.cpython.loops import LoopSubject
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.interface import AFL, LIBFUZZER, FuzzTarget, Profile, Remarks, Sides, Subject
from harness.subjects.runtime import repros, scripts, sides, threads
from harness.subjects.runtime.causes import Causes
from harness.subjects.runtime.checker import DIFF, INVARIANTS, Checker
from harness.subjects.runtime.threads import scripts as threaded_scripts
from harness.subjects.totals import Totals
from harness.subjects.verdict import KNOWN_DEFECT, STALE, Cut, Reduction, Symptom, Verdict
from harness.system import build
from harness.system.errors import UserError, describe
from harness.system.processes import Ended

_AFL_MUTATOR = build.BUILD / "afl/mutator.so"


class RuntimeSubject(Subject):
    engines = (LIBFUZZER, AFL)

    def __init__(
        self,
        target: str | None = None,
        mode: str | None = None,
        oracle: Oracle = PINNED,
        *,
        no_known: bool = False,
    ) -> None:
        self.target = target or DIFF
        if self.target == INVARIANTS and oracle != PINNED:
            raise UserError(f"--target {INVARIANTS} runs the runtime alone, so it takes no --oracle")
        if self.target == threads.TARGET:
            mode = threads.ThreadedBuild.of_campaign(mode, oracle).mode
        elif mode:
            raise UserError(f"--mode belongs to --target {threads.TARGET}")
        self.oracle, self.no_known = oracle, no_known
        self.checker = Checker([] if no_known else self.known_defects(), oracle, mode or "")
        self.name = "the runtime" if oracle == PINNED else oracle.name
        self.compares = self.target == DIFF or mode == threads.CROSS_CHECKED
        self.flags = [
            *(["--target", self.target] if self.target != DIFF else []),
            *(["--mode", mode] if mode else []),
            *(["--oracle", str(oracle.executable)] if oracle != PINNED else []),
            *(["--no-known"] if no_known else []),
        ]
        self._causes = Causes(self.checker, self.seeds)
        self._planted_seed: bytes | None = None

    def known_defects(self) -> list[str]:
        """CPython's defects at which comparison stops, unless --no-known is given."""
        return [defect.name for defect in defects.of_oracle(self.oracle)]

    def ensure(self) -> None:
        self.checker.ensure()

    def identity(self) -> str:
        """Another CPython loads the checker as a module, which lies beside its launcher."""
        module = self.checker.program.with_name("objfuzz_check.so")
        with (module if module.exists() else self.checker.program).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def profile(self) -> Profile:
        return Profile("runtime", f"libobjrt {VERSION}, with ASan and UBSan", runs_suite=True)

    def check(self, batch: Sequence[bytes]) -> list[Verdict]:
        verdicts = self.checker.check(batch, self.target)
        return verdicts if self.target == INVARIANTS else self._also_alone(batch, verdicts)

    def _also_alone(self, batch: Sequence[bytes], verdicts: list[Verdict]) -> list[Verdict]:
        """A failing allocation or a forced collection acts only where there is no oracle."""
        again = [
            index
            for index, verdict in enumerate(verdicts)
            if not verdict.finding and not verdict.error and programs.has_faults(batch[index])
        ]
        alone = self.checker.check([batch[index] for index in again], INVARIANTS)
        for index, verdict in zip(again, alone, strict=True):
            verdicts[index] = replace(verdicts[index], finding=verdict.finding)
        return verdicts

    def check_script(self, path: Path) -> Verdict:
        try:
            program = programs.load(path)
        except (UserError, OSError) as error:
            return Verdict(error=describe(error))
        if programs.schedule(program):
            verdict = threaded_scripts.check(path, program, self.checker)
        else:
            verdict = scripts.check(path, program, self.checker.known, self.oracle)
        is_unexplained = not verdict.cut or verdict.cut.reason != KNOWN_DEFECT
        if (
            (defect := self.defect_shown_by(path))
            and is_unexplained
            and not (verdict.finding or verdict.error)
        ):
            return Verdict(cut=Cut(STALE, defects.stale_message(defect, self.oracle.name)))
        return verdict

    def defect_shown_by(self, script: Path) -> str | None:
        """The known defect whose own script this is."""
        is_own = script.resolve().parent == defects.FOLDER.resolve()
        return script.stem if is_own and script.stem in self.checker.known else None

    def reduce(self, program: bytes, seconds: float | None) -> Reduction | None:
        targets = dict.fromkeys([self.target, INVARIANTS])
        return next(filter(None, (self.checker.reduce(program, target, seconds) for target in targets)), None)

    def same_cause(self, one: Reduction, others: Sequence[Reduction]) -> int | None:
        if self.oracle != PINNED or self.checker.mode:
            return super().same_cause(one, others)
        return self._causes.find(one, others)

    def sides(self, reduction: Reduction) -> Sides:
        return sides.of(reduction, self.checker)

    def repro_candidates(self, reduction: Reduction, sides: Sides) -> Iterator[bytes]:
        return repros.candidates(reduction, sides)

    def fails_alike(self, ended: Ended, symptom: Symptom) -> bool:
        if symptom.kind in sides.UNSOUND_KINDS:
            return not ended.limit and (ended.status < 0 or ended.status == scripts.STATUS_UNSOUND)
        return symptom.is_shown_by(ended)

    def fuzz_target(self, engine: str, *, sanitized: bool) -> FuzzTarget:
        threaded = self.checker.threaded
        if not sanitized and (threaded or self.oracle.is_free_threaded):
            raise UserError("the free-threaded runtime takes only --sanitizers all")
        prefix, variant = ("afl", "afl") if engine == AFL else ("fuzz", "asan")
        if threaded:
            program = threaded.ensure(threaded.fuzzer(prefix))
        else:
            pinned = build.BUILD / (variant if sanitized else "plain") / f"{prefix}-{self.target}"
            self.oracle.ensure(pinned)
            program = self.oracle.program(pinned)
        environment = self.checker.environment
        if engine == AFL:
            build.ensure(_AFL_MUTATOR)
            environment["AFL_CUSTOM_MUTATOR_LIBRARY"] = str(_AFL_MUTATOR)
            environment |= {"OBJFUZZ_FAULTS": "1"} if self.target == INVARIANTS else {}
        return FuzzTarget([str(program)], environment)

    def seeds(self) -> list[bytes]:
        if self._planted_seed:
            return [self._planted_seed]
        mode = self.checker.mode
        paths = sorted((ROOT / "corpus" / ("threads" if mode else "seeds")).glob("[!.]*"))
        return [one for one in map(programs.load, paths) if not mode or programs.schedule(one) == mode]

    def second_check(self) -> Subject | None:
        return LoopSubject(self) if self.target == DIFF else None

    def with_planted_faults(self) -> Mapping[str, Subject]:
        kinds = ["crash", "leak", *(["mismatch"] if self.compares else [])]
        if threaded := self.checker.threaded:
            kinds.append("race" if threaded.detects_races else "invariant")
        variants = {kind: copy.copy(self) for kind in kinds}
        for kind, variant in variants.items():
            variant.checker = replace(self.checker, planted=kind)
            variant._planted_seed = variant.checker.program_for_planted_fault()
        return variants

    def review(self) -> Remarks:
        known = [one for one in defects.listed() if one.name in self.checker.known and not self.checker.mode]
        stale = [defect.name for defect in known if not defect.reproduces(self.oracle)]
        notes = [f"Note: {defects.stale_message(name, self.oracle.name)}" for name in stale]
        return Remarks(notes, {"stale_defects": stale})

    def remarks(self, totals: Totals, state: Path) -> Remarks:
        threaded = self.checker.threaded
        return Remarks(
            json={
                "mode": self.checker.mode or None,
                "oracle": (threaded.oracle if threaded and threaded.oracle else self.oracle).name,
                "oracle_path": None if self.oracle == PINNED else str(self.oracle.executable),
                "no_known": self.no_known,
            }
        )
