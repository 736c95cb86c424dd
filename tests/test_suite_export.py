"""The exported conformance suite, run with nothing but a shell."""

import subprocess

import pytest
from reporting import Bench

from harness.report.suite_export import export
from harness.system.errors import UserError


def test_exported_suite_runs_alone_and_tells_rules_from_details(tmp_path, oracle_python):
    bench, out = Bench(tmp_path, oracle_python), tmp_path / "-it's $(touch RAN) 100%\nmine"
    assert export(out, 1, bench.suite) == 3

    def run(*command):
        ended = subprocess.run([out / "run.sh", *command], capture_output=True, text=True, cwd=tmp_path)
        return ended.returncode, ended.stdout.splitlines()

    assert run(bench.interpreter) == (0, ["language: 2 of 2 pass", "cpython: 1 of 1 pass"])
    bench.plant({"dict_order": "echo 'kept ## otherwise'", "set_member": "echo found; kill -SEGV $$"})
    assert run(bench.interpreter) == (
        1,
        [
            "FAIL language/set_member.py: A set finds its member.",
            "language: 1 of 2 pass",
            "cpython: 1 of 1 pass",
        ],
    )
    assert run("no such interpreter") == (2, [])
    assert not (tmp_path / "RAN").exists()


def test_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / ".notes").write_text("mine")
    with pytest.raises(UserError, match="holds other files"):
        export(tmp_path, 1)
    assert [path.name for path in tmp_path.iterdir()] == [".notes"]
