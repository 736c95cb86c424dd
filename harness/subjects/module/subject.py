"""The C types and functions of some modules, in one CPython alone."""

import builtins
import hashlib
import json
import socket
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.subjects.crash import read_crash
from harness.subjects.interface import (
    AFL,
    GENERATOR,
    LIBFUZZER,
    FuzzTarget,
    Profile,
    Remarks,
    Sides,
    Subject,
)
from harness.subjects.module import causes, repro
from harness.subjects.module.faults import Fault
from harness.subjects.module.interpreter import (
    CHECKER,
    HASH_SEED,
    HOST,
    INSIDE,
    PLANTED_KINDS,
    Interpreter,
    OnInterpreter,
)
from harness.subjects.module.reach import Reach
from harness.subjects.stacks import read_stacks
from harness.subjects.totals import Totals
from harness.subjects.verdict import KNOWN_DEFECT, NO_CRASH, UNSUPPORTED, Cut, Reduction, Symptom, Verdict
from harness.system import build, processes
from harness.system.errors import UserError
from harness.system.files import from_json
from harness.system.processes import Ended

_AFL_MUTATOR = build.BUILD / "afl/mutator.so"
_RUNS_A_SECOND = 100  # that a reduction may count on
_MOST_RUNS = 2500
_SECONDS_TO_CONFIRM = 25
_NOT_SHOWN = Cut(UNSUPPORTED, "no plain script shows the fault")
_NOT_REPEATED = Cut(UNSUPPORTED, "the fault did not come again")
_CANNOT_START = ("SyntaxError", "IndentationError", "ImportError", "ModuleNotFoundError")


@dataclass(frozen=True)
class _Answer:
    fault: Fault | None
    ops: int
    was_cut: bool
    is_complete: bool


@dataclass(frozen=True)
class _Installed:
    files: list[str]  # of the subject's code
    versions: list[str]


