"""The site's own pages: their theme, folds, previews, index and slides, and each explorer alone."""

from functools import partial

from sphinx.application import Sphinx

from relupoly_book.execute.outputs import Outputs
from relupoly_book.html import (
    abbreviations,
    book_index,
    folds,
    optional,
    questions,
    setters,
    sharing,
    theme,
    tools,
)
from relupoly_book.html.embeds import write_embeds
from relupoly_book.html.finish import finish


def connect(app: Sphinx, outputs: Outputs) -> None:
    """Register these rules."""
    for module in (theme, abbreviations, folds, optional, questions, sharing, book_index, tools):
        module.connect(app)
    setters.connect(app, outputs)
    app.connect("html-page-context", partial(write_embeds, outputs))
    app.connect("build-finished", partial(finish, outputs), priority=800)
