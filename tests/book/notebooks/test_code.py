"""The code that a reader of each chapter's notebook meets."""

import ast
import subprocess

from ruff import find_ruff_bin

from pages import code_cells, read, stored
from relupoly.explore.marking import FAILED, PASSED
from relupoly_book.execute.page import tags_of
from relupoly_book.notebooks.code import code_to_run, exercises


def undefined_names(*cells):
    ruff = [find_ruff_bin(), "check", "--isolated", "--select=F821", "-q", "-"]
    return subprocess.run(
        ruff, input="\n".join(cells), encoding="utf-8", capture_output=True
    ).stdout


def test_one_cell_names_the_parameters_and_each_has_limits(chapter):
    first, second = code_cells(chapter)[:2]
    assert [cell for cell in code_cells(chapter) if "parameters" in tags_of(cell)] == [first]
    names = [line.targets[0].id for line in ast.parse(first.source).body]
    assert all("  # " in line for line in first.source.splitlines()), "say what each one is"
    assert names and all(f'"{name}", {name}, ' in second.source for name in names)
    later = [node for cell in code_cells(chapter)[1:] for node in ast.parse(cell.source).body]
    targets = [getattr(n, "targets", [getattr(n, "target", ast.Pass())]) for n in later]
    stored = [node for each in targets for target in each for node in ast.walk(target)]
    rebound = {n.id for n in stored if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    assert rebound & set(names) == set()


def test_notebook_has_no_claim(code_page):
    for code in code_to_run(read(code_page)).values():
        assert not any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(code))), code


def test_each_solution_with_code_has_an_exercise_that_needs_no_other(chapter):
    page = read(chapter)
    cells, found = page.notebook.cells, exercises(page)
    assert len(found) == page.path.read_text("utf-8").count("{solution-start}")
    attempts = {index for exercise in found for index in (exercise.starter, exercise.check)}
    body = [code for index, code in code_to_run(page).items() if index not in attempts]
    assert undefined_names(*body) == ""
    for exercise in found:
        for attempt in ([exercise.starter], exercise.solution):
            assert (
                undefined_names(*body, *(cells[i].source for i in [*attempt, exercise.check])) == ""
            )


def test_each_check_fails_the_starter_and_passes_the_solution(site, chapter):
    page = read(chapter)
    steps = list(zip(page.steps, stored().find(page).outputs, strict=True))
    for exercise in exercises(page):
        before, after = (out[-1]["text"] for step, out in steps if step.cell == exercise.check)
        assert before.startswith(FAILED) and "raised" not in before, before
        assert after.strip() == PASSED, after
