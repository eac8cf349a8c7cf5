"""Problem sets: exercises from several chapters, with the code that they need and no solutions.

Their cells carry nbgrader's metadata, so that it can mark a set as it stands.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from relupoly_book.book import BookError
from relupoly_book.notebooks.chapter import KEEPING, Cell, Notebook, code_cell
from relupoly_book.notebooks.code import needed_for
from relupoly_book.notebooks.markdown import LINK, escape

FOLDER = "book/problem-sets"

# For each exercise; a check has half. Jupyter would save 2.0 as 2, which passes for an edit.
_POINTS = 4
_NOTE = (
    "> Write each answer in the cell under its exercise. Where there is code, run the set-up, fill "
    "in each `...`, give your reasoning in the cell below, and run the check. A check that says "
    f"*Not yet* earns no marks. The code needs the package `relupoly`. {KEEPING}"
)


def _marked(cell: Cell, name: str, points: int) -> Cell:
    """nbgrader leaves text to be marked by hand. Code it restores, runs, and fails on an error."""
    is_answer = cell.outputs is None
    role = {"grade": True, "solution": is_answer, "locked": not is_answer, "schema_version": 3}
    marks = {"grade_id": re.sub(r"[^\w-]", "-", name, flags=re.ASCII), "points": points}
    return replace(cell, metadata=cell.metadata | {"nbgrader": role | marks})


def _graded(check: Cell, label: str) -> Cell:
    source, count = re.subn(r"(?m)^with Check\(\)", "with Check(graded=True)", check.source)
    if not count:
        raise BookError(f"the check of {label} needs `with Check()`, or any attempt would pass")
    tags = [*check.metadata["tags"], "raises-exception"]  # so that Run All goes on
    cell = replace(check, source=source, metadata=check.metadata | {"tags": tags})
    return _marked(cell, f"{label}-check", _POINTS // 2)


def _target(page: str, address: str) -> tuple[str, str]:
    whole = urlsplit(urljoin(f"/{page}.html", address))
    return whole.path.lstrip("/").removesuffix(".html"), whole.fragment


def _cited(chapters: Mapping[str, Notebook], page: str, addresses: list[str]) -> Iterator[str]:
    """The statements and formulas at these addresses, which a set quotes since it has no links."""
    for name, anchor in (_target(page, address) for address in addresses):
        for cell in chapters[name].cells if name in chapters else ():
            if anchor in cell.anchors and cell.source.startswith("> **"):
                yield cell.source
            elif anchor in cell.anchors and anchor.startswith("equation-"):
                yield from (part for part in cell.source.split("\n\n") if r"\tag{" in part)


def _problem(chapters: Mapping[str, Notebook], page: str, label: str) -> list[Cell]:
    chapter = chapters[page]
    at = next(i for i, cell in enumerate(chapter.cells) if label in cell.anchors)
    parts = chapter.cells[at].source.split(LINK)
    parts[1::2] = [urljoin(f"/{page}.html", address) for address in parts[1::2]]
    cited = dict.fromkeys(_cited(chapters, page, parts[1::2]))
    origin = f"From chapter {chapter.title}, in its notation.{' It cites:' * bool(cited)}"
    statement = Cell("\n\n".join([LINK.join(parts), origin, *cited]), [label])

    everything = chapter.exercises
    following = [cell.index for cell in chapter.cells[at + 1 : at + 2]]
    own = next((each for each in everything if each.starter in following), None)
    if not own:
        return [statement, _marked(Cell("*Your answer.*"), f"{label}-answer", _POINTS)]
    attempts = {index for each in everything for index in (each.starter, each.check)}
    earlier = [code for index, code in chapter.code.items() if index not in attempts]
    indices = {own.starter, own.check} - {None}
    starter, *checks = (cell for cell in chapter.cells if cell.index in indices)
    # What the solution takes from the chapter, the student may need too, and so the usual imports.
    solution = [chapter.sources[index] for index in own.solution]
    later = [starter.source, *(cell.source for cell in checks), *solution, "np, rp"]
    needed = needed_for(later, earlier, [starter.source])
    set_up = code_cell("\n\n".join(filter(None, needed)), {"remove-cell"})
    reasoning = _marked(Cell("*Your reasoning.*"), f"{label}-answer", _POINTS // (1 + len(checks)))
    # nbgrader would empty a starter that was marked as an answer. It puts a deleted cell back after
    # the last one with points: so the set-up has 0, and the check comes after the reasoning.
    set_up = _marked(set_up, f"{label}-set-up", 0)
    return [statement, set_up, starter, reasoning, *(_graded(cell, label) for cell in checks)]


def problem_sets(chapters: Mapping[str, Notebook]) -> Iterator[tuple[str, list[Cell]]]:
    """One for each row of a table of class `problem-sets`, with the exercises (ex-) it links to."""
    rows = [(page, *row) for page, chapter in chapters.items() for row in chapter.problem_sets]
    for number, (page, when, addresses) in enumerate(rows, start=1):
        cells = [Cell(f"# Problem set {number}: {escape(when)}"), Cell(_NOTE)]
        for address in addresses:
            cells += _problem(chapters, *_target(page, address))
        yield f"{FOLDER}/set-{number}", cells
