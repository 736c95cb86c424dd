"""What the runtime's judge excuses, and what it must not."""

import subprocess
from pathlib import Path

import pytest

from harness import ROOT
from harness.program.lower import lower_source
from harness.subjects.cpython.oracle import PINNED, Oracle
from harness.subjects.runtime import scripts
from harness.subjects.runtime.subject import RuntimeSubject

OBJECTS = "import weakref\nclass A: pass\na = A(); b = A()\n"
# CPython leaks a reference here, which is a mismatch when the list of known defects is off.
LEAK = "p = weakref.proxy(a)\nq = weakref.proxy(b)\ndel b\ntry: p == q\nexcept ReferenceError: pass\n"
REFCOUNT = (ROOT / "oracle/prelude/helpers/refcount.py").read_text()
NUMBERED = """
class A:
    def __init__(self, n): self.n = n
    def __repr__(self): return repr(self.n)
    def __str__(self): return repr(self.n)
"""
SET_OF_INSTANCES = NUMBERED + "print({A(1), A(2), A(3), A(4), A(5), A(6), A(7), A(8), A(9), A(10), A(11)})\n"
LEAKS_ON_CPYTHON = [
    "r0 = property()\nr0.__name__ = r0",
    "r0 = {1: None}\nr1 = iter(r0.items())\nr0[1] = r1\nnext(r1)",
]


def lowered(source):
    return lower_source(source.encode(), "case.py")


@pytest.fixture(scope="module")
def subject(tool):
    """It does not know CPython's defects, so they serve as mismatches."""
    for name in ("objfuzz-check", "objfuzz-lift", "objfuzz-run"):
        tool(name)
    return RuntimeSubject(no_known=True)


@pytest.fixture
def script(tmp_path):
    def write(source):
        (tmp_path / "script.py").write_text(source)
        return tmp_path / "script.py"

    return write


@pytest.mark.parametrize(
    "harmless", ["hash(a) == hash(b)", "A.__dict__.copy()", "hash(a)", "h = hash(a)", "print(hash(a))"]
)
def test_a_line_that_varies_excuses_no_later_mismatch(harmless, subject):
    (verdict,) = subject.check([lowered(f"{OBJECTS}{harmless}\n{LEAK}")])
    assert verdict.finding.category == "refcount"


def test_a_line_that_rests_on_an_address_is_not_compared(subject):
    (verdict,) = subject.check([lowered(f"{OBJECTS}hash(a)\nlen([a])")])
    assert (verdict.finding, verdict.cut.reason) == (None, "address")
    assert verdict.compared_ops == verdict.ops - 1


def test_a_script_gets_the_same_excuse(subject, script):
    verdict = subject.check_script(script(SET_OF_INSTANCES))
    assert (verdict.finding, verdict.cut.reason) == (None, "address")


def test_the_moment_of_an_automatic_collection_is_not_compared(subject, script):
    wait = "a.cycle = a\nalive = weakref.ref(a)\ndel a\njunk = []\nwhile alive(): junk.append([])\n"
    verdict = subject.check_script(script(f"{OBJECTS}{wait}print(len(junk))\n"))
    assert (verdict.finding, verdict.cut.reason) == (None, "address")


def test_a_scripts_excuse_covers_no_other_line(subject, script):
    verdict = subject.check_script(script(f"{REFCOUNT}{SET_OF_INSTANCES}{OBJECTS}{LEAK}print(refcount(a))\n"))
    assert verdict.finding.source == "print(refcount(a))"
    assert verdict.outputs[0] != verdict.outputs[1]


