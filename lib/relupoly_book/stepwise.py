"""Writing only the pages that changed, unless one of them changed in a way that others can see."""

import pickle
import shutil
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from relupoly_book.fingerprints import digest

_TABLES = "relupoly.pickle"

# Other pages quote or list these, or else they put a file into the site.
_SEEN_WHOLE = (
    nodes.title,
    nodes.caption,
    nodes.term,
    nodes.rubric,
    nodes.image,
    addnodes.toctree,
    addnodes.index,
    addnodes.download_reference,
)


def remembered(app: Sphinx, name: str) -> dict[str, Any]:
    """A table by page that outlives the build, for what is gathered while pages are written.

    Sphinx saves its environment before it writes, so these cannot go there.
    """
    return _tables(app)[name]


@cache
def _tables(app: Sphinx) -> defaultdict[str, dict[str, Any]]:
    path = Path(app.doctreedir, _TABLES)
    is_kept = app.config.relupoly_stepwise and path.exists()
    return pickle.loads(path.read_bytes()) if is_kept else defaultdict(dict)


def _keep_tables(app: Sphinx, error: Exception | None) -> None:
    if app.config.relupoly_stepwise and not error:
        Path(app.doctreedir, _TABLES).write_bytes(pickle.dumps(_tables(app)))


def _outline(tree: nodes.document) -> str:
    """What other pages can see of this one: its labels in order, its headings and its sources."""
    parts: list[object] = []
    for node in tree.findall(nodes.Element):
        if isinstance(node, _SEEN_WHOLE):
            parts.append(node.pformat())
        elif node["ids"] or node["names"] or node.get("refdomain") == "cite":
            parts.append((node.starttag(), node.parent["ids"] if node.parent else None))
    return digest(parts)


def _keep_numbers(app: Sphinx, numbers: dict[str, Any]) -> None:
    """Sphinx would load and search every page, to give each figure the number that it had."""
    numfig = app.config.numfig

    def restore(app: Sphinx, env: BuildEnvironment) -> list[str]:
        app.config.numfig, env.toc_fignumbers = numfig, numbers
        return []

    app.config.numfig = False
    app.connect("env-get-updated", restore, priority=900)


def connect(app: Sphinx) -> None:
    """Without `relupoly_stepwise`, as under plain `jupyter-book build`, every page is written."""
    app.add_config_value("relupoly_stepwise", False, "")
    read: dict[str, str] = {}
    numbers: dict[str, Any] = {}  # Sphinx forgets a page's numbers when it reads the page again

    def note(app: Sphinx, tree: nodes.document) -> None:
        header = app.env.metadata[app.env.docname]
        read[app.env.docname] = digest(_outline(tree), header.get("tocdepth"), "orphan" in header)

    def also_written(app: Sphinx, env: BuildEnvironment) -> list[str]:
        outlines = remembered(app, "outlines")
        if read.items() <= outlines.items():
            if app.config.relupoly_stepwise and numbers:  # in a moved folder Sphinx starts afresh
                _keep_numbers(app, numbers)
            return []
        outlines |= read
        if app.config.relupoly_stepwise:
            for name in ("_images", "_downloads"):  # Sphinx only ever adds to these
                shutil.rmtree(Path(app.outdir, name), ignore_errors=True)
        return sorted(env.found_docs)

    app.connect("builder-inited", lambda app: numbers.update(app.env.toc_fignumbers))
    app.connect("doctree-read", note, priority=900)
    app.connect("env-updated", also_written)
    app.connect("build-finished", _keep_tables, priority=950)
