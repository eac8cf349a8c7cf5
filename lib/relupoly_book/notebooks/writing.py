"""Writing the notebooks, with each link led to the right cell of the right one."""

import json
import posixpath
import re
import shutil
import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from relupoly_book.book import ARCHIVE, READER_FOLDER, reader_path
from relupoly_book.notebooks.chapter import Cell
from relupoly_book.notebooks.markdown import LINK, escape
from relupoly_book.notebooks.outputs import data_address
from relupoly_book.notebooks.problems import FOLDER as SETS

TWINS = "labs"  # the folder of scripts that a lab needs to be saved as a page

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_ALONE = (
    "> This notebook was downloaded alone, so it cannot link to the other chapters. For all of "
    "them, linked, take the archive from the book's page *Publishing*, or run `relupoly notebooks`."
)
_LINK = re.compile(rf"\[((?:\\.|[^\[\]\\]|\[[^\[\]]*\])*)\]\({LINK}(.*?){LINK}\)")


def _cell_ids(cells: list[Cell]) -> list[str]:
    """By label where there is one, so that a link outlives an edit."""
    ids: list[str] = []
    for number, cell in enumerate(cells):
        label = re.sub(r"[^\w-]", "-", "".join(cell.anchors[:1]), flags=re.ASCII)[-64:]
        ids.append(label if label and label not in ids else f"cell-{number}")
    return ids


class _Links:
    def __init__(self, notebooks: Mapping[str, list[Cell]], site: Path, published: str) -> None:
        self._site, self._published = site, published.rstrip("/")
        self._cells = {
            name: {
                anchor: cell_id
                for cell, cell_id in zip(cells, _cell_ids(cells), strict=True)
                for anchor in cell.anchors
            }
            for name, cells in notebooks.items()
        }

    def lead(self, origin: str, words: str, address: str, *, alone: bool) -> str:
        """What no notebook at hand has is on the published site, or else is left as its words."""
        whole = urljoin(f"/{origin}.html", address)
        target = urlsplit(whole)
        if target.path.startswith("/_images/"):
            picture = self._site / unquote(target.path[1:])
            return f"[{words}]({data_address(str(guess_type(picture)[0]), picture.read_bytes())})"
        name = posixpath.splitext(target.path.removeprefix("/_sources").lstrip("/"))[0]
        settings = [f"{key.partition('.')[2]} = {value}" for key, value in parse_qsl(target.query)]
        at = f" (at {escape(', '.join(settings))})" if settings else ""
        if origin.startswith(SETS):  # every chapter holds its solutions
            return words + at
        if name not in self._cells or (alone and name != origin):
            return f"[{words}]({self._published}{whole})" if self._published else words + at
        file = (
            "" if name == origin else posixpath.relpath(f"{name}.ipynb", posixpath.dirname(origin))
        )
        cell = self._cells[name].get(target.fragment)
        if not file and not cell:
            return words
        return f"[{words}]({file}{f'#cell-id={cell}' if cell else ''}){at}"


def _notebook(cells: list[Cell], lead: Callable[[str, str], str]) -> bytes:
    def entry(cell: Cell, cell_id: str) -> dict[str, Any]:
        common = {"id": cell_id, "metadata": cell.metadata}
        if cell.outputs is None:
            text = _LINK.sub(lambda link: lead(*link.groups()), cell.source)
            return {"cell_type": "markdown", **common, "source": text}
        results = {"execution_count": None, "outputs": cell.outputs}
        return {"cell_type": "code", **common, "source": cell.source, **results}

    entries = list(map(entry, cells, _cell_ids(cells)))
    notebook = {"cells": entries, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    member = zipfile.ZipInfo(name)  # with no date, so that two builds agree
    member.external_attr = 0o644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)


def write_notebooks(
    notebooks: Mapping[str, list[Cell]], twins: list[Path], site: Path, published: str
) -> None:
    """All of them in an archive, linked to each other, and each as a download that stands alone."""
    links = _Links(notebooks, site, published)
    shutil.rmtree(site / "_sources" / SETS, ignore_errors=True)
    with zipfile.ZipFile(site / ARCHIVE, "w") as archive:
        for twin in twins:
            _add(archive, f"{READER_FOLDER}/{TWINS}/{twin.name}", twin.read_bytes())
        for name, cells in sorted(notebooks.items()):
            content = _notebook(cells, partial(links.lead, name, alone=False))
            _add(archive, reader_path(name), content)

            lacks_links = not published and not name.startswith(SETS)
            noted = [*cells[:1], Cell(_ALONE), *cells[1:]] if lacks_links else cells
            path = site / "_sources" / f"{name}.ipynb"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_notebook(noted, partial(links.lead, name, alone=True)))
