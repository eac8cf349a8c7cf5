"""The book as TeX would get it. Neither TeX nor librsvg is needed."""

import os
import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest
from bs4 import BeautifulSoup

from pages import BOOK

# In place of rsvg-convert: it saves the SVG that it is given.
CONVERTER = '#!/bin/sh\ncat > "${2#--output=}"\n'

PROGRAM = """\
import pathlib, sys
from relupoly.publish.book import Book
Book(pathlib.Path.cwd())._build(pathlib.Path(sys.argv[1]), "latex", (), False, 0)"""


@pytest.mark.skipif(sys.platform == "win32", reason="the converter is a shell script")
def test_printed_book_has_all_that_the_site_has(site, tmp_path):
    (tmp_path / "rsvg-convert").write_text(CONVERTER)
    (tmp_path / "rsvg-convert").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "-c", PROGRAM, tmp_path / "latex"]
    subprocess.run(command, cwd=BOOK.root, env=environment, check=True)
    tex = (tmp_path / "latex" / "book.tex").read_text("utf-8")
    html = "".join((site / f"{page}.html").read_text("utf-8") for page in BOOK.pages())

    pictures = re.findall(r"\\includegraphics\[.*?\]\{(panel-.*?)\}", tex)
    assert len(pictures) == html.count('<svg viewBox="') > 0
    for name in pictures:
        assert ET.parse(tmp_path / "latex" / name).getroot().tag.endswith("2000/svg}svg")
    assert tex.count("Drawn at ") == html.count('<figcaption class="explorer-still">')
    assert re.findall(r"^(?:Explorer|Figure|Table)\(.*", tex, re.MULTILINE) == []

    tables = [BeautifulSoup(t, "html.parser") for t in re.findall("<table.*?</table>", html, re.S)]
    assert len(re.findall(r"\\begin\{(?:tabulary?|longtable)\}", tex)) == len(tables)

    labels = set(re.findall(r"\\label\{(?:\\detokenize\{)?(.*?)\}", tex))
    assert set(re.findall(r"\\hyperref\[\\detokenize\{(.*?)\}\]", tex)) - labels == set()
    assert re.findall(r"\\part\*\{(Part \w+|Reference)", tex) == [
        "Part I", "Part II", "Part III", "Reference",
    ]  # fmt: skip
    assert "Three ways to estimate a signal" in tex
    assert "Three denoisers" not in tex  # which only folded code says
