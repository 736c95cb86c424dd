"""A developer's own build of CPython as the subject. A small program around libpython stands in for one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT
from harness.campaign.folder import Campaign
from harness.program.lower import lower_source
from harness.subjects.cpython import defects

INSTRUMENTED = ["clang", "-fsanitize=address", "-fsanitize-coverage=inline-8bit-counters"]
TITLE = "heap-use-after-free in compare_cells"
CRASHES = """
import types
class Emptier:
    def __lt__(self, other):
        cell.cell_contents = None
        return True
cell = types.CellType(Emptier())
cell < types.CellType(1)
"""
OUTSIDE_THE_SUBSET = """
import os.path, sys, types, unittest
try:
    open(os.environ["WITNESS"], "a").write(sys.argv[0] + " ")
except OSError:
    pass
class Test(unittest.TestCase):
    def test_other(self):
        self.assertEqual(f"{os.path.join('a', 'b'):>4}", " a/b")
    def test_cells(self):
        class Emptier:
            def __lt__(self, other):
                cell.cell_contents = None
        cell = types.CellType(Emptier())
        with self.subTest():
            self.assertFalse(cell < types.CellType(1))
unittest.main()
"""


@pytest.fixture(scope="module")
def make(oracle_python):
    """make(COMPILER...) builds the interpreter, always in one place, so that our modules are built once."""
    prefix, folder = oracle_python.parent.parent, ROOT / "build/mock-checkout"
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    (folder / "pyvenv.cfg").write_text(f"home = {oracle_python.parent}\n")

    def build(*compiler):
        flags = ["-g", "-fPIC", "-no-pie", f"-I{prefix}/include/python3.14", f"-Wl,-rpath,{prefix}/lib"]
        sources = [ROOT / "tests/c/mock_python.c", prefix / "lib/libpython3.14.so"]
        subprocess.run([*compiler, *flags, *sources, "-o", folder / "bin/python"], check=True)
        return folder / "bin/python"

    return build


def result_of(ended):
    return json.loads(ended.stdout)["results"][0]


def test_from_a_crash_to_its_fix(make, objfuzz, tmp_path):
    subject = ["--oracle", str(python := make(*INSTRUMENTED)), "--no-known"]
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        campaign.inbox("diff", subject).submit("crash", lower_source(CRASHES.encode(), "crash.py"), "a key")

    def fuzz():
        ended = objfuzz(
            "fuzz", *subject, "--time", "0.01", "--no-seeds", "--jobs", "1", "--seed", "1", "--json"
        )
        summary = json.loads(ended.stdout)
        assert summary["oracle_coverage"] is True
        return [one for one in summary["findings"] if one["summary"] == TITLE]

    def run(name, **settings):
        return subprocess.run([python, tmp_path / name], env=settings, capture_output=True, text=True)

    (finding,) = fuzz()
    folder = Path(finding["script"]).parent
    assert "heap-use-after-free" in run(finding["script"], PYTHONMALLOC="malloc").stderr
    assert objfuzz("replay", "--bisect", folder).returncode == 1

    issue = objfuzz("export", finding["id"], "--as", "issue").stdout
    assert issue.startswith(f"# {TITLE}\n") and "mock_python.c:" in issue and "objfuzz-" not in issue
    assert f"| crashes: {TITLE} |" in issue and issue.count("| passes |") == 1
    (tmp_path / "test_cells.py").write_text(objfuzz("export", folder, "--as", "unittest").stdout)
    assert "FAILED (failures=1)" in run("test_cells.py").stderr

    make(*INSTRUMENTED, "-DFIXED")
    assert objfuzz("replay", "--bisect", folder).returncode == 0
    assert fuzz() == []
    assert json.loads((tmp_path / folder / "finding.json").read_text())["fixed"]
    assert "\nOK\n" in run("test_cells.py").stderr
    refused = objfuzz("export", folder, "--as", "issue")
    assert refused.returncode == 2 and "no longer fails" in refused.stderr


def test_any_script_is_replayed_and_reduced(make, objfuzz, tmp_path):
    subject = ["--oracle", make(*INSTRUMENTED), "--no-known"]
    (tmp_path / "test.py").write_text(OUTSIDE_THE_SUBSET)
    # With these options of the user's, the interpreter exits 0 after its report.
    witness = {"WITNESS": str(tmp_path / "runs")}
    quiet = {"ASAN_OPTIONS": "abort_on_error=0:exitcode=0:print_legend=0", **witness}
    finding = result_of(objfuzz("replay", *subject, "--json", "test.py", env=quiet))["finding"]
    assert (finding["kind"], finding["summary"]) == ("oracle-crash", TITLE)
    assert "Shadow bytes" in finding["log"] and "Shadow byte legend" not in finding["log"]

    reduced = objfuzz("reduce", *subject, "test.py", "--out", "small.py", env=witness).stdout
    assert set((tmp_path / "runs").read_text().split()) == {
        str(tmp_path / "test.py")
    }  # No variant could write.
    assert "unittest" not in reduced and reduced.count("\n") <= 6
    assert result_of(objfuzz("replay", *subject, "--json", "small.py"))["finding"]["summary"] == TITLE

    make(*INSTRUMENTED, "-DFIXED")
    assert result_of(objfuzz("replay", *subject, "--json", "test.py"))["status"] == "not-compared"
    (tmp_path / "broken.py").write_text("def")
    assert result_of(objfuzz("replay", *subject, "--json", "broken.py"))["status"] == "error"


def test_a_build_with_gccs_sanitizer(make, objfuzz, tmp_path):
    (tmp_path / "crash.program").write_bytes(lower_source(CRASHES.encode(), "crash.py"))
    python = make("gcc", "-fsanitize=address")
    ended = objfuzz("replay", "--oracle", python, "--no-known", "--json", "crash.program")
    assert result_of(ended)["finding"]["summary"] == TITLE


def test_known_defects_are_those_that_the_build_shows(make, objfuzz):
    """Its version's name is that of the pinned CPython, whose list has only the first."""
    python = make(*INSTRUMENTED)
    scripts = [
        defects.FOLDER / f"{name}.py" for name in ("super_bound_before_init", "dict_cleared_by_key_eq")
    ]
    results = json.loads(objfuzz("replay", "--oracle", python, "--json", *scripts).stdout)["results"]
    assert [result["status"] for result in results] == ["known", "clean"]


