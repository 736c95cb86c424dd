"""Programs as the harness sees them: bytes with a header. docs/format.md has the layout."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, build, processes
from harness.errors import UserError

MAGIC = b"\x89OBJFUZZ"
FORMAT = 1
EMPTY = MAGIC + bytes([FORMAT])
SUFFIX = ".program"
_FLAG_COLLECT_ALWAYS = 2
_VARINT = re.compile(rb"[\x80-\xff]*[\x00-\x7f]?")


def is_script(path: Path) -> bool:
    return path.suffix == ".py"


def load(path: Path) -> bytes:
    """The program in a file, or the one that a script lowers to."""
    if is_script(path):
        from harness.lower import lower_file

        return lower_file(path)
    with path.open("rb") as file:
        header = file.read(len(MAGIC) + 1)
        if header[:-1] != MAGIC:
            raise UserError(f"{path}: not an objfuzz program (a script's name must end in .py)")
        if header[-1] > FORMAT:
            raise UserError(
                f"{path}: format version {header[-1]} is newer than this objfuzz reads ({FORMAT})"
            )
        return header + file.read()


def has_faults(program: bytes) -> bool:
    """Whether it asks for a failing allocation or forced collections, which act only with no oracle."""
    varints = _VARINT.finditer(program, len(MAGIC) + 1)
    flags = next(varints)[0]
    if not flags:
        return False
    return bool(flags[0] & _FLAG_COLLECT_ALWAYS) or any(byte & 0x7F for byte in next(varints)[0])


def families() -> list[str]:
    """The names of the op families, in the op table's order."""
    table = (ROOT / "fuzzers/program/ops.def").read_text()
    names = re.findall(r"^OP\(\d+,\s*\w+,\s*\w+,\s*(\w+),", table, re.MULTILINE)
    return [name.lower() for name in dict.fromkeys(names) if name != "NONE"]


@contextlib.contextmanager
def as_files(*programs: bytes) -> Iterator[list[Path]]:
    """The programs as files in a temporary folder, where a tool may also write."""
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:
        paths = [Path(folder, str(index)) for index in range(len(programs))]
        for path, program in zip(paths, programs, strict=True):
            path.write_bytes(program)
        yield paths


def lift(program: bytes, *, traced: bool = False) -> bytes:
    with as_files(program) as (path,):
        ended = processes.run([build.LIFTER, *(["--traced"] if traced else []), path])
    if ended.status != 0:
        raise UserError(f"cannot lift the program: {ended.complaint}")
    return ended.stdout
