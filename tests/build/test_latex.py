"""The book as TeX would get it. Neither TeX nor librsvg is needed."""

import os
import re
import sys
import xml.etree.ElementTree as ET
from collections import Counter

import pytest

import forked
import small
from pages import BOOK
from relupoly_book import build
from relupoly_book.book import Book
from relupoly_book.pdf.pages import LEFT_OUT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the converter is a shell script")

# In place of rsvg-convert: it saves the SVG that it is given.
CONVERTER = '#!/bin/sh\ncat > "${2#--output=}"\n'

CHAPTER = """
A {term}`kink`, [the library](reference/api.md), [the glossary](reference/glossary.md) and 10⁻¹².

:::{admonition} Why not more?
:class: dropdown

An aside.
:::

:::{admonition} Proof of the rate
:class: dropdown proof

Folded. ∎
:::

:::{prf:proof}
Short. ∎
:::

## More

:::{optional}
The rest can wait.
:::

```{index} ! ramp
```

:::{exercise} First
:label: ex-first

Ask.
:::

:::{solution} ex-first
:class: dropdown

$$
1 = 1
$$ (eq-answer)
:::

$$
2 = 2
$$ (eq-later)
"""


def write_tex(root, folder):
    (folder / "rsvg-convert").write_text(CONVERTER)
    (folder / "rsvg-convert").chmod(0o755)
    environment = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    forked.call(root, build._build, Book(root), folder / "latex", (), False, 0, env=environment)
    tex = (folder / "latex" / "book.tex").read_text("utf-8")

    labels = Counter(re.findall(r"\\label\{(?:\\detokenize\{)?(.*?)\}", tex))
    assert [label for label, count in labels.items() if count > 1] == []
    pointer = r"hyperref\[|(?:eqref|ref|onpage|solutionpage|answerpage)\{"
    wanted = rf"\\(?:{pointer})(?:\\detokenize\{{)?(.*?)[]}}]"
    assert set(re.findall(wanted, tex)) - set(labels) == set()
    assert "sphinxadmonition" not in tex
    assert (folder / "latex" / "relupoly.sty").is_file()
    return tex


# One test, since each of several workers would write the book again.
def test_printed_book_has_what_the_site_has(site, tmp_path):
    tex = write_tex(BOOK.root, tmp_path)
    printed = [page for page in BOOK.pages() if page not in LEFT_OUT]
    html = "".join((site / f"{page}.html").read_text("utf-8") for page in printed)

    pictures = re.findall(r"\\panel\{(.*?)\}", tex)
    assert len(pictures) == html.count('<svg viewBox="') > 0
    for name in pictures:
        assert ET.parse(tmp_path / "latex" / name).getroot().tag.endswith("2000/svg}svg")
    assert tex.count("Drawn at ") == html.count('<figcaption class="explorer-still">')
    assert re.findall(r"^(?:Explorer|Figure|Table)\(.*", tex, re.MULTILINE) == []
    assert len(re.findall(r"\\begin\{(?:tabulary?|longtable)\}", tex)) == html.count("</table>")
    assert "Three ways to estimate a signal" in tex
    assert "Three denoisers" not in tex  # which only folded code says

    heads = re.findall(r"\\begin\{(?:plain)?statement\}.*?\}\{(\w+ [\d.]*\d)", tex)
    heads += [f"Figure {shown}" for shown in re.findall(r"\\def\\thefigure\{(.*?)\}", tex)]
    assert sorted(heads) == sorted(re.findall(r'"caption-number">(\w+ [\d.]+)', html))
    equations = re.findall(r"\\def\\theequation\{(.*?)\}", tex)
    assert sorted(equations) == sorted(re.findall(r'class="eqno">\((.*?)\)', html))

    order = re.findall(r"\\(?:chapter|bookpart)\{(.*?)\}", tex)
    assert order[:2] == ["Introduction", "Part I"]
    assert order[-2:] == ["Answers and solutions", "Bibliography"]
    assert not {"Developing", "Publishing"} & set(order)
    assert "For authors and developers" not in tex
    chapters, _, back = tex.partition(r"\chapter{Answers and solutions}")
    assert r"\begin{solution}" not in chapters
    pointers = [chapters.count(name) for name in (r"\solutionpage", r"\answerpage")]
    assert back.count(r"\begin{solution}") == sum(pointers) and all(pointers)
    asked = re.findall(r"\\begin\{question\}.*?\{(Question [\d.]+)", chapters)
    assert asked == re.findall(r'"admonition-title">(Question [\d.]+)', html)
    assert r"\begin{fulllineitems}" not in tex  # so no Python object is in the index


def test_book_without_parts_is_printed_too(tmp_path):
    root = tmp_path / "copy"
    small.create(root)
    small.write_page(root, "c1", CHAPTER)
    small.write_page(root, "reference/api", "Software.")
    small.write_page(root, "reference/glossary", ":::{glossary}\nkink\n  A corner.\n:::\n")
    with (root / "_toc.yml").open("a") as contents:
        contents.write("- glob: book/reference/*\n")
    tex = write_tex(root, tmp_path)

    assert "Software." not in tex
    assert re.search(r"A \S*kink\S*, \S*the library\S*, .*the glossary\}*\\onpage", tex)
    assert "term-kink}]" not in tex
    assert r"10\textsuperscript{−12}" in tex
    assert re.search(r"\\begin\{aside\}.*\{Why not more\?\}%\nAn aside", tex)
    assert re.findall(r"\\begin\{bookproof\}.*\{(.*?)\}%\n(\w+)", tex) == [
        ("Proof of the rate.", "Folded"),
        ("Proof.", "Short"),
    ]
    assert r"\optionallead{" in tex
    assert r"\index{ramp@" in tex and r"\printindex" in tex
    # The solution's equation has moved behind the other, and keeps its number.
    assert re.findall(r"\\def\\theequation\{(.*?)\}", tex) == ["2", "1"]
