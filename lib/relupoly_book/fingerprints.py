"""Digests of what a result depends on. They hold no absolute path, so a built folder can move."""

import hashlib
import platform
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LIBRARY = Path(__file__).parents[1]
PACKAGES = (LIBRARY / "relupoly", LIBRARY / "relupoly_book")
PACKAGED_BOOK = LIBRARY / "relupoly_book" / "source"

# The cells' results depend on these, and on all that these depend on.
COMPUTING_PACKAGES = ("relupoly", "ipykernel", "pywavelets", "scikit-image", "pandas")


def source_files(folder: Path) -> list[Path]:
    """Every file under a folder, apart from hidden ones and caches."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(p.startswith((".", "__pycache__")) for p in path.relative_to(folder).parts)
    )


def library_files() -> list[Path]:
    """Both installed packages, without the copy of the book that a wheel carries."""
    files = (path for package in PACKAGES for path in source_files(package))
    return [path for path in files if not path.is_relative_to(PACKAGED_BOOK)]


def digest(*parts: object) -> str:
    """Of values whose repr says all about them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def state_of(path: Path) -> str:
    """A digest of a file's content or of the names in a folder, and empty for anything else."""
    try:
        if path.is_dir():
            return digest(sorted({each.name for each in path.iterdir()} - {"__pycache__"}))
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        pass
    return ""


def files_digest(folder: Path, files: Iterable[Path]) -> str:
    """Of some files' contents, and their names within a folder."""
    return digest(*((path.relative_to(folder).as_posix(), state_of(path)) for path in files))


def are_unchanged(root: Path, states: Mapping[str, str]) -> bool:
    """Whether each path, which may start from the root, is in the state given."""
    return all(state_of(root / name) == state for name, state in states.items())


def times_saved(files: Iterable[Path]) -> set[tuple[Path, int]]:
    """Unlike a digest, this shows an edit that was made and undone while a build was reading."""
    return {(path, path.stat().st_mtime_ns) for path in files if path.exists()}


@cache
def _installed(name: str) -> tuple[str, list[str]]:
    """A package's version and what it depends on. One that is missing has neither."""
    try:
        package = metadata.metadata(name)
    except metadata.PackageNotFoundError:
        return "", []
    needs = map(Requirement, package.get_all("Requires-Dist", []))
    names = [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return package["Version"], names


def versions(packages: Iterable[str]) -> list[tuple[str, str]]:
    """The versions of Python, of these packages, and of all that they depend on."""
    found, waiting = {"python": platform.python_version()}, list(packages)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found[name], needs = _installed(name)
            waiting += needs
    return sorted(found.items())
