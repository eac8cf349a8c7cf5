"""How an explorer makes room on a small screen. test_frames.py measures the book's own."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from book.browser import drive
from book.browser.fit import PHONE, SCREENS, faults, resize
from relupoly.explore import Explorer, Slider


@pytest.fixture(scope="module")
def four_panels(tmp_path_factory):
    """Six sliders, of which a moves the first panel, b the second and so on."""
    explorer = Explorer("demo", "Dots.", **{name: Slider(range(9), 4) for name in "abcdef"})
    layers = {"$\\alpha$": lambda a: a, "<b>B": lambda b: b, "C": lambda c: c, None: lambda d: d}
    for i, (title, layer) in enumerate(layers.items()):
        explorer.panel(title, xlim=(0, 8), ylim=(0, 1), height=2.7 - i / 4).rule(layer)
    explorer.readout(lambda e, f: e + f, label="sum")
    explorer.preset("Last", d=0)
    path = tmp_path_factory.mktemp("fit") / "page.html"
    explorer.save(path)
    return path


def on_show(tab):
    """The numbers of the panels that can be seen, from the top."""
    return tab.locator(".figure-panels > svg").evaluate_all(
        """all => all.map((panel, i) => [panel.getBoundingClientRect(), i + 1])
          .filter(([box]) => box.width).sort(([a], [b]) => a.top - b.top).map(([, i]) => i)"""
    )


def test_reader_chooses_two_panels_and_a_control_brings_its_own(visit, four_panels):
    tab = visit(four_panels.as_uri())
    buttons = tab.locator(".explorer-chooser button")
    assert on_show(tab) == [1, 2, 3, 4] and not buttons.first.is_visible()
    resize(tab, *PHONE)
    expect(buttons).to_have_text(["α", "<b>B", "C", "Panel 4"])
    assert on_show(tab) == [1, 2]
    buttons.nth(2).click()
    assert on_show(tab) == [3, 2]
    drive.move(tab, b=0)
    assert on_show(tab) == [3, 2]
    drive.move(tab, d=1)
    assert on_show(tab) == [3, 4]
    expect(tab.locator(".explorer-chooser [aria-pressed=true]")).to_have_text(["C", "Panel 4"])
    tab.emulate_media(media="print")
    assert sorted(on_show(tab)) == [1, 2, 3, 4] and not buttons.first.is_visible()


def test_six_controls_fit_and_so_does_presenting(visit, four_panels, subtests):
    tab = visit(four_panels.as_uri())
    tab.evaluate("delete Element.prototype.requestFullscreen")  # a full screen cannot be resized
    for is_presenting in (False, True):
        if is_presenting:
            tab.get_by_role("button", name="Present").click()
        for screen in SCREENS:
            with subtests.test(screen=screen, is_presenting=is_presenting):
                resize(tab, *screen)
                assert faults(tab, moving=True) == []


def test_nothing_shifts_when_the_script_wakes(visit, four_panels, tmp_path):
    places = """() => [...document.querySelectorAll(".figure-panels > svg, output, input")]
      .map(part => part.getBoundingClientRect().toJSON())"""
    asleep = tmp_path / "asleep.html"
    asleep.write_text(
        re.sub("(?s)<script>.*</script>", "", four_panels.read_text("utf-8")), "utf-8"
    )
    tab = visit(four_panels.as_uri())
    resize(tab, *PHONE)
    awake = tab.evaluate(places)
    tab.goto(asleep.as_uri())
    assert tab.evaluate(places) == awake


def test_without_a_script_a_phone_shows_every_panel(visit, four_panels):
    assert on_show(visit(four_panels.as_uri(), width=375, java_script_enabled=False)) == [
        1,
        2,
        3,
        4,
    ]


def test_table_is_shaded_on_the_sides_that_hide_something(open_page):
    tab = open_page("book/index", width=375)
    tab.locator("article").evaluate(
        """article => article.innerHTML = `<div class="pst-scrollable-table-container">
          <table class="table"><tr><td style="height: 4em"></table></div>`"""
    )
    holder = tab.locator(".pst-scrollable-table-container")

    def shaded(width, scrolled):
        holder.evaluate(
            "(e, [w, x]) => { e.firstElementChild.style.width = w + 'px'; e.scrollLeft = x }",
            [width, scrolled],
        )
        row = np.array(Image.open(io.BytesIO(holder.screenshot())).convert("L"), int)[20]
        return [bool(row[150] - row[edge] > 40) for edge in (3, -4)]

    assert shaded(300, 0) == [False, False]
    assert shaded(600, 0) == [False, True]
    assert shaded(600, 100) == [True, True]
    assert shaded(600, 600) == [True, False]
