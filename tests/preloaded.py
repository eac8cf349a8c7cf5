"""What every small build would do first. Each is forked from a process that has imported this."""

import gc
import importlib.metadata
from functools import cache

from relupoly_book import build, fingerprints

importlib.metadata.entry_points = cache(importlib.metadata.entry_points)
build.load_tools()
for name in ("pytest", "small", "sphinx_proof", "fontTools.subset", "ipykernel"):
    __import__(name)

fingerprints.versions(build._PACKAGES)

gc.freeze()
gc.enable()
