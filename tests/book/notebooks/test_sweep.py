"""Each chapter's notebook, with each parameter halved, doubled, and at both of its limits."""

import ast
import re
import warnings
from collections import Counter

import pytest

import relupoly.explore
from pages import read
from relupoly.explore import Explorer, Figure, Lab, Table
from relupoly.explore.marking import FAILED, PASSED
from relupoly_book.kernel_side.frames import _frames, _states
from relupoly_book.notebooks.code import code_to_run, exercises

pytestmark = pytest.mark.sweep


def show(result):
    if isinstance(result, Explorer):
        scene = result._scene(live=True)
        # A lab may refuse a state, though never its opening one.
        taken = [frame["state"] for frame in _frames(result)] if isinstance(result, Lab) else None
        assert taken is None or taken[0] == _states(result)[0]
        for state in taken or _states(result):
            drawn = [layer.at(state) for layer in scene.layers]
            marks = [frame for frame in drawn if frame.startswith(("M", "data:"))]
            assert marks, f"{result!r} is empty at {state}"
            assert "nan" not in {frame.lower() for frame in drawn}, f"{result!r} at {state}"
            for preset in scene.presets:
                preset.apply(state)
    elif isinstance(result, Figure):
        result._repr_html_()
    elif isinstance(result, Table):
        assert not re.search(r"\bnan\b", repr(result), re.IGNORECASE), result


def run_cell(code, names):
    tree = ast.parse(code)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), names)
    if last:
        show(eval(compile(ast.Expression(last.value), "cell", "eval"), names))


def run_notebook(page, changes, capsys):
    """Run All. Then paste in each solution, and run its check."""
    names, cells = {"__name__": "__main__"}, page.notebook.cells
    parameters, *others = code_to_run(page).values()
    run_cell(parameters, names)
    names |= changes
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for code in others:
            run_cell(code, names)
        assert capsys.readouterr().out.count(FAILED) == len(exercises(page))
        for exercise in exercises(page):
            for index in (*exercise.solution, exercise.check):
                run_cell(cells[index].source, names)
            assert capsys.readouterr().out.splitlines()[-1] == PASSED


def parameters_of(page, monkeypatch):
    """For each name, its value and its limits."""
    found, names = {}, {}
    with monkeypatch.context() as patch:
        patch.setattr(relupoly.explore, "require", lambda n, *about, **_: found.update({n: about}))
        for code in list(code_to_run(page).values())[:2]:
            run_cell(code, names)
    return found


def test_notebook_survives_changes(chapter, subtests, capsys, monkeypatch):
    page, refusals = read(chapter), Counter()
    for name, (value, low, high) in parameters_of(page, monkeypatch).items():
        half = value // 2 if isinstance(value, int) else value / 2
        for changed in dict.fromkeys([half, 2 * value, low, high]):
            with subtests.test(f"{name} = {changed}"):
                if low <= changed <= high:
                    run_notebook(page, {name: changed}, capsys)
                    continue
                refusals[name] += 1
                with pytest.raises(ValueError, match=f"^{name} = {changed!r} will not work"):
                    run_notebook(page, {name: changed}, capsys)
    assert [name for name, count in refusals.items() if count > 1] == [], "it can hardly change"
