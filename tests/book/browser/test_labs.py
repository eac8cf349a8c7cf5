"""A lab on a static page: typing, dragging, links, and the marks that a script draws."""

from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from book.browser import drive, geometry
from book.browser.test_frames import check_frames, check_presets
from lab_example import NO_NUMBERS, NUMBERS, example
from relupoly.explore import assets, pretty
from relupoly_book.kernel_side.frames import _frames


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return example(tmp_path_factory.mktemp("lab"))


@pytest.fixture(scope="module")
def url(lab):
    path = lab._twins[0].with_name("page.html")
    lab.save(path)
    return path.as_uri()


def test_script_draws_what_python_draws(visit, url, lab):
    figure, frames = visit(url).locator("figure"), _frames(lab)
    layers = lab._scene(live=False).layers
    assert len(frames) > 10
    assert all("twins" in seen for seen in check_frames(figure, frames))
    for frame in frames:
        drive.move(figure, **frame["state"])
        for layer, drawn in zip(layers, drive.frame(figure), strict=True):
            if (layer._drawing or {}).get("kind") == "beyond":
                ours, theirs = (
                    geometry.drawn_pieces({"d": d, "scale": 1, "shift": 0})
                    for d in (drawn, layer.at(frame["state"]))
                )
                np.testing.assert_allclose(ours, theirs, atol=1)
    check_presets(figure, frames[0])


def test_script_writes_numbers_as_python_does(visit, url):
    rng = np.random.default_rng(0)
    numbers = [*rng.normal(size=300) * 10.0 ** rng.integers(-9, 16, 300), 0.1125, 0.12, 999_999.5]
    numbers += [*rng.integers(-9999, 9999, 200) / 10.0 ** rng.integers(0, 8, 200), 1e12, 0.0]
    script = f"cases => {{ {assets._read('numerals.js')}; return cases.map(c => pretty(...c)) }}"
    cases = [[float(number), digits] for number in numbers for digits in (1, 3, 15)]
    assert visit(url).evaluate(script, cases) == [pretty(*case) for case in cases]


def test_numbers_are_read_as_in_python(visit, url):
    figure = visit(url).locator("figure")
    field, fault = figure.locator("[name=n]"), figure.locator(".explorer-fault").last
    for text, number in NUMBERS.items():
        field.fill(text)
        assert (drive.state(figure)["n"], field.input_value()) == (number, text)
    good = drive.frame(figure)
    for text in NO_NUMBERS:
        field.fill(text)
        field.press("Enter")
        assert fault.text_content().startswith("n must be a whole number from 10 to 10¹⁵"), text
        assert drive.frame(figure) == good


def test_refusal_stands_beside_the_field_until_anything_moves(visit, url):
    figure = visit(url).locator("figure")
    drive.move(figure, a=350)
    good = drive.frame(figure)
    figure.locator("[name=n]").fill("10")
    expect(figure.locator(".explorer-fault").last).to_have_text("a must be at most n/10.")
    assert drive.frame(figure) == good
    drive.move(figure, a=300)
    assert drive.frame(figure) != good and figure.locator("[name=n]").input_value() == "100"
    assert figure.locator(".explorer-fault:not(:empty), [aria-invalid]").count() == 0


def test_link_carries_what_was_typed(visit, url):
    figure = visit(url).locator("figure")
    figure.locator("[name=f]").fill("|x| + π & 1")
    figure.locator("[name=f]").fill("|x| + π/9")
    figure.locator("[name=n]").fill("10^15")
    again = visit(drive.link(figure)).locator("figure")
    assert drive.frame(again) == drive.frame(figure)
    assert again.locator("[name=f]").input_value() == "|x| + π/9"
    assert again.locator("[name=n]").input_value() == "10^15"


@pytest.mark.parametrize("text", ["<img src=x onerror=alert(1)>", "constructor", "(" * 5000])
def test_bad_text_in_a_link_stays_text_over_a_good_picture(visit, url, text):
    tab = visit(f"{url}?{urlencode({'demo.f': text, 'demo.a': 1})}")
    assert tab.locator("[name=f]").input_value() == text and tab.locator("img").count() == 0
    assert 0 < len(tab.locator(".explorer-fault").first.text_content()) < 200
    assert drive.state(tab.locator("figure")) == {"f": "x^2", "n": 100, "a": 300, "b": 225}


def place_in(panel, x, y):
    box = panel.locator(".axes-frame").bounding_box()
    return box["x"] + box["width"] * (1 + x) / 2, box["y"] + box["height"] * (1 - y) / 2


def test_handle_follows_the_mouse_and_can_be_brought_back_from_the_edge(visit, url):
    tab = visit(url)
    figure, (first, second) = tab.locator("figure"), tab.locator(".figure-panels > svg").all()

    def drag(panel, start, end):
        tab.mouse.move(*place_in(panel, *start))
        tab.mouse.down()
        tab.mouse.move(*place_in(panel, *end), steps=3)
        tab.mouse.up()
        return [(drive.state(figure)[name] - 200) / 100 for name in "ab"]

    assert drag(first, (0.5, 0.25), (-0.3, 0.8)) == pytest.approx([-0.3, 0.8], abs=0.015)
    assert drag(second, (-0.4, 0), (-0.9, 0.5)) == pytest.approx([-0.3, 1.8], abs=0.025)
    assert drag(first, (-0.3, 1), (0, 0)) == pytest.approx([0, 0], abs=0.015)
    before = drive.state(figure)["b"]
    tab.keyboard.press("ArrowRight")
    assert drive.state(figure)["b"] == before + 1


def test_finger_drags_a_handle_and_not_the_page(visit, url):
    tab = visit(url, has_touch=True, width=375)
    tab.evaluate("document.body.style.height = '3000px'")
    panel, touch = tab.locator(".figure-panels > svg").first, tab.context.new_cdp_session(tab)
    for kind, height in [("Start", 0.25), ("Move", 0.5), ("Move", 0.9)]:
        x, y = place_in(panel, 0.5, height)
        event = {"type": f"touch{kind}", "touchPoints": [{"x": x + 12, "y": y}]}
        touch.send("Input.dispatchTouchEvent", event)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.wait_for_function("Math.abs(document.querySelector('[name=b]').value - 290) < 3")
    assert tab.evaluate("scrollY") == 0
