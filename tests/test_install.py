"""Each way to install: pip, `ninja install` and ClusterFuzzLite. Every path has a space in it.

The builds are real. tests/run puts a compiler cache on PATH, so pip's repeats the checkout's at little cost.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT, VERSION
from harness.program import programs


def run(*command, status=0, **settings):
    ended = subprocess.run(command, capture_output=True, text=True, timeout=1800, **settings)
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


def ensure_packages(*names):
    run(ROOT / "harness/setup.sh", "packages", *names)


def commit_all(repository):
    run("git", "add", "--all", cwd=repository)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run("git", *author, "commit", "--quiet", "--message=test", cwd=repository)


def make_clone(folder):
    """A repository of the working tree's sources, with nothing built."""
    ensure_packages("git")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--quiet", cwd=folder)
    commit_all(folder)
    return folder


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


class User:
    """Someone with a venv of the system's Python, an empty cache and no package index."""

    def __init__(self, home, oracle_python):
        ensure_packages("python3-venv")
        self.home = home
        self.venv, self.work, self.cache = home / "my venv", home / "my work", home / "my cache"
        self.command = self.venv / "bin/objfuzz"
        self.work.mkdir()
        run("/usr/bin/python3", "-m", "venv", self.venv)
        self.env = os.environ | {
            "PATH": f"{self.venv}/bin:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.cache),
            "OBJFUZZ_PYTHON": str(oracle_python),  # tests/test_setup.py covers installing it.
            "PIP_NO_INDEX": "1",
            "PIP_NO_CACHE_DIR": "1",
            # The compiler cache would otherwise move with XDG_CACHE_HOME.
            "CCACHE_DIR": run("ccache", "--get-config", "cache_dir").stdout.strip(),
            "CCACHE_NOHASHDIR": "1",
        }

    def run(self, *command, **settings):
        return run(*command, **{"cwd": self.work, "env": self.env} | settings)

    def pip(self, *arguments):
        self.run(self.venv / "bin/python", "-m", "pip", *arguments)

    def trees(self):
        return sorted((self.cache / "objfuzz/trees").iterdir())


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return make_clone(tmp_path_factory.mktemp("clean") / "my clone")


@pytest.fixture(scope="module")
def user(tmp_path_factory, oracle_python, clone):
    """One who has installed a wheel, from a checkout that is gone."""
    ensure_packages("ccache")
    user = User(tmp_path_factory.mktemp("user"), oracle_python)
    checkout = shutil.copytree(clone, user.home / "checkout")
    (checkout / "private notes").touch()
    user.pip("wheel", "--wheel-dir", user.home, checkout)
    shutil.rmtree(checkout)
    user.pip("install", user.home / f"objfuzz-{VERSION}-py3-none-any.whl")
    return user


def test_the_wheel_holds_every_tracked_file_and_no_other(user, clone):
    (wheel,) = user.home.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packaged = {name.partition("/share/objfuzz/")[2] for name in archive.namelist()}
    assert packaged - {".installed"} == set(run("git", "ls-files", "-z", cwd=clone).stdout.split("\0"))


@pytest.fixture(scope="module")
def first_runs(user):
    """The summaries of two campaigns that start at once. The second meets a crash of CPython's."""
    crash = programs.load(ROOT / "oracle/defects/attr_dict_swapped_by_name_hash.py")
    (user.work / "my night/corpus").mkdir(parents=True)
    (user.work / "my night/campaign.json").write_text('{"format": 1}')
    (user.work / "my night/corpus/crash").write_bytes(crash)
    user.installed = contents(user.venv)

    def fuzz(status, *flags):
        brief = ["--time", "2s", "--jobs", "1", "--seed", "1", "--json"]
        return json.loads(user.run("objfuzz", "fuzz", *brief, *flags, status=status).stdout)

    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(fuzz, 0), pool.submit(fuzz, 1, "--out", "my night", "--no-known", "--no-seeds")]
    return [future.result() for future in runs]


def test_two_first_campaigns_at_once_build_only_in_the_cache(user, first_runs):
    assert first_runs[0]["compared_ops"] > 0 and "3.14.8" in first_runs[0]["oracle"]
    (tree,) = user.trees()
    assert (tree / "build/asan/fuzz-diff").exists()
    assert contents(user.venv) == user.installed


def test_printed_commands_can_be_pasted(user, first_runs):
    finding = first_runs[1]["findings"][0]
    assert finding["replay"].startswith("objfuzz replay ")
    user.run("bash", "-c", finding["replay"], status=1)
    off_path = user.env | {"PATH": "/usr/bin:/bin"}
    listed = user.run(user.command, "findings", "my night", env=off_path, status=1).stdout
    assert f"{shlex.quote(str(user.command))} replay " in listed


def test_keep_writes_to_the_current_folder(user, first_runs):
    user.run(
        "objfuzz", "keep", first_runs[1]["findings"][0]["id"], "--campaign", "my night", "--name", "kept"
    )
    assert (user.work / "regressions/kept.py").exists()


def test_a_report_goes_to_the_current_folder(user, first_runs):
    (user.work / "suite").mkdir()
    (user.work / "suite/one.py").write_text("# An int prints.\n# cpython\nprint(1)\n")
    user.run("objfuzz", "report", "--suite", "suite")
    assert (user.work / "objfuzz-reports/latest/index.html").exists()
    assert contents(user.venv) == user.installed


def test_an_upgrade_from_a_git_url_does_not_use_the_old_build(user, clone):
    (user.work / "script.py").write_text("print(1)\n")
    shown = user.run("objfuzz", "show", "script.py").stdout
    newer = shutil.copytree(clone, user.home / "newer")
    lifter = newer / "fuzzers/tools/lift.c"
    announce = (
        '#include <stdio.h>\n__attribute__((constructor)) static void announce(void) { puts("# new"); }\n'
    )
    lifter.write_text(lifter.read_text() + announce)
    commit_all(newer)
    user.pip("install", "--force-reinstall", f"git+{newer.as_uri()}")
    shutil.rmtree(newer)
    assert user.run("objfuzz", "show", "script.py").stdout == f"# new\n{shown}"


