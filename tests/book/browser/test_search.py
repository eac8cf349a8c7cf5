"""What readers type, and where the first result takes them."""

import json
import re

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from playwright.sync_api import expect

from book.browser.access import check_both_themes
from pages import BOOK, source

FIRST = {
    "Theorem 4.2": "05-lower-bound.html#thm-lower-bound",
    "thm 4.2": "05-lower-bound.html#thm-lower-bound",
    "YS thm. 4.2": "13-one-neuron.html#thm-one-neuron",
    "Yehudai theorem C.1": "12-lazy-networks.html#thm-learn-polynomials",
    "Lemma C.1": "08-polynomial-denoiser.html#lem-polynomial-threshold",
    "lemma b2": "05-lower-bound.html#lem-bias",
    "Prop 4.6": "13-one-neuron.html#prop-sawtooth",
    "F.1": "12-lazy-networks.html#lem-drift",
    "Table 1": "09-simulations.html#fig-paper-simulation",
    "Figure 9.1": "09-simulations.html#fig-draw-again",
    "exercise 2.3": "02-two-relus.html#ex-crosstalk",
    "eq (2.1)": "02-two-relus.html#equation-eq-network",
    "chapter 7": "07-bernstein-ellipses.html#bernstein-ellipses",
    "sharper bound": "05-lower-bound.html#thm-sharper-bound",
    "bernstein's theorem": "07-bernstein-ellipses.html#thm-bernstein-rate",
    "vallee poussin": "06-price-of-a-kink.html#thm-vallee-poussin",
    "McDiarmid": "11-sampling-the-average.html#lem-mcdiarmid",
    "symmetrization": "11-sampling-the-average.html#lem-symmetrisation",
    "crosstalk lemma": "02-two-relus.html#lem-crosstalk",
    "hermite polynomial": "04-one-coordinate.html#def-hermite",
    "restricted isometries": "15-depth.html#def-restricted-isometry",
    "incoherence": "01-sparse-model.html#def-incoherence",
    "what is the Bayes predictor?": "01-sparse-model.html#thm-bayes",
    "soft threshold": "02-two-relus.html#the-soft-threshold",
    "equioscillation": "06-price-of-a-kink.html#equioscillation",
    '"the foot of the cliff"': "02-two-relus.html#fig-tradeoff",
    "soft_threshold": "api.html#relupoly.soft_threshold",
    "rp.incoherence()": "api.html#relupoly.incoherence",
    "lazy_sch": "api.html#relupoly.lazy_schedule",
    "SpikeSlab": "api.html#relupoly.SpikeSlab",
    "tau": "notation.html#the-sparse-model",
    "τ": "notation.html#the-sparse-model",
    r"\tau": "notation.html#the-sparse-model",
    "sub-gaussian": "01-sparse-model.html#def-subgaussian",
    "bias variance decomposition": "03-linear-prediction.html#about-biasvariance-decomposition",
    "bias-variance decomposition": "03-linear-prediction.html#about-biasvariance-decomposition",
    "four relus": "20-the-pole.html#four-relus",
    "binder": "publishing.html#on-binder",
    "image denoising": "19-photograph.html#a-real-photograph",
    "prerequisites": "index.html#about-prerequisites",
    "how do I install": "publishing.html#installing-the-package",
    "regularization": "glossary.html#term-penalty",
    "over fitting": "glossary.html#term-overfitting",
    "LISTA": "glossary.html#term-unrolling",
    "RIP condition": "15-depth.html#def-restricted-isometry",
    "what does tau mean?": "notation.html#the-sparse-model",
}

TERMS = {
    "Bernstein ellipse": "Bernstein ellipse",
    "Joukowski": "Joukowski map",
    "Chebychev polynomials": "Chebyshev polynomial",
    "NTK": "tangent kernel",
    "neural tangent kernel": "tangent kernel",
    "false positives": "false alarm",
    "RKHS": "reproducing kernel Hilbert space",
}

# Many at once, so that the browser paints only the last results.
ASK = """queries => JSON.stringify(queries.map(query => {
  const field = document.querySelector(".bd-search-container input");
  field.value = query;
  field.form.requestSubmit();
  return [...document.querySelectorAll("#search-results a")].map(a => [a.href, a.textContent]);
}))"""


@pytest.fixture
def tab(visit, site):
    return visit((site / "search.html").as_uri())


def ask_all(tab, queries):
    """For each query, the place and the heading of each result."""
    queries = list(dict.fromkeys(queries))
    return {
        query: [(link.rpartition("/")[2], heading) for link, heading in results]
        for query, results in zip(queries, json.loads(tab.evaluate(ASK, queries)), strict=True)
    }


def ask(tab, query):
    return ask_all(tab, [query])[query]


def first(results):
    return next((place for place, _ in results), None)


