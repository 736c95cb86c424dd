"""Times Atheris on programs of our kind, as the peer of bench/speed.py. Usage: atheris_peer.py SECONDS

Each has two classes with re-entrant hooks, 64 ops on 16 registers, then a collection. Only CPython runs it:
no second implementation, comparison or sanitizer is paid for. Prints the rates per CPU second as JSON.
"""

import gc
import json
import operator
import os
import random
import sys
import time
import types
import weakref
import zlib
from typing import Any

OPS_PER_PROGRAM = 64
MAX_HOOK_DEPTH = 2
HOOKS = ("__eq__", "__hash__", "__del__", "__len__")


class Meter:
    """Counts work, and ends the process with its rates when the time is up."""

    def __init__(self, peer: str, seconds: float) -> None:
        self.peer, self.seconds = peer, seconds
        self.programs = self.ops = 0
        self.start = 0.0

    def add(self, ops: int) -> None:
        if not self.start:  # the first program is the warm-up
            self.start = time.process_time()
            return
        self.programs += 1
        self.ops += ops
        spent = time.process_time() - self.start
        if spent >= self.seconds:
            rates = {"programs_per_s": round(self.programs / spent), "ops_per_s": round(self.ops / spent)}
            print(json.dumps({"peer": self.peer, **rates}), flush=True)
            os._exit(0)  # the engine cannot be stopped from inside a test


class Machine:
    """Registers, two classes, and the ops on them."""

    def __init__(self, seed: int) -> None:
        self.bits = random.Random(seed).getrandbits
        self.registers: list[Any] = [None] * 16
        self.trace: list[object] = []
        self.depth = self.ops = 0

        def hook(*_: object) -> int:
            if self.depth < MAX_HOOK_DEPTH:
                self.depth += 1
                self.step(self.bits(31))
                self.depth -= 1
            return 1

        self.hook = hook
        self.classes = [type("K", (), {n: hook for n in HOOKS if self.bits(1)}) for _ in range(2)]

    def step(self, word: int) -> None:
        self.ops += 1
        r = self.registers
        d, a, b = word & 15, r[word >> 4 & 15], r[word >> 8 & 15]
        name, op = "abcdefgh"[word >> 12 & 7], (word >> 16) % 14
        try:
            if op < 2:
                r[d] = self.classes[op]()
            elif op == 2:
                r[d] = []
            elif op == 3:
                r[d] = {}
            elif op == 4:
                r[d] = types.CellType(a)
            elif op == 5:
                if type(a) is types.CellType:
                    a.cell_contents = b
            elif op == 6:
                r[d] = weakref.ref(a, self.hook if word & 1 else None)
            elif op == 7:
                r[d] = (operator.eq if word & 1 else operator.lt)(a, b)
            elif op == 8:
                self.trace.append(hash(a))
            elif op == 9:
                r[d] = repr(a)
            elif op == 10:
                setattr(a, name, b)
            elif op == 11:
                r[d] = getattr(a, name)
            elif op == 12:
                a[b] = b
            else:
                self.trace.append(bool(a))
        except Exception as error:
            self.trace.append(str(error))

    def finish(self) -> int:
        self.depth = MAX_HOOK_DEPTH
        self.registers.clear()
        self.classes.clear()
        gc.collect()
        return self.ops


def run_program(seed: int) -> int:
    machine = Machine(seed)
    for _ in range(OPS_PER_PROGRAM):
        machine.step(machine.bits(31))
    return machine.finish()


def with_atheris(meter: Meter) -> None:
    """libFuzzer, guided by the coverage of the Python code."""
    import atheris  # type: ignore[import-untyped]

    atheris.instrument_func(Machine.step)
    gc.freeze()
    atheris.Setup([sys.argv[0], "-verbosity=0"], lambda data: meter.add(run_program(zlib.crc32(data))))
    atheris.Fuzz()


if __name__ == "__main__":
    sys.unraisablehook = lambda _: None
    with_atheris(Meter("atheris", float(sys.argv[1])))
