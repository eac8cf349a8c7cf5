"""The notebooks in the built site."""

import ast
import itertools
import json
import posixpath
import re
import zipfile
from functools import cache

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pages import BOOK, read
from relupoly.explore.marking import FAILED
from relupoly_book.book import ARCHIVE, reader_path
from relupoly_book.execute.page import tags_of
from relupoly_book.formulas import with_tex
from relupoly_book.manifest import notebook_digests
from relupoly_book.notebooks.code import code_to_run, exercises
from relupoly_book.notebooks.markdown import to_markdown
from relupoly_book.notebooks.naming import with_name

# Not the parser's settings that the site was made with: only what every Jupyter has.
PLAIN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)

PANEL = re.compile(r"<svg viewBox=.*?</svg>", re.DOTALL)

SETS = ["book/problem-sets/set-1", "book/problem-sets/set-2"]


@cache
def cells(site, name):
    with zipfile.ZipFile(site / ARCHIVE) as archive:
        return json.loads(archive.read(reader_path(name)))["cells"]


@cache
def rendered(site, name):
    texts = [cell["source"] for cell in cells(site, name) if cell["cell_type"] == "markdown"]
    return BeautifulSoup("".join(map(PLAIN.render, texts)), "html.parser")


def letters(soup):
    text = re.sub(r"\\(begin|end)\{split\}|\\tag\{.*?\}|\\[vV]ert", "", soup.get_text(" "))
    return re.findall(r"[^\W_]", text)


def test_notebook_says_all_that_its_page_does(site, any_page):
    """Letter for letter, and so with the site's numbers for statements and figures."""
    html = with_tex(PANEL.sub("", (site / f"{any_page}.html").read_text("utf-8")))
    html = re.sub(r'<div class="highlight-ipython3 .*?</pre>', "<div><div>", html, flags=re.DOTALL)
    page = BeautifulSoup(html[html.index("<article") : html.index("</article>")], "html.parser")
    numbers = [tag.get_text().strip("()#") for tag in page.select(".eqno")]
    absent = ".cell details, .cell_output div.output, .eqno, .toctree-wrapper, .page-tools"
    for tag in page.select(absent):
        tag.decompose()
    notebook = rendered(site, any_page)
    left = iter(letters(notebook))
    wanted = letters(page)
    missed = next((at for at, letter in enumerate(wanted) if letter not in left), None)
    assert missed is None, "".join(wanted[max(missed - 60, 0) : missed + 20])
    assert re.findall(r"\\tag\{(.*?)\}", notebook.get_text()) == numbers
    assert len(notebook.select("details")) == len(page.select(".dropdown, .feedback"))
    assert len(notebook.select(".math")) == len(page.select(".math"))


def test_no_markup_is_left_showing(site, any_page):
    text = BeautifulSoup(str(rendered(site, any_page)), "html.parser")
    for tag in text.select("pre, code, .math"):
        tag.decompose()
    assert re.findall(r".{0,30}(?:[$\0]|\*\*|\]\(|:::|\{[a-z:]+\}).{0,30}", text.get_text()) == []


def test_every_link_leads_to_a_cell_or_a_notebook(site):
    count = 0
    for name in BOOK.pages():
        for link in rendered(site, name).select("a:not([href^=http])"):
            file, _, cell_id = link["href"].partition("#cell-id=")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), file))
            target = cells(site, path.removesuffix(".ipynb") if file else name)
            assert cell_id or file, (name, link)
            if statement := re.fullmatch(r"(Theorem|Lemma|Exercise|Proposition) [\d.]+", link.text):
                (cell,) = (cell for cell in target if cell["id"] == cell_id)
                assert cell["source"].startswith(f"> **{statement[0]}"), (name, link)
                count += 1
            assert not cell_id or cell_id in [cell["id"] for cell in target], (name, link)
    assert count > 100


def test_every_link_to_the_glossary_leads_to_its_word(site):
    entries = {cell["id"]: cell["source"] for cell in cells(site, "book/reference/glossary")}
    count = 0
    for name in set(BOOK.pages()) - {"book/reference/glossary"}:
        html = (site / f"{name}.html").read_text("utf-8")
        terms = re.findall(r'href="[^"]*glossary.html#term-([^"]+)"', html)
        links = rendered(site, name).select("a[href*='glossary.ipynb#cell-id=term-']")
        assert len(links) == len(terms), name
        for term, link in zip(terms, links, strict=True):
            entry = entries[link["href"].partition("#cell-id=")[2]]
            assert re.sub(r"\W", "", entry).startswith(re.sub(r"\W", "", term)), (term, entry)
        count += len(terms)
    assert count > 100


def shape(code):
    """The code, but for comments and for what its variables are called."""
    return re.sub(r"Name\(id='\w+'", "Name(", ast.dump(ast.parse(code)))


