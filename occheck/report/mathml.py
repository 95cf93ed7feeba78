"""LaTeX as MathML that is safe to put in a page."""

from __future__ import annotations

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

LONGEST_FORMULA = 5000
# The converter passes \href, \style and the like into attributes, so only these survive.
_TAGS = re.compile(
    "math|m(row|i|n|o|text|space|frac|sqrt|root|sub|sup|subsup|under|over|underover|table|tr|td)"
)
_ATTRIBUTES = ("accent", "columnalign", "fence", "form", "linethickness", "mathvariant", "stretchy")


@lru_cache(maxsize=4096)
def mathml(latex: str) -> Markup:
    """The formula typeset, or its source as code if it cannot be."""
    try:
        if len(latex) <= LONGEST_FORMULA and not _defines_macros(latex):
            return _written(convert_to_element(latex))
    except Exception:  # the converter's errors share no base class
        pass
    return Markup("<code>{}</code>").format(latex)


def prose(text: str) -> Markup:
    """A sentence with its $...$ parts typeset."""
    parts = re.split(r"\$([^$]+)\$", text)
    return Markup("").join(mathml(part) if position % 2 else part for position, part in enumerate(parts))


def _defines_macros(latex: str) -> bool:
    """The converter would expand them, without a limit on their size."""
    return any(word in latex for word in (r"\def", "newcommand", "newenvironment", "DeclareMathOperator"))


def _written(element: Element) -> Markup:
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    attributes = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    if tag == "math":
        attributes["displaystyle"] = "true"
    elif tag == "mspace":
        attributes["width"] = "0.3em"
    elif tag == "mo" and "fence" not in attributes:
        attributes.setdefault("stretchy", "false")
    opening = Markup("").join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    text = escape(html.unescape(element.text or ""))  # the converter writes symbols as character references
    return Markup("<{0}{1}>{2}{3}</{0}>").format(tag, opening, text, Markup("").join(map(_written, element)))
