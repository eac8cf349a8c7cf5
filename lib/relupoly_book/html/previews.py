"""What a reference shows in place, cut from the finished page of its target.

Each preview is a small script, which a page loads only when it is asked for. From file:// a page
can fetch nothing else.
"""

import hashlib
import html
import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urljoin

from sphinx.application import Sphinx

from relupoly.explore.figure import panel_row
from relupoly.explore.parts import Parts
from relupoly_book.execute.outputs import Outputs
from relupoly_book.html import pieces

# A link with a query opens an explorer at a setting that its still picture would not show.
_LINK = re.compile(r'(<a (?![^>]*headerlink)[^>]*?href="([^"?:#]*#[^"]+)")( data-preview="\w+")?')
_EXPLORER = re.compile(r'<figure class="explorer[^>]*? data-name="([\w-]+)"')


def _target(page: str, tag: re.Match[str]) -> str:
    """A term comes with its meaning."""
    whole = pieces.element(page, tag.start(), tag[1])
    if tag[1] != "dt":
        return whole
    meaning = pieces.element(page, page.index("<dd", tag.end()), "dd")
    return f'<dl class="glossary">{whole}{meaning}</dl>'


def _still(markup: str, figures: Iterable[Parts]) -> str:
    """With a picture in place of each explorer, and so without its frames."""
    by_name = {parts["name"]: parts for parts in figures}
    while found := _EXPLORER.search(markup):
        parts = by_name[found[1]]
        settings = html.escape(f"{parts['settings']} {'; '.join(parts['readouts'])}")
        picture = panel_row(parts["panels"], parts["description"])
        picture += f'<p class="preview-settings">{settings}</p>'
        markup = markup.replace(pieces.element(markup, found.start(), "figure"), picture)
    return markup


def _key(address: str) -> str:
    """A label may hold what the name of a file cannot."""
    return hashlib.sha256(address.encode()).hexdigest()[:10]


def _mark_links(page: str, path: str, targets: set[str], wanted: set[str]) -> str:
    """Give each link to one of the targets the key of its preview, and note it as wanted."""

    def mark(link: re.Match[str]) -> str:
        address = unquote(urljoin(path, html.unescape(link[2])))
        if address not in targets:
            return link[1]
        wanted.add(address)
        return f'{link[1]} data-preview="{_key(address)}"'

    return _LINK.sub(mark, page)


def _title(app: Sphinx, name: str) -> str:
    number = app.env.toc_secnumbers.get(name, {}).get("", ())
    return "".join(f"{part}." for part in number) + f" {app.env.titles[name].astext()}"


def write_previews(app: Sphinx, outputs: Outputs, written: dict[str, str]) -> dict[str, str]:
    """Write the previews, and return the pages with their links marked."""
    names = {f"{name}.html": name for name in app.env.found_docs}
    pages = {path: written[path] for path in names}
    tags = {f"{path}#{label}": tag for path in pages for label, tag in pieces.targets(pages[path])}
    targets, wanted = set(tags), set[str]()
    marked = {path: _mark_links(page, path, targets, wanted) for path, page in pages.items()}

    folder = Path(app.outdir, "_static", "previews")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    figures = {path: outputs.figures(name).values() for path, name in names.items()}
    for address in wanted:
        path, tag = address.partition("#")[0], tags[address]
        markup = _still(_target(pages[path], tag), figures[path])
        preview = {
            "page": _title(app, names[path]).strip(),
            "html": _mark_links(markup, path, targets, set()),
        }
        script = f"document.currentScript.preview = {json.dumps(preview)};\n"
        (folder / f"{_key(address)}.js").write_text(script, "utf-8")
    return marked
