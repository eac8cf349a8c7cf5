"""A name of its own for each figure of a notebook, where one kernel holds them all at once."""

import ast
from collections.abc import Iterable
from itertools import islice


def _uses(code: str, name: str) -> list[ast.Name]:
    """In the order of the text."""
    found = (n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Name) and n.id == name)
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def _is_local(name: str, code: str, later: Iterable[str]) -> bool:
    """Whether this cell sets the name before using it, and so does the next that mentions it."""
    firsts = (uses[0] for cell in (code, *later) if (uses := _uses(cell, name)))
    return all(isinstance(use.ctx, ast.Store) for use in islice(firsts, 2))


def with_name(code: str, name: str, later: Iterable[str]) -> str:
    """A cell that ends by showing a figure, changed so that the figure has this name.

    The source's name for it goes where it can: left behind, it would save some other figure.
    """
    try:
        last = ast.parse(code).body[-1]
        if not isinstance(last, ast.Expr):
            return code
        old = last.value.id if isinstance(last.value, ast.Name) else ""
        is_local = bool(old) and _is_local(old, code, later)
    except SyntaxError:
        return code  # IPython's own syntax
    lines = code.encode().splitlines()  # the tree counts columns in bytes
    places: list[ast.Name | ast.Expr] = [*_uses(code, old)] if is_local else [last]
    for node in reversed(places):
        line, start = lines[node.lineno - 1], node.col_offset
        new, end = (name, start + len(old.encode())) if is_local else (f"{name} = ", start)
        lines[node.lineno - 1] = line[:start] + new.encode() + line[end:]
    return b"\n".join(lines).decode() + ("" if is_local else f"\n{name}")
