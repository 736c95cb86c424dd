"""Programs as the harness sees them: bytes with a header. docs/format.md has the layout.

Every `run` loads this module, so what is slow to import waits until it is needed.
"""

import os
import stat

from harness.system.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

MAGIC = b"\x89OBJFUZZ"
FORMAT = 2
EMPTY = MAGIC + bytes([FORMAT])
SUFFIX = ".program"
MAX_SCRIPT_MB, MAX_PROGRAM_MB = 4, 64
FLAG_SCRIPT, _FLAG_COLLECT_ALWAYS, _FLAG_ANY_MODULE = 1, 2, 4
ALL_FLAGS = FLAG_SCRIPT | _FLAG_COLLECT_ALWAYS | _FLAG_ANY_MODULE


def is_script(path: str | Path) -> bool:
    return os.fspath(path).lower().endswith(".py")


def read(path: str | Path) -> bytes:
    """A script's or a program's bytes. A program may come through a pipe, but a script is read again."""
    kind, limit = ("script", MAX_SCRIPT_MB) if is_script(path) else ("program", MAX_PROGRAM_MB)
    # Opening a pipe would otherwise wait for a writer.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        mode = os.fstat(file.fileno()).st_mode
        if not stat.S_ISREG(mode) and (kind == "script" or not stat.S_ISFIFO(mode)):
            raise UserError(f"{path}: a pipe or a device, where a file is needed")
        os.set_blocking(file.fileno(), True)
        contents = file.read((limit << 20) + 1)
    if len(contents) > limit << 20:
        raise UserError(f"{path}: larger than the limit of {limit} MB for a {kind}")
    return contents


def load(path: str | Path) -> bytes:
    """The program in a file, or the one that a script lowers to."""
    contents = read(path)
    if is_script(path):
        from harness.program.lower import lower_source

        return lower_source(contents, str(path))
    if contents and MAGIC.startswith(contents):
        raise UserError(f"{path}: the program is cut short, inside its header")
    if not contents.startswith(MAGIC):
        raise UserError(f"{path}: not an objfuzz program (a script's name must end in .py)")
    version = contents[len(MAGIC)]
    if version > FORMAT:
        raise UserError(f"{path}: format version {version} is newer than this objfuzz reads ({FORMAT})")
    if version == 0:
        raise UserError(f"{path}: format version 0 does not exist; the file is corrupt")
    if version > 1:  # Format 1 gave every number a meaning.
        from harness.program.unknown import first_unknown

        if what := first_unknown(contents[len(EMPTY) :]):
            raise UserError(
                f"{path}: has {what} that this objfuzz does not know; it is corrupt, or from a newer objfuzz"
            )
    return contents


def has_faults(program: bytes) -> bool:
    """Whether it asks for a failing allocation or forced collections, which act only with no oracle."""
    flags, failing_allocation, _, _ = _settings(program)
    return bool(flags & _FLAG_COLLECT_ALWAYS or failing_allocation)


def names_any_module(program: bytes) -> bool:
    """Then its lifted calls can do anything, and may run only confined."""
    return bool(_settings(program)[0] & _FLAG_ANY_MODULE)


def schedule(program: bytes) -> str:
    """How its threads run: "scheduled", "free" or "cross-checked", or "" if it has only one."""
    _, _, tag, end = _settings(program)
    if tag % 2 == 0:  # a word of the vocabulary, whose first is empty
        return "scheduled" if tag else ""
    text = program[end : end + tag // 2]
    return text.decode() if text in (b"", b"free", b"cross-checked") else "scheduled"


def _settings(program: bytes) -> tuple[int, int, int, int]:
    """The three varints after the version, and where they end."""
    flags, end = read_varint(program, len(EMPTY))
    failing_allocation, end = read_varint(program, end)
    tag, end = read_varint(program, end)
    return flags, failing_allocation, tag, end


def read_varint(data: bytes, position: int) -> tuple[int, int]:
    """Its value, and where it ends. Past the end of the data it is 0."""
    value = 0
    for shift, byte in zip(range(0, 64, 7), data[position : position + 10], strict=False):
        value |= (byte & 0x7F) << shift
        position += 1
        if byte < 0x80:
            break
    return value, position


def families() -> list[str]:
    """The names of the op families, in the op table's order."""
    from harness.program.lower.tree import OPS

    return list(dict.fromkeys(op.family.lower() for op in OPS.values() if op.family != "NONE"))


def focus_words() -> list[str]:
    """What `--focus` takes: the families, then the types of grammar/kinds.def."""
    from harness.program.lower.subset import project_file

    rows = project_file("fuzzers/generate/grammar/kinds.def").decode().split("\nKIND(")[1:]
    kinds = [row.split(",")[1].strip() for row in rows]
    return list(dict.fromkeys(families() + kinds[kinds.index("int") :]))


class as_files:
    """A context: the programs as files in a temporary folder, where a tool may also write."""

    def __init__(self, *programs: bytes) -> None:
        self._programs = programs

    def __enter__(self) -> list[Path]:
        import tempfile
        from pathlib import Path

        self._folder = tempfile.TemporaryDirectory(prefix="objfuzz-")
        paths = [Path(self._folder.name, str(index)) for index in range(len(self._programs))]
        for path, program in zip(paths, self._programs, strict=True):
            path.write_bytes(program)
        return paths

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()


def lift(program: bytes, *, traced: bool = False) -> bytes:
    from harness.system import build, processes

    with as_files(program) as (path,):
        ended = processes.run([build.LIFTER, *(["--traced"] if traced else []), path])
    if ended.status != 0:
        raise UserError(f"cannot lift the program: {ended.complaint}")
    return ended.stdout
