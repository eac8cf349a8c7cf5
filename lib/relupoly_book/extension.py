"""The Sphinx extension that _config.yml loads."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from relupoly_book import (
    execute,
    formulas,
    html,
    lock,
    notebooks,
    pdf,
    search,
    shortcuts,
    stepwise,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx's entry point."""
    for part in (lock, stepwise, shortcuts, formulas, search):
        part.connect(app)
    outputs = execute.connect(app)
    for product in (notebooks, html, pdf):
        product.connect(app, outputs)
    return {"parallel_read_safe": False, "parallel_write_safe": False}
