"""What the tests of `report` and `nightly` share: a small suite, and an interpreter with faults to plant."""

import json
import os
import shlex

import jsonschema

from harness import ROOT

SCHEMA = json.loads((ROOT / "reports/results.schema.json").read_text())
FILES = ("index.html", "junit.xml", "results.json", "summary.md")
STORED = ROOT / "tests/stored/report"
SCRIPTS = {
    "dict_order": "# A dict keeps its order.\n# language: Built-in Types, Mapping Types\n"
    "print('kept', '##', 'detail')\n",
    "dict_probe": "# A dict probes in turn.\n# cpython\nprint('probed')\n",
    "set_member": "# A set finds its member.\n# language: Built-in Types, Set Types\nprint('found')\n",
}


class Bench:
    """A folder with a suite, and the oracle behind a wrapper that can misbehave on chosen scripts."""

    def __init__(self, folder, python, scripts=SCRIPTS):
        self.folder, self.out, self.suite = folder, folder / "out", folder / "suite"
        self.interpreter, self._python = folder / "mock python", python
        self.suite.mkdir()
        for name, source in scripts.items():
            (self.suite / f"{name}.py").write_text(source)
        self.plant({})
        self.flags = ["--no-runtime", "--against", self.interpreter, "--suite", self.suite, "--out", self.out]

    def plant(self, faults):
        """Each fault is shell code that runs in place of the script of its name."""
        cases = "".join(f"*/{shlex.quote(name)}.py) {code}; exit;;\n" for name, code in faults.items())
        code = f'#!/bin/sh\ncase "$1" in\n{cases}esac\nexec {shlex.quote(str(self._python))} "$@"\n'
        self.interpreter.write_bytes(os.fsencode(code))
        self.interpreter.chmod(0o755)

    def results(self):
        document = json.loads((self.out / "results.json").read_text())
        jsonschema.validate(document, SCHEMA)
        return document

    def files(self):
        return {name: (self.out / name).read_bytes() for name in FILES}

    def changes(self):
        return [(change["kind"], change["case"], change["category"]) for change in self.results()["changes"]]


def assert_one_line(ended, *words):
    """Beside lines of progress."""
    lines = [
        line
        for line in ended.stderr.splitlines()
        if not line.startswith(("objfuzz: running", "objfuzz: building"))
    ]
    assert (ended.returncode, len(lines)) == (2, 1), ended.stderr
    assert [word for word in map(str, words) if word not in lines[0]] == []
