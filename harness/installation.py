"""Where the running CPython keeps what the build needs.

setup.sh runs this file on a user's own Python, to ask whether it can be the oracle.
"""

import importlib.util
import sys
import sysconfig
from pathlib import Path

PYTHON_VERSION = sys.version.split()[0]


def build_variables() -> dict[str, str]:
    return {
        "python_include": sysconfig.get_path("include"),
        "python_platinclude": sysconfig.get_path("platinclude"),
        "python_libdir": sysconfig.get_config_var("LIBDIR"),
        "python_library": "python" + sysconfig.get_config_var("LDVERSION"),
        "python_home": sys.base_prefix,
    }


def shortcoming(version: str) -> str | None:
    if sys.implementation.name != "cpython" or version != PYTHON_VERSION:
        return f"it is {sys.implementation.name} {PYTHON_VERSION}, not CPython {version}"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "it is a free-threaded build"
    variables = build_variables()
    for needed in (
        Path(variables["python_include"], "Python.h"),
        Path(variables["python_libdir"], f"lib{variables['python_library']}.so"),
    ):
        if not needed.exists():
            return f"it lacks {needed}"
    if importlib.util.find_spec("rich") is None:
        return "it lacks the library rich; install that with its pip or conda"
    return None


if __name__ == "__main__":
    print(shortcoming(sys.argv[1]) or "ok")
