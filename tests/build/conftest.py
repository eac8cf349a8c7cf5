from functools import cache

import pytest

from relupoly_book import fingerprints

_versions = cache(fingerprints.versions)


@pytest.fixture(autouse=True)
def remembered_versions(monkeypatch):
    """Reading every package's metadata takes longer than most of these tests."""
    monkeypatch.setattr(fingerprints, "versions", _versions)
