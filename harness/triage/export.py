"""A finding as a bug report or as a test, for a project that does not have objfuzz."""

import itertools
import re
import shlex
import tempfile
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

import jinja2

from harness.subjects.crash import read_crash
from harness.subjects.interface import Side, Subject
from harness.system.console import printable
from harness.system.errors import UserError
from harness.system.processes import Ended
from harness.triage.findings import Finding

_MOST_FRAMES, _MOST_LINES = 16, 70
_FRAME = re.compile(r" *#\d+ ")
_NOISE = re.compile(r"\w+Sanitizer:DEADLYSIGNAL|=+|==\d+==ABORTING|.*can not provide additional info\.")
_END_OF_REPORT = re.compile(r"^(SUMMARY: \w+Sanitizer|Shadow bytes around)", re.MULTILINE)


@dataclass(frozen=True)
class _Trial:
    """The script's run on one side."""

    side: Side
    ended: Ended | None
    shows_fault: bool

    @property
    def outcome(self) -> str:
        if self.ended is None:
            return "cannot run the script"
        if self.ended.limit:
            return "does not end" if self.ended.timed_out else f"passes the limit on {self.ended.limit}"
        if crash := read_crash(self.ended.status, self.ended.stderr):
            return f"crashes: {crash.signature}"
        return f"fails: {self.ended.complaint}" if self.ended.status else "passes"


def as_issue(finding: Finding, subject: Subject) -> str:
    """Markdown. Every row of its table is a run that is made now."""
    sides = subject.sides(finding.reduction)
    faulty = _first_failure(finding, subject, list(sides.faulty))
    if not faulty.shows_fault or not faulty.ended:
        raise UserError(
            f"{finding.id}: its script no longer fails so on {faulty.side.name}; it {faulty.outcome}"
        )
    others = sides.others or ([sides.sound] if sides.sound else [])
    trials = [faulty, *(_first_failure(finding, subject, [side]) for side in others)]
    crash = read_crash(faulty.ended.status, faulty.ended.stderr)
    return _render(
        "issue.md",
        title=finding.record.symptom.summary,
        script=_script(finding),
        rate=finding.record.rate,
        trials=trials,
        is_crash=crash is not None,
        report=_excerpt(crash.report if crash else faulty.ended.stderr),
        origin=finding.record.origin,
        version=subject.profile().version,
    )


def as_unittest(finding: Finding, subject: Subject) -> str:
    """The test runs the script in a process of its own, since it may crash."""
    sides = subject.sides(finding.reduction)
    words = shlex.split(_first_failure(finding, subject, list(sides.faulty)).side.command)
    settings = list(itertools.takewhile(re.compile(r"[A-Z_]+=").match, words))
    program, *arguments = words[len(settings) :]
    if "/" in program:  # The test runs it from another folder.
        program = str(Path(program).absolute())
    return _render(
        "unittest.py",
        title=printable(finding.record.symptom.summary),
        name=re.sub(r"[^a-z0-9]+", "_", finding.record.symptom.signature.lower())[:60].strip("_"),
        script=_script(finding),
        settings=dict(setting.split("=", 1) for setting in settings),
        command=[program, *arguments],
        runs=finding.record.rate.tries_to_show,
    )


def _first_failure(finding: Finding, subject: Subject, sides: list[Side]) -> _Trial:
    """Or the last run, if none fails."""
    source = _script(finding).encode()
    for side, _ in itertools.product(sides, range(finding.record.rate.tries_to_show)):
        ended = side.run(source)
        trial = _Trial(side, ended, ended is not None and subject.fails_alike(ended, finding.record.symptom))
        if trial.shows_fault:
            break
    return trial


def _script(finding: Finding) -> str:
    """Without the comments at its head, which the report says at more length."""
    if not finding.record.has_repro:
        raise UserError(f"{finding.id}: no script alone shows it; to see it, run: {finding.replay_command}")
    return re.sub(r"\A(#.*\n)+", "", decode_source(finding.script.read_bytes()))


def _excerpt(log: str) -> str:
    """The top of each stack, with no addresses, and with the script under its own name."""
    log = _END_OF_REPORT.split(log)[0]
    log = re.sub(rf"{re.escape(tempfile.gettempdir())}/objfuzz-[^\s\":]+", "repro.py", log)
    log = re.sub(r"^( *#\d+) 0x\w+ in| \(BuildId: \w+\)", r"\1", log, flags=re.MULTILINE)
    lines: list[str] = []
    kept = (printable(line.expandtabs()) for line in log.splitlines() if not _NOISE.fullmatch(line))
    for is_stack, run in itertools.groupby(kept, lambda line: bool(_FRAME.match(line))):
        part = list(run)
        lines += [*part[:_MOST_FRAMES], "    ..."] if is_stack and part[_MOST_FRAMES:] else part
    return "\n".join(lines[:_MOST_LINES]).strip("\n")


def _render(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(fenced=_fenced, code=_code, cell=_cell, literal=repr, block=_block_literal)
    return environment.get_template(f"{template}.jinja").render(values)


def _backticks_around(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(text: str, language: str = "") -> str:
    fence = _backticks_around(text, 3)
    return f"{fence}{language}\n{text.rstrip('\n')}\n{fence}"


def _code(text: str) -> str:
    ticks, space = _backticks_around(text, 1), " " * ("`" in text)
    return f"{ticks}{space}{printable(text)}{space}{ticks}"


def _cell(text: str) -> str:
    """Markdown that shows as this text. An underscore inside a word has no meaning."""
    return re.sub(r"[\\`*<>\[\]|&#@~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def _block_literal(text: str) -> str:
    """A Python string that keeps the text's lines."""
    escaped = text.removesuffix("\n").replace("\\", r"\\").replace('"""', r"\"\"\"")
    return f'"""\\\n{escaped}\n"""'
