"""Checking a page with axe-core."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from book.browser import drive

# Formulas and panels hold most of a chapter's elements, and so take most of axe's time. Each keeps
# its size, and a formula one sign. A panel has no text, and screen readers skip it. Folded code is
# not shown, and so would not be checked. Other code keeps the markup of one token of each kind.
HOLLOW = """() => {
  const formulas = [...document.querySelectorAll("math")];
  const sizes = formulas.map(formula => formula.getBoundingClientRect());
  formulas.forEach((formula, i) => {
    const text = document.createElementNS(formula.namespaceURI, "mtext");
    text.append(formula.textContent.slice(0, 1));
    formula.replaceChildren(text);
    Object.assign(formula.style, {width: `${sizes[i].width}px`, height: `${sizes[i].height}px`});
  });
  for (const panel of document.querySelectorAll(".figure-panels > svg:not(:has(text, a))")) {
    panel.replaceChildren();
  }
  for (const code of document.querySelectorAll(".cell details:not([open]) pre")) code.remove();
  for (const code of document.querySelectorAll(".highlight pre")) {
    const kinds = new Set();
    for (const token of code.querySelectorAll(":scope > span:not(:has(*))")) {
      const kind = token.cloneNode().outerHTML + /\\w\\w/.test(token.textContent);
      if (kinds.has(kind)) token.replaceWith(token.textContent);
      kinds.add(kind);
    }
    code.normalize();
  }
}"""

# Text in one colour and font, on one stack of backgrounds, has one contrast. So axe measures a few
# pieces of each such kind, and not thousands, and none of a kind that has passed on another page.
SAMPLE_COLOURS = """passed => {
  const backdrops = new Map(), counts = new Map(passed.map(kind => [kind, Infinity]));
  const textOf = element => [...element.childNodes].map(node => node.data ?? "").join("").trim();
  const lookOf = style =>
    [style.color, style.fontSize, style.fontWeight, style.fontStyle, style.textDecorationLine];
  for (const element of document.querySelectorAll("html, body, body *")) {
    const style = getComputedStyle(element), parent = element.parentElement;
    const own = `${style.backgroundColor} ${style.backgroundImage} ${style.opacity};`;
    const backdrop = backdrops.get(parent) + (own === "rgba(0, 0, 0, 0) none 1;" ? "" : own);
    backdrops.set(element, backdrop);
    const text = textOf(element), isLink = element.matches("a[href]");
    const around = isLink && [parent.tagName, !textOf(parent), lookOf(getComputedStyle(parent))];
    const isWord = /\\w\\w/.test(text);  // axe passes over lone signs
    const kind = [backdrop, element.tagName, lookOf(style), isWord, around].join();
    const count = counts.get(kind) ?? 0;
    const chosen = count < 3 && (text || isLink || "value" in element) && element.checkVisibility();
    if (chosen) counts.set(kind, count + 1);
    element.toggleAttribute("data-sample", chosen);
  }
  axe.configure({rules: [
    {id: "color-contrast", selector: "[data-sample]"},
    {id: "link-in-text-block", selector: "a[data-sample]"},
  ]});
  return [...counts.keys()].slice(passed.length);
}"""

_passed = []


def serious_violations(tab, *, colours_only=False):
    kinds = tab.evaluate(SAMPLE_COLOURS, _passed)
    if colours_only and not kinds:
        return []
    # axe's preloading asks for imported stylesheets at the wrong addresses.
    options = {"resultTypes": ["violations"], "preload": False}
    options["rules"] = {"region": {"enabled": False}}  # it is slow, and never serious
    if colours_only:
        options["runOnly"] = ["color-contrast", "link-in-text-block"]
    violations = tab.evaluate("async options => (await axe.run(options)).violations", options)
    found = [
        (violation["id"], node["html"][:120], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
    _passed.extend([] if found else kinds)
    return found


def check_both_themes(tab):
    tab.evaluate(Axe().axe_script)
    tab.add_style_tag(content="* { transition: none !important }")
    drive.unfold(tab)
    for theme in ("dark", "light"):
        tab.emulate_media(color_scheme=theme)
        expect(tab.locator("html")).to_have_attribute("data-theme", theme)
        found = serious_violations(tab, colours_only=theme == "dark")
        assert not found, (theme, found)