def test_thread_sanitizer_is_refused(make, objfuzz):
    ended = objfuzz("fuzz", "--oracle", make("clang", "-fsanitize=thread"))
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and "built with ThreadSanitizer" in line


def test_foreign_counters_are_found_and_merged(tmp_path):
    (tmp_path / "library.c").write_text("int sign(int n) { if (n < 0) return -1; return n > 0; }")
    (tmp_path / "main.c").write_text("""
        #include "fuzzers/execute/counters.h"
        #include <stdio.h>
        int sign(int n);
        void __sanitizer_cov_8bit_counters_init(char *start, char *stop) {}
        int main(void) {
            printf("%zu", find_foreign_counters());
            for (int n = -1; n < 2; n += 2) {
                uint8_t flags[8] = {0};
                clear_foreign_counters();
                sign(n);
                merge_foreign_counters(flags, sizeof flags);
                printf(" %d%d%d", flags[0], flags[1], flags[2]);
            }
        }""")
    sources = [ROOT / "fuzzers/execute/counters.c", ROOT / "fuzzers/program/buffer.c"]
    for command in (
        ["-fPIC", "-fsanitize-coverage=inline-8bit-counters", "-c", "library.c"],
        ["-shared", "library.o", "-o", "library.so"],
        [f"-I{ROOT}", "-rdynamic", "main.c", *sources, "./library.so", "-o", "main"],
    ):
        subprocess.run(["clang", *command], cwd=tmp_path, check=True)
    assert subprocess.check_output(["./main"], cwd=tmp_path) == b"3 110 101"


def test_a_later_version_is_not_refused_for_its_number():
    code = "import sys; from harness.system import installation as i; sys.version_info = (3, 16, 0); "
    printed = subprocess.check_output(
        [sys.executable, "-c", f"{code}print(i.shortcoming_as_oracle())"], cwd=ROOT
    )
    assert printed == b"None\n"
