"""Chapter 7's lab says what is known of each typed function, and shows no wrong digit."""

import re
from decimal import Decimal

import pytest

from book.browser import drive
from known_functions import FROM_FORMULA, KNOWN, REFUSED

PAGE = "book/part1/07-bernstein-ellipses"
WORDS = {
    "geometric": "analytic$",
    "faint": "analytic, with a faint",
    "polynomial": "a polynomial of degree",
    "entire": "entire$",
    "faster": "analytic, perhaps entire",
    "power": "not analytic",
    "slower": "smooth, but",
    "unresolved": "not resolved",
}

# In one call, so that the browser does not paint each.
ENTER_EACH = """(lab, texts) => texts.map(text => {
  const field = Object.assign(lab.querySelector("input"), {value: text});
  for (const event of ["input", "change"]) field.dispatchEvent(new Event(event));
  return [...lab.querySelectorAll(".explorer-readouts output")].map(output => output.textContent);
})"""


def check_digits(shown, answer):
    """A number is the answer rounded, and a range holds it."""
    ends = [Decimal(end.replace(",", "").replace(" × 10⁶", "e6")) for end in shown.split(" to ")]
    assert ends[0] <= Decimal(answer).quantize(ends[0]) <= ends[-1]


@pytest.fixture
def lab(open_page):
    tab = open_page(PAGE)
    drive.drop_the_text(tab)
    return tab.locator("#explorer-your-function")


def test_typed_functions(lab, subtests):
    def read(text):
        lab.locator("input").fill(text)
        lab.locator("input").press("Enter")
        return lab.locator(".explorer-readouts output").all_text_contents()

    assert [read(text)[0] for text in ("1/(1+25x^2)", "tanh(20x)")] == ["1.2198", "1.0816"]
    known = KNOWN | FROM_FORMULA
    shown = lab.evaluate(ENTER_EACH, list(known))
    for (text, (kind, answer)), (rho, words, fall) in zip(known.items(), shown, strict=True):
        with subtests.test(text):
            assert re.match(WORDS[kind], words)
            if answer is not None:
                has_rate = kind in ("geometric", "faint")
                check_digits(rho if has_rate else re.search(r"\d[^j]*$", fall)[0], answer)
    for text, sentence in REFUSED.items():
        with subtests.test(text):
            assert read(text) == shown[-1]
            assert re.search(sentence, lab.inner_text())


def test_twice_as_sharp_doubles(open_page):
    figure = open_page(PAGE, "?ellipse.beta=56").locator("#explorer-ellipse")
    for _ in range(2):  # the second press has no room, and must not give some other sharpness
        figure.get_by_role("button", name="Twice as sharp").click()
        assert "ellipse.beta=112" in figure.locator(".explorer-link").get_attribute("href")
