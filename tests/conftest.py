"""Fixtures that build the C programs and run the launcher, and the closing count of a test run."""

import functools
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def oracle_python():
    """The CPython that the launcher uses, which need not be the one that runs pytest."""
    path = subprocess.check_output([ROOT / "harness/setup.sh", "python"], text=True)
    return Path(path.rstrip("\n"))


@pytest.fixture(scope="session")
def build(oracle_python):
    """build(TARGET) brings a ninja target up to date and gives its path."""

    @functools.cache
    def build_target(target):
        subprocess.run([oracle_python, "-E", "-m", "harness.system.build", target], cwd=ROOT, check=True)
        return ROOT / target

    return build_target


@pytest.fixture(scope="session")
def tool(build):
    """tool("objfuzz-lift") is the path of that program, sanitized unless another variant is named."""
    return lambda name, variant="asan": build(f"build/{variant}/{name}")


@pytest.fixture(scope="session", autouse=True)
def build_stays_on_the_oracle():
    """Else a build from inside a test would relink the tree to pytest's own Python, under the other tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("harness.system.build._configure_pinned", lambda: None)
        yield


@pytest.fixture
def objfuzz(tmp_path):
    """objfuzz(ARG...) runs the launcher in the test's own folder and gives the finished process."""

    def run(*arguments, env=None, text=True):
        return subprocess.run(
            [ROOT / "objfuzz", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=text,
            timeout=900,
        )

    return run


@pytest.fixture
def cpython(oracle_python):
    """cpython(SCRIPT) runs a script on the plain oracle and gives the finished process, with bytes."""
    env = {"PYTHONHASHSEED": "0", "PYTHONMALLOC": "debug", "PYTHONIOENCODING": "utf-8"}
    return lambda script: subprocess.run(
        [oracle_python, "-P", script], env=env, capture_output=True, timeout=300
    )


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or not reporter.stats:
        return
    passed, failed, errors = (len(reporter.stats.get(key, [])) for key in ("passed", "failed", "error"))
    reporter.write_line(f"{passed} passed, {failed + errors} failed")
