"""objfuzz's command line, campaigns, triage and lowering. Nothing here runs per fuzz input."""

import os

VERSION = "0.4.0"
TREE = os.path.dirname(os.path.dirname(__file__))
# An installed objfuzz runs from a copy of the tree in the user's cache, which is no place for results.
IS_CHECKOUT = not os.path.exists(f"{TREE}/.installed")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

    ROOT: Path
else:

    def __getattr__(name):
        """ROOT is TREE as a Path. It is made on demand, since pathlib loads slower than most scripts run."""
        if name != "ROOT":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pathlib import Path

        return Path(TREE).resolve()
