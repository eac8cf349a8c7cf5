"""Cutting statements, figures and the like out of a finished page.

The pages are scanned and not parsed, since parsing them takes seconds.
"""

import html
import re
from collections.abc import Iterator

# An element's further labels follow its opening tag, as empty spans.
_OPENING = re.compile(r'<(div|figure|dt)( [^>]*)>(?:\s*<span id="[^"]*"></span>)*')
_SHOWN = re.compile(r' class="(?:[^"]* )?(?:admonition|math|citation)[ "]| id="term-')
_ID = re.compile(r' id="([^"]*)"')


def element(text: str, start: int, name: str) -> str:
    """The element whose opening tag starts here."""
    depth = 0
    for tag in re.compile(rf"<(/?){name}\b[^>]*>").finditer(text, start):
        depth += -1 if tag[1] else 1
        if depth == 0:
            return text[start : tag.end()]
    return text[start:]  # an author's own HTML may leave it open


def targets(page: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each label of a box, equation, figure, source or term, with its opening tag."""
    for tag in _OPENING.finditer(page):
        if (labels := _ID.findall(tag[0])) and (tag[1] == "figure" or _SHOWN.search(tag[0])):
            yield from ((html.unescape(label), tag) for label in labels)
