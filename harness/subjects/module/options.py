"""The flags that name C modules as the subject."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.subjects.interface import Subject
from harness.system.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--module",
        metavar="NAME[,NAME...]",
        help="fuzz the C types and functions of these modules, packages or single types, in one CPython "
        "alone; `stdlib` means those of the standard library",
    )
    parser.add_argument(
        "--twin", metavar="MODULE", help="with --module: its pure-Python version, to compare with"
    )
    parser.add_argument(
        "--setup",
        type=Path,
        metavar="FILE",
        help="with --module: a script whose functions return example objects",
    )
    parser.add_argument(
        "--module-path",
        type=Path,
        action="append",
        metavar="DIR",
        help="with --module: a folder to import from (default: PYTHONPATH and the current one)",
    )


def subject_of(options: Namespace) -> Subject | None:
    if options.module is None:
        if options.twin or options.setup or options.module_path:
            raise UserError("--twin, --setup and --module-path go with --module")
        return None
    if options.target or options.mode:
        raise UserError("--module takes neither --target nor --mode")
    from harness.subjects.module.interpreter import Interpreter
    from harness.subjects.module.subject import ModuleSubject

    names = [name.strip() for name in options.module.split(",")]
    for name in [*names, *([options.twin] if options.twin is not None else [])]:
        if not all(part.isidentifier() and part.isascii() for part in name.split(".")):
            raise UserError(f"{name!r} is not the name of a module; give it as you would to `import`")
    if options.setup and not options.setup.is_file():
        raise UserError(f"--setup: there is no file {options.setup}")
    folders, python = options.module_path or [], options.oracle
    if not options.is_stored:  # Stored flags mean the same in any folder and environment.
        folders, python = folders or _usual_folders(names), python or _active_python()
    interpreter = Interpreter.named(python, [folder.absolute() for folder in folders])
    return ModuleSubject(names, interpreter, options.twin, options.setup and options.setup.absolute())


def _active_python() -> Path | None:
    environment = os.environ.get("VIRTUAL_ENV")
    if not environment and os.environ.get("CONDA_DEFAULT_ENV", "base") != "base":
        environment = os.environ.get("CONDA_PREFIX")
    return Path(environment, "bin/python") if environment else None


def _usual_folders(names: list[str]) -> list[Path]:
    """Where `python -c` would look first. The launcher keeps the user's PYTHONPATH under another name."""
    tops = [name.partition(".")[0] for name in names]
    is_here = any(any(Path().glob(f"{top}.*so")) or any(Path(top).glob("**/*.so")) for top in tops)
    inherited = os.environ.get("OBJFUZZ_MODULE_PATH", "").split(os.pathsep)
    return [*([Path()] if is_here else []), *map(Path, filter(None, inherited))]
