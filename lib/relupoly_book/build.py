"""Building beside the last good result, from what Sphinx kept of it, and then taking its place."""

import gc
import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from relupoly_book import fingerprints
from relupoly_book.book import Book, BookError
from relupoly_book.repository import find_repository, published_address

# In a finished result: one line for its pages, and one for everything else that it was made from.
STAMP = ".relupoly-fingerprint"
# Beside Sphinx's doctrees: the state of each other file that a page read.
INPUTS = "inputs.json"

_LATEX = "_build/print/_build/latex"

# With all that these depend on. Test tools and JupyterLab change nothing in a site.
_PACKAGES = (
    *fingerprints.COMPUTING_PACKAGES,
    "jupyter-book",
    "sphinx-proof",
    "sphinx-exercise",
    "math-core",
    "ziamath",
    "font-source-serif-pro",
    "uharfbuzz",
    "markdownify",
)

# What takes longest to import.
_TOOLS = (
    "jupyter_book.sphinx",
    "myst_nb.sphinx_ext",
    "sphinx_book_theme",
    "sphinx_design.extension",
    "sphinx_external_toc.events",
    "sphinxcontrib.bibtex.domain",
)

_MIXED_ADVICE = (
    "The book is built in spite of those warnings, since some of your files are older than ours. "
    "A reference to something that they lack is shown as plain text."
)


def build_site(book: Book, *, force: bool = False, jobs: int = 0) -> Path:
    """Bring the site up to date, running every page if forced, and return its folder.

    It offers the PDF if that was made from the book as it is now.
    """
    return _build(book, book.site, (), force, jobs)


def build_draft(book: Book, pages: Sequence[str], *, force: bool = False, jobs: int = 0) -> Path:
    """Build a site for which no pages but these are run, and return its folder."""
    return _build(book, book.root / "_build/draft/_build/html", pages, force, jobs)


def build_what_can_be(book: Book) -> Path:
    """A site from the cache alone, made in spite of warnings."""
    return _build(book, book.root / "_build/partial/html", ["no page"], False, 0, strict=False)


def build_latex(book: Book, pages: Sequence[str] = (), *, jobs: int = 0) -> Path:
    """Write the book for TeX, running no pages but these if any are given."""
    return _build(book, book.root / _LATEX, pages, False, jobs)


def _memory(target: Path) -> Path:
    """Where Sphinx's own files wait between builds."""
    return target.with_name(f"{target.name}.memory")


def inputs_of(target: Path) -> dict[str, str]:
    """The files besides the book's own that this result was made from, and their states then."""
    try:
        return json.loads((_memory(target) / ".doctrees" / INPUTS).read_bytes())
    except (OSError, ValueError):
        return {}


def _stamp_of(folder: Path) -> list[str]:
    stamp = folder / STAMP
    return stamp.read_text("utf-8", errors="replace").split("\n") if stamp.is_file() else []


def _sources(book: Book) -> tuple[list[Path], list[Path]]:
    """The pages, and the files after a change to which Sphinx starts afresh."""
    pages = [path for path in book.files() if path.suffix == ".md"]
    return pages, [path for path in book.files() if path.suffix != ".md"]


def fingerprint(book: Book, *options: object) -> list[str]:
    """The two lines of the stamp that a build would write now."""
    pages, others = _sources(book)
    basis = (
        fingerprints.files_digest(book.root, others),
        fingerprints.files_digest(fingerprints.LIBRARY, fingerprints.library_files()),
        fingerprints.versions(_PACKAGES),
        (find_repository(book.root), published_address(book.root)),
        (book.pages(), book.older, options),
    )
    return [fingerprints.files_digest(book.root, pages), fingerprints.digest(basis)]


def _current_pdf(book: Book, stamp: list[str]) -> str:
    """The path of a PDF that has this stamp, or nothing."""
    folder = book.root / _LATEX
    is_there = (folder / "book.pdf").is_file() and _stamp_of(folder) == stamp
    is_current = is_there and fingerprints.are_unchanged(book.root, inputs_of(folder))
    return str(folder / "book.pdf") * is_current


