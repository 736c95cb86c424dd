"""Where the running CPython keeps what the build needs.

setup.sh runs this file on a user's own Python, to ask whether it can be the pinned oracle. With no argument
it describes the Python for `--oracle`, so it keeps to syntax that old versions read.
"""

from __future__ import annotations

import importlib.util
import json
import os
import re
import sys
import sysconfig
from pathlib import Path

IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
PYTHON_VERSION = sys.version.split()[0] + ("t" if IS_FREE_THREADED else "")


def build_variables() -> dict[str, str]:
    return {
        "python_include": sysconfig.get_path("include"),
        "python_platinclude": sysconfig.get_path("platinclude"),
        "python_libdir": sysconfig.get_config_var("LIBDIR"),
        "python_library": "python" + sysconfig.get_config_var("LDVERSION"),
        "python_home": sys.base_prefix,
    }


def module_variables() -> dict[str, str]:
    """What ninja/extension.ninja needs."""
    return {
        "python_include": sysconfig.get_path("include"),
        "python_platinclude": sysconfig.get_path("platinclude"),
        "python_executable": sys.executable,
        # Importing a module would otherwise turn the GIL on.
        "python_options": "-Xgil=0" if IS_FREE_THREADED else "",
    }


def binaries() -> list[str]:
    """The files that hold this interpreter's code, whatever script or link started it."""
    mapped = re.findall(rb" (/.*/libpython[^/\n]*)$", Path("/proc/self/maps").read_bytes(), re.MULTILINE)
    return [os.readlink("/proc/self/exe"), *sorted(set(map(os.fsdecode, mapped)))]


def shortcoming_as_oracle() -> str | None:
    if sys.implementation.name != "cpython" or sys.version_info[:2] < (3, 13):
        return f"it is {sys.implementation.name} {PYTHON_VERSION}, not CPython 3.13 or later"
    if IS_FREE_THREADED and sys.version_info[:2] < (3, 14):
        return "a free-threaded one must be 3.14 or later"
    header = Path(sysconfig.get_path("include"), "Python.h")
    return None if header.exists() else f"it lacks {header}"


def shortcoming(version: str) -> str | None:
    if sys.implementation.name != "cpython" or version != PYTHON_VERSION:
        return f"it is {sys.implementation.name} {PYTHON_VERSION}, not CPython {version}"
    if reason := shortcoming_as_oracle():
        return reason
    variables = build_variables()
    library = Path(variables["python_libdir"], f"lib{variables['python_library']}.so")
    if not library.exists():
        return f"it lacks {library}"
    if importlib.util.find_spec("rich") is None:
        return "it lacks the library rich; install that with its pip or conda"
    return None


if __name__ == "__main__" and len(sys.argv) > 1:
    print(shortcoming(sys.argv[1]) or "ok")
elif __name__ == "__main__":
    facts = {
        "version": PYTHON_VERSION,
        "shortcoming": shortcoming_as_oracle(),
        "variables": module_variables(),
        "binaries": binaries(),
    }
    print(json.dumps(facts))
