"""The buttons that take a reader from a page to its notebook: Binder, and a download."""

from functools import partial
from pathlib import Path
from typing import Any

import jupytext
from sphinx.application import Sphinx

from relupoly.publish.repository import Repository, find_repository


def _write_notebook(source: Path, target: Path) -> None:
    """From the source, since the build's own copy holds explorers that only a page can move."""
    notebook = jupytext.reads(source.read_text(encoding="utf-8-sig"), source.suffix)
    notebook.metadata.pop("jupytext", None)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # not random, so that two builds agree
    target.parent.mkdir(parents=True, exist_ok=True)
    jupytext.write(notebook, target)


def _add_buttons(
    repository: Repository | None, app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any
) -> None:
    if "kernelspec" not in app.env.metadata.get(page, {}):
        return
    context["ipynb_source"] = f"{page}.ipynb"  # the theme puts it in the download menu
    _write_notebook(Path(app.env.doc2path(page)), Path(app.outdir, "_sources", f"{page}.ipynb"))
    if repository:
        button = {
            "type": "link",
            "url": repository.binder_link(f"{page}.md"),
            "icon": "fas fa-rocket",
            "tooltip": "Run this page in Binder",
            "label": "binder",
        }
        context["header_buttons"].append(button)


def connect(app: Sphinx) -> None:
    """Register the buttons, after the theme has made its list and before it fills it."""
    app.connect("html-page-context", partial(_add_buttons, find_repository(Path(app.srcdir))))
