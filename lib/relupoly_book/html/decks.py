"""Slides, cut from the finished pages: a deck for each chapter, and for each table of class `plan`.

A deck is one page, since from file:// it could fetch no other.
"""

import html
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from sphinx.util import logging
from sphinx.util.osutil import relative_uri

from relupoly_book.html.pieces import element, targets

FOLDER = "slides"
SUMMARY = '<section id="summary">'
PLAN = re.compile(r'<table class="(?:[^"]* )?plan(?: [^"]*)?"(?: id="([^"]+)")?')

_HEADING = re.compile(r"<h([1-3])>(.*?)</h\1>", re.DOTALL)
_PERMALINK = re.compile(r'<a class="headerlink".*?</a>')
_ADDRESS = re.compile(r'(<(?:a|img|link|script)\b[^>]*? (?:href|src)=")([^":]*)"')
_LINK = re.compile(r'<a [^>]*?href="([^":]*#[^"]+)"')
_ROW = re.compile(r"<tr[^>]*>\s*<td[^>]*>\s*(.*?)</td>(.*?)</tr>", re.DOTALL)
_OPTIONAL = re.compile('<details class="fold optional">')
_NOT_A_SLIDE = re.compile(r'^<dt| class="[^"]*\b(citation|dropdown)\b| id="proof"')
_THEME_SCRIPT = re.compile(r'<script [^>]*src="[^"]*/scripts/[^>]*></script>')

_KEYS = (
    "→ ← or a clicker step through the slides, and fill the screen · ↑ ↓ move a slider · "
    "1 to 9 choose an answer or a preset · B blanks the screen · Esc gives the window back"
)


@dataclass(frozen=True)
class _Piece:
    """Part of a page, which stands at this place in its text."""

    page: str
    start: int
    markup: str

    def is_a(self, kind: str) -> bool:
        return bool(re.match(rf'<div class="(?:[^"]* )?{kind}[ "]', self.markup))

    def holds(self, at: int) -> bool:
        return self.start <= at < self.start + len(self.markup)


@dataclass(frozen=True)
class _Slide:
    piece: _Piece
    heading: str
    note: str = ""
    setting: str = ""  # a link that sets its explorer


