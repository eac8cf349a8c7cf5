"""Building a copy of the book: from nothing, and after an edit to its prose."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

from benchmarks.report import Result, cores, duration
from pages import BOOK, RELUPOLY


def _two_cores():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def _build(root, *options):
    """The seconds taken, and the number of pages that were run."""
    pin = _two_cores if hasattr(os, "sched_setaffinity") else None
    start = time.perf_counter()
    run = subprocess.run(
        [*RELUPOLY, "build", *options],
        cwd=root,
        capture_output=True,
        encoding="utf-8",
        preexec_fn=pin,
    )
    if run.returncode:
        raise SystemExit(run.stderr)
    return time.perf_counter() - start, len(re.findall(r"\d s  \S+\.md$", run.stderr, re.MULTILINE))


@cache
def _measure():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(BOOK.root / "book", root / "book")
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(BOOK.root / name, root)
        builds = {"in turn": _build(root, "--jobs=1")}
        shutil.rmtree(root / "_build")
        builds["cold"] = _build(root, "--jobs=2")
        with (root / "book/part1/05-lower-bound.md").open("a", encoding="utf-8") as chapter:
            chapter.write("\nOne more sentence.\n")
        return builds | {"edit": _build(root)}


def _row(work, name, share, *, runs_pages):
    (seconds, pages), (baseline, _) = _measure()[name], _measure()["in turn"]
    return Result(
        work,
        f"{duration(seconds)}; {pages} pages run",
        duration(baseline),
        f"{seconds / baseline:.2g} × the time",
        f"at most {share} × the time" + ("" if runs_pages else "; no page run"),
        seconds <= share * baseline and bool(pages) == runs_pages,
    )


def cold_build():
    return _row(f"cold build on {min(cores(), 2)} cores", "cold", 0.6, runs_pages=True)


def prose_edit():
    return _row("build after an edit to prose", "edit", 0.1, runs_pages=False)
