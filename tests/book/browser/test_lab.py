"""A chapter as a notebook, with a kernel behind its sliders."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from urllib.parse import unquote

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from book.browser.lab import (
    CHAPTER,
    jupyter_lab,
    lab_tab,
    read_run_and_drag,
    run_all,
    run_new_cell,
    wait_for_kernel,
)
from pages import BOOK, RELUPOLY
from relupoly_book.repository import ADDRESS_VARIABLE, BRANCH_VARIABLE, find_repository

NOTEBOOK = "lab/tree/notebooks/part1/02-two-relus.ipynb"

EXPLORER = """from relupoly.explore import Explorer, Figure, Slider
k = 5
explorer = Explorer("demo", "A moving line.", a=Slider([1, 2, 3], 1))
explorer.panel(xlim=(0, 4), ylim=(0, 1)).rule(lambda a: a)
explorer.readout(lambda a: k * a, label="product")
explorer"""
FIGURE = """figure = Figure("A still line.")
figure.panel().curve([0, 1], [0, 1])
figure"""
SLIP = """def mine(a):
    return b
explorer.readout(mine, label="slip")
explorer.save("slip.svg")"""
ANSWERS = """import decimal, fractions, mpmath
from relupoly.explore import Check, require
n = 1e6
require("n", n, 1, 10**9, whole=True)
answers = [mpmath.mpf(1), fractions.Fraction(1, 2), decimal.Decimal("0.1"), 2**70, len(range(n))]
with Check() as check:
    check.close("answers", answers, [1, 0.5, 0.1, 2.0**70, 1e6])"""


@pytest.fixture
def published(open_page):
    return lambda: open_page(CHAPTER).locator("#explorer-tradeoff")


def expect_pictures(tab, *, drawings, images):
    area = tab.locator(".jp-Notebook:visible .jp-OutputArea")
    expect(area.locator(".figure-panels > svg:visible")).to_have_count(drawings, timeout=60_000)
    expect(area.locator("img:visible")).to_have_count(images, timeout=60_000)
    assert "widget" not in "".join(area.all_inner_texts())


def open_alone(tab, name):
    tab.evaluate("void jupyterapp.shell.currentWidget.dispose()")
    tab.evaluate(
        "async path => void await jupyterapp.commands.execute('docmanager:open', {path})", name
    )


def keep_ones_own_work(tab, root):
    """It must outlive a scratch cell, the kernel, the notebook's trust and the notebook itself."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [new_code_cell(EXPLORER), new_code_cell(FIGURE)]
    nbformat.write(new_notebook(cells=cells, metadata=kernel), root / "mine.ipynb")
    open_alone(tab, "mine.ipynb")
    wait_for_kernel(tab)
    run_all(tab)
    expect_pictures(tab, drawings=2, images=0)

    run_new_cell(tab, "k = 25")
    tab.locator(".widget-slider").get_by_role("slider").press("ArrowRight")
    expect(tab.locator("figure.explorer output")).to_have_text("10", timeout=30_000)
    assert run_new_cell(tab, "explorer.save('talk.html'); explorer.save('a.svg', a=3)") == []
    assert "product: 15" in (root / "a.svg").read_text("utf-8")
    (error,) = run_new_cell(tab, SLIP)
    (line,) = error["traceback"]
    assert "NameError in mine at `return b`" in line and "\n" not in line
    (verdict,) = run_new_cell(tab, ANSWERS)
    assert verdict["text"] == "Correct.\n"

    tab.evaluate("jupyterapp.commands.execute('docmanager:save')")
    tab.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    open_alone(tab, "mine.ipynb")
    tab.get_by_text("model not found").wait_for(state="attached")
    expect_pictures(tab, drawings=1, images=1)

    # Any change outside Jupyter costs a notebook its signature, and so its trust.
    text = (root / "mine.ipynb").read_text("utf-8")
    (root / "sent.ipynb").write_text(text.replace("k = 25", "k = 26"), "utf-8")
    open_alone(tab, "sent.ipynb")
    tab.get_by_text("k = 26").wait_for()
    expect_pictures(tab, drawings=0, images=2)

    open_alone(tab, "talk.html")
    tab.get_by_role("button", name="Trust HTML").click()
    talk = tab.frame_locator(".jp-HTMLViewer iframe").locator(".explorer-awake")
    expect(talk.locator("output")).to_have_text("10", timeout=30_000)
    talk.get_by_role("slider").press("ArrowRight")
    expect(talk.locator("output")).to_have_text("15")


def test_reader_runs_a_chapter_and_keeps_their_own_work(browser, published, tmp_path, monkeypatch):
    """One test, since most of its time goes to starting JupyterLab."""
    root = tmp_path / "copy"
    for name in ("book", "_build/html", "_build/html.memory", "_build/cache"):
        shutil.copytree(BOOK.root / name, root / name)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(BOOK.root / name, root)
    (root / "lib").symlink_to(BOOK.root / "lib")  # or the library page would be out of date
    if repository := find_repository(BOOK.root):  # or every page's link to Binder would be
        monkeypatch.setenv(ADDRESS_VARIABLE, f"https://{repository.host}/{repository.path}")
        monkeypatch.setenv(BRANCH_VARIABLE, repository.branch)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(root))
    with jupyter_lab([*RELUPOLY, "lab"], root, tmp_path) as address, lab_tab(browser) as tab:
        read_run_and_drag(tab, address(NOTEBOOK), published())
        keep_ones_own_work(tab, root)


def peak_memory(command, **options):
    """Of the command and all its children together, in bytes."""
    process, peak = psutil.Popen(command, **options), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    assert process.returncode == 0
    return peak


@pytest.mark.binder
def test_binder_installs_within_its_memory_and_its_buttons_work(browser, published, tmp_path):
    root, tools = tmp_path / "repository", tmp_path / "environment" / "bin"
    subprocess.run(["git", "clone", "--quiet", BOOK.root, root], check=True)
    subprocess.run([sys.executable, "-m", "venv", tools.parent], check=True)
    install = [tools / "pip", "install", "--quiet", "-r", ".binder/requirements.txt"]
    subprocess.run(install, cwd=root, check=True)
    environment = os.environ | {
        "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
        "RELUPOLY_REPOSITORY": "https://github.com/owner/name",
    }
    peak = peak_memory([root / ".binder/postBuild"], cwd=root, env=environment)
    print(f"postBuild took {peak / 1e6:.0f} MB")
    assert peak < 2e9

    page = (root / "_build/html" / f"{CHAPTER}.html").read_text("utf-8")
    rocket = unquote(re.search(r'mybinder\.org/[^"]*urlpath=([^"]*)', page)[1])
    with jupyter_lab([tools / "jupyter-lab"], root, tmp_path) as address, lab_tab(browser) as tab:
        read_run_and_drag(tab, address(rocket), published())
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=root) == b""
