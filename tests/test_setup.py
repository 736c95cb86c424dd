"""The shell bootstrap, on a PATH that has no Python and whose installers only record their arguments."""

import os
import select
import shutil
import subprocess

import pytest

from harness import ROOT

FAKE_CONDA = """
echo "$*" >>"$HOME/calls"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" && ln -sf /bin/true "$2/bin/python"
[ ! -e "$HOME/offline" ]
"""


class Machine:
    def __init__(self, home):
        self.home = home
        self.bin = home / "bin"
        self.bin.mkdir()
        self.env = {"PATH": str(self.bin), "HOME": str(home)}
        for name in ("dirname", "env", "flock", "ln", "mkdir", "readlink", "rm", "true"):
            (self.bin / name).symlink_to(shutil.which(name))

    def provide(self, name, body):
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def start(self, *arguments):
        command = [ROOT / "harness/setup.sh", *arguments]
        return subprocess.Popen(
            command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    def setup(self, *arguments):
        process = self.start(*arguments)
        stdout, stderr = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def calls(self):
        path = self.home / "calls"
        return path.read_text().splitlines() if path.exists() else []


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_without_conda_it_names_one_command(machine):
    ended = machine.setup("python")
    assert ended.returncode == 2
    (line,) = ended.stderr.splitlines()
    assert "micromamba" in line and "run: " in line


@pytest.mark.parametrize("conda", ["micromamba", "mamba", "conda"])
def test_it_says_what_it_installs_and_installs_once(conda, machine):
    machine.provide(conda, FAKE_CONDA)
    machine.env["XDG_CACHE_HOME"] = str(machine.home / "my cache")
    first, second = machine.setup("python"), machine.setup("python")
    assert "installing python=3.14.8=*_cp314" in first.stderr
    assert second.stderr == ""
    assert first.stdout == second.stdout == f"{machine.home}/my cache/objfuzz/python-3.14.8/bin/python\n"
    (call,) = machine.calls()
    assert "--override-channels --channel conda-forge" in call


def test_first_runs_at_once_install_once(machine):
    machine.provide("conda", FAKE_CONDA)
    processes = [machine.start("python") for _ in range(6)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert [process.returncode for process in processes] == [0] * 6
    assert len(machine.calls()) == 1


def test_a_half_made_environment_is_made_again(machine):
    machine.provide("conda", FAKE_CONDA)
    (machine.home / "offline").touch()
    assert machine.setup("python").returncode == 2
    (machine.home / "offline").unlink()
    assert machine.setup("python").returncode == 0
    assert len(machine.calls()) == 2


def test_an_older_environment_gains_libraries_in_place(machine):
    machine.provide("conda", FAKE_CONDA)
    prefix = machine.home / ".cache/objfuzz/python-3.14.8"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "objfuzz-stamp").write_text("python=3.14.8=*_cp314 rich\n")
    (prefix / "in-use").touch()
    (machine.home / "offline").touch()
    assert machine.setup("python").returncode == 2
    (machine.home / "offline").unlink()
    assert machine.setup("python").stdout == machine.setup("python").stdout == f"{prefix}/bin/python\n"
    failed, succeeded = machine.calls()
    assert failed == succeeded and succeeded.startswith("install ") and "jinja2" in succeeded
    assert (prefix / "in-use").exists()


def test_other_environments(machine):
    machine.provide("conda", FAKE_CONDA)
    cache = machine.home / ".cache/objfuzz"
    assert machine.setup("cpython", "3.14.7t").stdout == f"{cache}/cpython-3.14.7t/bin/python\n"
    assert machine.setup("environment", "micro", "micropython").stdout == f"{cache}/micro/bin\n"
    assert [call.split()[-1] for call in machine.calls()] == ["python=3.14.7=*_cp314t", "micropython"]
    assert machine.setup("environment", "", "micropython").returncode == 2


def test_the_users_own_python_is_used(machine, oracle_python):
    machine.provide("python3", f"exec '{oracle_python}' \"$@\"")
    assert machine.setup("python").stdout == f"{machine.bin}/python3\n"
    machine.env["OBJFUZZ_PYTHON"] = str(oracle_python)
    assert machine.setup("python").stdout == f"{oracle_python}\n"


def test_a_chosen_python_that_will_not_do_is_refused(machine, oracle_python):
    machine.provide("conda", FAKE_CONDA)
    machine.provide("bare", f"exec '{oracle_python}' -S \"$@\"")
    for python, cause in (("bare", "lacks the library rich"), ("absent", "does not run")):
        machine.env["OBJFUZZ_PYTHON"] = python
        ended = machine.setup("python")
        assert ended.returncode == 2
        assert cause in ended.stderr
    assert machine.calls() == []


def test_only_missing_packages_are_installed(machine):
    machine.provide("dpkg-query", "echo clang:installed; echo lld:config-files")
    machine.provide("apt-get", 'echo "$*" >>"$HOME/calls"')
    machine.provide("sudo", 'shift; exec "$@"')
    ended = machine.setup("packages")
    assert ended.stderr.startswith("objfuzz: installing Debian packages: lld ")
    update, install = (call.split() for call in machine.calls())
    assert "update" in update
    assert "lld" in install and "clang" not in install


def test_without_root_it_names_one_command(machine):
    nobody = {"user": 65534} if os.geteuid() == 0 else {}
    # Another user may not be able to reach these files by name.
    source = (ROOT / "harness/setup.sh").read_text() + "dpkg-query() { :; }; main packages"
    command = ["/bin/bash", "-c", 'source <(printf %s "$SETUP")']
    env = machine.env | {"SETUP": source}
    ended = subprocess.run(command, env=env, cwd="/", capture_output=True, text=True, **nobody)
    assert ended.returncode == 2
    (line,) = ended.stderr.splitlines()
    assert "run: sudo apt-get update && sudo apt-get install" in line


def test_doctor_reports_and_installs_nothing(machine):
    machine.provide("dpkg-query", "true")
    machine.provide("apt-get", 'echo "$*" >>"$HOME/calls"')
    machine.provide("conda", FAKE_CONDA)
    ended = subprocess.run([ROOT / "objfuzz", "doctor"], env=machine.env, capture_output=True, text=True)
    assert ended.returncode == 2
    assert "apt-get install" in ended.stdout and "missing  CPython 3.14.8" in ended.stdout
    assert machine.calls() == []
    assert not (machine.home / ".cache").exists()


def test_doctor_is_content_here(objfuzz, oracle_python):
    ended = objfuzz("doctor")
    assert ended.returncode == 0
    assert str(oracle_python) in ended.stdout


def test_a_colon_in_the_checkouts_path_is_refused(tmp_path):
    (tmp_path / "a:b/harness").mkdir(parents=True)
    for name in ("objfuzz", "harness/setup.sh"):
        shutil.copy(ROOT / name, tmp_path / "a:b" / name)
    ended = subprocess.run([tmp_path / "a:b/objfuzz", "fuzz"], capture_output=True, text=True)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and "colon" in line


@pytest.mark.parametrize(
    ("program", "library", "is_wide"),
    [
        ("564f1c200000", "7f01a2c00000", False),
        ("60d91c200000", "7f01a2c00000", True),
        ("400000", "71b3a2c00000", True),
    ],
)
def test_wide_address_randomization_is_seen(program, library, is_wide, tmp_path):
    rows = [f"{program}-0 r--p 0 fe:00 1 /bin/bash", f"{library}-0 r--p 0 fe:00 2 /lib/libc.so.6"]
    (tmp_path / "maps").write_text("\n".join([*rows, "ffffffffff600000-0 --xp 0 00:00 0 [vsyscall]\n"]))
    command = ["bash", "-c", 'source "$1" && is_widely_randomized "$2"', "-", ROOT / "harness/setup.sh"]
    assert subprocess.run([*command, tmp_path / "maps"]).returncode == (0 if is_wide else 1)


def test_ninja_ends_with_a_killed_command(machine, oracle_python):
    """Its stand-in holds the pipe open for as long as it lives."""
    machine.provide("ninja", '[ "$1" = -n ] && exit 1; echo started >&2; exec sleep 120')
    code = "from harness.system import build; build._bring_up_to_date([], ['all'])"
    env = os.environ | {"PATH": f"{machine.bin}:{os.environ['PATH']}"}
    with subprocess.Popen([oracle_python, "-c", code], cwd=ROOT, env=env, stderr=subprocess.PIPE) as process:
        assert b"started\n" in iter(process.stderr.readline, b"")
        process.kill()
        assert select.select([process.stderr], [], [], 60)[0] and process.stderr.read() == b""
