"""An interpreter under test, with what it takes to classify its differences, each found on first use."""

import functools
import os
import shlex
import threading
from collections.abc import Callable
from pathlib import Path

from harness.subjects.external import dialect
from harness.subjects.external.causes import UNSUPPORTED
from harness.subjects.external.interpreter import ORACLE, Interpreter
from harness.subjects.external.probes import Probe, every_probe, failing_among
from harness.subjects.external.runner import Runner
from harness.system.errors import UserError

_SPARE_SECONDS_TO_PROBE = 3


def _once[T](find: Callable[[Implementation], T]) -> functools.cached_property[T]:
    """Threads wait for the first that asks, since a slow interpreter takes many seconds to tell."""

    def locked(self: Implementation) -> T:
        with self.lock:
            if find.__name__ not in vars(self):
                vars(self)[find.__name__] = find(self)
            found: T = vars(self)[find.__name__]
            return found

    return functools.cached_property(locked)


class Implementation:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.peer = _peer_of(interpreter)  # the CPython of its language version
        self.lock = threading.RLock()
        self._runner = Runner(interpreter, _SPARE_SECONDS_TO_PROBE)

    @_once
    def _tracing(self) -> tuple[str, ...] | UserError:
        try:
            return tuple(dialect.misprinted_kinds(self._runner))
        except UserError as error:
            return error

    @property
    def masked(self) -> tuple[str, ...]:
        """The kinds of value that its traces show by type alone. It is a UserError if it cannot trace."""
        if isinstance(self._tracing, UserError):
            raise self._tracing
        return self._tracing

    @property
    def shortcoming(self) -> str | None:
        """Why it cannot run traced programs, and so was not probed."""
        return str(self._tracing) if isinstance(self._tracing, UserError) else None

    @_once
    def syntax(self) -> dialect.Syntax:
        return dialect.unparsable_syntax(self._runner)

    @_once
    def failing(self) -> list[Probe]:
        return [] if self.shortcoming else failing_among(every_probe(), self._runner)

    @_once
    def newer(self) -> list[Probe]:
        """The failing probes that the peer fails too."""
        return failing_among(self.failing, Runner(self.peer, _SPARE_SECONDS_TO_PROBE)) if self.peer else []

    @property
    def lacks(self) -> list[Probe]:
        return [probe for probe in self.failing if probe.category == UNSUPPORTED]

    @property
    def other_peer(self) -> Interpreter | None:
        """The peer, if asking it can tell more than the oracle has."""
        return None if self.peer is ORACLE else self.peer

    @property
    def caveat(self) -> str | None:
        if self.peer:
            return None
        if not self.interpreter.language:
            lack = "it does not tell its language version, which --language-version gives"
        else:
            lack = f"there is no CPython `{_peer_name(self.interpreter)}` on PATH"
        return f"{lack}, so differences of version are not told from the rest"


def _peer_of(interpreter: Interpreter) -> Interpreter | None:
    if interpreter.language in (ORACLE.language, []):
        return ORACLE if interpreter.language else None
    for folder in os.get_exec_path():
        candidate = Path(folder, _peer_name(interpreter))
        try:
            peer = Interpreter.named(shlex.quote(str(candidate))) if candidate.exists() else None
        except UserError:
            continue
        if peer and peer.is_cpython and peer.language == interpreter.language:
            return peer
    return interpreter if interpreter.is_cpython else None


def _peer_name(interpreter: Interpreter) -> str:
    return "python{}.{}".format(*interpreter.language)
