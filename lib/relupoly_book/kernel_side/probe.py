"""What a page's explorers and expressions return once its last cell has run.

The build's kernel saves this, so that the tests can hold the built page to it without running the
book a second time.
"""

import pickle
import sys
from pathlib import Path
from typing import Any


def save(path: str, shell: Any, expressions: list[str]) -> None:
    """Save frames of each explorer shown, and the expressions' values, or else the error met."""
    try:
        values = [shell.display_formatter.format(shell.ev(code))[0] for code in expressions]
        samples: dict[str, Any] = {"values": values, "explorers": {}}
        if "relupoly.explore" in sys.modules:  # importing it takes longer than a short page
            from relupoly_book.kernel_side import frames

            samples["explorers"] = frames.of_explorers(shell.user_ns["Out"].values())
    except Exception as error:  # the built page is right all the same
        samples = {"error": f"after the last cell: {type(error).__name__}: {error}"}
    Path(path).write_bytes(pickle.dumps(samples))
