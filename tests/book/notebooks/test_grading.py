"""A problem set through the real nbgrader, by the commands of the page on marking."""

import copy
import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from pages import BOOK, read, source
from relupoly_book.book import BookError
from relupoly_book.notebooks.chapter import code_cell
from relupoly_book.notebooks.code import exercises
from relupoly_book.notebooks.problems import _graded

RELUS, CLIPPED = "ex-four-relus", "ex-clipped-polynomial"

# Right, though it divides by zero on the way, and so warns.
WARNS = """
def four_relus(u, a, b):
    return u * np.clip(b * (1 - a / np.abs(u)) / (b - a), 0, 1)
"""
HARD_THRESHOLD = """
def four_relus(u, a, b):
    return u * (np.abs(u) > a)
"""
EXITS = """
import sys
def clipped(f):
    sys.exit(0)
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", source("book/reference/marking"), re.DOTALL)


def part(notebook, label, name):
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells]
    if name == "starter":
        return notebook.cells[ids.index(f"{label}-set-up") + 1]
    return notebook.cells[ids.index(f"{label}-{name}")]


def starters(notebook):
    return [cell for cell in notebook.cells if "starter" in cell.metadata.get("tags", ())]


def hand_ins(released):
    solutions = {
        page.notebook.cells[each.starter].source: [page.notebook.cells[i] for i in each.solution]
        for page in map(read, BOOK.pages())
        for each in exercises(page)
    }
    right = copy.deepcopy(released)
    for cell in starters(right):
        cell.source = "\n".join(each.source for each in solutions[cell.source])
    wrong, edited, empty = map(copy.deepcopy, (right, right, released))

    part(right, RELUS, "starter").source += WARNS
    part(right, "ex-welch", "answer").source = "By the Cauchy–Schwarz inequality."
    for name in ("set-up", "check"):
        right.cells.remove(part(right, CLIPPED, name))

    part(wrong, RELUS, "starter").source += HARD_THRESHOLD

    part(edited, RELUS, "starter").source += HARD_THRESHOLD
    part(edited, RELUS, "check").source = "print('Correct.')"
    part(edited, RELUS, "check").metadata.tags.append("skip-execution")
    part(edited, CLIPPED, "starter").source += EXITS
    edited.cells.remove(part(edited, CLIPPED, "check"))

    part(empty, CLIPPED, "check").source = ""
    return {"right": right, "wrong": wrong, "empty": empty, "edited": edited}


def test_lecturer_gets_marks_from_the_set_as_the_site_offers_it(site, tmp_path):
    """One test, since most of its time goes to starting nbgrader and the kernels."""
    from nbgrader.api import Gradebook  # slow, and no other test needs it

    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(tmp_path / name) for name in folders}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment["OPENBLAS_NUM_THREADS"] = "1"
    offered = site / "_sources/book/problem-sets/set-1.ipynb"
    shutil.copy(offered, tmp_path)
    (settings,), (release, mark) = blocks("python"), blocks("sh")
    (tmp_path / "nbgrader_config.py").write_text(settings)

    subprocess.run(["sh", "-ec", release], cwd=tmp_path, env=environment, check=True)
    released = nbformat.read(tmp_path / "release/set-1/set-1.ipynb", 4)
    assert starters(released) == starters(nbformat.read(offered, 4)) != []
    assert "raises-exception" in part(released, RELUS, "check").metadata.tags

    notebooks = hand_ins(released)
    for student, notebook in notebooks.items():
        (folder := tmp_path / "submitted" / student / "set-1").mkdir(parents=True)
        nbformat.write(notebook, folder / "set-1.ipynb")
    subprocess.run(["sh", "-ec", mark], cwd=tmp_path, env=environment, check=True)

    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        grades = [
            (student, grade.name, grade.auto_score, grade.max_score)
            for student in notebooks
            for grade in book.find_submission_notebook("set-1", "set-1", student).grades
        ]
    checks = {name.removesuffix("-check") for _, name, _, _ in grades if name.endswith("-check")}
    lost = {"right": set(), "wrong": {RELUS}, "empty": checks, "edited": {RELUS, CLIPPED}}
    assert {(who, name): score for who, name, score, _ in grades if name.endswith("-check")} == {
        (who, f"{label}-check"): 0 if label in lost[who] else 2 for who in lost for label in checks
    }
    by_hand = [(who, name, most) for who, name, score, most in grades if score is None]
    assert ("right", "ex-welch-answer", 4) in by_hand
    assert not any(who == "empty" for who, _, _ in by_hand)

    count = sum(cell.id.startswith("ex-") for cell in released.cells)
    with (tmp_path / "grades.csv").open() as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert {who: (float(row["score"]), float(row["max_score"])) for who, row in rows.items()} == {
        who: (2 * len(checks - lost[who]), 4 * count) for who in lost
    }

    def shown(student, label):
        marked = nbformat.read(tmp_path / "autograded" / student / "set-1/set-1.ipynb", 4)
        outputs = part(marked, label, "check").outputs
        return "".join(output.get("text") or "\n".join(output.traceback) for output in outputs)

    assert re.search(r"RuntimeWarning.*Correct\.\n$", shown("right", RELUS), re.DOTALL)
    for student in ("wrong", "edited"):
        assert re.fullmatch(r"Not yet\. .* is 0\.3, and should be 0\.2\. .*", shown(student, RELUS))
    assert shown("edited", CLIPPED).startswith("Not yet. Checking your code raised SystemExit")
    assert all(" ..." in shown("empty", label) for label in (RELUS, CLIPPED))


def test_check_that_could_not_fail_is_kept_out_of_a_set():
    with pytest.raises(BookError, match="ex-sum needs `with Check"):
        _graded(code_cell("print(total == 3)", {"check"}), "ex-sum")
