"""Each explorer of the served book answers its controls, and shows what its chapter's code returns.

In a lab that holds each JavaScript twin to its Python function. Each also fits every screen.
"""

import json
from urllib.parse import urlsplit

import numpy as np

from book.browser import drive, fit, geometry
from book.browser.links import KEPT, check_link
from pages import probed

TWINS = """(figure, state) => {
  const layers = [...figure.querySelectorAll(".explorer-layer")];
  const plain = part => (typeof part === "number" ? part : Array.from(part));
  return figure.twinResults(state)
    .filter((_, i) => layers[i].matches("path:not(.explorer-beyond)"))
    .map(result => result == null ? null : [plain(result)].flat().map(plain));
}"""

# Every state in one call, so that the browser does not paint each. As one string, in which what is
# not finite is null: Playwright is slow with many numbers.
OBSERVE = f"""async (figure, states) => {{
  const all = selector => [...figure.querySelectorAll(selector)], seen = [];
  for (const state of states) {{
    ({drive.MOVE})(all("input, select"), state);
    seen.push({{
      images: await ({geometry.PIXELS})(figure),
      paths: ({geometry.MEASURE})(figure),
      readouts: all("output").map(output => output.textContent),
      twins: all("script").length ? ({TWINS})(figure, state) : undefined,
    }});
  }}
  return JSON.stringify(seen);
}}"""

PRESETS = f"""(figure, state) => [...figure.querySelectorAll(".explorer-preset")].map(button => {{
  const inputs = [...figure.querySelectorAll("input, select")];
  ({drive.MOVE})(inputs, state);
  button.dispatchEvent(new MouseEvent("click", {{bubbles: true}}));
  return ({drive.CONTROLS})(inputs);
}})"""

PICTURE = f"""figure => [
  ({drive.FRAME})([...figure.querySelectorAll(".explorer-layer")]),
  figure.querySelectorAll(
    ".figure-panels > svg:has(path.explorer-layer):not(:has(path.explorer-layer[d^=M]))").length,
]"""


def check_every_control_moves_something(figure, opening):
    for control in figure.locator("input:not([type=text]), select").all():
        pictures = set()
        for key in "  " if control.get_attribute("type") == "checkbox" else ("Home", "End"):
            control.press(key)
            layers, empty_panels = figure.evaluate(PICTURE)
            pictures.add(tuple(p for p in layers if p.startswith(("M", "data:"))))
            assert empty_panels == 0, drive.link(figure)
        assert len(pictures) == 2, f"{control.get_attribute('name')} moves nothing"
        figure.locator(".explorer-reset").dispatch_event("click")
        assert drive.state(figure) == opening


def check_marks_match_to_a_pixel_and_readouts_exactly(seen, frame):
    images = [mark for mark in frame["marks"] if mark["kind"] == "image"]
    for mark, measured in zip(images, seen["images"], strict=True):
        geometry.check_image(mark, measured)
    paths = [mark for mark in frame["marks"] if mark["kind"] != "image"]
    for mark, measured in zip(paths, seen["paths"], strict=True):
        size, where = measured["size"], (mark["name"], frame["state"])
        expected, drawn = geometry.expected_lines(mark, size), geometry.drawn_pieces(measured)
        assert geometry.largest_gap(expected, drawn, size) < 1, where
        if mark["kind"] not in ("band", "bars"):  # an area also has edges that close it
            assert geometry.largest_gap(drawn, expected, size) < 1, where
    assert seen["readouts"] == frame["readouts"]


def check_twins_to_eight_digits(twins, frame):
    """Of a value or of its panel's range, and on a log scale of the value while it is in view."""
    paths = [mark for mark in frame["marks"] if mark["kind"] != "image"]
    for mark, twin in zip(paths, twins, strict=True):
        if twin is None:
            continue
        across, up = mark["axes"]
        is_rule = mark["kind"] == "rule"
        axes = [mark["axes"][mark["options"]["axis"]]] if is_rule else [across, up, up]
        columns = [twin] if is_rule else twin
        for ours, theirs, axis in zip(mark["data"], columns, axes, strict=False):
            limits = axis["limits"]
            least = limits.min() if axis["scale"] == "log" else np.ptp(limits)
            ours, theirs = np.broadcast_arrays(ours, np.asarray(theirs, float))
            ours, theirs = (np.where(np.isfinite(v), v, np.nan) for v in (ours, theirs))
            where = f"{mark['name']} at {frame['state']}"
            np.testing.assert_allclose(theirs, ours, 1e-8, max(1e-8 * least, 1e-15), err_msg=where)


def check_frames(figure, frames):
    observed = json.loads(figure.evaluate(OBSERVE, [frame["state"] for frame in frames]))
    for seen, frame in zip(observed, frames, strict=True):
        check_marks_match_to_a_pixel_and_readouts_exactly(seen, frame)
        if "twins" in seen:
            check_twins_to_eight_digits(seen["twins"], frame)
    return observed


def check_presets(figure, frame):
    pressed = figure.evaluate(PRESETS, frame["state"])
    assert pressed and [drive.state_of(**each) for each in pressed] == frame["presets"]


def test_explorers(open_page, explorer_page, subtests):
    """One tab serves every check, because opening a chapter takes longer than most of them."""
    links = [link for link in KEPT if urlsplit(link).path == f"{explorer_page}.html"]
    query = "&".join(urlsplit(link).query for link in links)
    tab, explorers = open_page(explorer_page, f"?{query}"), probed(explorer_page)
    with subtests.test("kept links open their settings"):
        for link in links:
            check_link(tab, link)
    drive.drop_the_text(tab)
    tab.add_style_tag(content="* { transition: none !important }")  # the sidebar slides in
    drive.unfold(tab)
    figures = tab.locator("figure.explorer").all()
    assert figures
    for (name, frames), figure in zip(explorers["explorers"].items(), figures, strict=True):
        with subtests.test(name):
            check_frames(figure, frames)
            check_presets(figure, frames[-1])
            drive.move(figure, **frames[0]["state"])
            check_every_control_moves_something(figure, opening=frames[0]["state"])
    fit.check_every_screen(tab, subtests)
    alone = tab.locator(".explorer-alone").evaluate_all("all => all.map(link => link.href)")
    assert len(alone) == len(figures)
    for address in alone:
        with subtests.test("it fits the teaching guide's iframe", address=address):
            fit.check_in_the_teaching_guides_iframe(tab, address)
