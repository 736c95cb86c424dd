"""The reader of crash reports, and the reducer of scripts."""

import random
import signal

import pytest

from harness.program.reduce_script import reduce_script
from harness.subjects.crash import read_crash

EVAL = "_PyEval_EvalFrameDefault Python/generated_cases.c.h:900:9"
COMPARE = ["do_richcompare Objects/object.c:1010:15", "PyObject_RichCompare Objects/object.c:1059:21"]
BORROWER = ["cell_richcompare Objects/cellobject.c:104:16", *COMPARE, EVAL, "main Programs/python.c:15:12"]
ABORT = [
    "raise sysdeps/posix/raise.c:26:13",
    "abort stdlib/abort.c:79:7",
    "__assert_fail assert/assert.c:103:3",
]


def stack(*frames):
    return "".join(f"    #{n} 0x55d{n:03x} in {frame}\n" for n, frame in enumerate(frames)) + "\n"


def asan(what, *frames):
    return (
        f"==7==ERROR: AddressSanitizer: {what} on address 0x60 at pc 0x55 bp 0x7f sp 0x7f\n{stack(*frames)}"
    )


def use_after_free(user, deallocator, shared):
    free = ["free (/a b/python+0x3fccb2)", deallocator, "_Py_Dealloc Objects/object.c:2939:5", EVAL]
    return f"{asan('heap-use-after-free', *user, *BORROWER)}freed here:\n{stack(*free, *shared, *BORROWER)}"


@pytest.mark.parametrize(
    ("user", "deallocator", "shared"),
    [
        (
            ["Py_TYPE Include/object.h:336:16", *COMPARE],
            "object_dealloc Objects/typeobject.c:6000:5",
            COMPARE,
        ),
        (
            ["list_richcompare Objects/listobject.c:3390:9", *COMPARE],
            "list_dealloc Objects/listobject.c:520:5",
            ["list_richcompare Objects/listobject.c:3380:17", *COMPARE],
        ),
        (
            ["long_compare Objects/longobject.c:3300:5", *COMPARE],
            "dict_dealloc Objects/dictobject.c:9:5",
            COMPARE,
        ),
    ],
)
def test_use_after_free_is_the_borrowers_whichever_callee_touched_it(user, deallocator, shared):
    crash = read_crash(1, use_after_free(user, deallocator, shared))
    assert crash.signature == "heap-use-after-free in cell_richcompare"


ASSERTION = "python: ./unicodeobject.h:300: long PyUnicode_GET_LENGTH(void *): Assertion `ok(op)' failed.\n"
RUST_STACK = "stack backtrace:\n   0: rust_begin_unwind\n     at /rustc/x.rs:1:5\n   1: vm::list::pop\n"
REPORTS = {
    "failed assertion in PyUnicode_GET_LENGTH": ASSERTION,
    "failed assertion in error_str": ASSERTION
    + asan(
        "ABRT", *ABORT, "PyUnicode_GET_LENGTH Include/unicodeobject.h:300:12", "error_str /a b/errors.c:9:2"
    ),
    "Segmentation fault in Table::find": asan(
        "SEGV", "Table::find(char const*, int) (/x/a.so+0x12) (BuildId: 9f)"
    ),
    "Segmentation fault under PyObject_RichCompare": asan("SEGV", *COMPARE, EVAL, "run_mod Python/run.c:1:1"),
    "failed assertion: !error()": "ceval.c:9: _PyEval_EvalFrameDefault: Assertion `!error()' failed.",
    "stack-overflow in merge": asan("stack-overflow", "leaf a.c:1:1", *["walk a.c:2:2", "merge a.c:3:3"] * 9),
    "undefined behavior in add": "a.c:3:9: runtime error: signed integer overflow: 1 + 2\n"
    + stack("add a.c:3:9"),
    "undefined behavior: shift exponent _": "/x/a.c:3:9: runtime error: shift exponent 70\n",
    "data race in get and put": "WARNING: ThreadSanitizer: data race (pid=7)\n"
    "    #0 put a.c:1:2 (a+0x1)\n\n  Previous read:\n    #0 get a.c:5:2 (a+0x2)\n",
    "Bus error in array_set": "Fatal Python error: Bus error\n\nCurrent thread's C stack trace:\n"
    '  Binary file "python", at _Py_DumpStack+0x42 [0x5b]\n  Binary file "/lib/libc.so.6x", at +0x3c [0x7f]\n'
    '  Binary file "a.so", at array_set+0x9 [0x7e]\n',
    "fatal error in hash": "Fatal Python error: _Py_CheckFunctionResult: a function returned a result\n"
    "SystemError: <built-in function hash> returned a result with an exception set\n",
    "panic in list.rs:12": "thread 'main' panicked at 'index 7 is out of bounds', vm/src/list.rs:12:5\n",
    "panic in vm::list::pop": f"thread 'main' (41) panicked at vm/src/list.rs:12:5:\nempty\n{RUST_STACK}",
    "panic in main.(*List).Pop": "panic: oh\n\ngoroutine 1 [running]:\nmain.(*List).Pop(0x0)\n\t/l.go:9\n",
}


