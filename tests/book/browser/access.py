"""Checking a page with axe-core."""

from axe_playwright_python.sync_playwright import Axe

from book.browser import drive

# Formulas and panels hold most of a chapter's elements, and so take most of axe's time. A formula
# keeps its size and one sign, and in running text only the first of each style stays a formula. A
# panel has no text, and screen readers skip it. Folded code is not shown, and so would not be
# checked. Other code keeps the markup of one token of each kind.
HOLLOW = """() => {
  const styles = new Set(), inText = "article :is(p, li, td) > span:is(.math, .unbroken)";
  const styleOf = element =>
    element ? `${styleOf(element.parentElement)} ${element.tagName}.${element.className}` : "";
  for (const formula of document.querySelectorAll(inText)) {
    const isKnown = styles.size === styles.add(styleOf(formula)).size;
    if (isKnown && !formula.querySelector("a")) formula.replaceWith("x");
  }
  document.body.normalize();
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

# Text in one colour, on one stack of backgrounds, has one contrast, and large text needs less. So
# axe measures a few pieces of each kind, and none of a kind that has passed on another page.
SAMPLE_COLOURS = """passed => {
  const backdrops = new Map(), counts = new Map(passed.map(kind => [kind, Infinity]));
  const textOf = element => [...element.childNodes].map(node => node.data ?? "").join("").trim();
  const lookOf = style =>
    [style.color, style.fontSize, style.fontWeight, style.fontStyle, style.textDecorationLine];
  const isLarge = style => parseFloat(style.fontSize) >= (style.fontWeight < 700 ? 24 : 56 / 3);
  const isSeen = element => {  // axe would skip text that is there for screen readers alone
    const {width, height, right} = element.getBoundingClientRect();
    const hasRoom = Math.min(width, height, right) > 1;
    return hasRoom && element.checkVisibility({visibilityProperty: true});
  };
  const special = "input, select, option, button, :disabled, svg *, math *, [aria-hidden=true] *";
  for (const element of document.querySelectorAll("html, body, body *")) {
    const style = getComputedStyle(element), parent = element.parentElement;
    const own = `${style.backgroundColor} ${style.backgroundImage} ${style.opacity};`;
    const backdrop = backdrops.get(parent) + (own === "rgba(0, 0, 0, 0) none 1;" ? "" : own);
    backdrops.set(element, backdrop);
    const text = textOf(element), isLink = element.matches("a[href]");
    const outer = isLink && style.textDecorationLine === "none" && getComputedStyle(parent);
    const around = outer && [lookOf(style), outer.display, !textOf(parent), lookOf(outer)];
    const isWord = /\\w\\w/.test(text);  // axe passes over lone signs
    const tag = element.matches(special) && element.tagName;  // it has rules of its own for these
    const kind = [backdrop, tag, style.color, isLarge(style), isWord, around].join();
    const count = counts.get(kind) ?? 0;
    const chosen = count < 3 && (text || isLink || "value" in element) && isSeen(element);
    if (chosen) counts.set(kind, count + 1);
    element.toggleAttribute("data-sample", chosen);
  }
  axe.configure({rules: [
    {id: "color-contrast", selector: "[data-sample]"},
    {id: "link-in-text-block", selector: "a[data-sample]"},
  ]});
  return [...counts.keys()].slice(passed.length);
}"""

# To measure one colour axe maps the whole page, so blocks with no sample are emptied meanwhile.
MEASURE_COLOURS = """async options => {
  const needed = "[data-sample], style";
  const bare = `article :is(section, .optional) > :not(${needed}, :has(${needed}))`;
  const away = [...document.querySelectorAll(bare)].map(block => [block, block.cloneNode()]);
  away.forEach(([block, shell]) => block.replaceWith(shell));
  const {violations} = await axe.run(options);
  away.forEach(([block, shell]) => shell.replaceWith(block));
  return violations;
}"""

# axe's preloading asks for imported stylesheets at the wrong addresses.
OPTIONS = {"resultTypes": ["violations"], "preload": False}
OF_COLOUR = ["color-contrast", "link-in-text-block"]

_passed = []


def serious_violations(tab, *, colours_only=False):
    violations = []
    if not colours_only:
        left_out = [*OF_COLOUR, "region"]  # the last is slow, and never serious
        options = OPTIONS | {"rules": {rule: {"enabled": False} for rule in left_out}}
        violations += tab.evaluate("async options => (await axe.run(options)).violations", options)
    if kinds := tab.evaluate(SAMPLE_COLOURS, _passed):
        violations += tab.evaluate(MEASURE_COLOURS, OPTIONS | {"runOnly": OF_COLOUR})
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
        drive.wait_for(tab, f"document.documentElement.dataset.theme === '{theme}'")
        found = serious_violations(tab, colours_only=theme == "dark")
        assert not found, (theme, found)
