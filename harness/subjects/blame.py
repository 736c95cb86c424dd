"""Finds the function at fault in the stacks of a crash.

The innermost one is usually an accessor or a dispatcher, which was only handed a bad object.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from harness.subjects.stacks import Frame

_REPORTING = (
    r"_*(GI_+)?(abort|raise|gsignal|assert\w*|pthread_kill\w*|restore_rt|sigaction|libc_\w+)"
    r"|_*(a|ub|t|m|l)san\w*(::.*)?|_*sanitizer\w*(::.*)?|_*interceptor\w*|fuzzer::.*|faulthandler\w+|_Py_Dump\w+"
    r"|fatal_error\w*|_?Py_FatalError\w*|_Py_FatalRefcount\w+|_PyObject_AssertFailed|_Py_NegativeRefcount"
    r"|_Py_Check(Function|Slot)Result|_Py\w+_CheckConsistency|_PyObject_IsFreed"
    r"|<?(std|core|alloc|backtrace|__rustc)::.*|<[^:]* as (std|core|alloc)::.*|rust_\w+|runtime\..*|panic"
)
_MEMORY = (
    r"_*(mem|str|wmem|wcs)(cpy|move|set|n?cmp|r?chr|n?len)\w*|(m|c|re)alloc|c?free|operator .*|_?mi_\w+"
    r"|_?PyMem_\w+|_?PyObject_(Malloc|Calloc|Realloc|Free|GC_\w+)|_Py_Dealloc|_Py_(Forget|New)Reference\w*"
    r"|(_?Py|obj)_x?(?i:x?(inc|dec)ref|x?newref)\w*|_?Py_(TYPE|SIZE|REFCNT|IS_TYPE|Is\w+)|read_size_t"
)
# These borrow their arguments, so keeping those alive is the task of their caller.
_DISPATCH = (
    r"_?PyObject_(RichCompare\w*|Repr|Str|ASCII|Bytes|Format|Hash\w*|IsTrue|Not|Size"
    r"|Length\w*|Is(Instance|Subclass|Abstract)|(Get|Set|Del)Item|GetIter"
    r"|(Get|Set|Has|Del)\w*Attr\w*|\w*(Call|Vectorcall)\w*|Lookup\w+|GetMethod\w*)"
    r"|_?Py(Number|Sequence|Mapping|Iter|Vectorcall|Err|Arg)_\w+|PyType_(IsSubtype|HasFeature|GetFlags)"
    r"|_?PyUnicode(Writer)?_\w*Format\w*|unicode_from_?format\w*|do_richcompare|(binary|ternary)_i?op1?"
    r"|(slot|wrap|wrapperdescr|cfunction)_\w+|\w*vectorcall\w*|(call|lookup)_(maybe_)?(method|unbound|attribute)\w*"
    r"|maybe_call_special\w+|object_va\w+|builtin_\w+|getset_[gs]et|_Py_slot_\w+|_PyEval_(Vector|EvalFrame)"
)
_BYSTANDER = re.compile(f"{_REPORTING}|{_MEMORY}|{_DISPATCH}")
_PLUMBING = re.compile(rf"{_REPORTING}|{_MEMORY}|\w*(?i:call|_vector)\w*")
_SYSTEM_LIBRARY = re.compile(r"/(libc|libpthread|libclang_rt|lib(a|ub|t)san|ld-linux)[.-][^/]*$|/sysdeps/")
# What lies beyond runs the script or the program, and knows nothing of the objects.
_INTERPRETER = re.compile(r"_PyEval_EvalFrameDefault|_TAIL_CALL_\w+|Py_(RunMain|FinalizeEx)|_PyRun_\w+")
_EXECUTOR = re.compile(r"(^|/)(fuzzers/(execute|module|targets)|oracle)/\w+\.(c|h|inc)$")
_DEALLOCATOR = re.compile(r"\w+_dealloc\w*")


def blame(stack: Sequence[Frame]) -> str | None:
    """The innermost function that is no bystander."""
    return next((frame.function for frame in _suspects(_native_part(stack))), None)


def entry_point(stack: Sequence[Frame]) -> str | None:
    """For a stack of bystanders alone: the operation that the Python code asked for."""
    names = [frame.function for frame in _suspects(_native_part(stack), _PLUMBING)]
    return names[-1] if names else next((frame.function for frame in stack if _is_interpreter(frame)), None)


def blame_overflow(stack: Sequence[Frame]) -> str | None:
    """A function of the cycle. Where the stack ran out is chance, so the choice goes by name."""
    calls = Counter(frame.function for frame in _suspects(stack))
    cycle = [name for name, count in calls.items() if count * 2 > max(calls.values())]
    return min(cycle, key=lambda name: (name.startswith(("Py", "_Py")), name), default=None)


def blame_use_after_free(use: Sequence[Frame], free: Sequence[Frame]) -> str | None:
    """The function that was running when the object was freed, and went on using it.

    A method of the freed object is passed over, since its caller had to keep the object alive.
    """
    running = _native_part(use)[_first_shared(use, free) :]
    running = running if _suspects(running) else _native_part(use)  # Then a stored pointer dangled.
    owner = next((frame.file for frame in _native_part(free) if _DEALLOCATOR.fullmatch(frame.function)), "")
    suspects = _suspects(running)
    callers = [frame for frame in suspects if not owner or frame.file != owner]
    return next((frame.function for frame in callers or suspects), None)


def _first_shared(use: Sequence[Frame], free: Sequence[Frame]) -> int:
    """The index in `use` of the innermost call that both stacks are in. Either may be cut short."""
    for index, frame in enumerate(use):
        for other in (other for other, twin in enumerate(free) if twin.function == frame.function):
            callers = list(zip(use[index + 1 :], free[other + 1 :], strict=False))
            if callers and all(one == two for one, two in callers if one.place and two.place):
                return index
    return len(use)


def _native_part(stack: Sequence[Frame]) -> Sequence[Frame]:
    """The frames that the innermost Python code called."""
    ends = (i for i, frame in enumerate(stack) if _is_interpreter(frame) or _EXECUTOR.search(frame.file))
    return stack[: next(ends, len(stack))]


def _is_interpreter(frame: Frame) -> bool:
    return _INTERPRETER.fullmatch(frame.function) is not None


def _suspects(stack: Sequence[Frame], bystander: re.Pattern[str] = _BYSTANDER) -> list[Frame]:
    return [
        frame
        for frame in stack
        if frame.function
        and not bystander.fullmatch(frame.function)
        and not _SYSTEM_LIBRARY.search(frame.binary or frame.file)
        and not _is_accessor(frame)
    ]


def _is_accessor(frame: Frame) -> bool:
    """An inline function of a header. CPython's generated code is in files that end in `.c.h`."""
    return PurePath(frame.file).suffixes == [".h"] and "stringlib" not in frame.file