def test_a_source_archive_gives_the_same_wheel(user, clone, tmp_path):
    hook = "import sys, wheel_backend; wheel_backend.build_sdist(sys.argv[1])"
    run(sys.executable, "-Bc", hook, tmp_path, cwd=clone / "distribution")
    user.pip("wheel", "--wheel-dir", tmp_path, tmp_path / f"objfuzz-{VERSION}.tar.gz")
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.read_bytes() == (user.home / wheel.name).read_bytes()
    with tarfile.open(tmp_path / f"objfuzz-{VERSION}.tar.gz") as archive:
        metadata = archive.extractfile(f"objfuzz-{VERSION}/PKG-INFO")
        assert metadata.readline() == b"Metadata-Version: 2.2\n"  # the least that the specification allows


def test_an_editable_install_runs_the_checkout(user, clone, tmp_path):
    checkout = shutil.copytree(clone, tmp_path / "it's $(touch RAN) mine")
    user.pip("install", "--ignore-installed", "--prefix", tmp_path / "prefix", "--editable", checkout)
    module = checkout / "harness/__init__.py"
    module.write_text(module.read_text().replace(VERSION, "99.0.0"))
    assert user.run(tmp_path / "prefix/bin/objfuzz", "--version").stdout.startswith("objfuzz 99.0.0\n")
    assert not (user.work / "RAN").exists()


def test_the_manual_gives_the_licence_of_every_library():
    setup, manual = (ROOT / "harness/setup.sh").read_text(), (ROOT / "docs/install.md").read_text()
    linked = re.findall(r"\blib([a-z]+)-dev\b", setup)
    imported = re.search(r'CONDA_SPECS=\("python[^"]*" (.*)\)', setup)[1].split()
    table = manual.partition("## Licences")[2].lower()
    assert len(linked) > 2 and [name for name in linked + imported if name not in table] == []


def test_ninja_install_serves_gcc_and_clang(clone, tmp_path):
    ensure_packages("gcc", "pkgconf")
    prefix, stage = tmp_path / "my prefix", tmp_path / "my stage"
    no_oracle = os.environ | {"OBJFUZZ_PYTHON": "/bin/false"}
    run("ninja", "install", cwd=clone, env=no_oracle | {"PREFIX": str(prefix), "DESTDIR": str(stage)})
    assert not prefix.exists()
    (stage / prefix.relative_to("/")).rename(prefix)
    assert not [path for path in stage.rglob("*") if path.is_file()]

    env = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    assert run("pkg-config", "--modversion", "objrt", env=env).stdout == f"{VERSION}\n"
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "objrt", env=env).stdout)
    example = shutil.copy(ROOT / "examples/embed.c", tmp_path)
    outputs = set()
    for compiler in ("gcc", "clang"):
        run(compiler, "-Wall", "-Werror", example, *flags, "-o", tmp_path / compiler)
        outputs.add(run(tmp_path / compiler).stdout)
    assert len(outputs) == 1 and "Box" in outputs.pop()
    run("gcc", "-shared", "-fPIC", "-Wl,-z,defs", example, *flags, "-o", tmp_path / "embed.so")
    refused = run("ninja", "install", cwd=clone, env=no_oracle | {"PREFIX": "relative"}, status=1)
    assert "must be an absolute path" in refused.stderr


def test_clusterfuzzlite_builds_targets_that_stand_alone(clone, tmp_path):
    ensure_packages("libc++-dev", "libc++abi-dev", "zip")
    out, work = tmp_path / "my out", tmp_path / "my work"
    out.mkdir()
    work.mkdir()
    # What OSS-Fuzz's base image sets for SANITIZER=address.
    cflags = (
        "-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION "
        "-fsanitize=address -fsanitize-address-use-after-scope -fsanitize=fuzzer-no-link"
    )
    env = os.environ | {
        "CC": "clang",
        "CXX": "clang++",
        "CFLAGS": cflags,
        "CXXFLAGS": f"{cflags} -stdlib=libc++",
        # Debian's libFuzzer, unlike OSS-Fuzz's, brings no C++ library of its own.
        "LIB_FUZZING_ENGINE": "-fsanitize=fuzzer -l:libstdc++.so.6",
        "SANITIZER": "address",
        "SRC": str(clone.parent),
        "OUT": str(out),
        "WORK": str(work),
        "OBJFUZZ_PYTHON": "/bin/false",
    }
    build = ["bash", "-eux", shutil.copy(clone / ".clusterfuzzlite/build.sh", clone.parent)]
    assert "false alarms" in run(*build, cwd=clone, env=env | {"SANITIZER": "memory"}, status=1).stderr
    run(*build, cwd=clone, env=env)

    strict = {"ASAN_OPTIONS": "detect_leaks=1:detect_stack_use_after_return=1"}
    for target in ("fuzz-invariants", "fuzz-decoder"):
        assert not re.search("gmp|jansson|mimalloc|python", run("ldd", out / target).stdout)
        assert "Done 4 runs" in run(out / target, "-seed=1337", "-runs=4", cwd=tmp_path, env=strict).stderr
        shutil.unpack_archive(out / f"{target}_seed_corpus.zip", tmp_path / target)
        log = run(out / target, "-seed=1", "-runs=1500", target, cwd=tmp_path, env=strict).stderr
        edges = re.search(r"DONE +cov: (\d+)", log)
        assert edges and int(edges[1]) > 1000, log
