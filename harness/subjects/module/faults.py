"""What the checker says of a failing program, and the symptom that it comes to."""

import re
from dataclasses import dataclass

from harness.subjects import blame
from harness.subjects.crash import read_crash
from harness.subjects.stacks import Frame, read_stacks, symbolized
from harness.subjects.verdict import Symptom

# Special methods that share one C function.
_SLOTS = {
    "__eq__": "__ne__ __lt__ __le__ __gt__ __ge__",
    **{
        f"__{name}__": f"__r{name}__"
        for name in ("add", "sub", "mul", "mod", "divmod", "pow", "and", "or", "xor")
    },
    **{f"__{name}__": f"__r{name}__" for name in ("lshift", "rshift", "floordiv", "truediv", "matmul")},
}
_SLOT_OF = {other: name for name, others in _SLOTS.items() for other in others.split()}
_CAUSES_APART = {
    True: ("uninitialized", "depth", "allocation"),
    False: ("allocation",),
}  # by whether it crashes
_LONGEST_DETAIL = 110
_IS_API = re.compile(r"_?Py[A-Z_]")
_MAKES_ERRORS = re.compile(
    r"_?Py[A-Z_]|type_call|null_error|do_mk|va_build|tuple_alloc|vgetargs|convert(item|simple)|__Pyx_"
)
_BROKE_CONVENTION = re.compile(r"(?P<is_set>exception set)|without (setting|raising) an exception")
# How such a message starts, if it names a method or a callable instance of a type from a module.
_NAMES_CALLEE = re.compile(
    r"<(?:(?:built-in )?method '?(?P<name>\w+)'? of '?)?(?P<type>(?!__main__)\w+\.[\w.]+)'? object"
)
_NESTS_ARGUMENT = re.compile(r"^ +(v\d+) = (\[\1\]|\{.*: \1\})$", re.MULTILINE)
_FINALIZES = re.compile(r"_Py_Dealloc|\w+_dealloc|PyObject_CallFinalizer\w*|PyBuffer_Release")
_OPERATOR = re.compile(
    r"__((?P<in_place>i)|r)?(add|sub|(mat)?mul|(true|floor)div|(div)?mod|pow|[lr]shift|and|x?or)__$"
)
# A file named `lib...` is a library that the extension uses, unless it has an extension's suffix.
_EXTENSION_FRAME = re.compile(r"#(\d+) .*\((?!.*/lib(?![^/]*\.(?:cpython-|abi3))[^/]*\+).*\.so\+0x")


