"""Which folder may use which, as docs/architecture.md says."""

import ast
import re

import pytest

from harness import ROOT

PYTHON_LAYERS = ["system", "program", "subjects", "triage", "campaign", "report", "cli"]
C_MAY_USE = {
    "runtime": set(),
    "program": set(),
    "lift": {"program"},
    "reduce": {"program"},
    "generate": {"program"},
    "execute": {"program"},
    "oracle": {"program", "execute"},
    "compare": {"program", "execute"},
    "triage": {"program", "execute", "compare", "lift", "reduce"},
}
# The command `trace` shows the runtime's trace, and the report measures the runtime's coverage.
ABOUT_THE_RUNTIME = {"harness/cli/commands/trace.py", "harness/report/coverage.py"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", PYTHON_LAYERS)
def test_python_folder_uses_only_those_before_it(layer):
    later = PYTHON_LAYERS[PYTHON_LAYERS.index(layer) + 1 :]
    paths = list((ROOT / "harness" / layer).rglob("*.py"))
    uses = [(path, name) for path in paths for name in imports_of(path) if name[0] == "harness"]
    assert paths and [(path, name) for path, name in uses if name[1] in later] == []


def test_every_python_folder_has_a_layer():
    assert {path.parent.name for path in ROOT.glob("harness/*/__init__.py")} == set(PYTHON_LAYERS)


def test_only_subjects_know_the_kinds_of_subject():
    kinds = {path.parent.name for path in ROOT.glob("harness/subjects/*/__init__.py")}
    outside = [
        path for path in ROOT.glob("harness/**/*.py") if "subjects" not in path.relative_to(ROOT).parts
    ]
    asking = {
        str(path.relative_to(ROOT))
        for path in outside
        for name in imports_of(path)
        if name[:2] == ["harness", "subjects"] and name[2] in kinds
    }
    assert kinds and asking <= ABOUT_THE_RUNTIME


@pytest.mark.parametrize("folder", C_MAY_USE)
def test_c_folder_includes_only_what_it_may_use(folder):
    top = ROOT / folder if (ROOT / folder).exists() else ROOT / "fuzzers" / folder
    paths = [path for path in top.rglob("*") if path.suffix in (".c", ".cc", ".h", ".inc", ".def")]
    include = re.compile(r'^#\s*include "(?:fuzzers/(\w+)|(oracle))/', re.MULTILINE)
    used = {(path.name, "".join(found)) for path in paths for found in include.findall(path.read_text())}
    assert paths and {one for one in used if one[1] not in {folder, *C_MAY_USE[folder]}} == set()
