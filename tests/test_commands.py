"""The commands that take one input, and what every command does with bad input."""

import json
import os
import subprocess

import pytest

from harness import ROOT
from harness.program import programs
from harness.subjects.cpython import defects
from harness.system.console import quoted

COMMANDS = [
    "fuzz",
    "replay",
    "run",
    "show",
    "trace",
    "reduce",
    "findings",
    "keep",
    "accept",
    "merge",
    "triage",
    "export",
    "doctor",
]
READERS = ["replay", "run", "show", "trace", "reduce"]
PROXY_DEFECT = defects.FOLDER / "proxy_compared_with_dead_proxy.py"


def assert_refused(ended, cause):
    assert (ended.returncode, ended.stdout) == (2, "")
    assert len(ended.stderr.splitlines()) == 1, ended.stderr
    assert cause in ended.stderr


@pytest.fixture
def script(tmp_path):
    def write(source, name="script.py"):
        (tmp_path / name).write_text(source)
        return tmp_path / name

    return write


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command, objfuzz):
    ended = objfuzz(command, "--help")
    assert ended.returncode == 0
    assert f"example:\n  objfuzz {command}" in ended.stdout
    assert command in objfuzz("--help").stdout


def test_launcher_works_through_a_link_whatever_the_folder_holds(tmp_path, script):
    script("raise SystemExit('shadowed')", "argparse.py")
    (tmp_path / "link").symlink_to(ROOT / "objfuzz")
    env = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONHOME": str(tmp_path)}
    assert b"objfuzz run" in subprocess.check_output(["./link", "run", "--help"], cwd=tmp_path, env=env)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a command"),
        (["fuz"], "'fuz'"),
        (["fuzz", "--nope"], "--nope"),
        (["fuzz", "--time", "soon"], "'soon' is not a time"),
        (["fuzz", "--time", "0"], "'0' is not a time"),
        (["fuzz", "--jobs", "0"], "--jobs"),
        (["fuzz", "--seed", "-1"], "--seed"),
        (["fuzz", "--target", "other"], "--target"),
        (["fuzz", "--focus", "hash,colour"], "'colour' is not one of"),
        (["fuzz", "--out", ""], "empty"),
        (["fuzz", "--baseline", "absent"], "absent: No such file"),
        (["replay"], "PATH"),
        (["replay", "."], "no program, script or finding"),
        (["show", "."], "a folder"),
        (["findings", "."], "not a campaign"),
        (["findings"], "campaign: No such file"),
        (["keep", "crash", "--name", "../up"], "must be letters"),
        (["accept", "crash", "--reason", " "], "reason is empty"),
        (["merge", "absent", "--out", "all"], "absent: No such file"),
        (["triage"], "campaign: No such file"),
        (["fuzz", "--engine", "generator"], "takes no --engine generator"),
        (["doctor", "--fix"], "--fix"),
    ],
    ids=str,
)
def test_bad_usage(arguments, cause, objfuzz, tmp_path):
    assert_refused(objfuzz(*arguments), cause)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", READERS)
def test_bad_files(command, objfuzz, tool, tmp_path):
    for name in ("objfuzz-check", "objfuzz-lift", "objfuzz-run"):
        tool(name)
    (tmp_path / "text").write_text("print(1)\n")
    (tmp_path / "empty").touch()
    (tmp_path / "newer").write_bytes(programs.MAGIC + b"\x63")
    (tmp_path / "dangling.py").symlink_to("nowhere")
    (tmp_path / "outside.py").write_text("x = 1\nimport socket\n")
    (tmp_path / "finding").mkdir()
    (tmp_path / "finding/finding.json").write_text('{"symptom": []}')
    causes = {
        "absent": "absent: No such file",
        "text": "text: not an objfuzz program",
        "empty": "empty: not an objfuzz program",
        "newer": "format version 99 is newer",
        "dangling.py": "dangling.py",
        "outside.py": "outside.py:2:",
        "finding": "finding.json is corrupt",
        "new\nline\x1b[31m": "new\\nline\\x1b[31m",
    }
    for name, cause in causes.items():
        assert_refused(objfuzz(command, name), cause)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"out": ""}, "not a folder"),
        ({"out/thesis.tex": ""}, "not a campaign"),
        ({"out/campaign.json": "{"}, "campaign.json is corrupt"),
        ({"out/campaign.json": '{"format": "1"}'}, "campaign.json is corrupt"),
        ({"out/campaign.json": '{"format": 3}'}, "format 3 is newer"),
        (
            {"out/campaign.json": '{"format": 1}', "out/findings/a/finding.json": "{}"},
            "finding.json is corrupt",
        ),
        ({"objfuzz-baseline.json": "[]"}, "objfuzz-baseline.json is corrupt"),
    ],
    ids=str,
)
def test_bad_campaign_folder(files, cause, objfuzz, tmp_path):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert_refused(objfuzz("fuzz", "--out", "out"), cause)


def test_campaign_folder_that_is_a_dangling_link(objfuzz, tmp_path):
    (tmp_path / "out").symlink_to("nowhere")
    assert_refused(objfuzz("fuzz", "--out", "out"), "a link to nothing")


def test_read_only_campaign_folder(tmp_path):
    (tmp_path / "out").mkdir(mode=0o555)
    # Root may write anywhere, unless it gives that right up.
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    command = [*as_user, ROOT / "objfuzz", "fuzz", "--out", tmp_path / "out"]
    assert_refused(subprocess.run(command, capture_output=True, text=True), "read-only")


