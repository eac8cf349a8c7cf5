"""Slides, as a lecturer steps through them from a disk."""

import re
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from book.browser import drive
from book.browser.access import serious_violations
from book.browser.links import settings_in
from pages import BOOK, source

CHAPTER, GUIDE = "book/part1/02-two-relus", "book/reference/teaching"

LABEL = re.compile(r"^(?::label:|:::+\{question\}|    name:) ([\w-]+)$", re.MULTILINE)
OVERFLOW = (
    "slide => [slide.scrollHeight - slide.clientHeight, slide.scrollWidth - slide.clientWidth]"
)


def present(visit, site, page, words):
    tab = visit((site / f"{page}.html").as_uri())
    tab.get_by_role("link", name=words).first.click()
    tab.wait_for_function("document.querySelector('.stepping')")
    return tab


def step_to(tab, selector):
    for _ in range(2 * tab.locator(".slide").count()):
        if tab.locator(f".shown {selector}").count():
            return tab.locator(f".shown {selector}")
        tab.keyboard.press("PageDown")
    pytest.fail(f"no slide has {selector}")


def test_each_chapters_deck_has_its_statements_figures_and_questions_in_order(site):
    for page in (page for page in BOOK.pages() if page.startswith("book/part")):
        labels = LABEL.findall(source(page).partition("\n## Exercises")[0])
        deck = (site / f"slides/{page}.html").read_text("utf-8")
        shown = re.findall(r' id="([^"]+)"', deck)
        assert len(labels) > 5
        assert [name for name in shown if name in labels] == labels and "summary" in shown
        assert not re.search(r'data-setting=""><div class="[^"]*\bmath\b', deck), "a lone formula"
        assert 'class="cell_input' not in deck and "solution" not in " ".join(shown)


def test_every_address_in_a_deck_leads_somewhere(site):
    decks = list(site.glob("slides/**/*.html"))
    assert len(decks) > 25
    for deck in decks:
        found = re.findall(
            r'<(?:a|link|script) [^>]*?(?:href|src)="([^":]*)"', deck.read_text("utf-8")
        )
        paths = {unquote(urlsplit(urljoin(deck.as_uri(), each)).path) for each in found}
        assert [path for path in paths if not site.joinpath(path).is_file()] == []


def test_keys_step_through_a_chapter_and_work_what_is_on_the_slide(visit, site):
    tab = present(visit, site, CHAPTER, "Present this chapter")
    expect(tab.get_by_role("heading", level=1)).to_have_text("2. Two ReLUs denoise")
    tab.keyboard.press("ArrowRight")
    tab.wait_for_function("document.fullscreenElement")

    question = step_to(tab, "#q-threshold-growth")
    place = tab.url
    wrong = question.locator(".option:not(.right):has(.explorer-setter)").first
    tab.keyboard.press(str(wrong.evaluate("o => [...o.parentNode.children].indexOf(o)")))
    expect(wrong.locator(".feedback")).to_be_visible()
    setter = wrong.locator(".explorer-setter").first
    wanted = settings_in(setter.get_attribute("href"))
    setter.click()
    explorer = tab.locator(".shown #explorer-tradeoff")
    assert wanted.items() <= settings_in(drive.link(explorer)).items()
    tab.go_back()
    expect(question).to_be_visible()
    wrong.locator("label").click()
    expect(tab.locator(".shown")).to_be_focused()
    tab.keyboard.press("ArrowRight")  # a step first shows the answer
    expect(question.locator(".right .feedback")).to_be_visible()
    assert urlsplit(tab.url).fragment == urlsplit(place).fragment

    before = drive.state(step_to(tab, "#explorer-tradeoff"))
    tab.keyboard.press("ArrowUp")
    assert drive.state(explorer) == before | {"tau": before["tau"] + 1}
    explorer.locator("[name=tau]").focus()
    tab.keyboard.press("ArrowRight")  # belongs to the slider, and a clicker's key does not
    tab.keyboard.press("PageDown")
    expect(explorer).to_have_count(0)
    tab.keyboard.press("PageUp")
    assert drive.state(explorer)["tau"] == before["tau"] + 2
    tab.reload()
    expect(explorer).to_be_visible()
    tab.evaluate(Axe().axe_script)
    assert serious_violations(tab) == []
    tab.keyboard.press("End")
    expect(tab.get_by_role("heading", name="Summary")).to_be_visible()


def test_statement_brings_the_equation_that_it_cites(site):
    deck = BeautifulSoup((site / f"slides/{CHAPTER}.html").read_bytes(), "html.parser")
    assert deck.find(id="thm-relu").parent.find(id="equation-eq-safe-threshold")


def test_plans_fill_their_time(site):
    guide = BeautifulSoup((site / f"{GUIDE}.html").read_bytes(), "html.parser")
    plans = guide.select("table.plan")
    assert len(plans) >= 5
    for plan in plans:
        minutes = sum(int(row.td.text) for row in plan.select("tbody > tr"))
        deck = (site / f"slides/{GUIDE}/{plan['id']}.html").read_text("utf-8")
        assert minutes in (45, 60, 90)
        assert re.findall(r'data-note="minutes \d+ to (\d+)"', deck)[-1] == str(minutes)


@pytest.mark.parametrize(
    ("plan", "size"), [("reading-group", (1024, 768)), ("lecture-2", (1280, 720))]
)
def test_plan_shows_what_it_links_to_as_it_is_set_and_each_slide_fits(visit, site, plan, size):
    guide = BeautifulSoup((site / f"{GUIDE}.html").read_bytes(), "html.parser")
    links = [a["href"] for a in guide.select(f"#plan-{plan} a[href*='#']")]
    assert len({urlsplit(link).path for link in links}) > 2
    tab = visit((site / f"slides/{GUIDE}/plan-{plan}.html").as_uri())
    tab.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    tab.evaluate("document.documentElement.requestFullscreen = null")  # which has a size of its own
    assert tab.locator(".slide").count() == len(links) + 1
    for number, link in enumerate(links, start=2):
        slide = tab.locator(f"#slide-{number}")
        while not slide.is_visible():
            tab.keyboard.press("PageDown")
        shown = slide.locator(f"[id='{urlsplit(link).fragment}']")
        expect(shown).to_have_count(1)
        if urlsplit(link).query:
            assert settings_in(link).items() <= settings_in(drive.link(shown)).items()
        assert slide.evaluate(OVERFLOW) == [0, 0], link
