"""The styles that change what a page's words say: struck, hidden, raised and lowered."""

import re
from collections import defaultdict
from typing import Any

import tinycss2

from treesim.documents.document import HIDDEN, LOWERED, RAISED, STRUCK

_KINDS = {
    ("text-decoration", "line-through"): STRUCK,
    ("text-decoration-line", "line-through"): STRUCK,
    ("display", "none"): HIDDEN,
    ("visibility", "hidden"): HIDDEN,
    ("vertical-align", "super"): RAISED,
    ("vertical-align", "sub"): LOWERED,
}
_SHEET = re.compile(r"<style\b[^<>]*>(.*?)(?:</style|$)", re.IGNORECASE | re.DOTALL)
_CLASS_SELECTOR = re.compile(r"\s*\w*\.([\w-]+)\s*")
_PLAIN_TOKENS = ("ident", "literal", "whitespace")


def kinds_of_style(declarations: str | list[Any]) -> set[str]:
    """Of a `style` attribute, or of a rule's content."""
    keywords = {
        (declaration.lower_name, token.lower_value)
        for declaration in tinycss2.parse_blocks_contents(declarations)
        if declaration.type == "declaration"
        for token in declaration.value
        if token.type == "ident"
    }
    return {kind for keyword, kind in _KINDS.items() if keyword in keywords}


def kinds_of_classes(page: str) -> dict[str, set[str]]:
    """From a page's own style sheets, where a rule names one class and holds on every screen."""
    kinds = defaultdict[str, set[str]](set)
    for sheet in _SHEET.findall(page):
        for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True):
            if rule.type == "qualified-rule" and (names := _classes_named(rule.prelude)):
                of_rule = kinds_of_style(rule.content)
                for name in names:
                    kinds[name] |= of_rule
    return dict(kinds)


def _classes_named(selectors: list[Any]) -> list[str]:
    """By the selectors of the forms `.name` and `tag.name`."""
    written = "".join(token.serialize() if token.type in _PLAIN_TOKENS else "?" for token in selectors)
    return [found[1] for selector in written.split(",") if (found := _CLASS_SELECTOR.fullmatch(selector))]
