"""Reading and moving a page and its explorers in a browser."""

from urllib.parse import parse_qsl, urlsplit

IN_VIEW = """label => {
  const target = document.getElementById(label);
  const header = document.querySelector(".bd-header-article").getBoundingClientRect();
  if (!target?.checkVisibility({visibilityProperty: true})) return false;
  const {top} = target.getBoundingClientRect();
  return top >= header.bottom - 1 && top < innerHeight - 20;
}"""

# These three take the elements that a locator finds: the layers, or the controls.
FRAME = "all => all.map(e => e.getAttribute('d') ?? e.getAttribute('href') ?? e.textContent)"
MOVE = """(inputs, indices) => inputs.filter(input => input.name in indices).forEach(input => {
  input[input.type === "checkbox" ? "checked" : "value"] = indices[input.name];
  input.dispatchEvent(new Event("input"));
})"""
CONTROLS = """inputs => ({
  address: inputs[0].closest("figure").querySelector(".explorer-link").getAttribute("href"),
  inputs: inputs.map(i => [i.name, i.type, Number(i.type === "checkbox" ? i.checked : i.value)]),
})"""


def wait_for(tab, condition):
    """Playwright's own would first load a large script into the page."""
    script = f"""async () => {{
      const deadline = Date.now() + 60_000;
      while (!({condition}) && Date.now() < deadline) await new Promise(requestAnimationFrame);
      return Boolean({condition});
    }}"""
    assert tab.evaluate(script), condition


def frame(figure):
    """What every layer shows."""
    return figure.locator(".explorer-layer").evaluate_all(FRAME)


def state(figure):
    """Each control's setting: an index, or what the link holds for a field."""
    return state_of(**figure.locator("input, select").evaluate_all(CONTROLS))


def state_of(address, inputs):
    typed = {k.partition(".")[2]: v for k, v in parse_qsl(urlsplit(address).query)}
    return {n: number_or_name(typed[n]) if kind == "text" else index for n, kind, index in inputs}


def number_or_name(text):
    try:
        return float(text)
    except ValueError:
        return text


def move(figure, **indices):
    figure.locator("input, select").evaluate_all(MOVE, indices)


def link(figure):
    return figure.locator(".explorer-link").get_attribute("href")


def unfold(tab):
    """Open every folded proof and solution."""
    tab.evaluate("document.querySelectorAll('.fold').forEach(fold => (fold.open = true))")


def drop_the_text(tab):
    """Keep only the explorers, since laying out a chapter is most of a test's time."""
    tab.evaluate(
        """() => {
          for (const part of document.querySelectorAll("article :is(section, .optional) > *")) {
            if (!part.querySelector("figure.explorer")) part.remove();
          }
          document.querySelector("article").style.paddingBlock = "200vh";
        }"""
    )
