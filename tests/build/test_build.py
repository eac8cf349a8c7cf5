"""Building a small book from the command line."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from threading import Timer
from urllib.request import urlopen

import matplotlib
import nbformat
import pytest

import forked
import small
from relupoly_book import cli
from relupoly_book.book import Book
from relupoly_book.build import STAMP
from small import cell, contents, edit, run, start, wait_for, write_page

SETTINGS = """\
import matplotlib
print(matplotlib.rcParams["lines.linewidth"], "secret" in dir())"""

CAPTIONED = """
```{code-cell} ipython3
---
mystnb:
  figure: {name: fig-sum, caption: "Twice {eval}`x`."}
---
x = 21
x + x
```
"""

# It tells the test that it has started, and goes on when it is let.
WAITING = """\
import pathlib, time
pathlib.Path("../started").touch()
while not pathlib.Path("../go").exists():
    time.sleep(0.05)"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    small.create(root)
    first = cell("x = 1234", "remove-cell") + "\nFirst {eval}`x`.\n" + cell("x += 1")
    write_page(root, "c1", first + "\nThen {eval}`x`, by `` {eval}`no code` ``.\n" + cell(SETTINGS))
    write_page(root, "c2", CAPTIONED + "\nSee {numref}`fig-sum`: σ is small.\n")
    assert pages_run(run(root, "build")) == ["c1", "c2"]
    return root


@pytest.fixture
def book(built, tmp_path):
    return Book(shutil.copytree(built, tmp_path / "a small book"))


def pages_run(errors):
    return sorted(re.findall(r"\d/\d +[\d.]+ s +book/(\w+)\.md", errors))


def text_of(site, page):
    return re.sub(r"<[^>]*>", "", (site / "book" / f"{page}.html").read_text("utf-8"))


def test_copied_book_stays_built_with_each_number_from_its_own_place(book):
    assert run(book.root, "build") == ""
    assert re.search(r"First 1234\..*Then 1235,", text_of(book.site, "c1"), re.DOTALL)
    assert "Twice 21." in text_of(book.site, "c2")


def test_edit_runs_only_the_page_whose_code_or_data_changed(book):
    data = book.root / "outside.txt"
    data.write_text("22")
    edit(book.root / "book/c1.md", "First", "At first")
    edit(book.root / "book/c2.md", "x = 21", "x = int(open('../outside.txt').read())")
    assert pages_run(run(book.root, "build")) == ["c2"]
    assert "At first 1234" in text_of(book.site, "c1")
    assert "Twice 22." in text_of(book.site, "c2")
    data.write_text("23")
    assert pages_run(run(book.root, "build")) == ["c2"]
    assert "Twice 23." in text_of(book.site, "c2")


def test_site_does_not_depend_on_personal_settings_or_how_a_page_was_saved(book, tmp_path):
    personal = {
        "kernels/python3/kernel.json": '{"argv": ["false"], "display_name": "Mine"}',
        "profile_default/startup/mine.py": "secret = 1",
        "matplotlibrc": "lines.linewidth: 9",
    }
    for name, text in personal.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, tmp_path)  # or each kernel would read every font of the system
    folders = dict.fromkeys(["JUPYTER_PATH", "IPYTHONDIR", "MPLCONFIGDIR"], str(tmp_path))
    folders["PYTHONSTARTUP"] = str(tmp_path / "profile_default/startup/mine.py")
    page, usual = book.root / "book/c2.md", contents(book.site)
    page.write_text(page.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert pages_run(run(book.root, "build", "--force", env=os.environ | folders)) == ["c1", "c2"]
    changed = {name for name, data in contents(book.site).items() if data != usual[name]}
    assert changed == {STAMP, "_sources/book/c2.md"}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (cell("1 / 0", "remove-cell"), "book/c3.md:17: ZeroDivisionError"),
        ("{ref}`no-such-label`", "no-such-label"),
    ],
    ids=["cell", "reference"],
)
def test_fault_keeps_the_last_good_site(book, fault, message):
    good = contents(book.site)
    write_page(book.root, "c3", fault)
    assert message in run(book.root, "build", status=1)
    assert contents(book.site) == good
    if "label" in fault:  # no cell fails here, so the cache cannot be what remembers it
        assert message in run(book.root, "build", status=1)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_keeps_the_last_good_site(book):
    good = contents(book.site)
    # The longest goes first, so that the one that waits is in the kernel that was kept ready.
    for name, code in {"c3": "1" * 999, "c4": WAITING, "c5": "open('../later', 'w')"}.items():
        write_page(book.root, name, cell(code))
    build = start(book.root, "build", "--jobs=1", preexec_fn=small.hear_ctrl_c)
    wait_for((book.root / "started").exists)
    build.send_signal(signal.SIGINT)
    errors = build.communicate(timeout=60)[1]
    assert (build.returncode, errors.partition("c3.md")[2].split()) == (130, ["Interrupted!"])
    assert not (book.root / "later").exists()
    assert contents(book.site) == good


def test_second_build_waits_and_takes_over_when_the_first_is_killed(book):
    page = write_page(book.root, "c3", cell(WAITING))
    with forked.started(book.root, cli.main, ["build"]) as (first, _):
        wait_for((book.root / "started").exists)
        write_page(book.root, page.stem, "Second thoughts.")
        with forked.started(book.root, cli.main, ["build"]) as (second, said):
            wait_for(lambda: "\n" in said())
            message = said()
            first.kill()
            (book.root / "go").touch()
            second.join(120)
    assert "Waiting for another build" in message.splitlines()[0]
    assert second.exitcode == 0
    assert "Second thoughts." in text_of(book.site, "c3")


