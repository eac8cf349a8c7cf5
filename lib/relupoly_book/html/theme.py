"""The scripts and styles of the built site, none of which comes from another host."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from relupoly.explore import assets
from relupoly_book.build import STAMP

# FontAwesome's 1.5 MB script blocks the page, and its CSS font draws the same icons. Preloading
# those fonts fails from file://. The theme's template has no setting for either.
_FONTAWESOME_EXTRAS = re.compile(
    r'<(script src|link rel="preload")[^>]*vendor/fontawesome/[^>]*>(</script>)?'
)

_STATIC = Path(__file__).parent / "static"


def _read(*names: str | Path) -> str:
    return "".join((_STATIC / name).read_text(encoding="utf-8") for name in names)


def _write_assets(app: Sphinx, _: Any) -> None:
    """Once the pages have run, since plain `jupyter-book build` writes into the last good site."""
    Path(app.outdir, STAMP).unlink(missing_ok=True)
    if app.builder.format != "html":
        return
    static = Path(app.outdir) / "_static"
    theme = _read(
        "look.css", "book.css", "questions.css", "formulas.css", "scrolling.css", "print.css"
    )
    static.mkdir(parents=True, exist_ok=True)
    # Their extensions write these last. Pages would name a checksum only if one was left over.
    for path in (*static.glob("mystnb.*.css"), static / "proof.css", static / "exercise.css"):
        path.unlink(missing_ok=True)
    (static / "relupoly.css").write_text(assets.stylesheet() + theme, encoding="utf-8")
    (static / "explorer.js").write_text(assets.page_script(), encoding="utf-8")
    for name in ("icon.svg", "deck.css", "deck.js"):
        (static / name).write_text(_read(name), encoding="utf-8")
    app.add_css_file("relupoly.css", priority=900)

    # What helps a reader to follow a proof: folds, previews, the way back, and copying.
    styles, scripts = (sorted(_STATIC.glob(f"following/*.{kind}")) for kind in ("css", "js"))
    script = f'(() => {{\n"use strict";\n{_read(*scripts)}}})();\n'
    (static / "following.css").write_text(_read(*styles), encoding="utf-8")
    (static / "following.js").write_text(script, encoding="utf-8")
    app.add_css_file("following.css", priority=910)
    app.add_js_file("following.js", loading_method="defer", priority=90)


def _choose_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    # Thebe is off, but its scripts would load, and throw, on every page.
    for files in (context["script_files"], context["css_files"]):
        files[:] = [f for f in files if "thebe" not in f"{f.filename} {f.attributes}".lower()]
    app.add_js_file(None, body=_read("theme.js"), priority=50)
    if '<div class="figure-panels"' in context.get("body", ""):
        app.add_js_file("explorer.js", loading_method="defer", priority=100)


def _keep_punctuation_with_maths(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Browsers would break the line between a formula and the comma after it."""
    for formula in list(doctree.findall(nodes.math)):
        # By position, because docutils takes any two equal pieces of text for the same node.
        parent = formula.parent
        at = parent.index(formula)
        after = parent[at + 1] if at + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (mark := re.match(r"[.,;:?!)]+", after)):
            pair = nodes.inline("", "", formula, nodes.Text(mark[0]), classes=["unbroken"])
            parent[at : at + 2] = [pair, nodes.Text(after[mark.end() :])]


def mended(page: str) -> str:
    """A written page, without what no setting of the theme can take out."""
    head, end, body = page.partition("</head>")
    # Screen readers no longer take this role for an item of its list.
    body = body.replace('role="doc-biblioentry"', 'role="listitem"')
    # This name would be read out in place of the words that the fold shows.
    body = body.replace('<summary aria-label="Toggle hidden content">', "<summary>")
    return _FONTAWESOME_EXTRAS.sub("", head) + end + body


def connect(app: Sphinx) -> None:
    """Register these rules."""
    app.connect("env-updated", _write_assets)
    app.connect("doctree-resolved", _keep_punctuation_with_maths)
    app.connect("html-page-context", _choose_scripts, priority=900)