def test_uncaught_exception(objfuzz, script):
    script("print('before')\nraise KeyError('gone')\n")
    ended = objfuzz("run", "script.py")
    assert (ended.returncode, ended.stdout) == (1, "before\n")
    assert ended.stderr.endswith("script.py:2: KeyError: 'gone'\n")


@pytest.mark.parametrize(
    "source",
    [
        "print(object())",
        "raise ValueError",
        "raise ValueError('two\\nlines')",
        "raise ValueError(object())",
        "length = 1\nprint(lengt)",
        "class A:\n    class E(Exception):\n        pass\nraise A.E('inner')",
        "class A:\n    def __del__(self):\n        raise KeyError\nA()\na = A()\nraise TypeError('last')",
        "raise SystemExit(2)",
        "raise SystemExit(3)",
        "raise SystemExit('goodbye')",
        "print(1 is 1)\nraise UserWarning('after a warning')",
        "def f():\n    f()\nf()",
        "raise KeyboardInterrupt",
        "x = []\nfor i in range(200000): x = [x]\ntry: repr(x)\nexcept RecursionError as e: print(e)",
    ],
)
def test_script_replays_clean(source, objfuzz, script):
    ended = objfuzz("replay", script(source + "\n"))
    assert (ended.returncode, ended.stdout) == (0, "Replayed 1 input: 1 clean.\n")


def test_replay_shows_the_difference_beside_its_line(objfuzz, script):
    source = PROXY_DEFECT.read_text()
    script(source, "[bold]\x1b.py")
    ended = objfuzz("replay", "--bisect", "[bold]\x1b.py")
    assert ended.returncode == 1
    assert [line.strip() for line in ended.stdout.splitlines()[:4]] == [
        "[bold]\\x1b.py: mismatch (value): line 1 of the output differs",
        f"line {len(source.splitlines())} | print(watch() is None)",
        "runtime | True",
        "CPython | False",
    ]


def test_replay_compares_the_uncaught_exception(objfuzz, script):
    source = PROXY_DEFECT.read_text().replace("print(", "raise ValueError(")
    finding = json.loads(objfuzz("replay", "--bisect", "--json", script(source)).stdout)["results"][0][
        "finding"
    ]
    assert finding["category"] == "message"
    assert (finding["runtime"], finding["oracle"]) == ("ValueError: True", "ValueError: False")


def test_replay_goes_on_past_a_bad_input(objfuzz, script, tmp_path):
    (tmp_path / "a.program").write_bytes(programs.load(script("print(1)\n", "b.py")))
    script("import os\n", "c.py")
    script("neither", "notes.txt")
    ended = objfuzz("replay", "--json", ".")
    document = json.loads(ended.stdout)
    assert [(result["path"], result["status"]) for result in document["results"]] == [
        ("a.program", "clean"),
        ("b.py", "clean"),
        ("c.py", "error"),
    ]
    assert (ended.returncode, document["skipped"]) == (2, 1)


def test_bisect_skips_what_it_cannot_judge(objfuzz):
    assert objfuzz("replay", "--bisect", "absent").returncode == 125
    assert objfuzz("replay", "--bisect", PROXY_DEFECT, env={"OBJFUZZ_PYTHON": "absent"}).returncode == 125


def test_show_run_and_trace_take_a_program(objfuzz, script, cpython, tmp_path):
    (tmp_path / "program").write_bytes(programs.load(script("items = [1, 'a']\nprint(len(items))\n")))
    assert objfuzz("run", "program").stdout == "2\n"
    assert cpython(script(objfuzz("show", "program").stdout)).stdout == b"2\n"
    event = "1 value list(1, 'a')"
    assert event in objfuzz("trace", "program").stdout.splitlines()
    assert (
        event in cpython(script(objfuzz("show", "--traced", "program").stdout)).stdout.decode().splitlines()
    )


def test_reduce_needs_a_finding(objfuzz, script):
    ended = objfuzz("reduce", script("print(1)\n"))
    assert ended.returncode == 2
    assert "no finding" in ended.stderr


@pytest.mark.parametrize(
    ("body", "faults"),
    [
        (b"", False),
        (b"\x01\x00\x05", False),
        (b"\x02", True),
        (b"\x00\x07", True),
        (b"\x81\x00\x80\x01", True),
    ],
)
def test_faults_are_read_from_the_header(body, faults):
    assert programs.has_faults(programs.EMPTY + body) == faults


def test_replay_shows_a_crash_beside_its_line(objfuzz, tmp_path):
    program = tmp_path / "crash"
    program.write_bytes(programs.load(ROOT / "oracle/defects/setdefault_on_shared_key_without_value.py"))
    replayed = objfuzz("replay", "--no-known", program)
    assert replayed.returncode == 1
    assert ".setdefault(" in replayed.stdout.splitlines()[1]


def test_word_with_quotes_is_printed_so_that_a_shell_reads_it_back():
    assert quoted("'/my tools/python'") == "\"'/my tools/python'\""
    for word in ("'/my tools/python'", "it's $HOME", "it's `pwd`", "it's \\", "'a' \"b\"", "it's\n"):
        assert subprocess.check_output(["bash", "-c", f"printf %s {quoted(word)}"], text=True) == word
