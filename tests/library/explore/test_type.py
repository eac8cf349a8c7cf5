"""The letters of figures."""

import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from font_source_serif_pro import font_files_ttf
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from relupoly.explore import Figure
from relupoly.explore.drawing import draw


def titled(words, **look):
    panel = Figure("A title alone.").diagram()
    panel.set_title(words, **look)
    return draw(panel)


@pytest.mark.parametrize(("weight", "file"), [("normal", ""), ("bold", "Semibold")])
def test_outline_is_that_of_the_pages_font(weight, file):
    (glyph,) = (path for path in titled("g", weight=weight).iter("path") if path.get("transform"))
    here, points = np.zeros(2), []
    for step in re.split("[mlq]", glyph.get("d"))[1:]:
        points += list(here + np.reshape(re.findall(r"-?\d+", step), (-1, 2)).astype(int))
        here = points[-1]
    font = FontProperties(fname=font_files_ttf[f"SourceSerifPro{file}"])
    outline = TextPath((0, 0), "g", 1000, font)
    expected = outline.vertices[outline.codes != outline.CLOSEPOLY]
    assert np.array(points) == pytest.approx(expected, abs=0.7)


@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")  # within an old matplotlib
@pytest.mark.parametrize("words", ["θ ≤ ℓ₂ ⋆ 10⁻³ ⟨Жук⟩ ✓", r"θ ≤ $\mathbb{E}\|\hat f\|^\top$"])
def test_no_usual_character_is_missing(words, caplog):
    assert "<use" in ET.tostring(titled(words), encoding="unicode") and not caplog.records


def test_panel_holds_its_title_as_plain_text():
    assert titled("Error at\nnoise $\\sigma$ <b>").get("data-title") == "Error at noise σ <b>"
    assert titled(r"$\nonsense$", parse_math=False).get("data-title") == r"$\nonsense$"


def test_bar_in_a_formula_is_the_tall_one_of_the_text():
    def outlines(words):
        return {path.get("d") for path in titled(words).iter("path") if path.get("transform")}

    assert outlines("$||$") == outlines("|") < outlines(r"|$\text{|}$")
    assert outlines("|") < outlines(r"\$|$\left |x\right| + \|x\| + |x|^2$")
