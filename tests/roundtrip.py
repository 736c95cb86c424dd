"""Checks on fresh programs that both lifted forms mean what the program does.

    PYTHONHASHSEED=0 python tests/roundtrip.py COUNT SEED

The traced script must print the program's trace, and the readable one must lower to a program with the same.
CPython's specialised instructions release some objects sooner than the plain ones, so a script that agrees
only with those off is counted apart.
Run it with the oracle's Python, after building the three programs in the folder that --programs names.
"""

import argparse
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from itertools import batched, zip_longest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from harness.program.lower import lower_source  # noqa: E402
from harness.system.errors import UserError  # noqa: E402

BATCH = 200
SECONDS_PER_SCRIPT = 20


def stable_traces(check, paths):
    """For each program, the part of its trace that can be compared, and whether that is all."""
    done = subprocess.run([*check, *paths], stdout=subprocess.PIPE)
    if done.returncode not in (0, 1):  # 1 is a finding, which it has reported, and which cuts that trace
        sys.exit(f"objfuzz-check ended with status {done.returncode}")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    return [(without_alive(row["trace"]), row["complete"]) for row in rows]


def without_alive(trace):
    return "".join(line for line in trace.splitlines(keepends=True) if not line.startswith("0 alive "))


def run_script(script, most, specialised=True):
    """The start of what it prints. Past a cut, nothing bounds a script, so it is ended there."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.dup2(writer, sys.stdout.fileno())
            signal.alarm(SECONDS_PER_SCRIPT)
            if not specialised:  # an instrumented instruction is never rewritten
                sys.monitoring.use_tool_id(sys.monitoring.DEBUGGER_ID, "roundtrip")
                sys.monitoring.set_events(sys.monitoring.DEBUGGER_ID, sys.monitoring.events.INSTRUCTION)
            exec(compile(script, "traced.py", "exec"), {"__name__": "__main__"})
        except BaseException as error:
            os.write(writer, ascii(error).encode())
        finally:
            os._exit(1)
    os.close(writer)
    with open(reader, "rb") as pipe:
        output = pipe.read(most)
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return output.decode()


def first_difference(expected, complete, actual):
    if actual == expected or (not complete and actual.startswith(expected)):
        return None
    pairs = zip_longest(expected.split("\n"), actual.split("\n"))
    return next(f"expected {want!r}, got {got!r}" for want, got in pairs if want != got)


def check_batch(lift, check, paths, tally):
    def report(path, form, difference):
        tally[f"{form} {'differs' if difference else 'agrees'}"] += 1
        if difference:
            print(f"{path}: {form}: {difference}", flush=True)

    lowered = {}
    for path, (trace, complete) in zip(paths, stable_traces(check, paths), strict=True):
        tally.update({"programs": 1, "complete traces": complete, "trace lines": trace.count("\n")})
        script, most = subprocess.check_output([lift, "--traced", path]), len(trace) + 200 * complete
        difference = first_difference(trace, complete, run_script(script, most))
        if difference and not first_difference(trace, complete, run_script(script, most, specialised=False)):
            tally["traced agrees only unspecialised"] += 1
        else:
            report(path, "traced", difference)
        try:
            again = path.with_name(path.name + ".lowered")
            again.write_bytes(lower_source(subprocess.check_output([lift, path]), "readable.py"))
            lowered[again] = trace, complete
        except UserError as error:
            report(path, "lowered", str(error))
    traces = stable_traces(check, lowered) if lowered else []
    for (path, expected), (actual, _) in zip(lowered.items(), traces, strict=True):
        report(path, "lowered", first_difference(*expected, actual))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", type=int)
    parser.add_argument("seed", type=int)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/asan", help="default: build/asan")
    parser.add_argument("--oracle", action="store_true", help="take traces from CPython's C API")
    parser.add_argument("--keep", type=Path, help="leave the generated programs in this folder")
    options = parser.parse_args()
    if sys.flags.hash_randomization:
        parser.error("set PYTHONHASHSEED=0")

    defects = {path.name.partition(".")[0] for path in (ROOT / "oracle/defects").glob("*.py")}
    os.environ["OBJFUZZ_KNOWN"] = ",".join(defects)
    warnings.simplefilter("ignore", SyntaxWarning)
    for module in ("ctypes", "operator", "types", "weakref"):  # once, not in each script
        importlib.import_module(module)
    check = [options.programs / "objfuzz-check", "trace", *["--oracle"] * options.oracle, "--stable"]
    tally = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        generate = [options.programs / "objfuzz-generate", str(options.seed), str(options.count), folder]
        subprocess.run(generate, check=True)
        for paths in batched(sorted(set(folder.iterdir()) - set(folder.glob("*.lowered"))), BATCH):  # noqa: B911
            gc.collect()
            gc.freeze()
            check_batch(options.programs / "objfuzz-lift", check, paths, tally)
    print(json.dumps(tally, sort_keys=True))
    return bool(tally["traced differs"] or tally["lowered differs"])


if __name__ == "__main__":
    sys.exit(main())
