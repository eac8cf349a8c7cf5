"""Statements, proofs, asides and exercises lose their boxes, and get run-in heads."""

from collections.abc import Sequence

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.locale import admonitionlabels
from sphinx_exercise.nodes import is_exercise_node, solution_node

from relupoly_book.html.questions import choice, question
from relupoly_book.pdf.writer import number, page_of, printed, tex

_IN_ITALICS = {"theorem", "lemma", "proposition", "corollary", "conjecture"}


def _parts(box: nodes.Element) -> tuple[list[nodes.Node], list[nodes.Node]]:
    """The title, and the body without the section that Sphinx's extensions put round it."""
    title: list[nodes.Node] = []
    body: list[nodes.Node] = []
    for child in box.children:
        if isinstance(child, nodes.title):
            title += [each.deepcopy() for each in child.children]
        else:
            body += child.children if isinstance(child, nodes.section) else [child]
    return title, body


def _block(
    name: str, labels: str, head: Sequence[nodes.Node], body: Sequence[nodes.Node], end: str = ""
) -> tex:
    """One of the environments of relupoly.sty, each of which takes labels and a head."""
    first = next(iter(printed(body)), None)
    if isinstance(first, nodes.paragraph):
        first["run_in"] = True
    stop = "}" if head[-1].astext().endswith(tuple(".?!")) else ".}"
    start = f"\n\\begin{{{name}}}{{{labels}}}"
    if not isinstance(first, nodes.paragraph | nodes.math_block):
        start, stop = rf"\keeplines{{7}}{start}", rf"{stop}\headalone"
    return tex(start, tex("{", *head, after=stop), *body, after=f"{end}\\end{{{name}}}\n")


def _labels(box: nodes.Element, shown: str = "") -> str:
    names = [f"{page_of(box)}:{name}" for name in box["ids"] if name != "proof"]
    if is_exercise_node(box):  # sphinx-exercise refers to it by either
        names.append(f"exercise:{box['label']}")
    return rf"\anchor{{{shown}}}" + "".join(rf"\label{{\detokenize{{{n}}}}}" for n in names)


def _named(kind: str, shown: str, title: Sequence[nodes.Node]) -> list[nodes.Node]:
    name = nodes.Text(f"{kind} {shown}".strip())
    return [name, tex(r"\headnote{", *title, after="}")] if title else [name]


def _statement(box: nodes.Element, env: BuildEnvironment) -> tex:
    title, body = _parts(box)
    shown = number(env, page_of(box), box["countertype"], box)
    name = "statement" if box["realtype"] in _IN_ITALICS else "plainstatement"
    return _block(name, _labels(box, shown), _named(box["realtype"].title(), shown, title), body)


def _proof_or_aside(box: nodes.Element) -> tex:
    title, body = _parts(box)
    is_proof = "proof" in box["classes"]
    if is_proof and not title and (words := box.next_node(nodes.Text)):
        # sphinx-proof has written the head into the text.
        words.parent.replace(words, nodes.Text(words.removeprefix("Proof.").lstrip()))
    head = title or [nodes.Text(str(admonitionlabels.get(box.tagname, "Proof")))]
    return _block("bookproof" if is_proof else "aside", _labels(box), head, body)


def _exercise_head(box: nodes.Element) -> list[nodes.Node]:
    name, *title = _parts(box)[0]  # sphinx-exercise has put the number in
    return _named(name.astext(), "", title)


def _question(box: question, env: BuildEnvironment) -> tuple[tex, tex]:
    """As it is asked, and its answer. What a wrong option says is often to move a slider."""
    shown, name = number(env, page_of(box), "question", box), f"answer:{box['ids'][0]}"
    options = list(box.findall(choice))
    items = [tex(rf"\item[({each['letter']})] ", *each[0].children, after="\n") for each in options]
    asked = [*box[: -len(options)], tex(r"\begin{options}", *items, after=r"\end{options}")]
    right = next(each for each in options if each["right"])
    head = [tex(rf"\hyperref[\detokenize{{{page_of(box)}:{box['ids'][0]}}}]{{Question {shown}}}")]
    head.append(nodes.Text(f": ({right['letter']})"))
    pointer = tex(rf"\answerpage{{{name}}}")
    return (
        _block("question", _labels(box, shown), [nodes.Text(f"Question {shown}"), pointer], asked),
        _block("solution", rf"\anchor{{}}\label{{{name}}}", head, right[1].children),
    )


def _replace(box: nodes.Element, block: tex) -> None:
    box.parent.replace(box, block)  # replace_self would hand on the ids


def convert(document: nodes.document, env: BuildEnvironment) -> dict[str, list[tex]]:
    """Also take the answers and solutions out, and return those of each page."""
    for lead in list(document.findall(nodes.paragraph)):
        if "optional-lead" in lead["classes"]:
            lead["run_in"] = True
            lead[:] = [tex(r"\optionallead{", *lead.children, after="}")]
    for target in list(document.findall(nodes.target)):
        box = target.next_node(descend=False, siblings=True)
        if isinstance(box, nodes.Admonition) and target.get("refid") in box["ids"]:
            target.parent.remove(target)  # the block will carry this label

    exercises = {box["label"]: box for box in document.findall(is_exercise_node)}
    solutions: dict[str, list[tex]] = {}
    pointers = {}
    # From the end, so that a box within a box is done first.
    for box in reversed(list(document.findall(nodes.Admonition))):
        if isinstance(box, solution_node):
            label = box["target_label"]
            link = tex(rf"\hyperref[exercise:{label}]{{", after="}")
            name, *title = _exercise_head(exercises[label])
            link += name
            block = _block("solution", _labels(box), [link, *title], _parts(box)[1])
            pointers[label] = rf"\solutionpage{{\detokenize{{{page_of(box)}:{box['ids'][0]}}}}}"
            solutions.setdefault(page_of(box), []).insert(0, block)
            box.parent.remove(box)
        elif "realtype" in box:
            _replace(box, _statement(box, env))
        elif box.tagname != "proof_node" and not is_exercise_node(box):
            _replace(box, _proof_or_aside(box))
    for label, box in exercises.items():
        labels = _labels(box, number(env, page_of(box), "exercise", box))
        head, body = _exercise_head(box), _parts(box)[1]
        _replace(box, _block("plainstatement", labels, head, body, pointers.get(label, "")))
    for asked in reversed(list(document.findall(question))):
        block, answer = _question(asked, env)
        solutions.setdefault(page_of(asked), []).insert(0, answer)
        _replace(asked, block)
    pages = (page["docname"] for page in document.findall(addnodes.start_of_file))
    return {page: solutions[page] for page in (document["docname"], *pages) if page in solutions}