@pytest.mark.parametrize(
    "source",
    [
        """
class D:
    def __del__(self): log.append("d")
    @property
    def p(self):
        del self
        log.append("p")
log = []
for i in range(100): D().p
print(log[-4:])
""",
        """
class N:
    def __init__(self, n):
        self.c = N(n - 1) if n else None
for n in (400, 600, 900):
    N(n)
    print(n)
""",
        f"""{REFCOUNT}
class A:
    def __add__(self, other): return refcount(self), refcount(other)
def add(a, b): return a + b
print(add(A(), []))
""",
    ],
    ids=["an argument dies earlier", "a call takes two frames", "a local is borrowed"],
)
def test_specialised_bytecode_is_no_mismatch(source, subject, script):
    path = script(source)
    usual, plain = (scripts.run_on_cpython(path, PINNED, specialised=one).stdout for one in (True, False))
    assert usual != plain
    verdict = subject.check_script(path)
    assert (verdict.finding, verdict.cut, verdict.error) == (None, None, None)


@pytest.mark.parametrize(
    "ending",
    [
        "try: raise E\nexcept E: raise ValueError('second')",
        "raise ValueError('second') from E()",
        "Listed().missing",
    ],
)
def test_hooks_that_report_an_uncaught_exception_run(ending, subject, script, objfuzz, cpython):
    hooks = """
class E(Exception):
    def __str__(self):
        print("asked")
        return "m"
class Listed:
    def __dir__(self):
        print("asked")
        return ["missing_"]
"""
    path = script(hooks + ending)
    assert objfuzz("run", path, text=False).stdout == cpython(path).stdout == b"asked\n"
    assert scripts.run_on_cpython(path, PINNED).stdout == b"asked\n"
    assert subject.check_script(path).finding is None


def test_output_that_depends_on_the_locale_is_refused(objfuzz, script):
    ended = objfuzz("run", script('print("a\\udc80b")'))
    assert (ended.returncode, "does not implement" in ended.stderr) == (2, True)


def test_an_uncaught_exception_reads_the_same_on_cpython_3_13(subject, script):
    python = subprocess.check_output([ROOT / "harness/setup.sh", "cpython", "3.13.5"], text=True)
    source = 'raise ValueError("x")'
    verdict = scripts.check(script(source), lowered(source), [], Oracle.named(Path(python.rstrip("\n"))))
    assert (verdict.finding, verdict.cut, verdict.error) == (None, None, None)


def run_worker(subject, folder, batch, **settings):
    for index, program in enumerate(batch):
        (folder / str(index)).write_bytes(program)
    (folder / "inbox").mkdir()
    target = subject.fuzz_target("libfuzzer", sanitized=True)
    environment = {**target.environment, "OBJFUZZ_INBOX": "inbox", "ASAN_OPTIONS": "symbolize=0", **settings}
    command = [*target.command, *map(str, range(len(batch)))]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_frequent_mismatch_hides_no_other_with_its_quick_key(subject, tmp_path):
    """The second program has every op of the first, and the same last statement."""
    padding = "r2 = property()\nr2.__name__ = None\n"
    frequent, rare = (lowered(f"{padding}{leak}\nlen([])") for leak in LEAKS_ON_CPYTHON)
    one, other = (verdict.finding for verdict in subject.check([frequent, rare]))
    assert one.signature == other.signature
    assert run_worker(subject, tmp_path, [frequent] * 20 + [rare] * 3000).returncode == 0
    candidates = [path.with_suffix("").read_bytes() for path in tmp_path.glob("inbox/*.signature")]
    assert len({verdict.finding.signature for verdict in subject.check(candidates)}) == 2
    assert max(map(len, candidates)) < len(rare)
    assert len(candidates) < 10


def test_a_worker_ends_a_hang_by_its_cpu_time(subject, tmp_path):
    ended = run_worker(subject, tmp_path, [lowered("print()")], OBJFUZZ_PLANT="timeout")
    assert ended.returncode != 0
    assert "objfuzz: timeout" in ended.stderr


@pytest.mark.parametrize("kind", ["crash", "leak", "mismatch"])
def test_a_planted_fault_acts_in_a_real_worker(kind, subject, tmp_path):
    planted = subject.with_planted_faults()[kind]
    ended = run_worker(planted, tmp_path, planted.seeds())
    assert ended.returncode != 0 or list(tmp_path.glob("inbox/mismatch-*"))
    assert planted.check(planted.seeds())[0].finding.kind == kind
    assert subject.check(planted.seeds())[0].finding is None
