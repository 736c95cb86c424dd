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

from harness.subjects.external.session import standalone

from harness.subjects.external import cases
from harness.subjects.external.difference import first_difference
from harness.subjects.external.interpreter import ORACLE, Outcome
from harness.subjects.external.probes import every_probe
from harness.subjects.external.trace import BEGIN, END, read_trace
from harness.system import build
from harness.system.processes import Ended

PROGRAMS = 20
PIECES = [
    *(f"\n{marker}\n".encode() for marker in (BEGIN, END)),
    *(f"\n1 {kind} ".encode() for kind in ("start", "value", "enter", "raise", "final", "done", "limit")),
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
    *(b" at 0x", b"9" * 5000, b"<SystemError>", b"Traceback (most recent call last):\n", b'  File "x"\n'),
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


def check(case, expected, output):
    trace = read_trace(output.decode(errors="replace"))
    assert trace.events[-1].kind in ("done", "failed", "limit")
    assert all(event.detail.isascii() and event.detail.isprintable() for event in trace.events)
    assert END.encode() in output or not trace.is_whole
    assert first_difference(case, trace, trace) is None
    if difference := first_difference(case, expected, trace):
        assert trace.events != expected.events
        assert difference.shape and all(difference.sides)
        for probe in every_probe():
            probe.explains("r0 = [x.y] is {K0(): 1}", difference.brief)
    else:
        assert [event[:2] for event in trace.events] == [event[:2] for event in expected.events]
    for errors in (b"", output):
        Outcome.of(Ended(1, output, errors.decode(errors="replace"))).shown.encode()


def fuzz(seed, goes_on):
    """Gives how many outputs were tried. `goes_on` is asked with that number before each."""
    build.ensure(cases.TOOL)
    chance, samples = random.Random(seed), []
    for case in cases.generate(seed, [], [], PROGRAMS, []):
        output = ORACLE.run_source(standalone(case.source)).output
        if (trace := read_trace(output)).is_whole:
            samples.append((case, trace, output.encode()))
    outputs = [output for _, _, output in samples]
    for tried in itertools.count():
        if not goes_on(tried):
            return tried
        case, expected, output = chance.choice(samples)
        try:
            check(case, expected, output := damaged(output, outputs, chance))
        except Exception as error:
            error.add_note(f"seed {seed}, output {tried}: {output!r}")
            raise


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    deadline = time.monotonic() + float(sys.argv[1])
    tried = fuzz(int(sys.argv[2]) if sys.argv[2:] else 0, lambda _: time.monotonic() < deadline)
    print(f"{tried:,} damaged outputs were read without a fault")
