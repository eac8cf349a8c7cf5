"""What must hold on every page of the built book."""

from collections import Counter

from browser import access, drive

TOO_WIDE = """() => {
  const found = [];
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page");
  const parts = "p, li, dt, h1, h2, h3, mjx-container, .figure-panels > svg, label, button";
  for (const element of document.querySelectorAll(`article :is(${parts})`)) {
    if (element.closest("table") || !element.checkVisibility()) continue;  // tables may scroll
    const formula = element.matches("mjx-container") ? element.firstElementChild : element;
    const holder = element.closest("div.math, .admonition, article").getBoundingClientRect();
    const excess = formula.getBoundingClientRect().right - Math.min(holder.right, innerWidth);
    if (excess > 1) found.push(`${Math.ceil(excess)} px: ${element.textContent.slice(0, 70)}`);
  }
  return found;
}"""

STRAY_MARKUP = r"""() => {
  const article = document.querySelector("article").cloneNode(true);
  article.querySelectorAll("pre, code, mjx-container").forEach(element => element.remove());
  return article.textContent.match(/.{0,30}(\$|\\[a-zA-Z(\[]|:::|\{[a-z:]+\}).{0,30}/g) ?? [];
}"""


def test_page(visit, site, any_page, subtests):
    """One tab serves every check, because typesetting a chapter takes seconds."""
    tab = visit((site / f"{any_page}.html").as_uri(), width=375, color_scheme="dark")
    drive.unfold(tab)
    with subtests.test("maths is typeset"):
        assert tab.locator(".math:not(:has(mjx-container))").all_text_contents() == []
        assert tab.locator("mjx-merror, mjx-mtext[style*='color: red']").count() == 0
        assert tab.evaluate(STRAY_MARKUP) == []
    with subtests.test("ids are unique"):
        ids = tab.locator(".explorer, .explorer [id]").evaluate_all("all => all.map(e => e.id)")
        assert [name for name, count in Counter(ids).items() if count > 1] == []
    with subtests.test("nothing overflows on a phone"):
        assert tab.evaluate(TOO_WIDE) == []
    with subtests.test("axe finds nothing serious"):
        tab.evaluate(access.HOLLOW)
        tab.set_viewport_size({"width": 1280, "height": 900})
        access.check_both_themes(tab)
