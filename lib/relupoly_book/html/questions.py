"""The directive `question`. Its radio buttons and their feedback need no script."""

import re
from string import ascii_lowercase

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

_MARK = re.compile(r"\[([ xX])\]\s+")


class question(nodes.Element):  # in lower case, as docutils names its nodes
    """What is asked, and then the options."""


class choice(nodes.Element):
    """An option, and then its feedback. It has a `letter`, and says whether it is `right`."""


class feedback(nodes.Element):
    """Paragraphs on why an option is right, or why it tempts and where it fails."""


class _Question(SphinxDirective):
    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        *asked, items = self.parse_content_to_nodes()
        if not asked or not isinstance(items, nodes.bullet_list) or not 3 <= len(items) <= 4:
            raise self.error("a question is some text, and then a list of three or four options")
        options = list(map(self._option, ascii_lowercase, items.children))
        if sum(each["right"] for each in options) != 1:
            raise self.error("exactly one option of a question starts with [x]")
        box = question("", *asked, *options)
        self.options["name"] = self.arguments[0]
        self.set_source_info(box)
        self.add_name(box)
        return [box]

    def _option(self, letter: str, item: nodes.list_item) -> choice:
        start = item.next_node(nodes.Text)
        if len(item) < 2 or not (mark := _MARK.match(start or "")):
            raise self.error(
                f"option ({letter}) needs [ ] or [x] before it, and a paragraph of feedback"
            )
        start.parent[0] = nodes.Text(start[mark.end() :])
        words, *reasons = item.children
        return choice("", words, feedback("", *reasons), letter=letter, right=mark[1] != " ")


def _visit_question(self: HTML5Translator, node: question) -> None:
    label = node["ids"][0]
    number = self.builder.fignumbers.get("question", {}).get(label, ())
    self.body.append(
        f"{self.starttag(node, 'div', CLASS='admonition question')}"
        f'<p class="admonition-title">Question {".".join(map(str, number))}</p>'
        f'<fieldset aria-labelledby="{label}-asked"><div id="{label}-asked">'
    )


def _visit_option(self: HTML5Translator, node: choice) -> None:
    """The feedback appears within a live region. As a description it would be read too soon."""
    words, reasons = node.children
    self.body.append(
        f'{"</div>" * (node["letter"] == "a")}<div class="option{" right" * node["right"]}">'
        f'<label><input type="radio" name="{node.parent["ids"][0]}">'
        f'<span class="option-letter">({node["letter"]})</span> <span class="option-words">'
    )
    for child in words.children:
        child.walkabout(self)
    self.body.append('</span></label><div aria-live="polite"><div class="feedback">')
    verdict = nodes.strong("", "Right." if node["right"] else "Not so.")
    reasons[0][:0] = [verdict, nodes.Text(" ")]
    for child in reasons.children:
        child.walkabout(self)
    self.body.append("</div></div></div>\n")
    raise nodes.SkipNode


def _depart_question(self: HTML5Translator, node: question) -> None:
    self.body.append("</fieldset></div>\n")


def _configure(app: Sphinx, config: Config) -> None:
    config.numfig_format = {"question": "Question %s", **config.numfig_format}


def connect(app: Sphinx) -> None:
    """Register the directive."""
    app.add_directive("question", _Question)
    app.add_enumerable_node(
        question, "question", lambda _: "Question", html=(_visit_question, _depart_question)
    )
    app.add_node(choice, html=(_visit_option, None))
    app.connect("config-inited", _configure)
