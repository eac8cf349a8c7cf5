"""A page cut into what a reader may look for: sections, statements, figures and the like."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urldefrag, urljoin

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

from relupoly_book.html.questions import choice
from relupoly_book.search.plain import plain

_UNREAD = (
    nodes.raw,
    nodes.literal_block,
    nodes.doctest_block,
    nodes.Invisible,
    nodes.label,
    nodes.rubric,
    choice,  # most are false, and the feedback gives the answer away
)
_SCRIPT = re.compile(r"[_^]\{[^{}]*\}")  # as docstrings write them


@dataclass
class Entry:
    """One possible result. Its text leaves out that of the entries inside it."""

    page: str
    anchor: str
    kind: str
    label: str = ""  # such as Theorem 2.1
    name: str = ""
    text: str = ""
    paper: str = ""  # for a number of the papers: whose it is,
    here: str = ""  # and what the book calls that result
    # What it sets in italics or marks for the index, each with the anchor of its paragraph.
    terms: dict[str, str] = field(default_factory=dict)
    defines: list[str] = field(default_factory=list)  # those that are linked to the glossary


def _is_unread(node: nodes.Element) -> bool:
    return isinstance(node, _UNREAD) or "cell_input" in node["classes"]


def words(node: nodes.Node) -> str:
    """The text of a heading or a paragraph, with its formulas in Unicode."""
    if isinstance(node, nodes.Text):
        return _SCRIPT.sub(lambda script: plain(script[0]), node.astext())
    if isinstance(node, nodes.math | nodes.math_block):
        return plain(node.astext())
    return "" if _is_unread(node) else "".join(map(words, node.children))


def _child(node: nodes.Element, kind: type) -> Any:
    return next((child for child in node.children if isinstance(child, kind)), nodes.inline())


def _is_proof(node: nodes.Element) -> bool:
    """Of the last statement, that is. One with a longer title may prove something else."""
    return "proof" in node["classes"] and words(_child(node, nodes.title)) in ("", "Proof")


def _term(node: nodes.Node) -> str:
    """The term that this node introduces, if any."""
    if isinstance(node, addnodes.index):  # the role numbers its anchors; first uses have names
        marked = [name for _, name, at, *_ in node["entries"] if re.fullmatch(r"index-\d+", at)]
        return "".join(marked[:1])
    is_term = isinstance(node, nodes.emphasis) and not words(node).endswith((".", ":", "?"))
    return " ".join(words(node).split()) if is_term else ""


def _row_entry(row: nodes.row, around: Entry) -> Entry | None:
    """A row of a table of symbols, or of the map of results, which leads to our statement."""
    table = row.parent.parent.parent
    first, second = words(row[0]), words(row[1])
    if words(table.next_node(nodes.entry)) == "symbol":
        return Entry(around.page, around.anchor, "symbol", name=first, text=second)
    if "paper-numbers" in table["classes"] and (link := row[1].next_node(nodes.reference)):
        page, anchor = urldefrag(urljoin(around.page, link.get("refuri") or f"#{link['refid']}"))
        label, _, name = first.partition(": ")
        return Entry(page, anchor, "paper", label, name, paper=around.name, here=second)
    return None


class PageEntries:
    """Reads a page whose references are resolved, and anchors the paragraphs that define terms."""

    def __init__(
        self, env: BuildEnvironment, name: str, address: str, tree: nodes.document
    ) -> None:
        self.address = address
        self._numbers = {
            anchor: ".".join(map(str, number))
            for counter in env.toc_fignumbers.get(name, {}).values()
            for anchor, number in counter.items()
        }
        self._chapter = ".".join(map(str, env.toc_secnumbers.get(name, {}).get("") or ()))
        self._taken = set(tree.ids)
        self._started: dict[nodes.Node, Entry] = {}
        self.title = f"{self._chapter}. " * bool(self._chapter) + words(env.titles[name])
        self._read(tree, Entry(address, "", "page"))
        self.entries = list(self._started.values())
        for entry in self.entries:
            entry.text = re.sub(r"[ \n]+", " ", entry.text).strip()

    def _start(self, node: nodes.Element, around: Entry) -> tuple[Entry, nodes.Node] | None:
        """The entry that begins at this node, if one does, and the heading that names it."""
        anchor, classes = next(iter(node["ids"]), ""), node["classes"]
        number = self._numbers.get(anchor, "")
        heading = _child(node, nodes.title)
        name, label = words(heading).strip(), ""
        if isinstance(node, nodes.section) and name and anchor:
            kind = "section" if around.anchor else "page"
            label = f"Chapter {self._chapter}" if kind == "page" and self._chapter else ""
        elif "realtype" in node and anchor and node["realtype"] != "proof":
            kind, label = "statement", f"{node['realtype'].title()} {number}"
            name = name.removeprefix("(").removesuffix(")")
        elif "exercise" in classes and anchor:
            kind, label = "exercise", f"Exercise {number}"
            name = name.partition("(")[2].removesuffix(")")
        elif "solution" in classes and anchor:
            kind = "solution"
        elif _is_proof(node) and (claim := self._statement_before(node)):
            # A proof has no anchor of its own.
            kind, anchor, name = "proof", claim.anchor, f"Proof of {claim.label}"
        elif isinstance(node, nodes.figure | nodes.table) and number:
            kind, label = "figure", f"{node.tagname.title()} {number}"
        elif isinstance(node, nodes.math_block) and node.get("number") and anchor:
            kind, label = "equation", f"Equation ({number or node['number']})"
            around.text += f" {words(node)} "
        elif isinstance(node, nodes.definition_list_item) and (term := node[0])["ids"]:
            kind, anchor, heading, name = "term", term["ids"][0], term, words(term).strip()
        elif isinstance(node, nodes.citation) and anchor:
            kind, label = "source", "Cited work"
        elif isinstance(node, addnodes.desc) and (signature := node[0])["ids"]:
            kind, anchor, heading = "code", signature["ids"][0], signature
            name = signature.get("fullname", anchor)
        else:
            return None
        return Entry(self.address, anchor, kind, label.strip(), name), heading

    def _statement_before(self, node: nodes.Element) -> Entry | None:
        if len(node.parent) == 1:  # sphinx-proof wraps its proofs
            node = node.parent
        earlier = map(self._started.get, reversed(node.parent[: node.parent.index(node)]))
        return next((each for each in earlier if each and each.kind == "statement"), None)

    def _anchor(self, term: str, block: nodes.Element, entry: Entry) -> str:
        """A section may be many screens long, so a result leads to the paragraph itself."""
        if entry.kind not in ("page", "section") or not isinstance(block, nodes.paragraph):
            return entry.anchor
        if not block["ids"] and (anchor := nodes.make_id(f"about-{term}")) not in self._taken:
            self._taken.add(anchor)
            block["ids"].append(anchor)
        return next(iter(block["ids"]), entry.anchor)

    def _read(self, node: nodes.Node, entry: Entry) -> None:
        if isinstance(node, nodes.Text | nodes.math):
            entry.text += words(node)
            return
        if (term := _term(node)) and term not in entry.terms and entry.kind != "source":
            block = node.parent
            while isinstance(block, nodes.Inline):
                block = block.parent
            entry.terms[term] = self._anchor(term, block, entry)
            link = node.next_node(nodes.reference)
            entry.defines += [term] * bool(link and "#term-" in link.get("refuri", ""))
        if _is_unread(node):
            return
        is_row = isinstance(node.parent, nodes.tbody) and len(node) > 1
        if is_row and (row := _row_entry(node, entry)):
            self._started[node] = row
            return
        heading = None
        if not isinstance(node, nodes.Inline) and (started := self._start(node, entry)):
            entry, heading = started
            self._started[node] = entry
        if isinstance(node, nodes.math_block):
            entry.text += words(node)
        else:
            for child in node.children:
                if child is not heading:
                    self._read(child, entry)
        if isinstance(node, nodes.entry) and node is not node.parent[-1] and len(node):
            entry.text += "· "
        elif not isinstance(node, nodes.Inline):
            entry.text += " "
