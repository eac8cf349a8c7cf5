"""An explorer's behaviour, on a page made for the purpose."""

import xml.etree.ElementTree as ET
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from book.browser import drive, geometry
from relupoly.explore import Explorer, Slider, Toggle

HOSTILE = '<b>&amp; "</script><img src=x>'
OPENING = {"a": 1, "n": 1, "on": 0}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    explorer = Explorer(
        "demo",
        HOSTILE,
        a=Slider([-1, 0.25, 0.5, 2], 0.25, label=HOSTILE),
        n=Slider([1e-9, 10, 1e21], 10, format=lambda n: f"{n:g}{HOSTILE}"),
        on=Toggle(label=HOSTILE),
    )
    panel = explorer.panel(xlim=(0, 1), ylim=(-1, 2), title=HOSTILE)
    panel.curve(lambda a: ([0, 1], [0, a]), "relu", HOSTILE)
    explorer.readout(lambda n, on: f"{HOSTILE}{n}{on}", label=HOSTILE)
    explorer.preset(HOSTILE, on=True, a=lambda on, n: on * n)
    path = tmp_path_factory.mktemp("explorer") / "page.html"
    explorer.save(path)
    return path.as_uri()


def test_labels_stay_text(visit, url):
    tab = visit(url)
    drive.move(tab, n=2)
    assert tab.locator("b, img").count() == 0
    assert tab.get_by_role("img").get_attribute("aria-label") == HOSTILE
    assert tab.locator("output").text_content() == f"{HOSTILE}1e+21False"
    assert tab.locator("[name=n]").get_attribute("aria-valuetext") == f"1e+21{HOSTILE}"
    for role in ("slider", "checkbox", "button"):
        assert tab.get_by_role(role, name=HOSTILE, exact=True).count() == 1


@pytest.mark.parametrize(
    ("query", "changes"),
    [
        ("demo.a=0.5&demo.on=1", {"a": 2, "on": 1}),
        ("demo.a=0.4&demo.n=-3", {"a": 2, "n": 0}),
        ("demo.a=1e300&demo.n=1e999&demo.on=7", {"a": 3, "n": 2, "on": 1}),
        ("demo.a=-Infinity&demo.on=True", {"a": 0, "on": 1}),
        ("demo.a=banana&demo.n=&demo.on=constructor&other.a=2&demo.b=1", {}),
        ("demo.a=NaN&demo.n=%E0%A4%A&demo.on=<img src=x>", {}),
    ],
)
def test_link_falls_back_to_the_nearest_sensible_value(visit, url, query, changes):
    assert drive.state(visit(f"{url}?{query}")) == OPENING | changes


def test_copied_link_restores_the_frame(visit, url):
    tab = visit(url, permissions=["clipboard-read", "clipboard-write"])
    drive.move(tab, a=0, n=2, on=1)
    tab.get_by_role("link", name="Copy link").click()
    expect(tab.locator(".explorer-status")).to_contain_text("Copied")
    copied = tab.evaluate("navigator.clipboard.readText()")
    assert copied == f"{url}?demo.a=-1.0&demo.n=1e21&demo.on=1#explorer-demo"
    assert drive.frame(visit(copied)) == drive.frame(tab)


def test_preset_follows_the_other_controls_and_reset_undoes_it(visit, url):
    tab = visit(url)
    opening = drive.frame(tab)
    tab.locator(".explorer-preset").click()
    assert drive.state(tab) == {"a": 3, "n": 1, "on": 1}
    drive.move(tab, n=0)
    tab.locator(".explorer-preset").click()
    assert drive.state(tab) == {"a": 1, "n": 0, "on": 1}
    tab.get_by_role("button", name="Reset").click()
    assert (drive.state(tab), drive.frame(tab)) == (OPENING, opening)


def test_download_is_the_current_frame_and_stands_alone(visit, url, tmp_path):
    tab = visit(url, color_scheme="dark")
    drive.move(tab, a=3)
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download SVG").click()
    download.value.save_as(tmp_path / "demo.svg")
    svg = ET.parse(tmp_path / "demo.svg").getroot()
    assert drive.frame(tab)[0] in [element.get("d") for element in svg.iter()]
    assert f"{HOSTILE} = 2" in "".join(svg.itertext())
    used = {element.get("href")[1:] for element in svg.iter() if element.get("href")}
    assert used and used <= {element.get("id") for element in svg.iter()}


def test_without_javascript_the_opening_frame_is_a_still_figure(visit, url):
    still = visit(url, java_script_enabled=False)
    assert drive.frame(still) == drive.frame(visit(url))
    expect(still.locator(".explorer-still")).to_be_visible()
    expect(still.locator(".explorer-still")).to_contain_text(f"{HOSTILE} = 0.25")
    expect(still.locator("[name=a]")).to_be_hidden()


def test_printing_keeps_the_frame_and_says_its_settings(visit, url):
    tab = visit(url)
    still = tab.locator(".explorer-still")
    opening = still.text_content()
    tab.pdf()
    assert still.text_content() == opening
    drive.move(tab, a=3)
    shown, value = drive.frame(tab), tab.locator("[name=a]").get_attribute("aria-valuetext")
    tab.pdf()
    tab.emulate_media(media="print")
    expect(still).to_be_visible()
    assert f"{HOSTILE} = {value}" in still.text_content() != opening
    assert drive.frame(tab) == shown