@dataclass(frozen=True)
class Fault:
    """As fuzzers/module/channel.h describes it."""

    kind: str
    check: str
    cause: str
    running: str
    blamed: str
    hook: str
    detail: str
    counted: str
    length: int  # of the program, in top-level statements
    statement: int
    raised: int
    status: int
    log: str
    script: str
    is_of_extension: bool = False  # and not of the standard library

    @property
    def owner(self) -> str:
        """The type or module whose operation is blamed."""
        used = re.fullmatch(r".*\((.*)\)", self.blamed)
        return used[1] if used else self.blamed.removeprefix("del ").removesuffix(" = ...").rpartition(".")[0]

    @property
    def is_in_teardown(self) -> bool:
        return self.statement >= self.length

    @property
    def is_overflow(self) -> bool:
        return "stack-overflow" in self.log

    @property
    def is_out_of_memory(self) -> bool:
        """`malloc` refused a large block, which another machine might have granted."""
        return "(out of memory)" in self.log

    @property
    def callee(self) -> str | None:
        """The method that broke the calling convention, if the blamed operation only led to it."""
        named = _BROKE_CONVENTION.search(self.detail) and _NAMES_CALLEE.match(self.detail)
        method = f"{named['type']}.{named['name'] or '__call__'}" if named else None
        return None if method == self.blamed else method

    @property
    def excuse(self) -> str | None:
        """Why the module is not to blame, if it is not."""
        if self.check == "swallowed":
            stack, _ = self._stacks()
            if any(_FINALIZES.fullmatch(frame.function) for frame in stack):
                return "a finalizer cannot pass an interrupt on"
        if self.kind == "crash" and self.cause == "allocation" and self.is_of_extension:
            stack, own = self._stacks()
            callees = stack[: stack.index(own[0])] if own else stack
            if any(blame.blame([frame]) and not _IS_API.match(frame.function) for frame in callees):
                return "CPython itself fails when an allocation does"
        return None

    @property
    def symptom(self) -> Symptom:
        function, log = (
            (self._function(), symbolized(self.log)) if self.kind in ("crash", "error") else (None, None)
        )
        # What crashes as objects are freed is the late sign of a wrong count, wherever that shows.
        is_late = self.is_in_teardown and self.cause in ("call", "state")
        owner, dot, member = (self.callee or (self.running if is_late else self.blamed)).rpartition(".")
        place = f"{owner}{dot}{_SLOT_OF.get(member, member)}"
        # An object that contains itself, or a long chain of them, overflows the stack in many methods.
        is_too_deep = self.cause == "depth" or (self.is_overflow and self.cause != "call")
        if self.check in ("collection", "laws") or is_too_deep:
            place = self.owner
        # One bad state trips many functions.
        names_function = (
            self.kind == "crash" and function and not (is_late or is_too_deep or self.cause == "state")
        )
        parts = [
            self.check,
            place,
            "depth"
            if is_too_deep
            else self.cause
            if self.cause in _CAUSES_APART[self.kind == "crash"]
            else "",
            function if names_function else self.detail if self.check == "laws" else "",
            self._hook_name() if self.check == "errors" and self.cause == "call" and not self.callee else "",
        ]
        ours, _, theirs = self.detail.partition("\n") if self.check == "twin" else ("", "", "")
        return Symptom(
            self.kind,
            ": ".join(filter(None, parts)),
            self._summary(function),
            category="allocation" if self.cause == "allocation" or self.is_out_of_memory else self.check,
            runtime=ours or None,
            oracle=theirs or None,
            log=log,
            function=None if is_late or self.cause == "depth" else function,
            cause=f"{self.cause} {self.hook}".strip(),
            place=place,
            pattern=self._pattern(),
        )

    def _pattern(self) -> str | None:
        """Only where it is likely that many operations share one mistake."""
        *earlier, last = re.findall(r"^(?:del )?v\d+\b.*", self.script, re.MULTILINE) or [""]
        is_in_call = not self.is_in_teardown and self.running == self.blamed
        if self.cause == "uninitialized":
            state = "before __init__"
        elif self.kind == "crash" and self.is_in_teardown and self.cause in ("call", "state"):
            state = "that is being freed"
        elif self.is_overflow and self.cause == "call":
            state = "that contains itself"
        elif self.counted and self.length == 1 and self.blamed.endswith(".__init__"):
            return f"{self.check} of a type, as an instance is made"
        elif self.kind != "crash" and self.hook and not re.search(r"\b[Kf]\d+\b", last):
            state = f"with {self._hook_name()} stored"
        elif self.cause == "hook" and self.is_of_extension and is_in_call and not self._stacks()[1]:
            state = "in a call that it only forwards"
        elif operator := _OPERATOR.search(self.running):
            hook = "an operator" if _OPERATOR.search(self.hook) else self._hook_name()
            state = f"in {'in-place ' if operator['in_place'] else ''}operators, {self.cause} {hook}"
        elif self.kind == "crash" and self.cause != "allocation" and self.running.startswith("del "):
            state = "with an attribute deleted"
        elif self.kind == "crash" and self.cause == "call" and earlier and re.search(r"\.\w+(\(\))?$", last):
            state = "after " + " ".join(re.findall(r"\.(\w+)\(", "\n".join(earlier)))
        else:
            return None
        return f"{self.check} of {self.owner} {state}"

    def _stacks(self) -> tuple[list[Frame], list[Frame]]:
        """All of its frames, and those in an extension module."""
        log = symbolized(self.log)
        return next(iter(read_stacks(log)), []), _in_extensions(self.log, log)

    def _function(self) -> str | None:
        stack, own = self._stacks()
        if self.check == "swallowed":
            return blame.blame(stack[:1])
        if self.check == "errors":
            # A function that broke the calling convention has returned by the time that is noticed.
            callers = [frame for frame in own or stack if not _MAKES_ERRORS.match(frame.function)]
            return None if _BROKE_CONVENTION.search(self.detail) else blame.blame(callers)
        if self.is_overflow:
            return blame.blame_overflow(own or stack)
        if own:  # The interpreter's functions were only handed a bad object.
            return blame.blame(own)
        crash = read_crash(self.status, self.log)
        function = crash.function if crash and crash.function else blame.blame(stack)
        return None if function and _IS_API.match(function) else function

    def _summary(self, function: str | None) -> str:
        circumstance = {
            "hook": f" when {self._hook_name()} interferes",
            "uninitialized": " before __init__",
            "allocation": " when an allocation fails",
        }.get(self.cause, " when memory runs out" if self.is_out_of_memory else "")
        where = f", in {function}" if function else ""
        if self.check == "memory" and self.is_in_teardown and self.cause == "call":
            return f"after {self.running}, freeing the objects crashes{where}"
        if self.check == "memory" and self.cause == "state" and self.running != self.blamed:
            return f"after {self.blamed}, {self.running} crashes{where}"
        if self.check == "memory" and self.cause == "depth" and _NESTS_ARGUMENT.search(self.script):
            return f"{self.running} crashes on a deeply nested argument"
        if self.check == "memory" and self.cause == "depth":
            return f"a long chain of {self.owner} crashes"
        detail = re.sub(r" at 0x\w+|(?<!\w)/\S*/", "", self.detail)[:_LONGEST_DETAIL]
        if broken := _BROKE_CONVENTION.search(self.detail):  # Its text may name one of our own functions.
            detail = (
                "it goes on with an exception set" if broken["is_set"] else "it fails with no exception set"
            )
        death = "overflows the stack" if self.is_overflow else "crashes"
        loss = f"moves the count of {self.counted}" if self.counted else "leaks memory"
        return {
            "memory": f"{self.blamed} {death}{circumstance}{where}",
            "errors": f"{self.callee or self.blamed} leads to SystemError{circumstance}{where}: {detail}",
            "swallowed": f"{self.blamed} swallows a KeyboardInterrupt from {self._hook_name()}{where}",
            "counts": f"{self.blamed} {loss}{circumstance}",
            "collection": f"a cycle through {self.owner or self.blamed} is never collected",
            "laws": f"{self.owner}: {detail}",
            "twin": f"{self.blamed} differs from its twin",
        }[self.check]

    def _hook_name(self) -> str:
        return "a callback" if re.fullmatch(r"f[0-9]+", self.hook) else self.hook


def _in_extensions(raw: str, named: str) -> list[Frame]:
    """The frames of the first stack that are in an extension module. Only the raw report names each file."""
    raw_stack, named_stack = (re.search(r"(^ *#\d+ .*\n)+", log, re.MULTILINE) for log in (raw, named))
    if not raw_stack or not named_stack:
        return []
    numbers = tuple(f"#{number} " for number in _EXTENSION_FRAME.findall(raw_stack[0]))
    lines = [line for line in named_stack[0].splitlines() if line.lstrip().startswith(numbers)]
    return next(iter(read_stacks("\n".join(lines))), [])
