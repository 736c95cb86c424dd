"""What the files of an interpreter say of its build. Its own record of the flags may be incomplete."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# The runtimes of the others contain that of UndefinedBehaviorSanitizer, so it comes last.
_SYMBOLS = {
    "ThreadSanitizer": b"__tsan_init\0",
    "MemorySanitizer": b"__msan_init\0",
    "AddressSanitizer": b"__asan_init\0",
    "UndefinedBehaviorSanitizer": b"__ubsan_default_options\0",
}


@dataclass(frozen=True)
class Binaries:
    digest: str = ""
    sanitizer: str | None = None
    has_counters: bool = False  # of coverage, which fuzzers/execute/counters.c reads

    @classmethod
    def read(cls, paths: Sequence[str]) -> Binaries:
        code = b"".join(Path(path).read_bytes() for path in paths)
        sanitizer = next((name for name, symbol in _SYMBOLS.items() if symbol in code), None)
        return cls(hashlib.sha256(code).hexdigest(), sanitizer, b"\0__sancov_cntrs\0" in code)

    @property
    def has_sanitizer(self) -> bool:
        return self.sanitizer is not None

    @property
    def has_asan(self) -> bool:
        return self.sanitizer == "AddressSanitizer"

    @property
    def shortcoming(self) -> str | None:
        if self.sanitizer in ("ThreadSanitizer", "MemorySanitizer"):
            return f"it was built with {self.sanitizer}; use a plain build or --with-address-sanitizer"
        return None
