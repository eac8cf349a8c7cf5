"""What is run again after a change, and what a failure says."""

import os
import shutil
from importlib import metadata

import pytest

from relupoly_book import fingerprints
from relupoly_book.book import Book
from relupoly_book.build import fingerprint
from relupoly_book.execute.cache import Cache, Run
from relupoly_book.execute.page import Page, PageError
from relupoly_book.execute.schedule import _slowest_first
from small import cell, edit, write_page


@pytest.fixture
def root(tmp_path, monkeypatch):
    """With a copy of the library, and a page that is in the cache."""
    library, caches = tmp_path / "lib", shutil.ignore_patterns("__pycache__")
    packages = [shutil.copytree(p, library / p.name, ignore=caches) for p in fingerprints.PACKAGES]
    monkeypatch.setattr(fingerprints, "LIBRARY", library)
    monkeypatch.setattr(fingerprints, "PACKAGES", packages)
    write_page(tmp_path, "c", cell("x = 1", "hide-input") + "\nIt is {eval}`x`.\n")
    Cache(tmp_path).store(page(tmp_path), Run("book/c.md", 1.0, [[], []]), b"")
    return tmp_path


def page(root, name="c"):
    return Page(root, root / "book" / f"{name}.md")


@pytest.mark.parametrize(
    ("file", "old", "new", "runs_again"),
    [
        ("book/c.md", "It is", "Now it\nis", False),
        ("book/c.md", "hide-input", "remove-cell", False),
        ("book/c.md", "x = 1", "x = 2", True),
        ("book/c.md", "`x`", "`-x`", True),
        ("lib/relupoly/sparse/model.py", "class SpikeSlab", "class Spikes", True),
        ("lib/relupoly/explore/palette.py", "PANEL_WIDTH", "WIDTH", True),
        ("lib/relupoly_book/execute/kernel.py", "Plain", "Verbose", True),
        ("lib/relupoly_book/html/theme.py", "import re", "import re, os", False),
        ("lib/relupoly/explore/static/figures.css", "flex", "grid", False),
    ],
)
def test_every_edit_changes_the_site_but_only_some_run_a_page(root, file, old, new, runs_again):
    before = fingerprint(Book(root))
    edit(root / file, old, new)
    assert fingerprint(Book(root)) != before
    assert (Cache(root).find(page(root)) is None) == runs_again


def test_run_is_not_kept_if_the_library_was_edited_meanwhile_even_if_that_was_undone(root, capsys):
    write_page(root, "new", cell("1"))
    cache, run = Cache(root), Run("book/new.md", 1.0, [[]])
    os.utime(root / "lib/relupoly/sparse/model.py", (0, 0))
    cache.store(page(root, "new"), run, b"")
    assert cache.find(page(root, "new")) == run
    assert Cache(root).find(page(root, "new")) is None
    assert "model.py changed while the pages ran" in capsys.readouterr().err


def test_data_beside_the_pages_counts_as_code(root):
    (root / "book" / "data.csv").write_text("1,2")
    assert Cache(root).find(page(root)) is None


@pytest.mark.parametrize(
    ("package", "runs_again", "typesets_again"),
    [("numpy", True, True), ("kiwisolver", True, True), ("docutils", False, True)]
    + [(tool, False, False) for tool in ("pytest", "playwright", "jupyterlab")],
)
def test_only_packages_that_take_part_count(root, package, runs_again, typesets_again, monkeypatch):
    before, installed = fingerprint(Book(root)), fingerprints._installed

    def upgraded(name):
        version, needs = installed(name)
        return "999" if name == package else version, needs

    assert installed(package)[0] == metadata.version(package)
    monkeypatch.setattr(fingerprints, "_installed", upgraded)
    assert (Cache(root).find(page(root)) is None) == runs_again
    assert (fingerprint(Book(root)) != before) == typesets_again


@pytest.mark.parametrize("damage", [b"", b'{"file": "bo', b"[]", b"{}"])
def test_damaged_cache_means_only_that_the_page_runs_again(root, damage):
    next((root / "_build/cache").glob("*.json")).write_bytes(damage)
    assert Cache(root).find(page(root)) is None
    assert Cache(root).past_seconds() == {}


def test_slowest_page_starts_first_even_after_an_edit(root):
    write_page(root, "slow", cell("1"))
    Cache(root).store(page(root, "slow"), Run("book/slow.md", 9.0, [[]]), b"")
    write_page(root, "slow", cell("2"))
    order = _slowest_first([page(root), page(root, "slow")], Cache(root))
    assert [each.file for each in order] == ["book/slow.md", "book/c.md"]


def test_expressions_are_found_wherever_they_are_typeset_with_their_lines(tmp_path):
    text = """
One {eval}`a` and
two {eval}`b`, not `` {eval}`quoted` ``.

:::{prf:lemma} Named {eval}`c`
:label: lem

| x |
|---|
| {eval}`d` |
:::

```text
{eval}`literal`
```
"""
    lines = write_page(tmp_path, "c", text).read_text().splitlines()
    steps = page(tmp_path).steps
    assert [step.code for step in steps] == ["a", "b", "c", "d"]
    assert all(f"`{step.code}`" in lines[step.line - 1] for step in steps)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# σ".encode("utf-16"), "is not in UTF-8"),
        (b"---\na: [\n---\n", "cannot be read"),
        (b"```{code-cell}\n:tags: one\n1\n```", "cannot be read"),
    ],
)
def test_unreadable_page_is_named(root, content, message):
    page(root).path.write_bytes(content)
    with pytest.raises(PageError, match=f"book/c.md {message}"):
        _ = page(root).steps