@pytest.mark.parametrize("signature", REPORTS)
@pytest.mark.parametrize("status", [0, 1, -signal.SIGABRT])
def test_a_report_is_a_crash_with_any_status(signature, status):
    assert read_crash(status, f"a warning\n{REPORTS[signature]}").signature == signature


@pytest.mark.parametrize(
    "log",
    [
        'Traceback:\n    check("ERROR: AddressSanitizer: SEGV")\nAssertionError: Assertion x failed\n',
        "RuntimeError: runtime error: no such thing\n",
        "==7==ERROR: AddressSanitizer failed to allocate 0x1 bytes\n",
        "panic: a script's own word\n",
    ],
)
def test_what_only_looks_like_a_report_is_none(log):
    assert read_crash(1, log) is None
    assert read_crash(-signal.SIGSEGV, log).signature == "Segmentation fault"


def test_damaged_reports_are_read_without_error():
    chance, whole = random.Random(1), "".join(REPORTS.values())
    crashes = 0
    for _ in range(300):
        starts = [chance.randrange(len(whole)) for _ in range(4)]
        log = "".join(whole[start : start + chance.randrange(400)] for start in starts)
        if crash := read_crash(1, log):
            crashes += 1
            assert crash.signature and "\n" not in crash.title
    assert crashes > 100


def fails_with(error, runs):
    def fails(source):
        runs.append(source)
        try:
            exec(source, {})
        except Exception as raised:
            return type(raised) is error
        return False

    return fails


def test_padding_goes_in_few_runs():
    padding = [f"name{n} = f'{{{n}:>4}}'" for n in range(60)]
    core = [
        "def main():\n    n = 1\n    def step():\n        nonlocal n\n        n -= 1\n    step()\n    [1 / n]"
    ]
    source, runs = "\n".join([*padding[:20], *core, *padding[20:], "main()"]).encode(), []
    reduced = reduce_script(source, fails_with(ZeroDivisionError, runs), None)
    assert reduced == b"n = 1\nn -= 1\n1 / n\n"
    assert len(runs) == len(set(runs)) < 80


@pytest.mark.parametrize(
    "source",
    ["\ufeffa = 1\r\n{}['é']\r\n".encode(), "# coding: latin-1\nif 1:\n\t{}['é']\n".encode("latin-1")],
)
def test_a_script_as_people_save_it(source):
    assert reduce_script(source, lambda one: fails_with(KeyError, [])(one) and "é".encode() in one, None) == (
        "{}['é']\n".encode()
    )


def test_syntax_of_a_later_version_is_reduced_by_lines():
    assert (
        reduce_script(b"a = 1\nlazy import b\nc = 2\n", lambda one: b"lazy" in one, None)
        == b"lazy import b\n"
    )


def test_with_no_time_the_script_stays():
    assert reduce_script(b"a = 1\n1 / 0\n", lambda one: True, -1) == b"a = 1\n1 / 0\n"
