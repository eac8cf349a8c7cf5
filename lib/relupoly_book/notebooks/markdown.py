"""Typeset HTML as the Markdown and TeX that Jupyter shows without any extension."""

import html
import re
from typing import Any

from bs4 import Tag
from markdownify import ATX, MarkdownConverter

# An address within the site stands between two of these until every notebook's cells are known.
LINK = "\0"

# A formula in a sentence stands between these until its neighbours are known.
_START, _END = "\ufdd0", "\ufdd1"  # Unicode keeps these out of all text
# VS Code sees no formula that touches a letter, a digit, another formula or the tag before it.
_TOUCHING = re.compile(rf"(?<=[\w>]){_START}|{_END}(?=[\w{_START}])", re.ASCII)
_JOINER = "\N{WORD JOINER}"

_SPECIAL = re.compile(r"[\\`*_\[\]|~]")
_BLOCK_MARK = re.compile(r"\A(\d+(?=[.)] )|(?=[#+-]))(.)")
_SPLIT = re.compile(r"\\begin\{split\}(.*)\\end\{split\}")


def classes(tag: Tag) -> set[str]:
    """The classes of a tag."""
    return set(tag.get_attribute_list("class"))


def escape(text: str) -> str:
    """Text that stays text."""
    text = _SPECIAL.sub(r"\\\g<0>", html.escape(text, quote=False))
    return text.replace("$", "<span>$</span>")  # Jupyters disagree on how many backslashes it needs


def fenced(text: str, language: str = "") -> str:
    """A block of code or of output."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"\n\n{fence}{language}\n{text.rstrip()}\n{fence}\n\n"


def _tex(formula: Tag) -> str:
    """On one line, since Jupyter would take the marks of a quotation for part of the formula."""
    own_text = "".join(formula.find_all(string=True, recursive=False)).strip()
    return " ".join(re.sub(r"(?<!\\)%.*", "", own_text[2:-2]).split())


def _link(words: str, address: str) -> str:
    address = address if re.match(r"[a-z]+:", address) else f"{LINK}{address}{LINK}"
    return f"[{words}]({address.replace('(', '%28').replace(')', '%29')})"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.strip().splitlines())


def _folded(summary: str, text: str) -> str:
    return f"\n\n<details>\n<summary>{summary}</summary>\n\n{text.strip()}\n\n</details>\n\n"


class _Converter(MarkdownConverter):
    """Each method is given a tag, and the Markdown of what is inside it."""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escape(text.replace("\n", " "))  # a new line could start with a list's mark

    def convert_span(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        if "math" not in classes(tag):
            return text
        tex = _tex(tag)
        if "table" in parent_tags:  # where a bar would end the column
            tex = tex.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
        return f"{_START}{tex}{_END}"

    def convert_a(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        address = str(tag.get("href", ""))
        if "headerlink" in classes(tag):
            return ""
        if not address or {"_noformat", "dt"} & parent_tags or "image-reference" in classes(tag):
            return text
        return _link(text.strip(), address)

    def convert_img(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return "!" + _link(escape(str(tag.get("alt", ""))), str(tag["src"]))

    def convert_pre(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        is_python = tag.find_parent(class_=re.compile("doctest|python")) is not None
        return fenced(tag.get_text(), "python" * is_python)

    def convert_div(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        kinds = classes(tag)
        if "math" in kinds:
            tex, number = _tex(tag), tag.find(class_="eqno")
            if (inner := _SPLIT.fullmatch(tex)) and inner[1].strip().startswith(r"\begin"):
                tex = inner[1].strip()  # Sphinx wraps whatever has two lines
            label = rf" \tag{{{number.get_text().strip('()#')}}}" if number else ""
            return f"\n\n$${tex}{label}$$\n\n"
        if "feedback" in kinds:  # a summary is HTML, in which some viewers typeset no formula
            letter = tag.find_previous(class_="option-letter")
            return _folded(f"Choose {letter.get_text() if letter else 'this'}", text)
        if "admonition" not in kinds:
            return f"\n\n{text.strip()}\n\n"
        fold = tag.find("details", class_="fold", recursive=False)
        title = fold.summary if fold else tag.find(class_="admonition-title", recursive=False)
        if title is None:  # a short proof
            return "\n\n" + re.sub(r"^Proof\.", "*Proof.*", text.strip()) + "\n\n"
        if fold:
            words = html.escape(" ".join(title.get_text().split()))
            summary = re.sub(r"\\\((.*?)\\\)", rf"{_START}\1{_END}", words)
            return _folded(f"<b>{summary}</b>", text)
        heading = " ".join("".join(self.process_element(c, {"p"}) for c in title.children).split())
        return "\n\n" + _quoted(f"**{heading}**\n\n{text.strip()}") + "\n\n"

    def convert_p(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        if "admonition-title" in classes(tag):
            return ""
        text = f"**{text.strip()}**" if "rubric" in classes(tag) else text
        text = _BLOCK_MARK.sub(r"\1\\\2", text.lstrip())
        return super().convert_p(tag, text, parent_tags)

    def convert_em(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """The library page sets each piece of a type apart, and Markdown cannot tell them apart."""
        return text if "dd" in parent_tags else super().convert_em(tag, text, parent_tags)

    def convert_figcaption(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n" + re.sub(r"^(Figure [\d.]+) ", r"**\1.** ", text.strip()) + "\n\n"

    def convert_dt(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        words = " ".join(tag.get_text().split()).removesuffix("#")
        if "sig" not in classes(tag):
            return f"\n\n**{escape(words)}**\n\n"
        return f"\n\n{'####' if 'dd' in parent_tags else '###'} `{words}`\n\n"

    def convert_dd(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text.strip()}\n\n"

    def convert_verbatim(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """Our own tag, around what is Markdown already."""
        return tag.get_text()


_CONVERTER: Any = _Converter(heading_style=ATX, bullets="-", sup_symbol="<sup>", sub_symbol="<sub>")


def to_markdown(tag: Tag) -> str:
    """The Markdown of one block."""
    text = _CONVERTER.convert_soup(tag).strip()
    text = _TOUCHING.sub(lambda m: f"{_JOINER}$" if m[0] == _START else f"${_JOINER}", text)
    return text.replace(_START, "$").replace(_END, "$")
