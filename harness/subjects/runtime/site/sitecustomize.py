"""Loaded by CPython before a script under replay.

The names here are ones that CPython has interned anyway, since a new one can reorder a script's set display.
"""

import sys

sys.excepthook = lambda *args: __import__("objfuzz-uncaught").excepthook(*args)
# An instruction that is watched is never specialised.
if sys._xoptions.get("objfuzz-unspecialised"):
    sys.monitoring.use_tool_id(sys.monitoring.PROFILER_ID, "")
    sys.monitoring.set_events(sys.monitoring.PROFILER_ID, sys.monitoring.events.INSTRUCTION)