def test_first_result_is_the_thing_itself(tab):
    assert {query: first(results) for query, results in ask_all(tab, FIRST).items()} == FIRST


def test_a_term_leads_to_where_it_is_defined(tab, site, subtests):
    for query, results in ask_all(tab, TERMS).items():
        with subtests.test(query):
            name, anchor = next(p for p, _ in results[:2] if re.match(r"\d\d-", p)).split("#")
            (page,) = site.glob(f"book/part*/{name}")
            only = SoupStrainer(id=anchor)
            place = BeautifulSoup(page.read_bytes(), "html.parser", parse_only=only).find(id=anchor)
            assert place.name != "section"
            assert any(TERMS[query] in " ".join(each.get_text().split()) for each in place("em"))


def test_every_other_name_in_the_glossary_finds_its_entry(tab):
    entries = re.findall(r"^(\w.*)((?:\n  .*)+)", source("book/reference/glossary"), re.M)
    names = [
        (name, word)
        for word, text in entries
        for sentence in re.findall(r"Also called [^.]*", " ".join(text.split()))
        for name in re.findall(r"\*(.*?)\*", sentence)
    ]
    assert len(names) > 30
    found = ask_all(tab, (name for name, _ in names))
    for name, word in names:
        assert word in [heading.replace("’", "'") for _, heading in found[name][:5]], name


def test_a_chapter_is_found_by_words_that_only_the_glossary_gives_it(tab):
    chapters = {"Wiener filter": 3, "why polynomials overfit": 19, "curse of dimensionality": 13}
    for query, results in ask_all(tab, chapters).items():
        assert any(place.startswith(f"{chapters[query]:02}-") for place, _ in results[:3]), query


def test_spellings_are_one_word_and_other_words_stay_apart(tab):
    same = """grey gray, neighbours neighbors, centred centered, centring centering, centre center,
        analysed analyzed, minimiser minimizer, regularisation regularization, labelled labeled,
        colourful colorful, programme program, analogue analog, modelling modeling"""
    apart = "center enter, four for, central center, filled filed, metric meter, rise rize"
    are_one = "pairs => pairs.map(pair => new Set(pair.map(searchWords().stem)).size === 1)"
    assert all(tab.evaluate(are_one, [pair.split() for pair in same.split(",")]))
    assert not any(tab.evaluate(are_one, [pair.split() for pair in apart.split(",")]))
    assert not ask(tab, "LISTO") and not ask(tab, "xenter")


def test_notes_follow_the_text_and_a_result_names_the_word_that_it_lacks(tab):
    assert first(ask(tab, "weight decay")) == "glossary.html#term-penalty"
    assert "Notes and references" not in dict(ask(tab, "lazy training")[:5]).values()
    cited = [place for place, _ in ask(tab, "Beck Teboulle shrinkage")[:3]]
    assert cited[0].startswith("15-depth") and any("bibliography" in place for place in cited)
    ask(tab, "Joukowski wavelet")
    expect(tab.locator(".search-context").first).to_contain_text("without “")


def test_back_returns_to_the_same_place_in_a_longer_list(open_page):
    tab = open_page("search", "?q=polynomial")
    results = tab.locator("#search-results a")
    for _ in range(2):
        tab.get_by_role("button", name="Show more").click()
    results.nth(45).scroll_into_view_if_needed()
    top = results.nth(45).bounding_box()["y"]
    results.nth(45).click()
    tab.wait_for_url("**/book/**")
    tab.go_back()
    expect(results).to_have_count(60)
    tab.wait_for_function(
        "([link, top]) => Math.abs(link.getBoundingClientRect().y - top) < 3",
        arg=[results.nth(45).element_handle(), top],
    )
    assert len(ask(tab, "risk")) == 20


def rows_of_the_map():
    """Each number of the papers, as (paper, kind, number, the label of our statement)."""
    rows = re.findall(r"^\| (KR|YS) (.*?):.*?`(.*?)`", source("book/reference/results"), re.M)
    assert len(rows) == len(re.findall(r"^\| (?:KR|YS) ", source("book/reference/results"), re.M))
    for paper, numbers, label in rows:
        for part in numbers.split(" and "):
            *words, number = part.split()
            if words:
                kind = words[0].removesuffix("s")
            yield paper, kind, number, label


def test_every_number_of_the_papers_leads_to_our_statement(tab):
    rows = list(rows_of_the_map())
    assert len(rows) > 30
    found = ask_all(tab, (" ".join(row[start:3]) for row in rows for start in (0, 1)))
    for paper, kind, number, label in rows:
        for query, rivals in [
            (f"{paper} {kind} {number}", [row for row in rows if row[:3] == (paper, kind, number)]),
            (f"{kind} {number}", [row for row in rows if row[1:3] == (kind, number)]),
        ]:
            top = {place.partition("#")[2]: text for place, text in found[query][: len(rivals)]}
            assert f"{paper} {kind} {number}".lower() in top.get(label, "").lower(), (query, top)


