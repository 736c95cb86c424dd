"""Fuzzes the reader of traced output, and all that is worked out from what it reads.

    python tests/fuzz_traced_output.py SECONDS [SEED]

It damages the real output of fresh programs, as a broken interpreter might. Run it with the oracle's Python.
"""

import itertools
import random
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))


from harness.subjects.external import cases
from harness.subjects.external.difference import differences
from harness.subjects.external.interpreter import ORACLE, Outcome
from harness.subjects.external.probes import every_probe
from harness.subjects.external.runner import PRELUDE, framed
from harness.subjects.external.trace import BEGIN, END, MASKS, Trace, read_traces
from harness.system import build
from harness.system.processes import Ended

PROGRAMS = 20
PIECES = [
    *(f"\n{marker}\n".encode() for marker in (BEGIN, END)),
    *(f"\n1 {kind} ".encode() for kind in ("value", "enter", "raise", "limit")),
    *(b"\n0 start\n", b"1e+f", b"set(", b"type('", b"NameError('"),
    *(
        b"<",
        b">",
        b"'",
        b"(",
        b"[",
        b".",
        b"\\",
        b"\\d800;",
        b"\\110000;",
        b"\\fffff;",
        b"\r",
        b"\0",
        b"\xff",
    ),
    *(b" at 0x", b"9" * 5000, b"SystemError(", b"Traceback (most recent call last):\n", b'  File "x"\n'),
]


def damaged(output, others, chance):
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        start = chance.randrange(len(output) + 1)
        end = start + chance.choice((0, 0, 1, 8, 200, len(output)))
        other = chance.choice(others)
        piece = chance.choice(
            (
                b"",
                chance.randbytes(chance.randrange(4)),
                chance.choice(PIECES),
                chance.choice(PIECES)[:20] * chance.randrange(500),
                other[chance.randrange(len(other)) :][:200],
            )
        )
        output = output[:start] + piece + output[end:]
    return output


def check(case, output):
    ended, unfinished = read_traces(output.decode(errors="replace"))
    assert END.encode() in output or not ended
    trace = ended[0] if ended else Trace(unfinished)
    assert all(event.detail.isascii() and event.detail.isprintable() for event in trace.events)
    for masked in (), tuple(MASKS):
        found = list(differences(case, trace, masked))
        for difference in found[:3]:
            assert difference.expected != difference.actual
            assert difference.key and all(difference.sides)
            for probe in every_probe():
                probe.explains("r0 = [x.y] is {K0(): 1}", difference.brief)
        if not found:
            shown, wanted = Trace(trace.statements[: len(case.expected)]), Trace(case.expected)
            assert [event[:2] for event in shown.events] == [event[:2] for event in wanted.events]
    for errors in (b"", output):
        Outcome.of(Ended(1, output, errors.decode(errors="replace"))).shown.encode()


def fuzz(seed, goes_on):
    """Gives how many outputs were tried. `goes_on` is asked with that number before each."""
    build.ensure(cases.TOOL)
    chance, batch = random.Random(seed), cases.generate(seed, "", [], [], PROGRAMS)
    samples = [(case, ORACLE.run_source(PRELUDE + framed(case.source)).stdout) for case in batch]
    outputs = [output for _, output in samples]
    for tried in itertools.count():
        if not goes_on(tried):
            return tried
        case, output = chance.choice(samples)
        try:
            check(case, output := damaged(output, outputs, chance))
        except Exception as error:
            error.add_note(f"seed {seed}, output {tried}: {output!r}")
            raise


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    deadline = time.monotonic() + float(sys.argv[1])
    tried = fuzz(int(sys.argv[2]) if sys.argv[2:] else 0, lambda _: time.monotonic() < deadline)
    print(f"{tried:,} damaged outputs were read without a fault")