class ModuleSubject(Subject):
    target = "module"
    engines = (LIBFUZZER, AFL, GENERATOR)
    side_names = ("module", "twin")
    is_judged_by_repros = True

    def __init__(
        self, names: list[str], interpreter: Interpreter, twin: str | None, setup: Path | None
    ) -> None:
        self._names, self._interpreter, self._twin, self._setup = names, interpreter, twin, setup
        self._installed: _Installed | None = None
        self._faults: dict[bytes, Fault] = {}  # of reduced programs
        self._unused_answers: dict[bytes, list[_Answer]] = {}  # of further runs of them
        self._shown_by: dict[bytes, bytes] = {}  # a script for each of them
        self._reductions: dict[bytes, Reduction | Cut] = {}  # or why the failure does not count
        oracle = interpreter.oracle
        self.name = f"{', '.join(names)} on {oracle.name}"
        self.compares = twin is not None
        self.flags = [f"--module={','.join(names)}", *(f"--module-path={one}" for one in interpreter.folders)]
        self.flags += [] if oracle.is_pinned else [f"--oracle={oracle.executable}"]
        self.flags += [f"--{flag}={value}" for flag, value in (("twin", twin), ("setup", setup)) if value]

    # ---- What it is ----

    def ensure(self) -> None:
        if self._installed:
            return
        self._interpreter.ensure()
        try:
            self._installed = self._find_installed()
        except UserError as error:
            if "undefined symbol: __asan_" not in str(error) or self._interpreter.has_asan:
                raise
            self._interpreter = replace(self._interpreter, preload=build.sanitizer_library("asan"))
            self._installed = self._find_installed()

    def _find_installed(self) -> _Installed:
        return from_json(_Installed, json.loads(self._ask("installed")))

    def _installation(self) -> _Installed:
        self.ensure()
        assert self._installed
        return self._installed

    def identity(self) -> str:
        digest = hashlib.sha256(self._interpreter.oracle.binaries.digest.encode())
        for path in [*map(Path, self._installation().files), *([self._setup] if self._setup else [])]:
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def is_same(self, name: str, flags: Sequence[str]) -> bool:
        """Another interpreter or folder may be a build that shows less, such as one with no sanitizer."""

        def place(some: Sequence[str]) -> list[str]:
            return [flag for flag in some if not flag.startswith("--setup=")]

        return place(flags) == place(self.flags)

    def profile(self) -> Profile:
        versions = [*self._installation().versions, self._interpreter.oracle.name]
        return Profile("+".join(self._names), ", ".join(versions))

    # ---- Checks ----

    def _environment(self) -> dict[str, str]:
        settings = {"names": self._names, "twin": self._twin, "setup": self._setup and str(self._setup)}
        return self._interpreter.server_environment(settings)

    def _ask(self, *arguments: str | Path) -> bytes:
        with tempfile.TemporaryDirectory(prefix="objfuzz-") as scratch:
            ended = processes.run([CHECKER, scratch, *arguments], self._environment())
        if ended.status != 0:
            raise UserError(ended.complaint)
        return ended.stdout

    def _answers(self, batch: Sequence[bytes]) -> list[_Answer]:
        if len(set(batch)) == 1 and len(unused := self._unused_answers.pop(batch[0], [])) >= len(batch):
            return unused[: len(batch)]
        with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:
            paths = [Path(folder, str(number)) for number in range(len(batch))]
            for path, program in zip(paths, batch, strict=True):
                path.write_bytes(program)
            lines = self._ask("check", *paths).splitlines() if batch else []
        return [self._read_answer(line) for line in lines]

    def _read_answer(self, line: bytes) -> _Answer:
        standard = {"stdlib", *sys.stdlib_module_names, *vars(builtins)}
        is_standard = any(name.partition(".")[0] in standard for name in self._names)
        answer = from_json(_Answer, json.loads(line))
        return replace(answer, fault=answer.fault and replace(answer.fault, is_of_extension=not is_standard))

    def check(self, batch: Sequence[bytes]) -> list[Verdict]:
        return [
            self._verdict(program, answer)
            for program, answer in zip(batch, self._answers(batch), strict=True)
        ]

    def _verdict(self, program: bytes, answer: _Answer) -> Verdict:
        if not answer.fault:
            stopped = Cut("limit", "it passed a bound, or a call exited or crashed outside the subject")
            return Verdict(cut=stopped if answer.was_cut else None, ops=answer.ops)
        if excuse := answer.fault.excuse:
            return Verdict(cut=Cut(KNOWN_DEFECT, excuse), ops=answer.ops)
        if isinstance(outcome := self._reduced(program, _SECONDS_TO_CONFIRM), Cut):
            return Verdict(cut=outcome, ops=answer.ops)
        return Verdict(answer.fault.symptom, ops=answer.ops)

    def check_script(self, path: Path) -> Verdict:
        """A script fails if it crashes or, as a repro does, ends with an exception."""
        try:
            source = path.read_bytes()
        except OSError as error:
            return Verdict(error=f"{path}: {error.strerror}")
        for side in _then_seeded(self._faulty_sides()):
            ended = side.run(source)
            if crash := None if ended.limit else read_crash(ended.status, ended.stderr):
                return Verdict(Symptom("crash", crash.signature, crash.title, log=crash.report))
            if ended.limit:
                return Verdict(cut=Cut("limit", ended.limit))
            if ended.complaint.startswith(_CANNOT_START):
                return Verdict(error=f"{path}: {ended.complaint}")
            if ended.status != 0:
                error_name = ended.complaint.partition(":")[0]
                return Verdict(Symptom("error", error_name, ended.complaint, log=ended.stderr))
        return Verdict(cut=Cut(NO_CRASH, "it exited 0"))

    def reduce(self, program: bytes, seconds: float | None) -> Reduction | None:
        outcome = self._reduced(program, seconds)
        return outcome if isinstance(outcome, Reduction) else None

    def _reduced(self, program: bytes, seconds: float | None) -> Reduction | Cut:
        outcome = self._reductions.get(program) or self._reduce(program, seconds)
        if outcome is not _NOT_REPEATED:
            self._reductions[program] = outcome
        if isinstance(outcome, Reduction) and outcome.is_complete:
            self._reductions[outcome.program] = outcome
        return outcome

    def _reduce(self, program: bytes, seconds: float | None) -> Reduction | Cut:
        with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:
            path = Path(folder, "program")
            path.write_bytes(program)
            runs = _MOST_RUNS if seconds is None else int(seconds * _RUNS_A_SECOND)
            answer, *repeats = map(self._read_answer, self._ask("reduce", path, str(runs)).splitlines())
            reduced = path.read_bytes()
        self._unused_answers[reduced] = repeats
        if not answer.fault:
            return _NOT_REPEATED
        if excuse := answer.fault.excuse:
            return Cut(KNOWN_DEFECT, excuse)
        self._faults[reduced] = answer.fault
        return self._shown(Reduction(reduced, answer.fault.symptom, answer.is_complete))

    def _shown(self, reduction: Reduction) -> Reduction | Cut:
        """A fault may be ours or CPython's. So a plain script must show it, and need the module for that."""
        sides = self.sides(reduction)

        def fails(source: bytes) -> bool:
            ended = sides.faulty[-1].run(source)
            return ended is not None and self.fails_alike(ended, reduction.symptom)

        source = next(filter(fails, self.repro_candidates(reduction, sides)), None)
        if source is None:
            return _NOT_SHOWN
        control = None if reduction.symptom.category == "twin" else repro.without_subject(source)
        if control and fails(control):
            return Cut(KNOWN_DEFECT, "CPython fails so without the module")
        self._shown_by[reduction.program] = source
        return reduction

    def same_cause(self, one: Reduction, others: Sequence[Reduction]) -> int | None:
        same = (index for index, other in enumerate(others) if causes.is_same(one.symptom, other.symptom))
        return next(same, None)

    # ---- Repros ----

    def _faulty_sides(self) -> list[OnInterpreter]:
        interpreter = self._interpreter
        plain = {"LD_PRELOAD": interpreter.preload} if interpreter.preload else {}
        checked = {**plain, "PYTHONMALLOC": interpreter.allocator}
        return [OnInterpreter(interpreter, self.name, settings) for settings in (plain, checked)]

    def sides(self, reduction: Reduction) -> Sides:
        """Without the debug allocator, a use after free crashes only by luck."""
        plain, checked = self._faulty_sides()
        symptom = reduction.symptom
        if symptom.kind == "crash" and (symptom.cause or "").startswith(("hook", "state")):
            return Sides(_then_seeded([checked]))
        return Sides(_then_seeded([plain, checked] if symptom.kind in ("crash", "invariant") else [plain]))

    def repro_candidates(self, reduction: Reduction, sides: Sides) -> Iterator[bytes]:
        if reduction.program in self._shown_by:
            yield self._shown_by[reduction.program]
        if fault := self._faults.get(reduction.program) or self._answers([reduction.program])[0].fault:
            yield from repro.candidates(fault, self._names, self._twin, self._setup)

    def fails_alike(self, ended: Ended, symptom: Symptom) -> bool:
        if ended.limit:
            return False
        if symptom.kind == "crash":
            crash = read_crash(ended.status, ended.stderr)
            # Only a sanitizer gives a script's stack.
            can_tell = crash and symptom.function and read_stacks(crash.report)
            return crash is not None and not (can_tell and str(symptom.function) not in crash.report)
        if symptom.signature.startswith("errors"):
            return ended.status != 0 and "SystemError" in (
                ended.stderr if ended.status < 0 else ended.complaint
            )
        return ended.status == 1 and ended.complaint.startswith("AssertionError")

    # ---- Fuzzing ----

    def _knowledge_name(self) -> str:
        """What was learned holds for one build of both sides. Machines cannot share a mapped file."""
        server = build.fingerprint(self._interpreter.build_folder / "objfuzz_module.so")
        described = build.fingerprint(INSIDE / "objfuzz_describe.py")
        key = f"{self.identity()} {server} {described} {socket.gethostname()}"
        return f"knowledge-{hashlib.sha256(key.encode()).hexdigest()[:12]}"

    def fuzz_target(self, engine: str, *, sanitized: bool) -> FuzzTarget:
        self.ensure()
        program = HOST / f"{engine}-module"
        build.ensure(program, *([_AFL_MUTATOR] if engine == AFL else []))
        environment = self._environment() | {"OBJFUZZ_KNOWLEDGE": self._knowledge_name()}
        if engine == AFL:
            environment |= {"AFL_CUSTOM_MUTATOR_LIBRARY": str(_AFL_MUTATOR), "OBJFUZZ_OFFERS": "import"}
        return FuzzTarget([str(program)], environment)

    def with_planted_faults(self) -> Mapping[str, Subject]:
        """No fault can be planted in somebody else's code, so these are modules of our own."""
        interpreter = replace(self._interpreter, folders=[self._interpreter.build_folder])
        return {kind: ModuleSubject([f"planted_{kind}"], interpreter, None, None) for kind in PLANTED_KINDS}

    def remarks(self, totals: Totals, state: Path) -> Remarks:
        knowledge = state.absolute() / self._knowledge_name()
        for outdated in set(state.absolute().glob("knowledge-*")) - {knowledge}:
            outdated.unlink(missing_ok=True)
        if not knowledge.exists():
            return Remarks()
        return from_json(Reach, json.loads(self._ask("reach", knowledge))).remarks()


def _then_seeded(sides: list[OnInterpreter]) -> list[OnInterpreter]:
    """A fault may need keys to collide as they did in the worker, whose hash seed is fixed."""
    return [*sides, replace(sides[-1], settings={**sides[-1].settings, **HASH_SEED})]
