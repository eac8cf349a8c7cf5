"""A table with much text gets the width of the page, and may run on to the next."""

import re
from itertools import zip_longest

from docutils import nodes

_LINE = 75  # characters that fit across a table
_KEPT_WHOLE = 12  # lines
_NARROWEST = 0.14  # of the page, which holds a heading of one word


def _length(cell: nodes.Element) -> int:
    """Roughly as printed: a command of TeX makes one character."""
    return len(re.sub(r"[{}^_]", "", re.sub(r"\\[a-zA-Z]+ ?", "x", cell.astext())))


def fit(document: nodes.document) -> None:
    """Share each wide table's width among its columns, unless its author has."""
    for table in document.findall(nodes.table):
        rows = [[_length(cell) for cell in row] for row in table.findall(nodes.row)]
        columns = list(zip_longest(*rows, fillvalue=0))
        is_wide = sum(max(lengths[1:], default=0) for lengths in columns) > _LINE
        if len(rows) * (2 if is_wide else 1) > _KEPT_WHOLE:
            table["classes"].append("longtable")
        elif not is_wide:
            continue  # TeX measures its columns
        if "colwidths-given" not in table["classes"]:
            table["classes"].append("colwidths-given")
            # Less than in proportion, since a column of prose wraps and one of symbols cannot.
            widths = [round((max(each) + sum(each) / len(rows)) ** 0.7) + 2 for each in columns]
            least = round(_NARROWEST * sum(widths))
            for column, width in zip(table.findall(nodes.colspec), widths, strict=False):
                column["colwidth"] = max(width, least)
