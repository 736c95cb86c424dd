"""Fuzzes tests/module/planted.c once for each planted fault, and tries each repro on the correct build.

python -m bench.planted [--time SECONDS] [FAULT...]
"""

import argparse
import json
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from harness import ROOT
from harness.subjects.module.interpreter import Interpreter

SOURCE = ROOT / "tests/module/planted.c"


def faults() -> list[str]:
    """The first is NONE."""
    return re.findall(r"[A-Z_]+", SOURCE.read_text().partition("enum {")[2].partition("}")[0])


def compile_extension(source: Path, folder: Path, *flags: str) -> Path:
    """Returns the folder, from which it can then be imported."""
    folder.mkdir(parents=True, exist_ok=True)
    headers = f"-isystem{sysconfig.get_path('include')}"
    command = ["clang", "-shared", "-fPIC", "-g", headers, *flags, source, "-o", folder / f"{source.stem}.so"]
    subprocess.run([*map(str, command)], check=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", default="20")
    parser.add_argument("faults", nargs="*", default=faults())
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        correct = Interpreter.named(None, [compile_extension(SOURCE, Path(work, "correct"))])
        for fault in options.faults:
            folder = compile_extension(SOURCE, Path(work, fault), f"-DFAULT={fault}")
            flags = ["--module=planted", f"--module-path={folder}", f"--time={options.time}", "--jobs=1"]
            command = [str(ROOT / "objfuzz"), "fuzz", *flags, f"--out={folder}/campaign", "--json"]
            ended = subprocess.run(command, capture_output=True, text=True)
            if not ended.stdout:
                sys.exit(ended.stderr)
            print(f"{fault}: {len(json.loads(ended.stdout)['findings'])} findings", flush=True)
            for repro in sorted(folder.glob("campaign/findings/*/repro.py")):
                title, verdict, *lines = repro.read_text().splitlines()
                fails = verdict.startswith("# Fails")
                passes = correct.run_script(repro.read_bytes(), {"PYTHONMALLOC": "debug"}).status == 0
                print(f"  {title[2:]} [{len(lines)} lines, fails: {fails}, passes when fixed: {passes}]")


if __name__ == "__main__":
    main()
