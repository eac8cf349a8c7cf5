"""The last passes over the written pages, in order."""

from pathlib import Path

from sphinx.application import Sphinx

from relupoly_book.execute.outputs import Outputs
from relupoly_book.fingerprints import state_of
from relupoly_book.html import decks, fonts, previews, reader_mode, theme
from relupoly_book.stepwise import remembered


def finish(outputs: Outputs, app: Sphinx, error: Exception | None) -> None:
    """Pages from an earlier build may pass through again, so no pass may change its own result."""
    if error or app.builder.format != "html":
        return
    site = Path(app.outdir)
    files = [p for p in site.rglob("*.html") if not p.is_relative_to(site / decks.FOLDER)]
    written = {p.relative_to(site).as_posix(): p.read_text("utf-8") for p in files}

    finished, pages = remembered(app, "finished"), dict(written)
    for path, text in written.items():
        if finished.get(path) != state_of(site / path):
            pages[path] = reader_mode.kept_whole(theme.mended(text))
    if app.builder.name == "html":
        own = previews.write_previews(app, outputs, pages)
        decks.write_decks(site, own)
        pages |= own
    for path, text in pages.items():
        if text != written[path]:
            (site / path).write_text(text, "utf-8")
        finished[path] = state_of(site / path)

    characters, last = fonts.characters_of(pages.values()), remembered(app, "fonts")
    if characters != last.get("characters"):
        fonts.write_fonts(site / "_static" / "fonts", characters)
        last["characters"] = characters
