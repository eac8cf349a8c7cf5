"""What a lecturer takes from the built site: an explorer alone, a link to share, a printout."""

import re

import numpy as np
from bs4 import BeautifulSoup
from matplotlib.image import imread
from playwright.sync_api import expect

from book.browser import drive
from book.browser.serving import served
from lab_example import example
from pages import source
from relupoly.explore import Explorer, Slider

CHAPTER = "book/part1/02-two-relus"


def head(site, page):
    return BeautifulSoup(
        (site / f"{page}.html").read_text("utf-8").partition("</head>")[0], "html.parser"
    )


def test_page_has_an_icon_and_words_for_a_shared_link(site, any_page):
    tags = head(site, any_page)
    assert ((site / any_page).parent / tags.select_one("[rel=icon]")["href"]).resolve().is_file()
    if any_page != "book/reference/bibliography":
        words = tags.select_one("[property='og:description']")["content"]
        assert len(words) > 30 and not set(words) & set("\\$")


def test_explorer_alone_keeps_its_settings_and_works_in_a_frame(open_page, address):
    tab = open_page(CHAPTER)
    figure = tab.locator("#explorer-tradeoff")
    drive.move(figure, tau=3, n=0)
    shown = drive.frame(figure)
    alone = figure.get_by_role("link", name="Open alone").evaluate("link => link.href")
    assert alone.startswith(f"{address}explorers/{CHAPTER}/tradeoff.html?")
    tab.set_content(f'<iframe src="{alone}" width="800" height="640"></iframe>')
    framed = tab.frame_locator("iframe").locator(".explorer-awake")
    expect(framed).to_be_visible()
    assert drive.frame(framed) == shown
    assert framed.evaluate("document.documentElement.scrollHeight <= innerHeight")
    drive.move(framed, sigma=0)
    shown = drive.frame(framed)
    home = framed.get_by_role("link", name="Read the chapter").evaluate("link => link.href")
    assert home.startswith(f"{address}{CHAPTER}.html?") and home.endswith("#explorer-tradeoff")
    tab.goto("about:blank")
    tab.goto(home)
    expect(figure).to_contain_class("explorer-awake")
    assert drive.frame(figure) == shown


def test_keys_stay_with_the_chosen_slider_after_a_preset_and_after_leaving(visit, tmp_path):
    explorer = Explorer("demo", "A dot.", a=Slider(range(9), 4), b=Slider(range(9), 4))
    explorer.panel(xlim=(0, 9), ylim=(0, 9)).points(lambda a, b: (a, b))
    explorer.preset("Corner", a=0, b=0)
    explorer.save(tmp_path / "page.html")
    tab = visit((tmp_path / "page.html").as_uri())
    tab.get_by_role("button", name="Present").click()
    tab.keyboard.press("ArrowDown")
    tab.get_by_role("button", name="Corner").click()
    expect(tab.locator(".explorer-chosen input")).to_have_attribute("name", "b")
    tab.keyboard.press("ArrowRight")
    assert drive.state(tab) == {"a": 0, "b": 1}
    tab.get_by_role("img").click()
    tab.keyboard.press("PageDown")
    assert drive.state(tab) == {"a": 0, "b": 2}
    for name in ("Leave (Esc)", "Present"):
        tab.get_by_role("button", name=name).click()
    tab.keyboard.press("ArrowRight")
    assert drive.state(tab) == {"a": 0, "b": 3}


def test_while_presenting_a_field_keeps_its_keys_and_the_arrows_leave_it(visit, tmp_path):
    example(tmp_path).save(tmp_path / "page.html")
    tab = visit((tmp_path / "page.html").as_uri())
    opening = drive.state(tab)
    tab.get_by_role("button", name="Present").click()
    for key in ("ArrowRight", "ArrowUp", "End", "ArrowLeft", "1", "ArrowDown", "ArrowRight"):
        tab.keyboard.press(key)
    assert drive.state(tab) == opening | {"n": 1010, "a": opening["a"] + 2}


def test_dark_theme_prints_as_the_light_one_and_comes_back(open_page):
    ink = "getComputedStyle(document.querySelector('article p')).color"
    light = open_page("book/index").evaluate(ink)
    tab = open_page("book/index", color_scheme="dark")
    dark = tab.evaluate(ink)
    tab.evaluate(f"addEventListener('beforeprint', () => window.printed = {ink})")
    tab.pdf()
    assert tab.evaluate("window.printed") == light != dark == tab.evaluate(ink)


def test_page_prints_as_it_is_shown_and_one_button_opens_every_fold(open_page):
    tab = open_page("book/part1/05-lower-bound")
    tab.locator(".solution > .fold > summary").first.click()
    shown = "folds => folds.map(fold => fold.lastElementChild.checkVisibility())"

    def printed():
        tab.emulate_media(media="print")
        tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        expect(tab.locator("h1:visible")).to_have_text(re.compile("^5. The bias"))
        expect(tab.locator("#at-the-blackboard")).to_have_css("break-inside", "avoid")
        expect(tab.locator("article button:not(.copybtn):visible")).to_have_count(0)
        found = tab.locator(".fold").evaluate_all(shown)
        tab.evaluate("dispatchEvent(new Event('afterprint'))")
        tab.emulate_media(media="screen")
        return found

    assert sum(printed()) == 1
    tab.get_by_role("button", name="Open all folds").click()
    assert all(printed())
    tab.get_by_role("button", name="Shut all folds").click()
    assert not any(printed())


def test_still_figure_downloads_as_a_picture_that_stands_alone(open_page):
    tab = open_page(CHAPTER, color_scheme="dark")
    figure, files = tab.locator("#fig-soft-threshold"), {}
    for ending in ("svg", "png"):
        with tab.expect_download() as download:
            figure.get_by_role("button", name=f"Download {ending.upper()}").click()
        assert download.value.suggested_filename == f"fig-soft-threshold.{ending}"
        files[ending] = download.value.path()
    svg = files["svg"].read_text("utf-8")
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', svg)) <= set(
        re.findall(r' id="(.*?)"', svg)
    )
    pixels = imread(files["png"], "png")[..., :3]
    assert pixels[0, 0].tolist() == [1, 1, 1] and pixels.shape[1] > 2000
    for half in np.array_split(pixels, 2, axis=1):  # each panel has black words and a blue curve
        assert (half.max(axis=2) < 0.1).any() and (half[..., 2] - half[..., 0] > 0.5).any()


def test_iframe_of_the_guide_may_copy_a_link_on_another_site(visit, address, tmp_path):
    frame = re.search("<iframe.*?</iframe>", source("book/reference/teaching"), re.DOTALL)[0]
    page = '<link rel="icon" href="data:,">' + frame.replace("…/", address)
    (tmp_path / "index.html").write_text(page, "utf-8")
    with served(tmp_path) as root:
        tab = visit(root, inside="http://127.0.0.1:", permissions=["clipboard-write"])
    framed = tab.frame_locator("iframe").locator(".explorer-awake")
    framed.get_by_role("link", name="Copy link").click()
    expect(framed.locator(".explorer-status")).to_contain_text("Copied a link")
