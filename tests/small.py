"""A small book that has the real one's settings."""

import os
import shutil
import signal
import subprocess
import sys
import time

import forked
from pages import BOOK, source
from relupoly_book import cli

HEADER = source("book/index").partition("# ")[0]

# As where JupyterLab is not installed, nor a parser that comes with it and is slow to import.
QUICK_START = "import sys; sys.modules.update(jupyterlab=None, rfc3987_syntax=None)"
_PROGRAM = f"{QUICK_START}; from relupoly_book.cli import main; sys.exit(main())"


def cell(code, tags=""):
    return f"\n```{{code-cell}} ipython3\n:tags: [{tags}]\n\n{code}\n```\n"


def write_page(root, name, text):
    path = root / "book" / f"{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{HEADER}# Page {name}\n{text}", encoding="utf-8")
    return path


def create(root):
    (root / "book" / "reference").mkdir(parents=True)
    for name in ("_config.yml", "book/reference/references.bib"):
        shutil.copy(BOOK.root / name, root / name)
    contents = "format: jb-book\nroot: book/index\nchapters:\n- glob: book/c*\n"
    (root / "_toc.yml").write_text(contents)
    (root / "book" / "index.md").write_text("# Title\n")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def start(root, *arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    return subprocess.Popen([sys.executable, "-c", _PROGRAM, *arguments], cwd=root, **options)


def _command(arguments, book):
    cli.PACKAGED_BOOK = book or cli.PACKAGED_BOOK
    return cli.main(arguments)


def run(root, *arguments, status=0, env=os.environ, installed_with=None):
    """What the command wrote to standard error, in a process of its own."""
    return forked.call(root, _command, arguments, installed_with, status=status, env=env)


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def hear_ctrl_c():
    """A process started in the background would inherit deafness to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
