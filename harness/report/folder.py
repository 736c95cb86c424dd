"""A report's folder. One process at a time writes to it, and replaces nothing until all is ready."""

import contextlib
import os
import signal
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness import IS_CHECKOUT, ROOT
from harness.report import results
from harness.report.evidence import shortest
from harness.report.results import Results
from harness.system.errors import UserError
from harness.system.files import draft_beside, is_draft, locked_folder

PAGE, JUNIT, SUMMARY, RESULTS = "index.html", "junit.xml", "summary.md", "results.json"
# The results go last: if they are not replaced, the next run reports the same changes again.
FILES = (PAGE, JUNIT, SUMMARY, RESULTS)
_SIGNATURES = {
    PAGE: b'<meta name="generator" content="objfuzz report">',
    JUNIT: b'<testsuites name="objfuzz report"',
    SUMMARY: b"# objfuzz report\n\n**",
}
_HEAD_BYTES = 400


def default_path(name: str) -> Path:
    return shortest(ROOT / "reports" / name) if IS_CHECKOUT else Path("objfuzz-reports", name)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    @contextlib.contextmanager
    def acquire(cls, path: Path) -> Iterator[Folder]:
        """It is made if it is not there. What would stop the writing stops this, hours sooner."""
        with locked_folder(path):
            folder = cls(path)
            folder._require_own_files()
            for draft in path.glob(".*"):
                if is_draft(draft) and draft.is_file():  # A run was killed while it wrote this.
                    draft.unlink()
            yield folder

    def last_results(self) -> Results | None:
        if not (self.path / RESULTS).exists(follow_symlinks=False):
            return None
        try:
            return results.load(self.path / RESULTS)
        except UserError as error:
            raise UserError(f"{error}; restore it, or remove it to start a new history") from error

    def publish(self, files: Mapping[str, str]) -> None:
        drafts = {name: draft_beside(self.path / name) for name in FILES}
        try:
            for name, draft in drafts.items():
                _write_durably(draft, files[name].encode(), self.path / name)
            self._require_own_files()  # Hours may have passed.
            self.last_results()
            unblocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            try:
                for name, draft in drafts.items():
                    draft.replace(self.path / name)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, unblocked)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)

    def _require_own_files(self) -> None:
        """A power cut can leave a file with nothing but zeros, and that is nobody's work."""
        for name, signature in _SIGNATURES.items():
            if not (path := self.path / name).exists(follow_symlinks=False):
                continue
            contents = path.read_bytes() if path.is_file(follow_symlinks=False) else None
            if contents is None or (contents.strip(b"\0") and signature not in contents[:_HEAD_BYTES]):
                raise UserError(f"{path}: no report wrote this file; choose another --out")


def _write_durably(draft: Path, contents: bytes, final: Path) -> None:
    try:
        with draft.open("xb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise UserError(f"cannot write {final}: {error.strerror}") from error
    if draft.read_bytes() != contents:
        raise UserError(f"cannot write {final}: it does not read back as it was written")
