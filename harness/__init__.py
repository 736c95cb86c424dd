"""objfuzz's command line, campaigns, triage and lowering. Nothing here runs per fuzz input."""

from pathlib import Path

VERSION = "0.1.0"
ROOT = Path(__file__).resolve().parent.parent
# An installed objfuzz runs from a copy of the tree in the user's cache, which is no place for results.
IS_CHECKOUT = not (ROOT / ".installed").exists()