def test_the_pixel_check_notices_two_pixels(visit, url):
    (measured,) = visit(url).locator("figure").evaluate(geometry.MEASURE)
    width, height = size = measured["size"]
    line = np.array([[0, height * 2 / 3], [width, height * 1.75 / 3]])
    drawn = geometry.drawn_pieces(measured)
    assert geometry.largest_gap([line], drawn, size) < 0.3
    assert geometry.largest_gap([np.add(line, [0, 2])], drawn, size) > 1


def test_png_is_the_current_frame_on_white(visit, url, tmp_path):
    tab = visit(url, color_scheme="dark")

    def slope_of_the_blue_line(a):
        drive.move(tab, a=a)
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download PNG").click()
        pixels = imread(download.value.path(), "png")
        assert (pixels[0, 0] == 1).all() and pixels.shape[1] > 1000
        is_blue = abs(pixels[:650, :, :3] * 255 - [0x1F, 0x83, 0xD0]).max(axis=-1) < 3
        down, across = np.nonzero(is_blue)
        return -np.polyfit(across, down, 1)[0]

    assert slope_of_the_blue_line(3) / slope_of_the_blue_line(1) == pytest.approx(8, rel=0.05)


def test_address_follows_the_sliders_and_back_restores_them(visit, url):
    tab = visit(f"{url}?other.a=1")
    drive.move(tab, a=0)
    tab.wait_for_url(f"{url}?other.a=1&demo.a=-1.0&demo.n=10.0&demo.on=0")
    tab.evaluate("location.hash = 'elsewhere'")
    tab.get_by_role("button", name="Reset").click()
    tab.wait_for_url(f"{url}?other.a=1#elsewhere")
    tab.go_back()
    expect(tab.locator("[name=a]")).to_have_value("0")
    tab.reload()
    expect(tab.locator("[name=a]")).to_have_value("0")


def test_play_sweeps_to_the_end_and_stops_for_the_reader(visit, url):
    tab = visit(url, reduced_motion="no-preference")
    tab.clock.install(time=0)
    tab.clock.pause_at(60)
    play, seen = tab.locator(".explorer-play").first, []
    for _ in range(2):
        play.click()
        for _ in range(4):
            seen.append(drive.state(tab)["a"])
            tab.clock.run_for(800)
    assert seen == [2, 3, 3, 3, 0, 1, 2, 3]
    expect(play).to_have_attribute("aria-pressed", "false")
    for interrupt in (play.click, lambda: tab.locator("[name=n]").press("ArrowLeft")):
        drive.move(tab, a=3)
        play.click()
        interrupt()
        tab.clock.run_for(5000)
        assert drive.state(tab)["a"] == 0


def test_with_reduced_motion_play_takes_one_step(visit, url):
    tab = visit(url, reduced_motion="reduce")
    tab.clock.install()
    tab.locator(".explorer-play").first.click()
    tab.clock.run_for(5000)
    assert drive.state(tab) == OPENING | {"a": 2}


def test_presenting_fills_the_screen_and_is_driven_by_keys(visit, url):
    tab = visit(url, reduced_motion="reduce")
    present = tab.get_by_role("button", name="Present")
    present.click()
    tab.wait_for_function("document.fullscreenElement")
    box = tab.locator("figure").bounding_box()
    assert (box["width"], box["height"]) == (1280, 900)
    for keys, changes in [
        ("ArrowRight PageDown", {"a": 3}),
        ("ArrowDown ArrowLeft", {"a": 3, "n": 0}),
        ("ArrowDown ArrowRight", {"a": 3, "n": 0, "on": 1}),
        ("R", {}),
        ("ArrowUp Space", {"n": 2}),
        ("9 1", {"a": 3, "n": 2, "on": 1}),
    ]:
        for key in keys.split():
            tab.keyboard.press(key)
        assert drive.state(tab) == OPENING | changes
    tab.get_by_role("button", name="Leave").click()
    expect(present).to_be_focused()
    tab.wait_for_function("!document.fullscreenElement && !document.querySelector('dialog')")
    assert drive.state(tab) == {"a": 3, "n": 2, "on": 1}


@pytest.mark.parametrize("source", ["src", "srcdoc"])
def test_saved_page_works_in_a_viewers_sandbox(visit, url, source):
    tab = visit(url)
    drive.move(tab, a=3)
    tab.evaluate(
        """([source, page]) => {
          const frame = document.createElement("iframe");
          frame.sandbox = "allow-scripts";
          const blob = new Blob([page], { type: "text/html" });
          frame[source] = source === "src" ? URL.createObjectURL(blob) : page;
          document.body.prepend(frame);
        }""",
        [source, Path(url2pathname(urlparse(url).path)).read_text("utf-8")],
    )
    framed = tab.frame_locator("iframe").locator(".explorer-awake")
    expect(framed.get_by_role("link", name="Copy settings")).to_be_attached()
    framed.locator("[name=a]").press("End")
    assert drive.frame(framed) == drive.frame(tab)
    assert drive.link(framed).startswith("?demo.a=2.0&")


def test_saved_page_opens_at_the_settings_given(visit, tmp_path):
    explorer = Explorer("line", "A line.", a=Slider([1, 2, 3], 1))
    explorer.readout(lambda a: 10 * a, label="ten times")
    explorer.save(tmp_path / "talk.HTML", a=3)
    tab = visit((tmp_path / "talk.HTML").as_uri())
    assert (drive.state(tab), drive.frame(tab)) == ({"a": 2}, ["30"])