def _build(
    book: Book, target: Path, pages: Sequence[str], force: bool, jobs: int, strict: bool = True
) -> Path:
    """The target is replaced only by a whole and faultless result, so a fault is met again."""
    from relupoly_book.lock import building

    staging, memory = book.root / "_build" / "staging", _memory(target)
    output = staging / target.name
    try:
        with building(book.root):
            own_pages, others = _sources(book)
            watched = (own_pages, [*others, *fingerprints.library_files()])
            saved = list(map(fingerprints.times_saved, watched))
            wanted, old = fingerprint(book, sorted(pages)), _stamp_of(target)
            pdf = _current_pdf(book, wanted) if target == book.site else ""
            wanted[1] += " with the PDF" * bool(pdf)
            is_remembered = not force and old[1:] == wanted[1:] and old == _stamp_of(memory)
            is_current = is_remembered and old == wanted
            if is_current and fingerprints.are_unchanged(book.root, inputs_of(target)):
                return target

            shutil.rmtree(staging, ignore_errors=True)
            if is_remembered and target.name == "html":  # TeX's one file is written whole
                shutil.copytree(memory, staging)
                shutil.copytree(target, output)
            _run_sphinx(book, output, strict, pages=list(pages), force=force, jobs=jobs, pdf=pdf)

            # What was saved during the build may or may not be in the result.
            now = map(fingerprints.times_saved, watched)
            lines = [line * (a == b) for line, a, b in zip(wanted, saved, now, strict=True)]
            for folder in (staging, output):
                (folder / STAMP).write_text("\n".join(lines), "utf-8")
            shutil.rmtree(memory, ignore_errors=True)
            _swap(output, target, staging / "replaced")
            staging.rename(memory)
    except OSError as error:
        raise BookError(f"cannot build in {book.root}: {error}") from None
    return target


def _swap(new: Path, target: Path, aside: Path) -> None:
    """Put a folder in place of another, which comes back if that is interrupted."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        if target.exists():
            target.rename(aside)
        new.rename(target)
    finally:
        if aside.exists() and not target.exists():
            aside.rename(target)
    shutil.rmtree(aside, ignore_errors=True)


def load_tools() -> None:
    """Import what a build needs, which a waiting process can do beforehand."""
    gc.disable()  # Sphinx keeps most of what it makes, and searching it takes much of its time
    # JupyterLab brings this parser of addresses, on which jsonschema would spend a second in vain.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from sphinx.application import builtin_extensions

    for name in (*builtin_extensions, *_TOOLS, "relupoly_book.extension"):
        __import__(name)
    import nbformat
    import soupsieve
    from pygments.lexers import get_lexer_by_name

    # Each compiles a grammar at its first use.
    nbformat.v4.new_notebook(), soupsieve.compile("a > b.c[d]:not(e)"), get_lexer_by_name("python")


def _run_sphinx(book: Book, output: Path, strict: bool, **options: object) -> None:
    """In this process, since a child would go on writing after its parent was killed."""
    import yaml

    options |= {"older": list(book.older), "set_aside": list(book.set_aside)}
    options["stepwise"] = output.name == "html"
    settings = {f"relupoly_{name}": value for name, value in options.items()}
    settings["external_toc_path"] = (book.root / "_toc.yml").as_posix()
    settings["latex_individualpages"] = False
    try:
        load_tools()
        from jupyter_book.sphinx import build_sphinx

        result = build_sphinx(
            book.root,
            output,
            builder=output.name,
            path_config=book.settings,
            noconfig=True,
            confoverrides=settings,
            quiet=True,
            warningiserror=True,
            keep_going=True,
        )
    except yaml.YAMLError as error:
        raise BookError(f"_config.yml cannot be read: {error}") from None
    finally:
        gc.freeze()
        gc.enable()
    if isinstance(result, KeyboardInterrupt):
        raise result
    if isinstance(result, Exception) or (result and strict and not book.older):
        raise BookError("the build failed; the cause is above. What was built before is kept")
    if result and book.older:
        print(_MIXED_ADVICE, file=sys.stderr)
