"""The pages' sources."""

import re
import subprocess
import sys

from pages import BOOK, code_cells, probed, read, source, stored
from relupoly_book.execute.page import tags_of

CHAPTERS = [page for page in BOOK.pages() if page.startswith("book/part")]


def test_ruff_passes_the_code(code_page):
    code = "".join(f"{step.code}\n" for step in read(code_page).steps)
    # Cells end in an expression, and a solution defines again what its starter does.
    rules = ["--select=E4,E7,E9,F,W,B,NPY,UP", "--ignore=E402,B018,F811"]
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", *rules, "--stdin-filename=page.py"]
    result = subprocess.run(ruff, input=code, encoding="utf-8", capture_output=True)
    assert result.returncode == 0, result.stdout


def test_code_fits_the_column(code_page):
    for cell in code_cells(code_page):
        hidden = {"hide-input", "helper", "remove-cell", "notebook-only", "check"} & tags_of(cell)
        longest = max(cell.source.splitlines(), key=len)
        assert len(longest) <= (100 if hidden else 84), longest


def test_no_later_cell_changes_a_number_in_the_prose(site, code_page):
    """A reader who has run the whole notebook should find the values that the text gives."""
    page = read(code_page)
    steps = zip(page.steps, stored().find(page).outputs, strict=True)
    quoted = [(step.code, outputs[-1]["data"]) for step, outputs in steps if step.cell is None]
    at_the_end = zip(quoted, probed(code_page)["values"], strict=True)
    assert [code for (code, shown), value in at_the_end if shown != value] == []


def test_listed_results_and_their_tests_exist():
    code = "".join(path.read_text("utf-8") for path in (BOOK.root / "tests").rglob("test_*.py"))
    lines = (BOOK.root / "tests/results.txt").read_text("utf-8").splitlines()[1:]
    assert lines
    for label, test in map(str.split, lines):
        assert f"`{label}`" in source("book/reference/results")
        assert f"def {test}(" in code


def test_words_of_the_glossary_are_linked_by_their_exact_names():
    """The index would list another spelling as another word."""
    words = set(re.findall(r"^(\w.*)\n  \S", source("book/reference/glossary"), re.MULTILINE))
    links = re.findall(r"\{term\}`(?:[^`<]*<)?([^`<>]+)>?`", "".join(map(source, CHAPTERS)))
    assert {" ".join(link.split()) for link in links} <= words


def test_every_word_of_the_glossary_leads_to_a_chapter():
    entries = re.findall(r"^\w.*(?:\n  .*)+", source("book/reference/glossary"), re.MULTILINE)
    assert len(entries) > 50
    assert [e for e in entries if not re.search(r"\[Chapter\s+\d+\]\(\S+\)\.$", e)] == []
