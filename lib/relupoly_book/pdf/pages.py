"""The order of the printed book: introduction, parts, appendices, solutions, bibliography."""

import re
from collections.abc import Mapping, Sequence

from docutils import nodes
from sphinx import addnodes
from sphinx.builders.latex.nodes import thebibliography
from sphinx.environment import BuildEnvironment
from sphinx.util.texescape import escape

from relupoly_book.pdf.writer import page_of, tex

# The pages about the software, and the site's index: TeX makes its own, with page numbers.
# Named one by one, since an older _toc.yml has no part for them.
LEFT_OUT = frozenset(
    f"book/reference/{name}"
    for name in (
        "api",
        "marking",
        "writing",
        "developing",
        "publishing",
        "performance",
        "book-index",
    )
)


def choose(document: nodes.document) -> None:
    """Drop the pages that are not printed."""
    for page in list(document.findall(addnodes.start_of_file)):
        for child in page.children:
            child.parent = page  # Sphinx leaves it pointing at the document that it came from
        if page["docname"] in LEFT_OUT:
            page.parent.remove(page)


def mend_links(document: nodes.document) -> None:
    """Paper cannot be clicked, so a link that names no number gets that of its page."""
    for link in list(document.findall(nodes.reference)):
        address = f"%{page_of(link)}#{link['refid']}" if "refid" in link else link.get("refuri", "")
        if not address.startswith("%"):
            continue
        page, _, name = address[1:].partition("#")
        if page in LEFT_OUT or name.startswith("term-"):
            link.parent.replace(link, link.children)
        elif re.search(r"\d", link.astext()):
            for words in list(link.findall(nodes.Text)):  # no line ends between Lemma and 2.1
                words.parent.replace(words, nodes.Text(re.sub(r"\s(?=\d)", "\xa0", words)))
            if isinstance(link, addnodes.number_reference):  # which is printed from its title
                link["title"] = link["title"].replace(" %s", "\xa0%s")
        elif not isinstance(link.parent, nodes.title):
            pointer = tex(rf"\onpage{{\detokenize{{{page}:{name or ':doc'}}}}}")
            link.parent.insert(link.parent.index(link) + 1, pointer)


def _chapter_number(env: BuildEnvironment, page: str) -> int | None:
    numbers = env.toc_secnumbers.get(page, {}).get("")
    return numbers[0] if numbers else None


def _section(title: Sequence[nodes.Node], *body: nodes.Node) -> nodes.section:
    return nodes.section("", nodes.title("", "", *title), *body)


def _solutions(env: BuildEnvironment, solutions: Mapping[str, Sequence[tex]]) -> nodes.section:
    chapter = _section([nodes.Text("Answers and solutions")])
    for page, blocks in solutions.items():
        count = _chapter_number(env, page)
        title = [nodes.Text(f"Chapter {count}. " if count else ""), *env.titles[page].deepcopy()]
        # Labels and numbers are looked up under the name of the page.
        chapter += _section(title, addnodes.start_of_file("", *blocks, docname=page))
    return chapter


def _bibliography(document: nodes.document) -> list[nodes.Node]:
    """Sphinx has moved the entries to the end. Their page, with its heading, is taken there too."""
    entries = document.next_node(thebibliography)
    if entries is None:
        return []
    entries.parent.remove(entries)
    for page in document.findall(addnodes.start_of_file):
        sections = list(page.findall(nodes.section))
        if page["docname"] == entries[0]["docname"] and len(sections) == 1:
            page.parent.remove(page)
            sections[0].append(entries)
            return [page]
    return [_section([nodes.Text("Bibliography")], entries)]


def arrange(
    document: nodes.document, env: BuildEnvironment, solutions: Mapping[str, Sequence[tex]]
) -> None:
    """Pages that follow the last numbered chapter are appendices."""
    bibliography = _bibliography(document)
    landing = document.next_node(nodes.section)
    parts = [
        each
        for each in landing.findall(nodes.compound)
        if "toctree-wrapper" in each["classes"] and page_of(each) == document["docname"]
    ]
    for part in parts:
        part.parent.remove(part)
    title, *opening = landing.children
    landing[:] = [title, _section([nodes.Text("Introduction")], *opening), tex(r"\bookchapters")]
    landing[1]["ids"], landing["ids"] = landing["ids"], []

    numbered = [any(_chapter_number(env, page["docname"]) for page in part) for part in parts]
    subtrees = env.config.external_site_map.root.subtrees
    for at, (subtree, part) in enumerate(zip(subtrees, parts, strict=True)):
        if at and numbered[at - 1] and not any(numbered[at:]):
            landing += tex("\n\\bookappendices")
        if subtree.caption and part.children:
            label, _, name = escape(subtree.caption).rpartition(": ")
            landing += tex(f"\n\\bookpart{{{label}}}{{{name}}}")
        for page in part.children:
            if count := _chapter_number(env, page["docname"]):
                landing += tex(f"\n\\setcounter{{chapter}}{{{count - 1}}}")
            landing += page
    landing += tex("\n\\bookback")
    if solutions:
        landing += _solutions(env, solutions)
    landing += bibliography