def test_draft_runs_no_other_page_and_leaves_the_site(book):
    good = contents(book.site)
    edit(book.root / "book/c2.md", "x = 21", "x = 22")
    write_page(book.root, "c3", cell("y = 5") + "\n{eval}`y` is in {numref}`fig-sum`.\n")
    assert pages_run(run(book.root, "build", "--page", "c3")) == ["c3"]
    draft = book.root / "_build/draft/_build/html"
    assert "5 is in Figure 1" in text_of(draft, "c3")
    assert "Twice ?." in text_of(draft, "c2")
    assert "First 1234" in text_of(draft, "c1")
    assert contents(book.site) == good


def test_plain_jupyter_book_builds_with_the_first_releases_settings(book, monkeypatch):
    edit(book.root / "_config.yml", "execute:\n", "execute:\n  execute_notebooks: inline\n")
    (book.root / "book/c1.md").unlink()
    write_page(book.root, "c2", cell("from outside import x") + "\nIt is {eval}`x`.\n")
    program = f"{small.QUICK_START}; from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", "."]

    def build(module):
        (book.root / "book" / "outside.py").write_text(module)
        return subprocess.run(command, cwd=book.root, capture_output=True).returncode

    page = book.site / "book" / "c2.html"
    assert "mybinder" not in page.read_text("utf-8")
    monkeypatch.setenv("RELUPOLY_REPOSITORY", "git@github.com:owner/name.git")
    assert build("x = 567890") == 0
    assert "It is 567890" in text_of(book.site, "c2")
    assert "gh/owner/name/HEAD?urlpath=lab%2Ftree%2Fnotebooks%2Fc2.ipynb" in page.read_text("utf-8")
    good = contents(book.site)
    assert STAMP not in good
    assert build("y = 0") != 0
    assert contents(book.site) == good


def test_watching_server_outlives_a_fault_and_shows_the_edit(book):
    with start(book.root, "serve", "--watch", "--port", "0") as server:
        patience = Timer(120, server.terminate)  # or a build that fails would be awaited for ever
        patience.start()
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0] + "book/c2.html"
            assert server.stdout.readline().startswith("Built")
            (book.root / "book/c3.MD").write_text("# Loud\n")
            assert server.stdout.readline().startswith("Not built")
            assert b"is small" in urlopen(address).read()
            edit(book.root / "book/c2.md", "is small", "is tiny")
            (book.root / "book/c3.MD").unlink()
            assert any(line.startswith("Built") for line in server.stdout), server.stderr.read()
            assert b"is tiny" in urlopen(address).read()
        finally:
            patience.cancel()
            server.terminate()
        assert "c3.MD would be left out" in server.stderr.read()


def test_reader_whose_edits_break_the_build_still_gets_notebooks(book):
    edit(book.root / "book/c2.md", "x = 21", "x = 3\nassert x == 21")
    edit(book.root / "book/c1.md", "First", "[My notes](absent.txt). First")
    forked.call(book.root, cli._make_notebooks_if_possible, book, 0)
    assert "x = 3" in (book.root / "notebooks/c2.ipynb").read_text("utf-8")
    assert "First 1234" in (book.root / "notebooks/c1.ipynb").read_text("utf-8")


def test_what_else_myst_offers_reaches_the_page_and_its_notebook(book):
    (book.root / "book/dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    parts = [
        "![A dot](dot.svg) x{sup}`2`, [home](index.md)\n",
        ":::{exercise-start}\n:label: ex\n:::",
        cell("y = 4567"),
        ":::{exercise-end}\n:::\n\n```{eval} y+1\n```\n",
        ":::{solution-start} ex\n:::",
        cell("from IPython.display import Math\nMath('z^3')"),
        ":::{solution-end}\n:::",
        cell("1 / 0", "skip-execution"),
        cell("[][0]", "raises-exception"),
    ]
    for name in ("c1", "c2"):
        (book.root / f"book/{name}.md").unlink()
    edit(
        write_page(book.root, "c3", "\n".join(parts)),
        "kernelspec:",
        "date: 2026-01-02\nkernelspec:",
    )
    edit(book.root / "_config.yml", "\nparse:", "\nhtml: {baseurl: 'https://a.example/b/'}\nparse:")
    run(book.root, "notebooks")
    page = text_of(book.site, "c3")
    assert "4568" in page and "IndexError" in page and "ZeroDivisionError" not in page
    cells = nbformat.read(book.root / "notebooks/c3.ipynb", 4).cells
    assert [c.source for c in cells if c.cell_type == "code"] == ["y = 4567", "1 / 0", "[][0]"]
    text = "".join(c.source for c in cells)
    wanted = [
        "![A dot](data:image/svg+xml;base64,",
        "x<sup>2</sup>",
        "[home](index.ipynb)",
        "4568",
        r"$\displaystyle z^3$",
    ]
    assert [part for part in wanted if part not in text] == []
    alone = (book.site / "_sources/book/c3.ipynb").read_text("utf-8")
    assert "[home](https://a.example/b/book/index.html)" in alone and "the archive" not in alone
