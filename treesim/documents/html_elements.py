"""What each element of HTML shows."""

import re
from collections.abc import Mapping
from html.parser import HTMLParser

from treesim.documents.builder import TICKED, UNTICKED, Builder, Look
from treesim.documents.css import kinds_of_style
from treesim.documents.document import CODE, HIDDEN, LOWERED, RAISED, STRUCK, VALUE


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS, CELLS, STRIKING = _tags("h1 h2 h3 h4 h5 h6"), ("td", "th"), _tags("s del strike")
BLOCKS = HEADINGS | _tags(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form header hgroup hr legend li main menu nav ol optgroup option p pre section summary table title tr ul"""
)
VOID = _tags("area base br col embed hr img input link meta param source track wbr")
NEED_NO_END = VOID | _tags("body colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr")
NOTHING_WHEN_BARE = _tags("area base body embed head img input link meta option param source track")
_LISTS = ("ol", "ul", "menu")
UNREAD = _tags("script style template")
DRAWINGS = {"svg": "drawing", "math": "equation"}
_EMBEDDED = _tags("area audio canvas embed frame iframe meter object param progress source track video")
KNOWN = frozenset().union(
    *(BLOCKS, NEED_NO_END, STRIKING, UNREAD, DRAWINGS, _EMBEDDED),
    _tags(
        """a abbr acronym b bdi bdo big button cite code data datalist dfn em font frameset i ins kbd label map mark
        nobr noscript output picture q ruby samp search select slot small span strong sub sup textarea time tt u var"""
    ),
)
# For a start tag: the open elements that it ends, unless one of the others is nearer.
IMPLIED_ENDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **dict.fromkeys(BLOCKS, (("p",), (*CELLS, "button"))),
    **dict.fromkeys(CELLS, (CELLS, ("table",))),
    **dict.fromkeys(("dd", "dt"), (("dd", "dt"), ("dl",))),
    "tr": (("tr", *CELLS), ("table",)),
    "li": (("li",), _LISTS),
    "option": (("option",), ("select",)),
    "a": (("a",), CELLS),
}
_KINDS = {**dict.fromkeys(STRIKING, STRUCK), "sup": RAISED, "sub": LOWERED, "code": CODE, "kbd": CODE}
_PRESENTATION = _tags("class id style width height loading decoding")


class _ItemCounter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.reversed_lists, self._open = list[list[str]](), list[list[str]]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _LISTS:
            self._open.append([])
            if tag == "ol" and "reversed" in dict(attrs):
                self.reversed_lists.append(self._open[-1])
        elif tag == "li" and self._open:
            self._open[-1].append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _LISTS:
            del self._open[-1:]


def lengths_of_reversed_lists(source: str) -> list[int]:
    """Such a list counts down from its length, which the reader has yet to see."""
    counter = _ItemCounter()
    if re.search("reversed", source, re.IGNORECASE):
        counter.feed(source.replace("<![", "<! ["))
    return [len(items) for items in counter.reversed_lists]


def look_of(tag: str, attributes: Mapping[str, str], outer: Look, class_kinds: Mapping[str, set[str]]) -> Look:
    kinds = kinds_of_style(attributes["style"]) if "style" in attributes else set()
    for name in attributes.get("class", "").split():
        kinds.update(class_kinds.get(name, ()))
    if "hidden" in attributes or attributes.get("type") == "hidden":
        kinds.add(HIDDEN)
    if tag in _KINDS:
        kinds.add(_KINDS[tag])
    look = outer.plus(*kinds)
    address = attributes.get({"a": "href", "form": "action"}.get(tag, "formaction"), "").strip()
    title = f' "{attributes["title"]}"' if attributes.get("title") else ""
    return look._replace(link=address + title) if address else look


def add_content(builder: Builder, tag: str, attributes: Mapping[str, str], look: Look) -> None:
    """What an element shows through its attributes."""
    telling = [f"{name}={value}" for name, value in sorted(attributes.items()) if name not in _PRESENTATION]
    if tag == "img":
        builder.add_object("picture", attributes.get("src", ""), attributes.get("srcset", ""), look=look)
        descriptions = filter(None, (attributes.get("alt"), attributes.get("title")))
        builder.add("".join(f" ({description})" for description in descriptions), look)
    elif tag == "input" and attributes.get("type", "").lower() in ("checkbox", "radio"):
        builder.add(f"{TICKED if 'checked' in attributes else UNTICKED} ", look)
    elif tag == "input":
        builder.add(f"[{attributes.get('value') or attributes.get('placeholder', '')}]", look.plus(VALUE))
    elif tag == "option":
        builder.add(f"{TICKED if 'selected' in attributes else UNTICKED} {attributes.get('label', '')}", look)
    elif tag == "optgroup":
        builder.add(attributes.get("label", ""), look)
    elif tag == "textarea" and attributes.get("placeholder"):
        builder.add(f"[{attributes['placeholder']}]", look.plus(VALUE))
    elif tag in _EMBEDDED or (tag not in KNOWN and telling):
        builder.add_object(tag, *telling, look=look)
