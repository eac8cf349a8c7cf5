"""Picking out the code on which other code depends."""

from publish.small import cell, write_page
from relupoly.publish.notebooks.code import code_to_run, needed_for
from relupoly.publish.running.page import Page

EARLIER = """\
from functools import cache
import json
rows = []
unused = 1 / 0

@cache
def scaled(unused):
    assert unused > 0
    return factor * unused

for i in range(3):
    rows.append(i)"""


def test_what_is_needed_runs_alone_and_the_rest_is_left_out():
    later = "total = scaled(sum(rows))"
    needed, names = needed_for([later], [EARLIER, "factor = 10  # later\nprint(factor)"]), {}
    exec("\n".join([*needed, later]), names)
    assert names["total"] == 30 and "json" not in names
    assert needed[1] == "factor = 10  # later" and "assert" not in needed[0]


def test_page_of_the_first_release_keeps_what_its_cells_need_from_a_removed_one(tmp_path):
    removed = cell("best = 2 * x\nassert best == 2\nx = other = 5", "remove-cell")
    path = write_page(tmp_path, "c", cell("x = 1") + removed + cell("best + x"))
    assert list(code_to_run(Page(tmp_path, path)).values()) == ["x = 1", "best = 2 * x", "best + x"]
