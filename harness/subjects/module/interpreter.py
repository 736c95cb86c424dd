"""The CPython in which the modules are imported. Whatever runs in it runs confined."""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.subjects.cpython.oracle import Oracle
from harness.subjects.crash import REPORT_SETTINGS
from harness.system import build
from harness.system.confinement import run_confined
from harness.system.errors import UserError
from harness.system.processes import Ended

HOST = build.BUILD / "module"
CHECKER = HOST / "objfuzz-module-check"
INSIDE = Path(__file__).with_name("inside")
HASH_SEED = {"PYTHONHASHSEED": "0"}
PLANTED_KINDS = ("crash", "leak")
_MODULES = ["objfuzz_module.so", *(f"planted_{kind}.so" for kind in PLANTED_KINDS)]
_SCRIPT_SECONDS = 20
_SCRIPT_BYTES = 4 << 30
_OUTPUT_BYTES = 16 << 20


@dataclass(frozen=True)
class Interpreter:
    oracle: Oracle
    folders: Sequence[Path]  # that come first on its path
    preload: str = ""  # the sanitizer that an extension needs and the interpreter lacks

    @classmethod
    def named(cls, python: Path | None, folders: Sequence[Path]) -> Interpreter:
        oracle = Oracle.named(python or Path(sys.executable))
        if oracle.is_free_threaded:
            raise UserError(f"--module cannot use {oracle.name}: it needs a build with the GIL")
        return cls(replace(oracle, is_pinned=python is None), folders)

    @property
    def executable(self) -> str:
        """The real one, since a confined wrapper could not start it."""
        return self.oracle.module_variables["python_executable"]

    @property
    def has_asan(self) -> bool:
        return self.oracle.binaries.has_asan or bool(self.preload)

    @property
    def allocator(self) -> str:
        """An interpreter with no sanitizer of its own trips only over a block that was overwritten."""
        return "malloc_debug" if self.preload else self.oracle.allocator

    @property
    def build_folder(self) -> Path:
        """Environments that share their headers share the server."""
        headers = {name: path for name, path in self.oracle.module_variables.items() if "include" in name}
        digest = hashlib.sha256(json.dumps([self.oracle.version, headers]).encode()).hexdigest()
        return HOST / f"{self.oracle.version}-{digest[:8]}"

    def ensure(self) -> None:
        build.ensure(build.CONFINER, CHECKER, build.LIFTER)
        variables = {name: path for name, path in self.oracle.module_variables.items() if "include" in name}
        variables["objects"] = "build/module"
        build.ensure_modules(self.build_folder, variables, _MODULES, rules="ninja/module/server.ninja")

    def server_environment(self, settings: Mapping[str, object]) -> dict[str, str]:
        """For a host, which is a worker or the checker."""
        places = {"search_path": [*map(str, self.folders)], "build": str(self.build_folder)}
        return {
            **REPORT_SETTINGS,
            **({"OBJFUZZ_PRELOAD": self.preload} if self.preload else {}),
            "OBJFUZZ_PYTHON": self.executable,
            "OBJFUZZ_SERVER": str(INSIDE / "objfuzz_server.py"),
            "OBJFUZZ_SUBJECT": ascii({**settings, **places}),
            "PYTHONMALLOC": self.allocator,
            **HASH_SEED,
            "PYTHONUTF8": "1",
            "RUST_BACKTRACE": "0",  # A panic that becomes an exception would print one, which takes long.
            # A forked runner would wait for ever for a library's pool of threads.
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }

    def run_script(self, source: bytes, settings: Mapping[str, str]) -> Ended:
        with tempfile.TemporaryDirectory(prefix="objfuzz-") as folder:
            script, scratch = Path(folder, "repro.py"), Path(folder, "scratch")
            script.write_bytes(source)
            scratch.mkdir()
            environment = {
                **REPORT_SETTINGS,
                "PYTHONPATH": os.pathsep.join(map(str, self.folders)),
                **settings,
            }
            command: list[str | Path] = [self.executable, "-B", script]
            return run_confined(
                scratch, command, environment, _SCRIPT_SECONDS, memory=_SCRIPT_BYTES, output=_OUTPUT_BYTES
            )


@dataclass(frozen=True)
class OnInterpreter:
    """A side on which a repro runs."""

    interpreter: Interpreter
    name: str
    settings: Mapping[str, str]

    @property
    def command(self) -> str:
        return " ".join([*(f"{name}={value}" for name, value in self.settings.items()), "python repro.py"])

    def run(self, source: bytes) -> Ended:
        return self.interpreter.run_script(source, self.settings)
