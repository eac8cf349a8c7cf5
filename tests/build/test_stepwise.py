"""A site built step by step is the forced one, and no change is missed."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import small
from relupoly_book.execute.cache import Cache
from relupoly_book.execute.page import Page
from relupoly_book.execute.schedule import run_pages
from small import cell, contents, edit, run, write_page

LEMMA = ":::{{prf:lemma}}\n:label: {}\nA {{term}}`kink` costs $x^2$.\n:::\n\n"
TABLE = ":::{{table}} Degrees\n:name: {}\n| d |\n|---|\n| 1 |\n:::\n\n"

PAGES = {
    "c1": LEMMA.format("lem-one") + TABLE.format("one") + "## Later\n\nBy {cite:t}`koehler2019`.\n",
    "c2": "{prf:ref}`lem-one` and {numref}`one` in {doc}`c1`, for a {term}`kink`.\n\n"
    "```{include} ../note.txt\n```",
    "c3": ":::{glossary}\nkink\n  A corner.\n:::\n\n:::{book-index}\n:::\n\n```{bibliography}\n```",
}


def typeset(root, *options):
    """The number of pages that Sphinx read."""
    return int(re.search(r"Typesetting (\d+)", run(root, "build", *options))[1])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    small.create(root)
    edit(root / "_toc.yml", "chapters:", "options: {numbered: 1}\nchapters:")
    (root / "note.txt").write_text("Included.")
    for name, text in PAGES.items():
        write_page(root, name, text)
    assert typeset(root) == 4
    return root


EDITS = {
    "words that a preview, the search and the fonts hold": [
        ("book/c1.md", "costs $x^2$", r"needs Ŵ and $\aleph$"),
        ("note.txt", "Included.", "Changed."),
    ],
    "numbers, titles, sources and the index": [
        ("book/c1.md", ":::{prf:lemma}", LEMMA.format("lem-zero") + ":::{prf:lemma}"),
        ("book/c1.md", ":::{table}", TABLE.format("zero") + ":::{table}"),
        ("book/c1.md", "# Page c1", "# Another title"),
        ("book/c1.md", "By {cite:t}`koehler2019`", "By {cite:t}`yehudai2019`"),
        ("book/c2.md", ", for a {term}`kink`", ""),
    ],
}


@pytest.mark.parametrize("kind", EDITS)
def test_only_edited_pages_are_read_and_the_site_is_the_forced_one(built, kind):
    for file, old, new in EDITS[kind]:
        edit(built / file, old, new)
    before = contents(built / "_build/html")
    unedited = built / "_build/html/book/c3.html"
    written = unedited.stat().st_mtime_ns
    assert typeset(built) == 2
    assert (unedited.stat().st_mtime_ns == written) == kind.startswith("words")
    stepwise = contents(built / "_build/html")
    assert typeset(built, "--force") == 4
    forced = contents(built / "_build/html")
    assert [name for name in stepwise | forced if stepwise.get(name) != forced.get(name)] == []
    assert forced["book/c2.html"] != before["book/c2.html"]
    last = f"Table 1.{(built / 'book/c1.md').read_text('utf-8').count('{table}')}"
    assert last in (built / "_build/html/book/c2.html").read_text("utf-8")


def test_edit_in_a_moved_folder_leaves_the_numbers(built, tmp_path):
    moved = shutil.copytree(built, tmp_path / "moved")
    edit(moved / "book/c1.md", "By {cite:t}", "From {cite:t}")
    typeset(moved)
    assert "Table 1.1" in (moved / "_build/html/book/c1.html").read_text("utf-8")


def test_label_that_another_page_needs_cannot_go_unnoticed(built):
    edit(built / "book/c1.md", "lem-one", "lem-gone")
    assert "lem-one" in run(built, "build", status=1)
    edit(built / "book/c1.md", "lem-gone", "lem-one")


READING = """\
import pathlib, sys
import numpy as np
sys.path.append("../modules")
import mine
np.loadtxt("../data/a.csv"), open("notes.md").read(), list(pathlib.Path("../more").glob("*"))
pathlib.Path("../result.txt").write_text("1"), pathlib.Path("../result.txt").read_text()
try:
    open("../absent.txt")
except OSError:
    pass"""

INPUTS = ["data/a.csv", "book/notes.md", "more/new.csv", "modules/mine.py", "absent.txt"]


def test_page_runs_again_when_any_file_that_it_read_changes(tmp_path):
    root = tmp_path / "read"
    for name in ["data/a.csv", "data/b.csv", "book/notes.md", "more/a", "modules/mine.py"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("1")
    page = Page(root, write_page(root, "c", cell(READING)))
    with ThreadPoolExecutor() as thread:
        thread.submit(run_pages, [page], Cache(root), 1, 120).result()  # away from Playwright

    def is_stale_after_writing(name):
        moved = shutil.copytree(root, tmp_path / name.replace("/", "-"))
        (moved / name).write_text("2")
        return Cache(moved).find(Page(moved, moved / "book/c.md")) is None

    others = ["data/b.csv", "result.txt", "book/other.md"]
    assert list(filter(is_stale_after_writing, INPUTS + others)) == INPUTS
