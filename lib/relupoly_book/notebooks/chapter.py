"""One page as a reader's notebook: the site's text, around the cells of its source."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bs4 import BeautifulSoup, Tag

from relupoly.explore.parts import PARTS_TYPE
from relupoly_book.execute.filling import CELL_MARK
from relupoly_book.execute.page import Page, tags_of
from relupoly_book.formulas import with_tex
from relupoly_book.notebooks import outputs
from relupoly_book.notebooks.code import Exercise, code_to_run, exercises
from relupoly_book.notebooks.markdown import classes, escape, fenced, to_markdown
from relupoly_book.notebooks.naming import with_name

# Pictures and highlighted code are most of the HTML, and are taken from the source instead.
_BULK = re.compile(
    r'<div class="highlight-ipython3 .*?</pre></div>\s*</div>|<svg.*?</svg>', re.DOTALL
)
_UNLINKED = re.compile(r"id\d+|proof|.*-asked")
_COLLAPSED = {
    "check": "Run this to check your answer.",
    "notebook-only": "The limits of the parameters.",
    "hide-input": "The code that draws this. Click to open it.",
    "helper": "Code that the cells below use. Click to open it.",
    "remove-cell": "Run this first. It sets up what follows.",
}

_HOW_TO_RUN = (
    "**This is a notebook.** You can read it as it is. To run it, choose *Run → Run All Cells*; "
    "it needs the package `relupoly`."
)
_SLIDERS = "The sliders appear once it has run."
_WHAT_TO_CHANGE = (
    "To experiment, change the parameters in the first cell of code and run all the cells again. "
    "Figures and tables follow, but **the text and its numbers are for the published setting**. "
    "If the figures vanish, read the message under the parameters."
)
_SAVING = 'Each figure has a name of its own: `{}.save("figure.pdf")` saves the first as it stands.'
_EXERCISES = (
    "In an exercise with code, fill in each `...`, and run that cell and the check under it."
)
KEEPING = (
    "**On Binder, keep your work with *File → Download*.** After ten idle minutes it stops, and "
    "deletes everything that you have saved or uploaded there."
)


@dataclass
class Cell:
    """A cell of Markdown, or of code if it has outputs. Links to any of `anchors` lead here."""

    source: str
    anchors: list[str] = field(default_factory=list)
    outputs: list[dict[str, Any]] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    index: int | None = None


@dataclass(frozen=True)
class Notebook:
    """A page's cells, whose links are still the site's, and what problem sets take from it."""

    title: str  # with the chapter's number, as Markdown
    cells: list[Cell]
    sources: list[str]  # of every cell of the page
    code: dict[int, str]
    exercises: list[Exercise]
    problem_sets: list[tuple[str, list[str]]]  # when each is set, and its exercises' addresses


def code_cell(code: str, tags: set[str]) -> Cell:
    """A collapsed cell shows its first line, so that line says what it is."""
    purposes = [words for tag, words in _COLLAPSED.items() if tag in tags]
    metadata: dict[str, Any] = {"tags": sorted(tags & {"parameters", "starter", "check"})}
    if purposes and "parameters" not in tags:
        code, metadata["jupyter"] = f"# {purposes[0]}\n{code}", {"source_hidden": True}
    return Cell(code, outputs=[], metadata=metadata)


def _blocks(parent: Tag) -> Iterator[Tag]:
    """The page's parts in order. A section is given too, before its parts."""
    for child in parent.find_all(recursive=False):
        is_optional = child.name == "details" and "optional" in classes(child)
        is_glossary = child.name == "dl" and "glossary" in classes(child)
        # A notebook cannot fold across cells, and a link can lead to a word only if it has a cell.
        if not is_optional and not is_glossary:
            yield child
        if is_optional or is_glossary or child.name == "section":
            yield from _blocks(child)


def _anchors(block: Tag) -> list[str]:
    tags = [block] if block.name == "section" else [block, *block.find_all(id=True)]
    return [str(tag["id"]) for tag in tags if tag.has_attr("id")]


def _is_formula(block: Tag | None) -> bool:
    return block is not None and "math" in classes(block)


