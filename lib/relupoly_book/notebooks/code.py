"""Which of a page's code a reader runs."""

import ast
import symtable
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from relupoly_book.execute.page import Page, tags_of, without_claims

_CHANGES_IN_PLACE = ("append", "extend", "update", "add")


@dataclass
class Exercise:
    """The indices of a keyboard exercise's cells."""

    starter: int
    check: int | None = None
    solution: list[int] = field(default_factory=list)


@cache
def _parse(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except SyntaxError:
        return []  # IPython's own syntax


@cache  # each exercise of a chapter asks about the same statements
def _names(*statements: ast.stmt) -> tuple[set[str], set[str]]:
    """The global names that these statements read, and those that they set or change."""
    module = ast.Module(list(statements), [])
    top = symtable.symtable(ast.unparse(module), "cell", "exec")
    bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    read, tables = set[str](), [top]
    for table in tables:
        read |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
        tables += table.get_children()
    for node in ast.walk(module):
        match node:
            case ast.Subscript(ast.Name(name), _, ast.Store()) if name in read:
                bound.add(name)
            case ast.Attribute(ast.Name(name), method) if method in _CHANGES_IN_PLACE:
                bound |= {name} & read
    return read, bound


def needed_for(later: Iterable[str], earlier: list[str], given: Iterable[str] = ()) -> list[str]:
    """Of each earlier cell, the statements on which the later cells depend.

    Whatever only sets names that the `given` cells set is left out.
    """
    wanted = _names(*(statement for code in later for statement in _parse(code)))[0]
    at_hand = _names(*(statement for code in given for statement in _parse(code)))[1]
    cells = [_parse(code) for code in earlier]
    waiting = {statement: _names(statement) for cell in cells for statement in cell}
    while found := [s for s, (_, bound) in waiting.items() if bound & (wanted - at_hand)]:
        wanted = wanted.union(*(waiting.pop(statement)[0] for statement in found))

    def text(code: str, statement: ast.stmt) -> str:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        lines = "\n".join(code.splitlines()[first - 1 : statement.end_lineno])
        return f"\n{lines}\n" if isinstance(statement, ast.FunctionDef) else lines

    return [
        "\n".join(text(code, s) for s in cell if s not in waiting).strip("\n")
        for code, cell in zip(earlier, cells, strict=True)
    ]


def exercises(page: Page) -> list[Exercise]:
    """In the order of the page."""
    found: list[Exercise] = []
    for index, cell in enumerate(page.notebook.cells):
        if "starter" in tags_of(cell):
            found.append(Exercise(index))
        elif "check" in tags_of(cell) and found:
            found[-1].check = index
        elif index in page.solutions and found and "remove-cell" not in tags_of(cell):
            found[-1].solution.append(index)
    return found


def code_to_run(page: Page) -> dict[int, str]:
    """The code cells of the reader's notebook, by their index in the page.

    Solutions are only shown there, since running one would replace the reader's own attempt.
    A page with parameters promises to need none of its removed cells. Any other keeps them,
    without their claims.
    """
    cells, code = page.notebook.cells, {}
    has_parameters = any("parameters" in tags_of(cell) for cell in cells)
    for index, cell in enumerate(cells):
        if cell.cell_type != "code" or index in page.solutions:
            continue
        if "remove-cell" not in tags_of(cell):
            code[index] = cell.source
        elif not has_parameters:
            code[index] = without_claims(cell.source)
    return {index: text for index, text in code.items() if text.strip()}
