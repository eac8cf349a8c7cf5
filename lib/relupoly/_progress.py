"""The one progress bar of every long computation."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(label: str, items: Iterable[Any] | None = None, total: int | None = None) -> tqdm:
    """A bar that appears after three seconds, and is erased at the end.

    Passing `disable` to tqdm would override TQDM_DISABLE, by which a build of the book hides it.
    """
    # In a notebook, even an erased bar on standard error leaves a red strip.
    screen = sys.stdout if "ipykernel" in sys.modules else None
    return tqdm(items, desc=label, total=total, delay=3, leave=False, file=screen)