class _Page:
    """`pieces` are by label. An explorer's label leads to its figure, with the caption."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.pieces: dict[str, _Piece] = {}
        last = _Piece(path, 0, "")
        for label, tag in targets(text):
            if not _NOT_A_SLIDE.search(tag[0]):
                is_inside = tag[1] == "figure" and last.holds(tag.start())
                last = last if is_inside else self._cut(tag.start(), tag[1])
                self.pieces[label] = last
        if SUMMARY in text:
            self.pieces["summary"] = self._cut(text.index(SUMMARY), "section")
        self._headings = list(_HEADING.finditer(text, text.find("<article")))

    def _cut(self, start: int, name: str) -> _Piece:
        return _Piece(self.path, start, element(self.text, start, name))

    def warn(self, fault: str) -> None:
        logging.getLogger(__name__).warning(fault, location=self.path.removesuffix(".html"))

    def heading(self, before: int = 0) -> str:
        """The last one before this place, or else the title."""
        earlier = [each for each in self._headings if each.start() < before] or self._headings[:1]
        return _PERMALINK.sub("", earlier[-1][2])

    def with_equations(self, piece: _Piece) -> str:
        """A statement that cites a formula by its number needs that formula beside it."""
        cited = re.findall(r'href="#(equation-[^"]+)"', piece.markup)
        outside = [self.pieces[name] for name in dict.fromkeys(cited) if name in self.pieces]
        formulas = [each.markup for each in outside if not piece.holds(each.start)]
        return piece.markup + "".join(formulas) * piece.is_a("proof")

    def slides(self) -> Iterator[_Slide]:
        """All that comes before the exercises, but for lone formulas."""
        end = len(self.text.partition('<section id="exercises">')[0])
        folds = [self._cut(found.start(), "details") for found in _OPTIONAL.finditer(self.text)]
        for piece in sorted(set(self.pieces.values()), key=lambda piece: piece.start):
            if piece.start < end and not piece.is_a("math"):
                note = "optional" * any(fold.holds(piece.start) for fold in folds)
                is_summary = piece is self.pieces["summary"]
                yield _Slide(piece, self.heading(0 if is_summary else piece.start), note)


def _planned(guide: _Page, table: str, pages: Mapping[str, _Page]) -> Iterator[_Slide]:
    """What each row links to, in order. Its first cell has its minutes."""
    clock = 0
    for cell, row in _ROW.findall(table):
        if not (minutes := re.sub("<[^>]*>", "", cell).strip()).isdecimal():
            guide.warn(f"a row of a plan starts with its minutes, and not with {minutes!r}")
            continue
        note, clock = f"minutes {clock} to {clock + int(minutes)}", clock + int(minutes)
        for address in _LINK.findall(row):
            link = urlsplit(urljoin(guide.path, html.unescape(address)))
            page = pages.get(link.path)
            if page and (piece := page.pieces.get(unquote(link.fragment))):
                setting = f"?{link.query}#{link.fragment}" * bool(link.query)
                yield _Slide(piece, page.heading(), note, setting)


def _moved(markup: str, page: str, deck: str, explorers: frozenset[str] = frozenset()) -> str:
    """With addresses that work from the deck. Words that set one of its explorers stay in it."""

    def move(found: re.Match[str]) -> str:
        if found[2].startswith("?") and found[2].partition("#")[2] in explorers:
            return found[0]
        path, *rest = re.split("(?=[?#])", urljoin(page, found[2]), maxsplit=1)
        return f'{found[1]}{relative_uri(deck, path)}{"".join(rest)}"'

    return _ADDRESS.sub(move, markup)


def _sections(path: str, slides: list[_Slide], pages: Mapping[str, _Page]) -> Iterator[str]:
    """A piece that comes twice is written once, and the script carries it to its next slide."""
    shown = "".join(slide.piece.markup for slide in slides)
    explorers = frozenset(re.findall(r'<figure [^>]*?id="(explorer-[^"]+)"', shown))
    firsts: dict[_Piece, int] = {}
    for number, slide in enumerate(slides, start=2):
        piece, first = slide.piece, firsts.setdefault(slide.piece, number)
        body = pages[piece.page].with_equations(piece) if first == number else ""
        yield (
            f'<section class="slide" id="slide-{number}" data-note="{slide.note}" tabindex="-1">'
            f'<h2>{slide.heading}</h2><div class="slide-body" data-first="slide-{first}" '
            f'data-setting="{html.escape(slide.setting)}">'
            f"{_moved(_PERMALINK.sub('', body), piece.page, path, explorers)}</div></section>"
        )


def _deck(path: str, home: _Page, title: str, sections: Iterable[str]) -> str:
    """With the styles and scripts of the page that offers it, but for those of its sidebars."""
    root, words = "../" * path.count("/"), re.sub("<[^>]*>", "", title)
    head = _THEME_SCRIPT.sub("", element(home.text, home.text.index("<head"), "head"))
    head = re.sub("<title>.*?</title>", lambda _: f"<title>Slides: {words}</title>", head)
    scripts = ["explorer.js"] * ("/explorer.js" not in head) + ["deck.js"]
    return (
        f'<!DOCTYPE html>\n<html lang="en" class="deck" data-theme="light" '
        f'data-content_root="{root}">'
        f"{_moved(head, home.path, path).removesuffix('</head>')}"
        f'<link rel="stylesheet" href="{root}_static/deck.css">'
        + "".join(f'<script defer src="{root}_static/{name}"></script>' for name in scripts)
        + '</head><body><main class="bd-content"><article class="bd-article">'
        f'<section class="slide" id="slide-1" tabindex="-1"><h1>{title}</h1>'
        f'<p class="deck-keys">{_KEYS}</p></section>{"".join(sections)}</article></main>'
        f'<nav class="deck-bar"><a href="{root}{home.path}">Back to the book</a>'
        '<span class="deck-place" role="status"></span>'
        '<button type="button" value="-1">Previous</button>'
        '<button type="button" value="1">Next</button></nav></body></html>\n'
    )


def address(page: str, plan: str = "") -> str:
    """Of the deck of a chapter, or of a plan on that page."""
    return f"{FOLDER}/{page.removesuffix('.html')}{f'/{plan}' * bool(plan)}.html"


def write_decks(site: Path, written: Mapping[str, str]) -> None:
    """From the text of each page, by its path in the site."""
    pages = {path: _Page(path, text) for path, text in written.items()}
    shutil.rmtree(site / FOLDER, ignore_errors=True)
    for page in pages.values():
        decks = [("", 0, page.slides())] if "summary" in page.pieces else []
        for plan in PLAN.finditer(page.text):
            if not plan[1]:
                page.warn("a plan needs a name, which is the address of its slides")
            table = element(page.text, plan.start(), "table")
            decks.append((plan[1], plan.start(), _planned(page, table, pages)))
        for name, at, slides in decks:
            path = address(page.path, name)
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            deck = _deck(path, page, page.heading(at), _sections(path, list(slides), pages))
            (site / path).write_text(deck, "utf-8")
