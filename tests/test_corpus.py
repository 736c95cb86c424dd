"""The committed corpus: conformance scripts print what CPython prints, and everything replays clean."""

import json

import pytest

from harness import ROOT

CONFORMANCE = sorted((ROOT / "corpus/conformance").glob("*.py"))


@pytest.mark.parametrize("script", CONFORMANCE, ids=lambda path: path.stem)
def test_conformance_script_prints_what_cpython_prints(script, objfuzz, cpython):
    ours, theirs = objfuzz("run", script, text=False), cpython(script)
    assert ours.returncode == theirs.returncode, ours.stderr.decode()
    assert ours.stdout.splitlines(keepends=True) == theirs.stdout.splitlines(keepends=True)


@pytest.mark.parametrize("folder", sorted((ROOT / "corpus").glob("*/")), ids=lambda path: path.name)
def test_folder_replays_clean(folder, objfuzz):
    ended = objfuzz("replay", "--json", folder)
    assert ended.stdout, ended.stderr
    results = json.loads(ended.stdout)["results"]
    assert len(results) == sum(1 for path in folder.rglob("[!.]*") if path.is_file())
    # A generated program may run into one of CPython's defects; a conformance script must not.
    allowed = ["clean"] if folder.name == "conformance" else ["clean", "known"]
    assert [result for result in results if result["status"] not in allowed] == []
    assert ended.returncode == 0
