"""What differs from one browser to another, in Chromium, Firefox and Safari's engine."""

import io
import re
from collections import Counter
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

from book.browser import engines
from book.browser.drive import IN_VIEW
from book.browser.serving import served
from pages import BOOK
from relupoly_book.formulas.mathml import Converter

RELUS = "book/part1/02-two-relus.html"
SIZE = 40  # pixels in an em

FRAME = """figure => [...document.querySelectorAll(`${figure} .explorer-layer`)]
  .map(layer => layer.getAttribute("d") ?? layer.textContent).join()"""
BOX = "selector => document.querySelector(selector).getBoundingClientRect().toJSON()"
IS_AT = """([selector, top]) =>
  Math.abs(document.querySelector(selector)?.getBoundingClientRect().top - top) < 3"""
PARTS = """root => ({
  texts: [...root.querySelectorAll("math, desc, figcaption, dt, h3, td")]
    .map(part => part.textContent.replace(/\\s/g, "")),
  pictures: root.querySelectorAll("svg").length,
})"""


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def name(request):
    return request.param


@pytest.fixture
def window(request, name, site):
    given = [request.getfixturevalue("browser")] if name == "chromium" else []
    with getattr(engines, name)(*given) as opened:
        yield opened


def drag(window, figure, selector, distance):
    """The figure must follow while the button is still down."""
    x, y = window.find(f"{figure} {selector}")
    window.point(x, y)
    window.hold()
    for step in (1, 2):
        before = window.run(FRAME, figure)
        window.point(x + step * distance, y)
        window.wait(f"([figure, before]) => ({FRAME})(figure) !== before", [figure, before])
    window.release()


def sliders(window):
    drag(window, "#explorer-denoisers", "input[type=range][name=degree]", 40)
    window.wait("() => location.search.includes('denoisers.degree=')")
    tau = "() => document.querySelector('#explorer-denoisers [name=tau]').valueAsNumber"
    before = window.run(tau)
    drag(window, "#explorer-denoisers", "circle.explorer-handle", 15)
    assert window.run(tau) > before


def preview(window):
    link = "article p > a[href='#equation-eq-network']"
    window.run("link => (document.querySelector(link).closest('details') ?? {}).open = true", link)
    window.point(*window.find(link))
    assert window.wait("() => document.querySelector('.preview .eqno')?.textContent") == "(2.1)"
    box = window.run(BOX, ".preview")
    assert 0 <= box["top"] < box["bottom"] <= window.run("() => innerHeight")
    window.press("Escape")
    window.wait("() => !document.querySelector('.preview')")
    window.point(0, 0)


def way_back(window):
    """From two places in turn to one equation, and then to another chapter."""
    label = window.run(
        """() => {
          const links = [...document.querySelectorAll("article a.reference[href^='#equation']")];
          const twice = link => links.filter(other => other.hash === link.hash).length > 1;
          const {hash} = links.find(twice), same = links.filter(link => link.hash === hash);
          [same[0].id, same.at(-1).id] = ["first", "second"];
          for (const link of same) (link.closest("details") ?? {}).open = true;
          return hash.slice(1);
        }"""
    )
    away = "article section section > p > a.reference[href^='01-']"
    window.click("#first")
    window.wait(IN_VIEW, label)
    is_loaded = "() => /01-/.test(location.href) && document.readyState === 'complete'"
    for link, arrival in [("#second", IN_VIEW), (away, is_loaded)]:
        window.find(link)
        top = window.run(BOX, link)["top"]
        window.click(link)
        window.wait(arrival, label)
        window.point(0, 0)
        window.back()
        window.wait(IS_AT, [link, top])