def test_every_number_on_our_pages_is_found_beside_the_papers_own(tab, site):
    theirs = [f"{kind} {number}" for _, kind, number, _ in rows_of_the_map()]
    printed = r'id="([^"]+)">\s*<p class="admonition-title"><span class="caption-number">(.*?) *<'
    ours = [
        (f"{page.rpartition('/')[2]}.html#{anchor}", number)
        for page in BOOK.pages()
        for anchor, number in re.findall(printed, (site / f"{page}.html").read_text("utf-8"))
    ]
    assert len(ours) > 100
    found = ask_all(tab, (number for _, number in ours))
    for place, number in ours:
        top = dict(found[number][: theirs.count(number) + 1])
        assert number in top.get(place, ""), (number, top)


def test_map_gives_our_statements_their_own_names(site):
    page = BeautifulSoup((site / "book/reference/results.html").read_bytes(), "html.parser")
    text = "".join(map(source, BOOK.pages()))
    names = {label: name for name, label in re.findall(r"} ([^;\n]*).*\n:label: (.*)", text)}
    cells = page.select("table.paper-numbers td:nth-child(2):not(:has(a[href*='#fig-']))")
    assert len(cells) > 25
    for cell in cells:
        name = names[cell.a["href"].partition("#")[2]]
        assert f"({name})" in cell.get_text().replace("’", "'")


def test_every_record_is_readable_and_has_its_target(tab, site):
    index = json.loads(tab.evaluate("JSON.stringify(bookIndex)"))  # Playwright's own way is slow
    texts = {page: (site / page).read_text("utf-8") for page in index["pages"]}
    pages = {page: set(re.findall(r'id="([^"]*)"', text)) for page, text in texts.items()}
    assert len(pages) == sum("nosearch: true" not in source(page) for page in BOOK.pages())
    for entry in index["entries"]:
        for anchor in {entry["anchor"], *entry["terms"].values()}:
            assert anchor in pages[entry["page"]]
        if (entry["page"], entry["anchor"]) == ("book/reference/writing.html", "formulas"):
            continue  # which is about TeX
        assert not re.search(r"\\|[_^]\{|\$", entry["name"] + entry["text"]), entry
    statements = [entry["label"] for entry in index["entries"] if entry["kind"] == "statement"]
    assert len(statements) == len(set(statements))


def test_excerpt_marks_the_match_and_sets_its_formulas(tab):
    ask(tab, '"variance proxies" subgaussian')
    result = tab.locator("#search-results li", has=tab.locator("a[href$='#thm-relu']"))
    expect(result).to_contain_text(re.compile(r"σ2\s>\s0"))
    expect(result.locator("sup").first).to_have_text("2")
    assert result.locator("mark").all_text_contents() == ["subgaussian", "variance", "proxy"]
    assert ask(tab, "proxy variance") and not ask(tab, '"proxy variance"')


def test_odd_query_stays_text_and_gets_advice(tab, subtests):
    for query in ['<img src=x onerror="throw 1">', "Theorem 99.9", "qqqq zzzz", '(["\\', "__qq__"]:
        with subtests.test(query):
            ask(tab, query)
            tab.reload()  # now the query comes from the address
            expect(tab.get_by_role("status")).to_contain_text(query)
            expect(tab.locator("#search-advice")).to_be_visible()
            assert tab.locator(".bd-search-container img").count() == 0


def test_keyboard_goes_from_a_chapter_to_a_statement_and_back(open_page):
    tab = open_page("book/part1/03-linear-prediction")
    loaded = tab.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert not [name for name in loaded if "search" in name.rpartition("/")[2]]
    tab.keyboard.press("Control+k")
    tab.keyboard.type("crosstalk lemma\n")
    tab.wait_for_url("**/search.html?q=crosstalk+lemma")
    expect(tab.locator("#search-results mark").first).to_be_visible()
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/02-two-relus.html#lem-crosstalk")
    expect(tab.locator("#lem-crosstalk")).to_be_in_viewport()
    tab.go_back()
    expect(tab.locator("#search-results a").first).to_contain_text("Crosstalk")


def test_search_page_suits_a_phone_and_a_screen_reader(open_page):
    tab = open_page("search", "?q=polynomial", width=375)
    results = tab.locator("#search-results a")
    expect(results).to_have_count(20)
    tab.get_by_role("button", name="Show more").press("Enter")
    expect(results.nth(20)).to_be_focused()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    icon, field = (
        tab.locator(f".bd-search-container form > {part}").bounding_box() for part in ("i", "input")
    )
    assert icon["x"] + icon["width"] <= field["x"]
    check_both_themes(tab)
