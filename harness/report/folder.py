"""A report's folder. One process at a time writes to it, and replaces nothing until all is ready."""

import contextlib
import fcntl
import os
import signal
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness import IS_CHECKOUT, ROOT
from harness.report import results
from harness.report.evidence import shortest
from harness.report.results import Results
from harness.system.errors import UserError
from harness.system.files import PARTIAL_SUFFIX

PAGE, JUNIT, SUMMARY, RESULTS = "index.html", "junit.xml", "summary.md", "results.json"
# The results go last: if they are not replaced, the next run reports the same changes again.
FILES = (PAGE, JUNIT, SUMMARY, RESULTS)
_BYTES_WITH_OUR_NAME = 400


def default_path(name: str) -> Path:
    return shortest(ROOT / "reports" / name) if IS_CHECKOUT else Path("objfuzz-reports", name)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    @contextlib.contextmanager
    def acquire(cls, path: Path) -> Iterator[Folder]:
        """It is made if it is not there. What would stop the writing stops this, hours sooner."""
        if path.exists(follow_symlinks=False) and not path.is_dir():
            raise UserError(f"{path}: {'not a folder' if path.exists() else 'a link to nothing'}")
        path.mkdir(parents=True, exist_ok=True)
        lock = os.open(path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                tempfile.TemporaryFile(dir=path).close()
            except BlockingIOError:
                raise UserError(
                    f"{path}: another objfuzz is using this folder; choose another --out"
                ) from None
            except OSError as error:
                raise UserError(f"cannot write to {path}: {error.strerror}") from error
            yield cls(path)
        finally:
            os.close(lock)

    def last_results(self) -> Results | None:
        if (self.path / RESULTS).exists(follow_symlinks=False):
            try:
                last = results.load(self.path / RESULTS)
            except UserError as error:
                raise UserError(f"{error}; restore it, or remove it to start a new history") from error
        else:
            last = None
        for name in FILES:
            self._require_replaceable(self.path / name, is_report=last is not None)
        return last

    def publish(self, files: Mapping[str, str]) -> None:
        drafts = {name: self.path / f".{name}{PARTIAL_SUFFIX}" for name in FILES}
        try:
            for name, draft in drafts.items():
                _write_durably(draft, files[name], self.path / name)
            unblocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            try:
                for name, draft in drafts.items():
                    draft.replace(self.path / name)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, unblocked)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)

    @staticmethod
    def _require_replaceable(path: Path, *, is_report: bool) -> None:
        if not path.exists():
            return
        with path.open("rb") as file:
            start = file.read(_BYTES_WITH_OUR_NAME)
        if start and not is_report and b"objfuzz report" not in start:
            raise UserError(f"{path}: no report wrote this file; choose another --out")


def _write_durably(draft: Path, text: str, final: Path) -> None:
    try:
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise UserError(f"cannot write {final}: {error.strerror}") from error
