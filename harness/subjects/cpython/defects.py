"""CPython's known defects, as oracle/defects/defects.toml lists them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.system.errors import UserError
from harness.system.files import from_json

FOLDER = ROOT / "oracle/defects"
_SECONDS_TO_HANG = 3  # Each script takes milliseconds, and a campaign waits for them all.


@dataclass(frozen=True)
class Defect:
    name: str
    reason: str
    predicate: str
    affects: list[str]
    upstream: str | None = None

    @property
    def script(self) -> Path:
        return FOLDER / f"{self.name}.py"

    @property
    def near_miss(self) -> Path:
        return FOLDER / f"{self.name}.near_miss.py"

    @property
    def right_output(self) -> bytes:
        return (FOLDER / f"{self.name}.out").read_bytes()

    def reproduces(self, oracle: Oracle = PINNED) -> bool:
        settings = {"PYTHONHASHSEED": "0", "PYTHONMALLOC": oracle.allocator}
        ended = oracle.run(["-BPs", self.script], settings, _SECONDS_TO_HANG)
        return ended.status != 0 or ended.stdout != self.right_output


def listed() -> list[Defect]:
    path = FOLDER / "defects.toml"
    try:
        tables = tomllib.loads(path.read_text())
        return [from_json(Defect, {"name": name, **table}) for name, table in tables.items()]
    except (ValueError, TypeError) as error:
        raise UserError(f"{path} is corrupt: {error}") from error


def of_oracle(oracle: Oracle = PINNED) -> list[Defect]:
    return [defect for defect in listed() if oracle.version in defect.affects]


def stale_message(name: str, oracle_name: str) -> str:
    return f"the known defect {name} no longer reproduces on {oracle_name}; update its entry"