def test_each_figure_has_its_own_name_which_no_other_cell_sets(site, chapter):
    notebook = cells(site, chapter)
    code = [ast.parse(cell["source"]) for cell in notebook if cell["cell_type"] == "code"]
    stores = [
        {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        for tree in code
    ]
    for cell, after in itertools.pairwise(notebook):
        number = re.match(r"\*\*Figure (\d+)\.(\d+)", after["source"])
        if number and cell["cell_type"] == "code":
            name = f"figure_{number[1]}_{number[2]}"
            assert cell["source"].splitlines()[-1] == name
            assert sum(name in names for names in stores) == 1


@pytest.mark.parametrize(
    ("code", "later", "named"),
    [
        ("e = f('σ'); e.add(e)\ne", "e = 2", "new = f('σ'); new.add(new)\nnew"),
        ("e = f()\ne", "e.save()", "e = f()\nnew = e\nnew"),
        ("e.add()\ne", "", "e.add()\nnew = e\nnew"),
        ("draw(\n  1)", "", "new = draw(\n  1)\nnew"),
        ("%time draw()", "", "%time draw()"),
    ],
)
def test_naming_a_figure_leaves_what_later_cells_use(code, later, named):
    assert with_name(code, "new", [later]) == named


def test_download_has_the_readers_code_and_its_pictures(site, code_page):
    html = (site / f"{code_page}.html").read_text("utf-8")
    assert f'_sources/{code_page}.ipynb"' in html and "<!--cell" not in html
    nbformat.validate(nbformat.read(site / "_sources" / f"{code_page}.ipynb", 4))
    code = [cell for cell in cells(site, code_page) if cell["cell_type"] == "code"]
    page = read(code_page)
    for cell, (index, source) in zip(code, code_to_run(page).items(), strict=True):
        shown = source.splitlines()[-1]
        forms = [source, with_name(source, "name", []), with_name(source, "name", [shown])]
        assert shape(cell["source"]) in map(shape, forms)
        if "hide-input" in tags_of(page.notebook.cells[index]):
            assert cell["metadata"]["jupyter"]["source_hidden"]
    everything = json.dumps(cells(site, code_page))
    assert everything.count("data:image/svg+xml") == html.count('<svg viewBox="')
    assert "Run All Cells" in cells(site, code_page)[1]["source"]
    assert "tag_starter" not in html and "tag_check" not in html


def test_first_notebook_lists_the_others_in_order(site):
    contents = PLAIN.render(cells(site, "book/index")[-1]["source"])
    files = re.findall(r'href="(.*?)\.ipynb"', contents)
    assert sorted(f"book/{file}" for file in ["index", *files]) == sorted(BOOK.pages())
    numbers = [int(number) for number in re.findall(r'">(\d+)\. ', contents)]
    assert numbers == list(range(1, len(numbers) + 1)) != []


def test_notebook_downloaded_alone_links_to_no_file_that_the_reader_lacks(site, any_page):
    text = (site / "_sources" / f"{any_page}.ipynb").read_text("utf-8")
    assert re.findall(r"\]\((?!http)[^)]*\.ipynb[^)]*\)", text) == []


def labels_set(name):
    guide = read("book/reference/teaching").path.read_text("utf-8")
    table = guide.partition(":class: problem-sets")[2]
    rows = [found for row in table.splitlines() if (found := re.findall(r"`(ex-.*?)`", row))]
    return rows[SETS.index(name)]


@pytest.mark.parametrize("name", SETS)
def test_problem_set_has_no_solution_and_each_exercise_runs_alone(site, name):
    assert [c["id"] for c in cells(site, name) if c["id"].startswith("ex-")] == labels_set(name)
    assert not rendered(site, name).select("details, pre")
    code = [cell["source"] for cell in cells(site, name) if cell["cell_type"] == "code"]
    solutions = {
        read(page).notebook.cells[index].source
        for page in BOOK.pages()
        for exercise in exercises(read(page))
        for index in exercise.solution
    }
    assert code and not any(solution in cell for solution in solutions for cell in code)
    for start in range(0, len(code), 3):
        with pytest.raises(ValueError, match=f"^{FAILED} (?!.*raised)"):
            exec("\n".join(code[start : start + 3]), {})


@pytest.mark.parametrize("name", SETS)
def test_problem_set_links_to_nothing_and_quotes_what_it_cites(site, name):
    download = json.loads((site / "_sources" / f"{name}.ipynb").read_bytes())
    assert download["cells"] == cells(site, name)
    assert not rendered(site, name).select("a")
    count = 0
    for cell in cells(site, name):
        exercise, _, quoted = cell["source"].partition("\n\nFrom chapter")
        for number in re.findall(r" \((\d+\.\d+)\)", exercise) if quoted else ():
            assert rf"\tag{{{number}}}" in cell["source"]
            count += 1
        for statement in re.findall(r"(?:Theorem|Lemma|Proposition)\s[\d.]*\d", exercise):
            assert f"> **{statement}" in quoted
    assert count


@pytest.mark.parametrize("name", SETS)
def test_problem_set_that_a_browser_only_saved_holds_no_work(site, name):
    """JavaScript writes 2.0 as 2."""
    ours = (site / "_sources" / f"{name}.ipynb").read_bytes()
    saved = json.dumps(json.loads(ours, parse_float=lambda text: json.loads(f"{float(text):g}")))
    assert notebook_digests(saved.encode()).work == notebook_digests(ours).work


@pytest.mark.parametrize("start", ["<b>", "1986. ", "# ", "- ", "> "])
def test_text_stays_text(start):
    text = start + "a*b*_c_ [d](e) `f` \\g $5 and $6 &amp; | ~~h~~"
    paragraph = BeautifulSoup("<p></p>", "html.parser").p
    paragraph.string = text
    shown = BeautifulSoup(MarkdownIt("gfm-like").render(to_markdown(paragraph)), "html.parser")
    assert shown.get_text().strip() == text
    assert {tag.name for tag in shown.find_all()} == {"p", "span"}
