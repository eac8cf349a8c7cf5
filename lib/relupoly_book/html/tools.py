"""What a page offers besides its text: its slides, opening its folds, and the book as a PDF."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from relupoly_book.html import decks

PDF = "book.pdf"

_UNFOLD = '<button type="button" class="unfold">Open all folds</button>'


def _row(*tools: str) -> str:
    return f'<div class="page-tools">{"".join(tools)}</div>' * any(tools)


def _add(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    if tree is None or app.builder.name != "html":
        return

    def link(path: str, words: str) -> str:
        return f'<a href="{context["pathto"](path, 1)}">{words}</a>'

    body, has_pdf = context["body"], bool(app.config.relupoly_pdf)
    tools = _row(
        link(decks.address(page), "Present this chapter") * (decks.SUMMARY in body),
        link(PDF, "The whole book as a PDF") * (has_pdf and page == app.config.root_doc),
        _UNFOLD * ('<details class="fold' in body),
    )
    for plan in reversed(list(decks.PLAN.finditer(body))):
        at = body.rindex("<div", 0, plan.start())  # in which the table scrolls
        body = body[:at] + _row(link(decks.address(page, plan[1]), "Present this plan")) + body[at:]
    context["body"] = body.replace("</h1>", f"</h1>{tools}", 1)

    for menu in (each for each in context.get("header_buttons", ()) if "buttons" in each):
        for button in [each for each in menu["buttons"] if each["label"] == "download-pdf-button"]:
            button |= {"text": "Print", "tooltip": "Print this page", "icon": "fas fa-print"}
            whole = {"type": "link", "url": context["pathto"](PDF, 1), "text": "Whole book"}
            whole |= {"icon": "fas fa-file-pdf", "tooltip": "As a PDF", "label": "whole-book"}
            menu["buttons"] += [whole] * has_pdf


def _copy_pdf(app: Sphinx, error: Exception | None) -> None:
    if app.config.relupoly_pdf and not error:
        shutil.copyfile(app.config.relupoly_pdf, Path(app.outdir, PDF))


def connect(app: Sphinx) -> None:
    """Register these, after the notebooks have taken their text and the theme has made its menu."""
    app.add_config_value("relupoly_pdf", "", "")
    app.connect("html-page-context", _add, priority=600)
    app.connect("build-finished", _copy_pdf)
