"""Reads how a process died from its status and its standard error, whatever the subject."""

import re
import signal
from dataclasses import dataclass, field

from harness.subjects import blame
from harness.subjects.stacks import Frame, read_stacks, symbolized
from harness.system.processes import describe_status

_OPTIONS = "abort_on_error=1:handle_abort=1:handle_sigill=1:symbolize=0"
# For a process whose report `read_crash` will get. An interpreter's own defaults would win over a module's.
REPORT_SETTINGS = {
    "ASAN_OPTIONS": f"{_OPTIONS}:detect_leaks=0:allocator_may_return_null=1:malloc_context_size=200",
    "UBSAN_OPTIONS": f"{_OPTIONS}:print_stacktrace=1:halt_on_error=1",
    "RUST_BACKTRACE": "1",
}

# The first of these in a log is the cause. What follows, such as the report of the abort, is its effect.
_HEADLINE = re.compile(
    r"(?:==\d+== ?(?:ERROR|WARNING): (?:\w+Sanitizer|libFuzzer(?=: deadly))|^WARNING: ThreadSanitizer): "
    r"(?:attempting |detected )?(?P<sanitizer>[A-Za-z][\w -]*?)(?= on | \(|:|$| 0x| in )"
    r"|^\S.*:\d+(?::\d+)?: runtime error: (?P<undefined>.*)"
    r"|^\S.*:\d+: (?:(?P<asserter>.*?): )?Assertion (?P<assertion>[`\"].*['\"] failed.*|failed.*)"
    r"|^Fatal Python error: (?:(?P<complainer>\w+): )?(?P<fatal>.*)"
    r"|^thread '.*' (?:\(\d+\) )?panicked at (?:'(?P<old_panic>.*)', )?(?P<site>.*?:\d+):\d+"
    r"(?::\n(?P<panic>.*))?"
    r"|^panic: (?P<go_panic>.*)(?=(?:\n.*){1,4}\ngoroutine \d+ )"
    r"|^thread '.*' (?:\(\d+\) )?has (?P<overflow>overflowed its stack)",
    re.MULTILINE,
)
_PARTICULARS = re.compile(r"""0x\w+|-?\b\d+\b|(?<!\w)'[^']*'|"[^"]*"|(?<!\w)/\S+""")
_BROKE_CONVENTION = re.compile(
    r"^SystemError: <(?:built-in )?(?:function|method|class|slot wrapper) '?([\w.]+)", re.M
)
_INTERPRETER = "_PyEval_EvalFrameDefault"
_OVERFLOW = "stack-overflow"
_LONGEST_DETAIL = 100


@dataclass(frozen=True)
class Crash:
    what: str  # such as `heap-use-after-free`
    function: str | None  # the one at fault, if the report tells
    detail: str = field(default="", compare=False)  # such as the condition that was asserted
    report: str = field(default="", compare=False)  # the whole log, with its frames named

    @property
    def signature(self) -> str:
        """Equal for crashes of one cause, and fit for a title."""
        return f"{self.what} in {self.function}" if self.function else self.what

    @property
    def title(self) -> str:
        is_readable = 0 < len(self.detail) <= _LONGEST_DETAIL  # A longer one is an expanded macro.
        return f"{self.signature}: {self.detail}" if is_readable else self.signature

    def is_like(self, other: Crash) -> bool:
        """One bug can fail an assertion in one run and touch freed memory in the next."""
        return self.function == other.function if self.function else self == other


def read_crash(status: int, log: str) -> Crash | None:
    """A fatal signal is a crash. So is a sanitizer's report or a failed assertion, with any status."""
    headlines = _HEADLINE.finditer(log)
    headline = next(headlines, None)
    if headline and headline["fatal"] and not headline["complainer"]:
        headline = next(headlines, headline)  # A sanitizer says more of a signal than faulthandler does.
    if not headline:
        return Crash(describe_status(status), None, report=log) if status < 0 else None
    report = symbolized(log[headline.start() :])
    what, function, detail = _read_headline(headline)
    stacks = read_stacks(report)
    if callee := _BROKE_CONVENTION.search(report) if function == "_Py_CheckFunctionResult" else None:
        function = callee[1]  # It has returned, so it is not on the stack.
    elif stacks:
        function = _function_at_fault(what, stacks) or function
    if function == _INTERPRETER:
        function = None  # It only noticed, and would gather many bugs under one name.
    if not function and stacks and (entry := blame.entry_point(stacks[0])):
        what = f"{what} under {entry}"  # Many bugs share it, so it is not taken for the one at fault.
    if not function and detail:
        what, detail = f"{what}: {_PARTICULARS.sub('_', detail)[:_LONGEST_DETAIL]}", ""
    return Crash(what, function, detail, log[: headline.start()] + report)


def _read_headline(line: re.Match[str]) -> tuple[str, str | None, str]:
    """What happened, the function that says so if the line names one, and the particulars."""
    if name := line["sanitizer"]:
        number = getattr(signal, f"SIG{name}", None)
        return describe_status(-number) if number else name, None, ""
    if line["undefined"]:
        return "undefined behavior", None, line["undefined"]
    if line["assertion"]:
        asserter = re.search(r"(\w+)(\(|$)", line["asserter"] or "")
        detail = re.sub(r"^[`\"](.*)['\"] failed\.?|^failed(: )?", r"\1", line["assertion"])
        return "failed assertion", asserter[1] if asserter else None, detail
    if line["complainer"]:
        return "fatal error", line["complainer"], line["fatal"]
    if line["overflow"]:
        return _OVERFLOW, None, ""
    if site := line["site"]:
        is_in_library = re.search(r"^/rustc/|^src/lib(std|core|alloc)/|^library/", site)
        return (
            "panic",
            None if is_in_library else site.rpartition("/")[2],
            line["old_panic"] or line["panic"] or "",
        )
    if line["go_panic"]:
        return "panic", None, line["go_panic"]
    return _PARTICULARS.sub("_", line["fatal"] or "fatal error"), None, ""  # faulthandler names a signal so


def _function_at_fault(what: str, stacks: list[list[Frame]]) -> str | None:
    if what == _OVERFLOW:
        return blame.blame_overflow(stacks[0])
    if what in ("heap-use-after-free", "double-free") and len(stacks) > 1:
        return blame.blame_use_after_free(stacks[0], stacks[1])
    if what == "data race":  # Either access may come first.
        return " and ".join(sorted({name for stack in stacks[:2] if (name := blame.blame(stack))})) or None
    return blame.blame(stacks[0])