def copying(window):
    def copied(markup, start, end):
        window.run(
            """([markup, start, end]) => {
              const article = document.querySelector("article");
              article.innerHTML = `${markup}<textarea></textarea>`;
              document.activeElement.blur();
              const [first, last] = [start, end].map(each => article.querySelector(each));
              getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length);
            }""",
            [markup, start, end],
        )
        window.press("Control+c")
        window.click("textarea")
        window.press("Control+v")
        text = window.wait("() => document.querySelector('textarea').value")
        return [line for line in text.splitlines() if line]

    equation = window.run("() => document.getElementById('equation-eq-network').outerHTML")
    root, half = inline("8/\\sqrt2 % a remark\n"), inline(r"\frac{x_1 + x_2}{2}")
    markup = f"""<h2>Pairs<a class="headerlink" href="#">#</a></h2><p>Take {root} and
      {half}.</p><details><summary>Proof</summary><p>Folded.</p></details>{equation}"""
    *words, display = copied(markup, "h2", "mtd")
    assert words == ["Pairs", r"Take $8/\sqrt2$ and $\frac{x_1 + x_2}{2}$.", "Proof"]
    assert display.startswith(r"$$\begin{gathered} U = A^\top X,")
    assert display.endswith(r"\end{gathered} \tag{2.1}$$")
    assert copied(markup, "msqrt", "mfrac mi") == [r"$8/\sqrt2$ and $\frac{x_1 + x_2}{2}$"]


def search(window):
    for place in ("article .fold > summary", None):
        window.run("() => document.activeElement.blur()")
        window.find(place or "#exercises h2")
        window.run("place => place && document.querySelector(place).focus()", place)
        top = window.run("() => scrollY")
        window.press("Control+k")
        window.press("Tab")
        window.wait("() => document.activeElement.matches('.show #search-input')")
        window.press("Escape")
        window.wait("place => document.activeElement.matches(place)", place or "article *")
        assert window.run("() => scrollY") == top
        assert 0 < window.run("() => document.activeElement.getBoundingClientRect().top") < 500


def header(window):
    window.find("#summary")
    top = window.run("() => scrollY")
    for bar in (".bd-header-article", ".bd-sidebar-primary", ".bd-sidebar-secondary"):
        window.run(
            "bar => document.querySelectorAll(`${bar} :is(a, button)`).forEach(e => e.focus())", bar
        )
        assert window.run("() => scrollY") == top, bar


def slides(window):
    """The first step goes to a still figure. An explorer then fits, and follows the mouse."""
    window.press("Space")
    window.wait("() => document.querySelector('.shown #fig-soft-threshold')")
    window.run("() => void (location.hash = document.querySelector('.slide:has(.explorer)').id)")
    window.wait("() => document.querySelector('.shown .explorer')")
    window.wait("() => (s => s.scrollHeight <= s.clientHeight)(document.querySelector('.shown'))")
    drag(window, "#explorer-tradeoff", "input[type=range][name=tau]", 40)


def inline(tex):
    return f'<span class="math">{Converter({})(tex, display=False)}</span>'


def ink(window, formulas):
    """For each formula, which pixels are dark."""
    cell = f'<div style="font-size: {SIZE}px; width: 3em; height: 3em; line-height: 2.8">{{}}</div>'
    markup = "".join(cell.format(inline(tex)) for tex in formulas)
    window.run(
        """async markup => {
          const sheet = document.createElement("div");
          sheet.innerHTML = markup;
          sheet.style = `position: fixed; inset: 0; z-index: 9999; display: flex; flex-wrap: wrap;
            align-content: start; width: 960px; background: white; color: black`;
          document.body.append(sheet);
          await document.fonts.load("1em 'Book Maths'");
        }""",
        markup,
    )
    dark = np.array(Image.open(io.BytesIO(window.picture())).convert("L")) < 160
    side = 3 * SIZE
    corners = (divmod(at, 8) for at in range(len(formulas)))
    return {
        tex: dark[row * side : (row + 1) * side, column * side : (column + 1) * side]
        for tex, (row, column) in zip(formulas, corners, strict=True)
    }


def bands(dark):
    """Where each stretch of rows with ink starts and ends, in em."""
    return np.flatnonzero(np.diff(np.pad(dark.any(axis=1), 1))).reshape(-1, 2) / SIZE


