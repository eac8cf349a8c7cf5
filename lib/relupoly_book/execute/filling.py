"""Handing myst-nb each page as a notebook that has been run, and the values of its expressions."""

import json
import re
from collections import defaultdict, deque
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective, SphinxRole

from relupoly.explore.parts import PARTS_TYPE
from relupoly_book.execute.outputs import Outputs
from relupoly_book.execute.page import tags_of

# The typeset text has this before each code cell of its source, even one that the site leaves out.
CELL_MARK = re.compile(r"<!--cell (\d+)-->\n?")

_NOT_ON_THE_SITE = {"parameters", "notebook-only", "imports", "helper", "starter", "check"}
_LANGUAGE = {"name": "python", "pygments_lexer": "ipython3"}


def _without_parts(output: dict[str, Any]) -> dict[str, Any]:
    """myst-nb warns of any kind of data that it does not know."""
    if PARTS_TYPE not in output.get("data", {}):
        return output
    return output | {"data": {k: v for k, v in output["data"].items() if k != PARTS_TYPE}}


def _with_outputs(cell: dict[str, Any], outputs: list[dict[str, Any]]) -> dict[str, Any]:
    """myst-nb would read Markdown in an output as CommonMark, which has no formulas."""
    metadata = dict(cell["metadata"])
    if any(each.get("data", {}).get("text/markdown", "").count("$") > 1 for each in outputs):
        metadata["mystnb"] = {"markdown_format": "myst", **metadata.get("mystnb", {})}
    return {**cell, "metadata": metadata, "outputs": list(map(_without_parts, outputs))}


def fill(outputs: Outputs, app: Sphinx, name: str, source: list[str]) -> None:
    """Sphinx calls this with the text of each page, which it lets us replace."""
    if name not in outputs.pages:
        return
    page, shown = outputs.pages[name], outputs.of_cells(name)
    values = app.env.temp_data["relupoly_values"] = defaultdict(deque)
    for step, results in zip(page.steps, outputs.of_steps(name), strict=True):
        if step.cell is None:
            values[step.code].append([each["data"] for each in results if "data" in each])
    cells, origins = list[dict[str, Any]](), []
    for index, cell in enumerate(page.notebook.cells):
        if cell.cell_type == "code":
            cells.append(
                {"cell_type": "markdown", "metadata": {}, "source": f"<!--cell {index}-->"}
            )
            origins.append(index)
        if not tags_of(cell) & _NOT_ON_THE_SITE:
            cells.append(_with_outputs(cell, shown[index]) if index in shown else cell)
            origins.append(index)
    metadata = {**page.notebook.metadata, "language_info": _LANGUAGE}
    if starts := metadata.get("source_map"):
        metadata["source_map"] = [starts[index] for index in origins]
    cells = [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(cells)]
    notebook = {**page.notebook, "nbformat_minor": 5, "metadata": metadata, "cells": cells}
    source[0] = json.dumps(notebook, default=str)  # a header may hold a date


def _node(data: dict[str, Any], *, inline: bool) -> nodes.Element:
    """One value, with the classes that myst-nb gives to a cell's output."""
    if markup := data.get("text/html") or data.get("image/svg+xml"):
        return nodes.raw("", markup, format="html", classes=["output", "text_html"])
    if picture := data.get("image/png"):
        return nodes.image(uri=f"data:image/png;base64,{picture.strip()}")
    if formula := data.get("text/latex", "").strip().strip("$"):
        if inline:
            return nodes.math(formula, formula)
        return nodes.math_block(formula, formula, nowrap=False, number=None)
    text, classes = data.get("text/markdown") or data["text/plain"], ["output", "text_plain"]
    if not inline:
        return nodes.literal_block(text, text, language="none", classes=classes)
    return nodes.inline(text, re.sub(r"""\A(['"])(.*)\1\Z""", r"\2", text), classes=classes)


def _value(
    code: str, env: BuildEnvironment, reporter: Any, line: int, *, inline: bool
) -> list[nodes.Node]:
    values = env.temp_data.get("relupoly_values", {}).get(code)
    if not values:
        message = f"the expression {code} stands where the build does not look for one"
        return [reporter.warning(message, line=line)]
    # The last one stays, because some directives parse their title twice.
    return [_node(d, inline=inline) for d in (values.popleft() if len(values) > 1 else values[0])]


class EvalRole(SphinxRole):
    """myst-nb's own would need a living kernel."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return _value(self.text, self.env, self.inliner.reporter, self.lineno, inline=True), []


class EvalDirective(SphinxDirective):
    """The same, as a block."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        reporter = self.state.document.reporter
        return _value(self.arguments[0], self.env, reporter, self.lineno, inline=False)
