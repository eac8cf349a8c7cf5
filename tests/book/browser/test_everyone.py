"""Readers with a screen reader, a keyboard, a finger or a slow line."""

import gzip

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from book.browser import drive
from book.browser.access import check_both_themes, serious_violations

CHAPTER = "book/part1/02-two-relus"

UNMARKED = """() => {
  const all = [...document.querySelectorAll("a[href], button, summary, input, select")];
  const kindOf = each => [each.localName, each.className, each.parentElement.className].join();
  const shown = all.filter(each => each.checkVisibility({visibilityProperty: true}));
  const ring = ({outlineStyle, boxShadow}) => outlineStyle + boxShadow;
  return [...new Map(shown.map(each => [kindOf(each), each]))].flatMap(([kind, each]) => {
    document.activeElement.blur();
    const before = ring(getComputedStyle(each));
    each.focus({preventScroll: true});
    return ring(getComputedStyle(each)) === before ? [kind] : [];
  });
}"""


def test_axe_finds_nothing_serious_on_a_phone_with_whole_formulas(open_page):
    check_both_themes(open_page("book/part1/01-sparse-model", width=375))


def test_page_weighs_under_600_kb(site, any_page):
    assert len(gzip.compress((site / f"{any_page}.html").read_bytes())) < 600_000


def test_keyboard_reaches_every_control_in_order(open_page):
    tab = open_page(CHAPTER)
    figure = tab.locator("#explorer-tradeoff")
    controls = figure.locator(":is(input, button, a):visible").all()
    controls[0].focus()
    for control in controls:
        expect(control).to_be_focused()
        tab.keyboard.press("Tab")
    figure.get_by_role("button", name="No threshold").press("Enter")
    assert drive.state(figure)["tau"] == 0
    tab.locator(".proof.dropdown", has_text="Adding up.").locator("summary").press("Enter")
    expect(tab.get_by_text("Adding up.")).to_be_visible()


def test_every_kind_of_control_shows_the_focus_and_is_named_by_its_words(open_page):
    tab = open_page(CHAPTER, width=1100)  # where the header has the most buttons
    tab.add_style_tag(content="* { transition: none !important }")
    tab.get_by_role("button", name="Download this page").press("Enter")
    expect(tab.locator(".dropdown-item").first).to_be_visible()
    assert tab.evaluate(UNMARKED) == []
    fold = tab.locator(".cell details > summary").first
    expect(fold).to_have_accessible_name("Show the code")
    fold.press("Enter")
    expect(fold).to_have_accessible_name("Hide the code")


def test_touch_moves_a_slider_and_presses_a_preset(open_page):
    figure = open_page("book/index", width=375, has_touch=True, is_mobile=True).locator(".explorer")
    figure.locator("[name=degree]").tap()  # at its middle
    assert 20 < drive.state(figure)["degree"] < 30
    figure.get_by_role("button", name="A straight line").tap()
    assert drive.state(figure)["degree"] == 0


def test_sampling_of_colours_finds_one_fault_among_many_even_after_a_good_page(visit, tmp_path):
    start = "<html lang=en><title>A</title><article><section>"
    plain = "<p>Some words.</p>" * 50
    faint = '<div style="background: #333"><p>Some words.</p></div>'
    link = '<p>Some words around <a href="#a" style="color: #222; text-decoration: none">a link</a>'
    unseen = '<p style="color: #bbb; width: 1px; height: 1px; overflow: hidden">Unseen.</p>' * 3
    after = '<style>.a + p { color: #bbb }</style><p class="a">Some words.</p>'
    cases = [("", []), (faint, ["color-contrast"]), (link, ["link-in-text-block"])]
    for extra, rules in [*cases, *cases, (unseen + after, ["color-contrast"])]:
        (tmp_path / "page.html").write_text(f"{start}{plain}{extra}{plain}")
        tab = visit((tmp_path / "page.html").as_uri())
        tab.evaluate(Axe().axe_script)
        assert [rule for rule, *_ in serious_violations(tab)] == rules
