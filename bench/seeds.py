"""Chooses corpus/seeds from folders of programs: `python -m bench.seeds FOLDER...`.

libFuzzer's own merge would keep a program for each semantic feature. This takes only the runtime's edges from
it, and covers them greedily. The seeds that are there already compete with the rest.
"""

import argparse
import bisect
import heapq
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.campaign.corpus import LONGEST_PROGRAM, digest
from harness.program import programs
from harness.report.inputs import CORPUS
from harness.subjects.interface import Subject
from harness.subjects.runtime.checker import INVARIANTS
from harness.subjects.runtime.subject import RuntimeSubject
from harness.system import build, processes
from harness.system.errors import UserError, describe

SEEDS = CORPUS / "seeds"
# It needs no oracle, and keeps the faults of the programs that have them.
_TARGET = build.fuzz_target(INVARIANTS)
# What replaying one more file costs, whatever its size.
_FILE_COST_IN_BYTES = 2000
# libFuzzer numbers the edges first, and leaves this much room for each.
_FEATURES_PER_EDGE = 8
_BATCH = 2000


@dataclass(frozen=True)
class Candidate:
    program: bytes
    edges: int  # a bit for each

    def worth(self, covered: int) -> float:
        return (self.edges & ~covered).bit_count() / (len(self.program) + _FILE_COST_IN_BYTES)


class EdgeBits(dict[bytes, int]):
    """Gives each of libFuzzer's features a bit when it is first seen."""

    def __missing__(self, feature: bytes) -> int:
        return self.setdefault(feature, 1 << len(self))


def edge_feature_limit() -> int:
    ended = processes.run([_TARGET, "-runs=0"])
    if not (counters := re.search(r"(\d+) inline 8-bit counters", ended.stderr)):
        raise UserError(f"{_TARGET.name} failed: {ended.complaint}")
    return int(counters[1]) * _FEATURES_PER_EDGE


def features_of(paths: Sequence[Path]) -> Iterator[tuple[Path, list[bytes]]]:
    """By the inner step of `-set_cover_merge`, which goes on after the input that ended it."""
    with tempfile.TemporaryDirectory(prefix="objfuzz-seeds-") as folder:
        control = Path(folder, "control")
        control.write_text("".join(f"{line}\n" for line in [len(paths), 0, *paths]))
        flags = [
            "-merge_inner=2",
            f"-merge_control_file={control}",
            "-timeout=2",
            f"-artifact_prefix={folder}/",
        ]
        for _ in paths:
            if processes.run([_TARGET, *flags], {"ASAN_OPTIONS": "symbolize=0"}).status == 0:
                break
        for line in control.read_bytes().splitlines():
            if line.startswith(b"FT "):
                _, number, *features = line.split()
                yield paths[int(number)], features


def measure(folders: Sequence[Path]) -> list[Candidate]:
    files = (path.absolute() for folder in folders for path in folder.iterdir() if path.is_file())
    unique = {digest(path.read_bytes()): path for path in files if path.stat().st_size <= LONGEST_PROGRAM}
    paths = [path for _, path in sorted(unique.items())]
    limit, bits, candidates = edge_feature_limit(), EdgeBits(), []
    for start in range(0, len(paths), _BATCH):
        for path, features in features_of(paths[start : start + _BATCH]):
            edges = features[: bisect.bisect_left(features, limit, key=int)]
            if (program := path.read_bytes()).startswith(programs.MAGIC):
                candidates.append(Candidate(program, sum(map(bits.__getitem__, edges))))
    return candidates


def cover(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """Worth only falls as more is covered, so a stale figure in the heap is an upper bound."""
    heap = [(-candidate.worth(0), number) for number, candidate in enumerate(candidates)]
    heapq.heapify(heap)
    chosen: list[Candidate] = []
    covered = 0
    while heap and len(chosen) < count:
        stale, number = heapq.heappop(heap)
        worth = candidates[number].worth(covered)
        if worth and worth == -stale:
            chosen.append(candidates[number])
            covered |= candidates[number].edges
        elif worth:
            heapq.heappush(heap, (-worth, number))
    return chosen


def unfit(batch: list[bytes], subject: Subject) -> set[bytes]:
    """Those with a finding, and those that are not compared to their end."""
    return {
        program
        for program, verdict in zip(batch, subject.check(batch), strict=True)
        if verdict.finding or verdict.cut or verdict.error
    }


def choose(candidates: list[Candidate], count: int) -> list[Candidate]:
    """Checking is slow, so only the chosen are checked, until all of them pass."""
    subject = RuntimeSubject()
    checked: set[bytes] = set()
    while True:
        chosen = cover(candidates, count)
        fresh = [candidate.program for candidate in chosen if candidate.program not in checked]
        if not (refused := unfit(fresh, subject)):
            return chosen
        checked.update(fresh)
        candidates = [candidate for candidate in candidates if candidate.program not in refused]


def edge_count(candidates: Sequence[Candidate]) -> int:
    covered = 0
    for candidate in candidates:
        covered |= candidate.edges
    return covered.bit_count()


def store(chosen: Sequence[Candidate]) -> None:
    for old in list(SEEDS.iterdir()):
        old.unlink()
    for candidate in chosen:
        (SEEDS / digest(candidate.program)).write_bytes(candidate.program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER", help="a campaign's corpus/")
    parser.add_argument("--count", type=int, default=600, help="the most seeds to keep")
    options = parser.parse_args()
    build.ensure(_TARGET, build.CHECKER)
    SEEDS.mkdir(exist_ok=True)
    candidates = measure([SEEDS, *options.folders])
    chosen = choose(candidates, options.count)
    store(chosen)
    size = sum(len(candidate.program) for candidate in chosen)
    print(f"{len(candidates):,} programs reach {edge_count(candidates):,} edges.")
    print(f"{len(chosen):,} seeds of {size:,} bytes reach {edge_count(chosen):,}.")


if __name__ == "__main__":
    try:
        main()
    except (UserError, OSError) as error:
        print(f"seeds: {describe(error)}", file=sys.stderr)
        sys.exit(2)
