"""objfuzz deletes, renames and overwrites only what it wrote, and loses nothing however a command ends."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from test_campaigns import LEAKS_ON_CPYTHON, SHORT, defect_program, names, wait_until, whole_entries

from harness import ROOT
from harness.campaign.corpus import Corpus, digest
from harness.campaign.folder import Campaign
from harness.program import programs
from harness.program.lower import lower_source
from harness.system import build
from harness.system.errors import UserError
from harness.triage.baseline import Baseline

HOSTILE = ["a b", "it's", 'say "x"', "x$(touch RAN)y", "a;b", "*", "new\nline", "-dash", "a,b", "(1)", "100%"]
STORED = ROOT / "tests/stored/campaign"
IDS = sorted(path.name for path in (STORED / "findings").iterdir())
FOREIGN = {
    "notes.txt": b"mine",
    ".cache/.big.iso.partial": b"half a download",
    "work/thesis/chapter.tex": b"years of work",
    "work/run-1/data": b"named like a worker's",
    "corpus/README.md": b"# my corpus",
    "corpus/my_test.py": b"print(len('mine'))\n",
    "corpus/.git/HEAD": b"ref: refs/heads/main",
    f"corpus/{digest(b'not a program')}": b"not a program",
    "corpus/more/mine.program": programs.EMPTY + bytes(7),
    "findings/analysis/why.md": b"because",
    "held/keep.txt": b"mine",
    "flaky/notes.json": b"[]",
    "inbox/letters/crash-1": b"a letter",
}
# Runs a command on a disk with little room, and copies back what is there afterwards.
ON_A_SMALL_DISK = """
set -e
cp -a "$1/." "$2" && mount -t tmpfs -o size="$(( $(du -sk "$2" | cut -f1) + $3 ))k" small "$1"
cp -a "$2/." "$1" || true
cd "$1" && "${@:4}" || true
find "$2" -mindepth 1 -delete && cp -a "$1/." "$2"
"""


def write_files(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def read_files(folder, files):
    return {name: (folder / name).read_bytes() for name in files}


@pytest.fixture(scope="module")
def entries():
    """Some of the seeds, each with a longer twin that reaches nothing more."""
    seeds = [path.read_bytes() for path in sorted((ROOT / "corpus/seeds").iterdir())[:12]]
    return [*seeds, *(seed + bytes(2) for seed in seeds)]


@pytest.fixture
def make_campaign(entries):
    def make(path):
        shutil.copytree(STORED, path)
        for program in entries:
            Corpus(Campaign(path)).add(program)
        write_files(path, FOREIGN)
        return path

    return make


def assert_nothing_is_lost(campaign, entries):
    assert read_files(campaign, FOREIGN) == FOREIGN
    assert set(IDS) <= {finding.id for finding in Campaign.open(campaign).findings()}
    kept = whole_entries(campaign) | names(campaign / "held")
    assert all({digest(seed), digest(seed + bytes(2))} & kept for seed in entries[: len(entries) // 2])
    assert whole_entries(campaign) >= Corpus(Campaign(campaign)).names() - {digest(b"not a program")}


@pytest.mark.parametrize("name", ["my campaign", "x$(touch RAN)y", "a;b"])
def test_merge_in_place_thins_a_corpus_whatever_its_path(name, make_campaign, entries, objfuzz, tmp_path):
    campaign = make_campaign(tmp_path / name)
    (tmp_path / f"{name} tmp").mkdir()
    ended = objfuzz("merge", name, "--out", name, "--json", env={"TMPDIR": str(tmp_path / f"{name} tmp")})
    counts = json.loads(ended.stdout)
    assert len(entries) // 2 <= counts["corpus"] < counts["corpus_before"]
    assert_nothing_is_lost(campaign, entries)
    assert not list(tmp_path.rglob("RAN"))


@pytest.mark.parametrize("name", ["work/thesis/chapter.tex", ".cache/.big.iso.partial", "corpus/README.md"])
def test_folder_that_is_neither_marked_nor_empty_is_left_alone(name, objfuzz, tmp_path):
    write_files(tmp_path, {name: FOREIGN[name]})
    before = set(tmp_path.rglob("*"))
    ended = objfuzz("fuzz", *SHORT, "--out", ".")
    assert ended.returncode == 2 and "not a campaign" in ended.stderr
    assert set(tmp_path.rglob("*")) == before


def test_scripts_and_programs_in_the_corpus_are_taken_in_as_copies(make_campaign, entries, objfuzz, tmp_path):
    campaign = make_campaign(tmp_path / "campaign")
    (campaign / "corpus/broken.py").write_text("def")
    ended = objfuzz("fuzz", *SHORT, "--no-seeds")
    assert "not taken into the corpus: campaign/corpus/broken.py" in ended.stderr
    copies = lower_source(FOREIGN["corpus/my_test.py"], "my_test.py"), FOREIGN["corpus/more/mine.program"]
    assert set(map(digest, copies)) <= whole_entries(campaign)
    assert_nothing_is_lost(campaign, entries)


def test_reduce_overwrites_no_file(objfuzz, tmp_path):
    files = {"in.program": defect_program(LEAKS_ON_CPYTHON), "my.py": b"mine", "in.reduced.program": b"mine"}
    write_files(tmp_path, files)
    for out in (["--out", "my.py"], ["--out", "in.program"], []):
        ended = objfuzz("reduce", "--no-known", "in.program", *out)
        assert ended.returncode == 2 and "exists already" in ended.stderr
    assert read_files(tmp_path, files) == files


def test_accept_overwrites_no_other_json_file(objfuzz, tmp_path):
    (tmp_path / "mine.json").write_text('{"format": 1, "theme": "dark"}')
    ended = objfuzz("accept", STORED / "findings" / IDS[0], "--reason", "r", "--baseline", "mine.json")
    assert ended.returncode == 2 and "dark" in (tmp_path / "mine.json").read_text()


def test_accepts_at_once_lose_no_entry(objfuzz, tmp_path):
    for round in range(5):
        flags = ["--campaign", STORED, "--reason", "known", "--baseline", f"{round}.json"]
        with ThreadPoolExecutor(len(IDS)) as pool:
            list(pool.map(lambda id, flags=flags: objfuzz("accept", id, *flags), IDS))
        assert sorted(Baseline.load(tmp_path / f"{round}.json").accepted) == IDS


def commands(campaign, other):
    """Each that writes. A leading dash needs the usual ./ before it."""
    campaign, other = f"./{campaign}", f"./{other}"
    return [
        ["merge", campaign, "--out", campaign],
        ["fuzz", "--time", "0.5", "--jobs", "1", "--no-seeds", "--out", campaign],
        ["merge", campaign, "--out", other],
        ["triage", campaign, "--jobs", "1"],
        ["accept", IDS[0], "--campaign", campaign, "--reason", "r", "--baseline", other],
        ["keep", IDS[0], "--campaign", campaign, "--name", "kept", "--out", campaign],
        ["reduce", f"{campaign}/findings/{IDS[0]}", "--out", other],
        ["export", "--suite", "--out", other],
        ["report", "--suite", f"{campaign}/corpus", "--campaign", campaign, "--jobs", "1", "--out", other],
    ]


def run_on_a_small_disk(command, folder, free_kb):
    spare = folder.with_name("spare")
    spare.mkdir()
    shell = ["unshare", "--map-root-user", "--mount", "bash", "-c", ON_A_SMALL_DISK, "-"]
    subprocess.run([*shell, folder, spare, str(free_kb), *command], check=True, capture_output=True)
    shutil.rmtree(folder)
    spare.rename(folder)


def run_and_kill(command, folder, seconds):
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        time.sleep(seconds)
        process.kill()


@pytest.mark.parametrize("seed", range(int(os.environ.get("OBJFUZZ_LOSS_ROUNDS", 18))))
def test_nothing_is_lost_on_a_full_disk_or_by_a_kill(
    seed, make_campaign, entries, tool, tmp_path, monkeypatch
):
    for program in ("fuzz-diff", "objfuzz-check"):
        tool(program)
    dice = random.Random(seed)
    here, name, other, scratch = dice.sample(HOSTILE, 4)
    campaign = make_campaign(tmp_path / here / name)
    (tmp_path / scratch).mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / scratch))
    command = [ROOT / "objfuzz", *commands(name, other)[seed // 2 % 9]]
    if seed % 2:
        run_and_kill(command, tmp_path / here, dice.uniform(0.1, 1.5))
    else:
        run_on_a_small_disk(command, tmp_path / here, dice.choice([0, 8, 40, 300]))
    assert_nothing_is_lost(campaign, entries)
    assert not list(tmp_path.rglob("RAN"))


def test_children_do_not_outlive_a_killed_command(oracle_python):
    script = "sleep 600 & echo $! >/proc/$PPID/fd/1; wait"
    code = f"from harness.system import processes\nprocesses.run(['sh', '-c', {script!r}])"
    with subprocess.Popen([oracle_python, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as command:
        grandchild = int(command.stdout.readline())
        command.send_signal(signal.SIGKILL)
    wait_until(lambda: not is_running(grandchild))


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def link_to_oracle(python, folder):
    """Makes a launcher by the rule that builds for a user's CPython, and gives where its link leads."""
    (folder / "ninja").symlink_to(ROOT / "ninja")
    (folder / "script").touch()
    rules = "include ninja/extension.ninja\nbuild launcher: launcher script\n"
    build._write_ninja(folder / "build.ninja", {"dir": "out", "python_executable": python}, rules)
    subprocess.run(["ninja", "launcher"], cwd=folder, check=True)
    return os.readlink(folder / "launcher.python")


def test_path_of_an_oracle_stays_text_in_its_build(tmp_path):
    python = "/it's $(touch RAN); a:b's/python"
    assert link_to_oracle(python, tmp_path) == python
    assert not (tmp_path / "RAN").exists()


def test_path_of_an_oracle_with_a_line_break_is_refused(tmp_path):
    with pytest.raises(UserError, match="line break"):
        link_to_oracle("/new\nline/python", tmp_path)
