"""Giving the reader of an installed package a copy of the book to run and to edit."""

import codecs
import hashlib
import json
import sys
from pathlib import Path

from relupoly.publish.book import Book, BookError
from relupoly.publish.fingerprints import source_files

PACKAGED_BOOK = Path(__file__).parents[1] / "source"

# For each file, the SHA-256 of what was last copied there.
_RECORD = ".relupoly-copy.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digests(path: Path) -> set[str]:
    """Of a file as it is, and without the mark and line ends that an editor may have added."""
    content = path.read_bytes()
    return {
        _digest(content),
        _digest(content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")),
    }


def _read_record(folder: Path) -> dict[str, str]:
    try:
        entries = json.loads((folder / _RECORD).read_bytes()).items()
        return {name: digest for name, digest in entries if isinstance(digest, str)}
    except (OSError, ValueError, AttributeError):
        return {}


def _replace(path: Path, content: bytes) -> None:
    """All at once, since half a file would pass for the reader's edit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def _update(folder: Path, original: Path) -> list[str]:
    """Return a remark on each file that is left as the reader has it."""
    ours = {path.relative_to(original).as_posix(): path for path in source_files(original)}
    theirs = {path.relative_to(folder).as_posix(): path for path in source_files(folder / "book")}
    theirs |= {path.name: path for path in folder.iterdir() if path.is_file()}
    as_copied, remarks = _read_record(folder), []
    was_lost = not as_copied

    for name, source in ours.items():
        target, content = folder / name, source.read_bytes()
        found = _digests(target) if target.exists() else set()
        if found & _digests(source):
            as_copied[name] = _digest(content)
        elif not found or as_copied.get(name) in found:
            _replace(target, content)
            as_copied[name] = _digest(content)
        elif name not in as_copied:
            remarks.append(f"{name} differs from ours, and may hold your edits")
        elif as_copied[name] != _digest(content):
            remarks.append(f"{name} has your edits, and we have a newer version")

    for name in sorted(as_copied.keys() - ours.keys()):
        if name in theirs and as_copied[name] not in _digests(theirs[name]):
            remarks.append(f"{name} has your edits, and is no longer part of our book")
            continue
        if name in theirs:
            theirs[name].unlink()
        del as_copied[name]

    if was_lost:
        unknown = sorted(name for name in theirs.keys() - ours.keys() if name.startswith("book/"))
        remarks += [f"{name} is yours, or from an older version of our book" for name in unknown]
    _replace(folder / _RECORD, json.dumps(as_copied, indent=1).encode())
    return remarks


def is_copy(folder: Path) -> bool:
    """Whether this folder was filled by `copy_book`."""
    return (folder / _RECORD).is_file()


def copy_book(folder: Path, original: Path) -> Book:
    """Add, update and remove files to match the original, but none that the reader has changed."""
    if not original.is_dir():
        raise BookError("no book here: run this in a clone of the book's repository")
    if folder.exists() and not is_copy(folder) and (folder.is_file() or any(folder.iterdir())):
        raise BookError(f"{folder} exists and is not a copy of the book; choose another --folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _RECORD).touch()
        remarks = _update(folder, original)
    except OSError as error:
        raise BookError(f"cannot copy the book to {folder}: {error.strerror}") from None
    if remarks:
        heading = "These files are left as they are. Move one away to get our version, if any."
        print(heading, *remarks, sep="\n  ", file=sys.stderr)
    return Book(folder.resolve())
