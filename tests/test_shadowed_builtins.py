"""A script may bind the name of any built-in, and read it before that."""

import builtins

from harness import ROOT


def test_reading_a_built_in_outside_the_subset_stops_the_script(objfuzz, tmp_path):
    subset = (ROOT / "oracle/prelude/builtins.txt").read_text().split()
    names = {name for name in dir(builtins) if name[0] != "_"} - {"True", "False", "None", *subset}
    assert "open" in names
    for name in sorted(names):
        (tmp_path / "early.py").write_text(f"def f():\n    return {name}\nprint(f())\n{name} = 3\n")
        ended = objfuzz("run", "early.py")
        assert (ended.returncode, ended.stdout) == (2, "")
        assert f"early.py:2: objfuzz does not implement {name}" in ended.stderr
