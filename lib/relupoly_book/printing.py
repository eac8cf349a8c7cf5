"""Running TeX on what the `pdf` package writes."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from relupoly_book.book import Book, BookError
from relupoly_book.build import build_latex

_TOOLS = ("xelatex", "latexmk", "rsvg-convert")
_ADVICE = (
    "On Debian or Ubuntu: apt-get install texlive-xetex texlive-fonts-recommended latexmk "
    "fonts-freefont-otf tex-gyre fonts-texgyre librsvg2-bin. "
    "Elsewhere, install TeX Live and librsvg."
)


def build_pdf(book: Book, pages: Sequence[str] = (), *, jobs: int = 0) -> Path:
    """Typeset what `build_latex` writes, and return the PDF's path."""
    from relupoly_book.lock import building

    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        raise BookError(f"the PDF needs {', '.join(missing)}. {_ADVICE}")
    command = ["latexmk", "-pdf", "-dvi-", "-ps-", "-interaction=nonstopmode", "-halt-on-error"]
    with building(book.root):
        folder = build_latex(book, pages, jobs=jobs)
        # With -g it tries again after a failure, which a new TeX package may have mended.
        run = subprocess.run([*command, "-g", "book.tex"], cwd=folder, capture_output=True)
        log = folder / "book.log"
        lines = log.read_text("utf-8", errors="replace").splitlines() if log.exists() else []
        # TeX only remarks on a character that its font lacks, and prints nothing in its place.
        faults = sorted({each for each in lines if each.startswith(("!", "Missing character"))})
        if run.returncode or faults:
            (folder / "book.pdf").unlink(missing_ok=True)  # or the site would offer it
            raise BookError("\n".join([f"TeX failed; see {log}", *faults, _ADVICE]))
        return Path(shutil.copyfile(folder / "book.pdf", book.root / "_build" / "book.pdf"))
