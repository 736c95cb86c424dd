"""Where inputs come from."""

from harness.campaign.engines.afl import Afl
from harness.campaign.engines.generator import Generator
from harness.campaign.engines.interface import Engine
from harness.campaign.engines.libfuzzer import LibFuzzer
from harness.subjects.interface import AFL, GENERATOR, LIBFUZZER, Subject
from harness.system.errors import UserError

BOTH = "both"
_ENGINES: dict[str, type[Engine]] = {LIBFUZZER: LibFuzzer, AFL: Afl, GENERATOR: Generator}


def engine_names(subject: Subject, wanted: str | None) -> list[str]:
    names = [LIBFUZZER, AFL] if wanted == BOTH else [wanted] if wanted else list(subject.engines[:1])
    if not subject.engines:
        raise UserError(f"--target {subject.target} only replays and reduces, and cannot be fuzzed")
    if not set(names) <= set(subject.engines):
        raise UserError(f"{subject.name} takes no --engine {wanted}; it has {', '.join(subject.engines)}")
    return names


def make_engine(subject: Subject, name: str, *, sanitized: bool = True) -> Engine:
    """Builds what it runs."""
    return _ENGINES[name](subject.fuzz_target(name, sanitized=sanitized))


def worker_kinds(names: list[str], sanitizers: str, jobs: int) -> list[tuple[str, bool]]:
    """Each worker's engine, and whether it is sanitized. In a mix, the smaller half is."""
    workers = max(jobs, len(names))
    sanitized = {"all": workers, "mixed": workers // 2, "none": 0}[sanitizers]
    return [(names[index % len(names)], index < sanitized) for index in range(workers)]
