"""The threads target: which build runs a program in each mode, and beside which CPython."""

from dataclasses import dataclass
from pathlib import Path

from harness.program import programs
from harness.subjects.cpython.oracle import FREE_THREADED_VARIANT, Oracle, pinned_free_threaded
from harness.system import build
from harness.system.errors import UserError

TARGET = "threads"
SCHEDULED, FREE, CROSS_CHECKED = MODES = ("scheduled", "free", "cross-checked")
_RACE_DETECTING_VARIANT = "ft-tsan"


@dataclass(frozen=True)
class ThreadedBuild:
    mode: str
    oracle: Oracle | None  # a free-threaded one

    @classmethod
    def of(cls, mode: str, chosen: Oracle) -> ThreadedBuild:
        """The user's oracle counts only where there is a use for one, and only if it has no GIL."""
        usable = chosen if chosen.is_free_threaded else None
        if mode == CROSS_CHECKED:
            return cls(mode, usable or pinned_free_threaded())
        return cls(mode, usable if mode == FREE else None)

    @classmethod
    def of_campaign(cls, mode: str | None, chosen: Oracle) -> ThreadedBuild:
        """Here an oracle that would go unused is a mistake."""
        if not chosen.is_pinned and not chosen.is_free_threaded:
            raise UserError(f"--target {TARGET} needs a free-threaded oracle, and {chosen.name} has the GIL")
        if mode == SCHEDULED and not chosen.is_pinned:
            raise UserError(f"--mode {SCHEDULED} runs the runtime alone, so it takes no --oracle")
        return cls.of(mode or (SCHEDULED if chosen.is_pinned else CROSS_CHECKED), chosen)

    @property
    def detects_races(self) -> bool:
        return self.mode == FREE and not self.oracle

    @property
    def environment(self) -> dict[str, str]:
        """Tells the fuzz target which programs to breed."""
        hunts = self.mode == FREE and self.oracle is not None
        return {"OBJFUZZ_THREADS": self.mode, **({"OBJFUZZ_HUNT": "1"} if hunts else {})}

    def program(self, name: str) -> Path:
        """One of the C programs, such as `objfuzz-check`."""
        if self.oracle:
            return self.oracle.program(Path(name))
        return build.BUILD / (_RACE_DETECTING_VARIANT if self.mode == FREE else FREE_THREADED_VARIANT) / name

    def fuzzer(self, prefix: str) -> Path:
        """The fuzz target for the engine whose programs start with `fuzz` or `afl`."""
        return self.program(f"{prefix}-{'diff' if self.oracle else 'invariants'}")

    def ensure(self, program: Path) -> Path:
        """Builds what `program` or `fuzzer` gave."""
        if self.oracle:
            self.oracle.ensure(program)
        else:
            build.ensure(program)
        return program


def runner(program: bytes, usual: Path, beside: Oracle) -> Path:
    """The counterpart of a build's objfuzz-run for that program and oracle, brought up to date."""
    mode = programs.schedule(program)
    if not mode and not beside.is_free_threaded:
        return usual
    is_sanitized = usual == build.SANITIZED_RUNNER
    variant = _RACE_DETECTING_VARIANT if is_sanitized and mode == FREE else f"ft-{usual.parent.name}"
    counterpart = build.BUILD / variant / usual.name
    build.ensure(counterpart)
    return counterpart
