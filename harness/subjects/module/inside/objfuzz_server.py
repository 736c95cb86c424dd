"""Imports the subject, and hands the process to the server, which is written in C.

OBJFUZZ_SUBJECT holds the settings, as a Python literal. An argument names the only paths that will be needed.
"""

import importlib
import os
import sys


def main() -> None:
    settings = eval(os.environ["OBJFUZZ_SUBJECT"], {})
    sys.path[:0] = [*settings["search_path"], settings["build"], os.path.dirname(__file__)]
    # An extension with coverage counters finds their callbacks in the server.
    flags = sys.getdlopenflags()
    sys.setdlopenflags(flags | os.RTLD_GLOBAL)
    server = importlib.import_module("objfuzz_module")
    sys.setdlopenflags(flags)
    describing = importlib.import_module("objfuzz_describe")
    try:
        subject = describing.Subject(
            settings["names"], settings["twin"], settings["setup"], server.library_of
        )
        paths = sys.argv[1].split() if sys.argv[1:] else subject.survey()
    except describing.Unusable as problem:
        sys.exit(f"objfuzz: {problem}")
    server.serve(subject, paths)


if __name__ == "__main__":
    main()
