"""Times `objfuzz merge` at two sizes, ten times apart: python -m bench.merge [ENTRIES]

Two campaigns share the entries, which are freshly generated, and a finding for every hundred of them.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT
from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.subjects.verdict import Symptom
from harness.system import build
from harness.triage.findings import Example, Finding, Origin, Record

_GENERATOR = build.BUILD / "asan/objfuzz-generate"
_ENTRIES_PER_FINDING = 100


def fill(path: Path, entries: int, seed: int) -> None:
    generated = path.with_suffix(".generated")
    subprocess.run([_GENERATOR, str(seed), str(entries), generated], check=True)
    origin = Origin("", "", "libfuzzer", "diff", seed, [])
    with Campaign.acquire(path) as campaign:
        corpus = Corpus(campaign)
        for index, program in enumerate(map(Path.read_bytes, generated.iterdir())):
            corpus.add(program)
            if index % _ENTRIES_PER_FINDING == 0:
                symptom = Symptom("mismatch", f"{seed} {index}", "")
                record = Record(symptom.id, symptom, origin, {str(seed): 1}, "")
                Finding.create(campaign.findings_folder, record, Example(program, program, b""))


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(entries: int) -> float:
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:
        for seed in (1, 2):
            fill(Path(folder, str(seed)), entries // 2, seed)
        before = cpu_seconds_of_children()
        subprocess.run([ROOT / "objfuzz", "merge", "1", "2", "--out", "all"], cwd=folder)
        return cpu_seconds_of_children() - before


def main() -> None:
    largest = int(sys.argv[1]) if sys.argv[1:] else 100_000
    build.ensure(_GENERATOR, build.fuzz_target("diff"))
    for entries in (largest // 10, largest):
        seconds = measure(entries)
        print(
            f"{entries:,} entries: {seconds:.1f} CPU-seconds, {1000 * seconds / entries:.2f} ms each",
            flush=True,
        )


if __name__ == "__main__":
    main()