class _Conversion:
    def __init__(self, page: Page, body: str, shown: dict[int, list[dict[str, Any]]]) -> None:
        self.page, self.code, self._shown = page, code_to_run(page), shown
        self.cells: list[Cell] = []
        body = CELL_MARK.sub(r'<verbatim index="\1"></verbatim>', _BULK.sub("", with_tex(body)))
        self.html = BeautifulSoup(body, "html.parser")
        self._show_solutions()
        references = self._take_citations()
        self._add_blocks()
        if self.code:
            self.cells.insert(1, Cell(self._opening_note(self._name_figures())))
        if references:
            self.cells.append(Cell(f"## References\n\n{references}", ["references"]))

    def _show_solutions(self) -> None:
        """Their cells become text, and every cell gives way to its caption."""
        for cell in self.html.find_all("div", class_="cell"):
            caption = next(iter(cell.select("figure > figcaption:not(.explorer-still)")), None)
            anchors = [str(tag["id"]) for tag in cell.find_all("figure", id=True)]
            cell.clear()
            cell.extend([*(self.html.new_tag("span", id=name) for name in anchors), caption or ""])
        for mark in self.html.find_all("verbatim"):
            index = int(str(mark["index"]))
            source = self.page.notebook.cells[index]
            if index in self.page.solutions and "remove-cell" not in tags_of(source):
                shown = map(outputs.as_markdown, self._shown.get(index, []))
                mark.string = fenced(source.source, "python") + "".join(shown)

    def _take_citations(self) -> str:
        """Point them at a list of the notebook's own, so that they work in a download."""
        entries = set()
        for link in self.html.select(".bibtex-citation a[title]"):
            entries.add(f"- {escape(str(link['title']))}")
            link["href"] = "#references"
        return "\n".join(sorted(entries))

    def _add_blocks(self) -> None:
        """Paragraphs share a cell until something comes that a link can lead to."""
        waiting: list[str] = []
        previous, is_open = None, False
        for block in _blocks(self.html):
            if block.name == "verbatim":
                is_open &= not self._add_code(int(str(block["index"])))
                continue
            anchors = [name for name in _anchors(block) if not _UNLINKED.fullmatch(name)]
            text = "" if block.name == "section" else to_markdown(block)
            if "cell" in classes(block) and self.cells:
                self.cells[-1].anchors += anchors
                anchors = []
            waiting += anchors
            if not text:
                continue
            stands_alone = block.name == "h1" or bool(classes(block) & {"admonition", "cell"})
            if _is_formula(block) and anchors and is_open:
                # The link should show the words that lead up to the formula.
                before, _, lead = self.cells[-1].source.rpartition("\n\n")
                if before and not _is_formula(previous):
                    self.cells[-1].source = before
                    self.cells.append(Cell(lead))
            elif waiting or stands_alone or not is_open:
                self.cells.append(Cell(""))
            self.cells[-1].source = f"{self.cells[-1].source}\n\n{text}".lstrip("\n")
            self.cells[-1].anchors += waiting
            waiting, previous, is_open = [], block, not stands_alone
            for mark in block.find_all("verbatim"):  # as between exercise-start and exercise-end
                self._add_code(int(str(mark["index"])))

    def _add_code(self, index: int) -> bool:
        if index not in self.code:
            return False
        tags = tags_of(self.page.notebook.cells[index])
        cell = code_cell(self.code[index], tags)
        cell.index = index
        if not tags & {"starter", "check", "remove-cell", "remove-output"}:
            cell.outputs = [outputs.portable(output) for output in self._shown.get(index, [])]
        self.cells.append(cell)
        return True

    def _name_figures(self) -> list[str]:
        """Figure 7.2 is figure_7_2. One without a caption is numbered among those."""
        names, unnumbered = [], itertools.count(1)
        for at, cell in enumerate(self.cells):
            results = self._shown.get(cell.index, []) if cell.index is not None else []
            if not any(PARTS_TYPE in r["data"] for r in results if "execution_count" in r):
                continue
            after = self.cells[at + 1 :]
            number = re.match(r"\*\*Figure ([\d.]+)\.\*\*", after[0].source if after else "")
            name = (
                f"figure_{number[1].replace('.', '_')}" if number else f"picture_{next(unnumbered)}"
            )
            later = (each.source for each in after if each.outputs is not None)
            cell.source = with_name(cell.source, name, later)
            names.append(name)
        return names

    def _opening_note(self, figures: list[str]) -> str:
        tags = {tag for cell in self.cells for tag in cell.metadata.get("tags", ())}
        has_sliders = any("Explorer(" in code for code in self.code.values())
        paragraphs = [
            [_HOW_TO_RUN, _SLIDERS * has_sliders, _WHAT_TO_CHANGE * ("parameters" in tags)],
            [_EXERCISES * ("check" in tags), *map(_SAVING.format, figures[:1]), KEEPING],
        ]
        return "\n>\n".join("> " + " ".join(filter(None, parts)) for parts in paragraphs)


def notebook_of(page: Page, body: str, shown: dict[int, list[dict[str, Any]]]) -> Notebook:
    """From a page's typeset HTML and the outputs of its cells."""
    made = _Conversion(page, body, shown)
    heading = made.html.find("h1")
    title = to_markdown(heading).removeprefix("# ") if heading else escape(page.file)
    tables = made.html.find_all("table", class_="problem-sets")
    sets = [
        (
            next(row.stripped_strings),
            [str(a["href"]) for a in row.select("a.internal[href*='#ex-']")],
        )
        for table in tables
        for row in table.select("tbody > tr")
    ]
    sources = [cell.source for cell in page.notebook.cells]
    return Notebook(title, made.cells, sources, made.code, exercises(page), sets)
