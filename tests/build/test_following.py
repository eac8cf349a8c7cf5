"""Folds, previews and numbers, as the build writes them."""

import json
import re

import pytest
from bs4 import BeautifulSoup

import small
from pages import BOOK, source

PAGE = """
{ref}`inner <inner>`, {prf:ref}`über`, {ref}`second <second>`, `KR`, KRR and KR.

::::{note}
:class: dropdown

(second)=
(inner)=
:::{admonition} Inner
:class: dropdown toggle-shown
Twice folded, a </script> & `<div>`.
:::
::::

:::{toggle}
Not in a box.
:::

:::{prf:lemma} Folded
:label: über
:class: dropdown
A statement.
:::

:::{prf:proof}
:class: dropdown
Clear.
:::
"""


def preview(site, key):
    script = (site / "_static" / "previews" / f"{key}.js").read_text("utf-8")
    return json.loads(script.partition(" = ")[2].rstrip(";\n"))["html"]


def test_every_way_of_folding_that_jupyter_book_has(tmp_path):
    small.create(tmp_path)
    small.write_page(tmp_path, "c1", PAGE)
    small.run(tmp_path, "build")
    site = tmp_path / "_build" / "html"
    page = BeautifulSoup((site / "book" / "c1.html").read_bytes(), "html.parser").article
    folds = [(fold.summary.text.split()[0], fold.has_attr("open")) for fold in page("details")]
    assert folds == [
        ("Note", False), ("Inner", True), ("Click", False), ("Lemma", False), ("Proof", False),
    ]  # fmt: skip
    assert page.select_one(".note > details #inner > details")
    assert [abbreviation.text for abbreviation in page("abbr")] == ["KR"]
    inner, lemma, second = (
        BeautifulSoup(preview(site, link["data-preview"]), "html.parser").text.strip()
        for link in page.select("a.reference")
    )
    assert inner == second
    assert inner.endswith("Twice folded, a  & <div>.")
    assert lemma.endswith("A statement.")


GLOSSARY = """
:::{glossary}
zero risk
  The risk of *guessing* zero.

leak
  What a polynomial lets through.
:::

:::{book-index}
:::
"""

DETOUR = f"""
The {{term}}`zero risk`, again the {{term}}`zero risk`, and a {{term}}`leak`.

## Detour

Shown.

:::{{optional}}
The *finding*.
:::

Folded *{{term}}`leaks <leak>`* of {{cite:t}}`koehler2019`, and a {{index}}`kink`.
{small.cell("print(6 * 7)")}
### Within

Also folded.

## After

```{{bibliography}}
```
"""


@pytest.fixture(scope="module")
def site_with_a_detour(tmp_path_factory):
    root = tmp_path_factory.mktemp("detour")
    small.create(root)
    small.edit(root / "_toc.yml", "chapters:", "options: {numbered: 1}\nchapters:")
    small.write_page(root, "c1", DETOUR)
    small.write_page(root, "c2", "A {term}`leak`.")
    small.write_page(root, "c3", GLOSSARY)
    small.run(root, "build")
    return root / "_build" / "html"


def article(site, name):
    return BeautifulSoup((site / "book" / f"{name}.html").read_bytes(), "html.parser").article


def test_optional_folds_the_rest_of_its_section_but_not_in_a_notebook(site_with_a_detour):
    (fold,) = article(site_with_a_detour, "c1").select("details.optional")
    assert fold.summary.text.strip() == "Optional. The finding."
    inside = [words in fold.text for words in ("Shown", "Folded", "42", "Also folded", "After")]
    assert inside == [False, True, True, True, False]
    notebook = (site_with_a_detour / "_sources/book/c1.ipynb").read_text("utf-8")
    code = [cell["source"] for cell in json.loads(notebook)["cells"] if "outputs" in cell]
    assert list(map("".join, code)) == ["print(6 * 7)"]
    assert "**Optional.** The *finding*." in notebook and "<details" not in notebook


def test_word_of_the_glossary_has_a_preview_of_its_own_entry(site_with_a_detour):
    key = article(site_with_a_detour, "c1").select_one("a:has(.std-term)")["data-preview"]
    words = BeautifulSoup(preview(site_with_a_detour, key), "html.parser").text
    assert " ".join(words.replace("#", " ").split()) == "zero risk The risk of guessing zero."


def test_index_gives_chapters_and_leads_to_the_definition(site_with_a_detour):
    lines = article(site_with_a_detour, "c3").select(".book-index p:not(.rubric)")
    assert [line.text for line in lines] == [
        "kink, 1", "Koehler, F., 1", "leak, 1, 2, 3", "Risteski, A., 1", "zero risk, 1, 3",
    ]  # fmt: skip
    defined, used, _ = lines[2]("a")
    assert defined.strong and not used.strong
    place = article(site_with_a_detour, "c1").select_one(defined["href"].removeprefix("c1.html"))
    assert place.parent.text == "leaks"


def test_every_numbered_reference_has_a_light_preview_of_that_number(site):
    numbered = r'<a ([^>]*class="reference[^>]*)>(?:<span[^>]*>)?(\w+ \d+\.\d+|\(\d+\.\d+\))\s*<'
    text = "".join((site / f"{page}.html").read_text("utf-8") for page in BOOK.pages())
    references = re.findall(numbered, text)
    assert len(references) > 300
    for attributes, words in references:
        markup = preview(site, re.search(r'data-preview="(\w+)"', attributes)[1])
        shown = re.search(r'"(?:caption-number|eqno|admonition-title)">([^<]+)', markup)[1]
        assert shown.strip() == words
        assert len(markup) < 150_000
        assert not re.search('<input (?!type="radio")', markup)


def test_statements_share_one_counter(site, chapter):
    text = (site / f"{chapter}.html").read_text("utf-8")
    numbers = re.findall(r'"caption-number">(?!Figure|Exercise|Table)\w+ \d+\.(\d+)', text)
    count = len(re.findall(r"\{prf:(?!ref|proof)", source(chapter)))
    assert numbers == [str(number + 1) for number in range(count)]
