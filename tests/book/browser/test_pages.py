"""What must hold on every page of the built book."""

import html
import re
from collections import Counter, defaultdict
from urllib.parse import urljoin, urlsplit

import pytest

from book.browser import access, drive
from pages import BOOK

# A locator would first load a large script into the page.
EACH = "([selector, name]) => [...document.querySelectorAll(selector)].map(each => each[name])"

TOO_WIDE = """() => {
  const found = [];
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page");
  const parts = "p, li, dt, h1, h2, h3, math, .figure-panels > svg, label, button";
  for (const element of document.querySelectorAll(`article :is(${parts})`)) {
    if (element.closest("table") || !element.checkVisibility()) continue;  // tables may scroll
    const holder = element.closest("div.math, .admonition, article").getBoundingClientRect();
    const hidden = element.matches("math[display]") ? element.scrollWidth - element.clientWidth : 0;
    const right = element.getBoundingClientRect().right + hidden;
    const excess = right - Math.min(holder.right, innerWidth);
    if (excess > 1) found.push(`${Math.ceil(excess)} px: ${element.textContent.slice(0, 70)}`);
  }
  return found;
}"""

SCROLLING = """() => [...document.querySelectorAll("span.math.long, math[display]")]
  .filter(formula => formula.scrollWidth > formula.clientWidth)
  .map(formula => formula.textContent)"""

STRAY_MARKUP = r"""() => {
  const article = document.querySelector("article").cloneNode(true);
  article.querySelectorAll("pre, code, math, script").forEach(element => element.remove());
  return article.textContent.match(/.{0,30}(\$|\\[a-zA-Z(\[]|:::|\{[a-z:]+\}).{0,30}/g) ?? [];
}"""

# The browser scrolls and fires popstate at once. Waiting for its own hashchange would let it paint
# the page at every label.
MISSED = f"""labels => labels.filter(label => {{
  document.querySelectorAll("article details[open]").forEach(fold => (fold.open = false));
  location.replace("#" + label);
  dispatchEvent(new HashChangeEvent("hashchange"));
  return !({drive.IN_VIEW})(label);
}})"""


@pytest.fixture(scope="session")
def linked_labels(site):
    """For each page, the places in it that the text of any page links to."""
    labels = defaultdict(set)
    for page in BOOK.pages():
        text = (site / f"{page}.html").read_text("utf-8")
        article = text[text.index("<article") : text.index("</article>")]
        for link in re.findall(r'<a (?![^>]*headerlink)[^>]*href="([^":]*#[^"]+)"', article):
            address = urlsplit(urljoin(f"{page}.html", html.unescape(link)))
            labels[address.path.removesuffix(".html")].add(address.fragment)
    assert set(labels) <= set(BOOK.pages())
    return labels


def test_page(visit, site, linked_labels, any_page, subtests):
    """One tab serves every check, because opening a chapter takes longer than most of them."""
    labels, address = sorted(linked_labels[any_page]), (site / f"{any_page}.html").as_uri()
    tab = visit("#".join([address, *labels[:1]]), width=375, color_scheme="dark")
    with subtests.test("the target of every link ends up in view"):
        # The first is reached by loading the page, and the others from within it.
        assert not labels or tab.evaluate(drive.IN_VIEW, labels[0])
        assert tab.evaluate(MISSED, labels[1:]) == []
    drive.unfold(tab)
    with subtests.test("maths is typeset"):
        assert tab.evaluate(EACH, [".math:not(:has(math)), merror", "textContent"]) == []
        assert tab.evaluate(STRAY_MARKUP) == []
    with subtests.test("ids are unique"):
        ids = tab.evaluate(EACH, [".explorer, .explorer [id]", "id"])
        assert [name for name, count in Counter(ids).items() if count > 1] == []
    with subtests.test("nothing overflows on a phone"):
        assert tab.evaluate(TOO_WIDE) == []
    with subtests.test("no formula scrolls, which would make it a tab stop"):
        assert tab.evaluate(SCROLLING) == []
    with subtests.test("axe finds nothing serious"):
        tab.evaluate(access.HOLLOW)
        tab.set_viewport_size({"width": 1280, "height": 900})
        access.check_both_themes(tab)
