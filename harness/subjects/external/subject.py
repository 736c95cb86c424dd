"""An interpreter under test, with what is needed to classify its differences."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from harness.subjects.external.causes import UNSUPPORTED
from harness.subjects.external.interpreter import ORACLE, Interpreter
from harness.subjects.external.probes import Probe, every_probe, failing_among
from harness.subjects.external.session import Session
from harness.system.errors import UserError
from harness.system.processes import last_line


@dataclass(frozen=True)
class Subject:
    interpreter: Interpreter
    peer: Interpreter | None  # the CPython of its language version
    failing: list[Probe]
    newer: list[Probe]  # those of them that the peer fails too
    shortcoming: str | None  # why it cannot run traced programs, and so was not probed

    @classmethod
    def named(cls, command: str) -> Subject:
        interpreter = Interpreter.named(command)
        with Session(interpreter) as session:
            trace = session.run("pass")
        peer = _peer_of(interpreter)
        if not trace.is_whole:
            return cls(
                interpreter, peer, [], [], last_line(trace.log) or trace.death or trace.events[-1].detail
            )
        failing = failing_among(every_probe(), interpreter)
        return cls(interpreter, peer, failing, failing_among(failing, peer) if peer else [], None)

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
        name = _peer_name(self.interpreter)
        return f"there is no CPython `{name}` on PATH, so differences of version are not told from the rest"


def _peer_of(interpreter: Interpreter) -> Interpreter | None:
    if interpreter.language == ORACLE.language:
        return ORACLE
    for folder in os.get_exec_path():
        candidate = Path(folder, _peer_name(interpreter))
        try:
            peer = Interpreter.named(shlex.quote(str(candidate))) if candidate.exists() else None
        except UserError:
            continue
        if peer and (peer.implementation, peer.language) == (ORACLE.implementation, interpreter.language):
            return peer
    return interpreter if interpreter.implementation == ORACLE.implementation else None


def _peer_name(interpreter: Interpreter) -> str:
    return "python{}.{}".format(*interpreter.language)
