"""The search page and its index, in place of Sphinx's.

That one ranks whole pages, and Pagefind cannot work from file://.
"""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from relupoly_book.search.entries import PageEntries
from relupoly_book.stepwise import remembered

_HERE = Path(__file__).parent


def _add(app: Sphinx, tree: nodes.document, name: str) -> None:
    metadata, pages = app.env.metadata[name], remembered(app, "search")
    pages.pop(name, None)
    if app.builder.name in ("html", "dirhtml") and not {"nosearch", "no-search"} & {*metadata}:
        page = PageEntries(app.env, name, app.builder.get_target_uri(name), tree)
        pages[name] = page.address, page.title, list(map(vars, page.entries))
        metadata["nosearch"] = ""  # which saves Sphinx the time of indexing it


def _write(app: Sphinx, error: Exception | None) -> None:
    if error or not (found := remembered(app, "search")):
        return
    in_order = dict.fromkeys([*app.env.collect_relations(), *sorted(found)])
    pages = [found[name] for name in in_order if name in found]
    index = {
        "pages": {address: title for address, title, _ in pages},
        "entries": [entry for *_, entries in pages for entry in entries],
    }
    # A script, since a page opened from file:// may not fetch anything else.
    script = f"const bookIndex = {json.dumps(index, ensure_ascii=False)};\n"
    Path(app.outdir, "_static", "search-index.js").write_text(script, encoding="utf-8")


def _add_files(app: Sphinx, config: Config) -> None:
    config.templates_path = [*config.templates_path, str(_HERE / "templates")]
    config.html_static_path = [*config.html_static_path, str(_HERE / "static")]


def _add_styles(app: Sphinx, page: str, *_: Any) -> None:
    if page == "search":
        app.add_css_file("search.css", priority=950)


def connect(app: Sphinx) -> None:
    """Register the index, early enough to see no copy of a statement that others add to a page."""
    app.connect("config-inited", _add_files)
    app.connect("doctree-resolved", _add, priority=100)
    app.connect("html-page-context", _add_styles)
    app.connect("build-finished", _write)
