"""The directive `question`, plans and the link to the PDF, as the build writes and checks them."""

import json
import os
import re
import sys

import pytest

import small
from pages import BOOK

QUESTION = """
:::{question} q-square
What is $2^2$?

- [ ] $2$, *surely*

  That is the base.
- [x] $4$

  Twice two.
- [ ] Eight

  That is the cube.
:::
"""
SLIPS = {
    ("[x]", "[ ]"): "exactly one option",
    ("[ ] Eight", "[x] Eight"): "exactly one option",
    ("[ ] Eight", "Eight"): "option (c) needs [ ] or [x]",
    ("\n  Twice two.\n", ""): "option (b) needs [ ] or [x] before it, and a paragraph of feedback",
    ("- [ ] Eight\n\n  That is the cube.\n", ""): "three or four options",
    ("What is $2^2$?", ""): "a question is some text",
}
PLAN = """
:::{table}
:class: plan
:name: talk

| minutes | what |
|---|---|
| 5 | {numref}`q-square` |
:::
"""

# In place of TeX.
TOOLS = {"latexmk": "echo typeset > book.pdf", "xelatex": "", "rsvg-convert": ""}


def test_every_chapter_asks_three_questions_outside_its_folds(site):
    for page in (page for page in BOOK.pages() if page.startswith("book/part")):
        text = (site / f"{page}.html").read_text("utf-8")
        starts = [found.start() for found in re.finditer('class="admonition question"', text)]
        assert len(starts) >= 3, page
        assert all(text.count("<details", 0, at) == text.count("</details", 0, at) for at in starts)


def test_question_reaches_the_notebook_and_a_plan_and_each_slip_fails_the_build(tmp_path):
    small.create(tmp_path)
    small.edit(tmp_path / "_toc.yml", "chapters:", "options: {numbered: 1}\nchapters:")
    page, guide = small.write_page(tmp_path, "c1", QUESTION), small.write_page(tmp_path, "c2", PLAN)
    small.run(tmp_path, "build")
    site = tmp_path / "_build/html"
    cells = json.loads((site / "_sources/book/c1.ipynb").read_bytes())["cells"]
    text = "".join("".join(cell["source"]) for cell in cells).replace("\n>", "\n")
    assert "**Question 1.1**" in text
    option = r"(\(\w\) .*)\s*<details>\s*<summary>.*\s*\*\*(.*?)\*\* (.*?)\s*</details>"
    assert re.findall("<summary>(.*)</summary>", text) == [f"Choose ({each})" for each in "abc"]
    assert re.findall(option, text) == [
        ("(a) $2$, *surely*", "Not so.", "That is the base."),
        ("(b) $4$", "Right.", "Twice two."),
        ("(c) Eight", "Not so.", "That is the cube."),
    ]
    assert "Twice two" in (site / "slides/book/c2/talk.html").read_text("utf-8")
    assert "Twice two" not in (site / "_static/search-index.js").read_text("utf-8")

    slips = (QUESTION.replace(*slip).replace("q-square", f"q-{i}") for i, slip in enumerate(SLIPS))
    small.edit(page, QUESTION, QUESTION + "".join(slips))
    small.edit(guide, "| 5 |", "| a few |")
    small.edit(guide, ":name: talk\n", "")
    errors = small.run(tmp_path, "build", status=1)
    assert [words for words in SLIPS.values() if words not in errors] == []
    assert len(re.findall(r"c1\.md:\d+: ERROR", errors)) == len(SLIPS)
    assert "starts with its minutes, and not with 'a few'" in errors
    assert "a plan needs a name" in errors


@pytest.mark.skipif(sys.platform == "win32", reason="the tools are shell scripts")
def test_site_offers_the_pdf_only_while_it_is_current(tmp_path):
    root, site = tmp_path / "copy", tmp_path / "copy/_build/html"
    small.create(root)
    page = small.write_page(root, "c1", QUESTION)
    for name, command in TOOLS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{command}\n")
        (tmp_path / name).chmod(0o755)

    def offers():
        small.run(root, "build")
        pages = [(site / f"book/{name}.html").read_text("utf-8") for name in ("index", "c1")]
        return [(site / "book.pdf").exists(), *('href="../book.pdf"' in each for each in pages)]

    small.run(root, "pdf", env=os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"})
    asked, _, back = (
        (root / "_build/print/_build/latex/book.tex").read_text("utf-8").partition("Answers and")
    )
    assert "Eight" in asked and "Twice two" not in asked
    assert re.search(r"Question 1\}: \(b\)\.\}%\nTwice two", back)
    assert offers() == [True] * 3
    small.edit(page, "Twice two", "Two twos")
    assert offers() == [False] * 3