def geometry(window):
    accents = ["hat", "tilde", "bar", "dot", "ddot", "check", "breve", "acute", "grave"]
    marked = [rf"\{accent} {letter}" for accent in accents for letter in "xZ"]
    scripted = [r"w_\star x", "u_+ x", "u^* x"]
    dark = ink(window, [*marked, *scripted, "1", r"\frac{1}{1}", r"\dfrac{1}{1}"])
    for tex in marked:
        mark, letter = bands(dark[tex])
        assert 0.02 < letter[0] - mark[1] < 0.2, tex
        above, below = (dark[tex][round(a * SIZE) : round(b * SIZE)] for a, b in (mark, letter))
        assert -0.05 < (above.nonzero()[1].mean() - below.nonzero()[1].mean()) / SIZE < 0.2, tex
    for tex in scripted:
        columns = bands(dark[tex].T)
        assert (columns[1:, 0] - columns[:-1, 1]).max() < 0.15, tex
    (digit,) = np.diff(bands(dark["1"]))[:, 0]
    for tex, scale in [(r"\frac{1}{1}", 0.72), (r"\dfrac{1}{1}", 1)]:
        top, bar, bottom = bands(dark[tex])
        assert np.diff([top, bottom])[:, 0] / digit == pytest.approx([scale] * 2, abs=0.07), tex
        assert 0.03 < bar[0] - top[1] < 0.45 and 0.03 < bottom[0] - bar[1] < 0.45, tex


def in_reader_mode(window, address):
    window.open(f"about:reader?url={quote(address, safe='')}")
    window.wait("() => document.querySelector('.moz-reader-content')?.hasChildNodes()")


def reader_mode(window, site, folder):
    """The whole book as one page, without the insides of pictures, formulas and code."""
    pages = [(site / f"{page}.html").read_text("utf-8") for page in BOOK.pages()]
    text = "".join(page[page.index("<section") : page.rindex("</article>")] for page in pages)
    text = re.sub(r"(<svg viewBox[^>]*>).*?(<desc>.*?</desc>)?</svg>", r"\1\2</svg>", text)
    text = re.sub(r'</?m(?!ath)[a-z]+\b[^>]*>|<span class="\w\w?">[^<]*</span>', "", text)
    text = re.sub(r"(?s)<fieldset.*?</fieldset>", "", text)  # it drops questions, like any form
    parsed = "new DOMParser().parseFromString(text, 'text/html')"
    given = window.run(f"text => ({PARTS})({parsed})", text)
    (folder / "all.html").write_text(f"<meta charset=utf-8><article>{text}</article>", "utf-8")
    with served(folder) as root:
        in_reader_mode(window, f"{root}all.html")
    kept = window.run(f"() => ({PARTS})(document.querySelector('.moz-reader-content'))")
    lost = list(Counter(given["texts"]) - Counter(kept["texts"]))
    assert lost == []
    assert kept["pictures"] == text.count('role="none"') > 0


def figure_in_reader_mode(window, address):
    """It has its colours, and the curves that are cut off at its axes."""
    in_reader_mode(window, address + RELUS)
    window.find(".moz-reader-content svg")
    box = window.run(BOX, ".moz-reader-content svg")
    picture = Image.open(io.BytesIO(window.picture())).convert("RGB")
    upper = picture.crop((box["left"], box["top"], box["right"], box["top"] + box["height"] / 2))
    red, _, blue = np.array(upper, int).T
    assert (blue - red > 100).any() and (red > 200).mean() > 0.8


def test_browser(window, name, site, address, tmp_path, subtests):
    """One test, so that each browser starts once."""
    window.visit(address + "book/index.html")
    for check in (sliders, geometry):
        with subtests.test(check.__name__):
            check(window)
    window.visit(address + RELUS)
    for check in (preview, search, header, way_back, copying):  # the last spoils the page
        with subtests.test(check.__name__):
            check(window)
    with subtests.test("slides"):
        window.visit(f"{address}slides/{RELUS}")
        slides(window)
    if name == "firefox":
        with subtests.test("reader mode"):
            figure_in_reader_mode(window, address)
            reader_mode(window, site, tmp_path)
