"""The addresses of links, which are compared letter for letter and never read as prose."""

from functools import cached_property
from itertools import groupby
from urllib.parse import unquote

from treesim.documents.document import LINK, PDF, Mark
from treesim.jobs.diff.exact.marks import ADDRESS, difference_of, found_in, unequal
from treesim.jobs.diff.matching.versions import Side, Versions
from treesim.results.verdict import Difference


class Links:
    def __init__(self, versions: Versions) -> None:
        self._documents = versions.old.outline.document, versions.new.outline.document
        self._has_pdf = versions.has_pdf
        self._is_export = versions.has_pdf and len({document.format for document in self._documents}) > 1

    @cached_property
    def _is_printed(self) -> bool:
        """Whether one version is a PDF of another format that was made without its links."""
        pdfs = (document for document in self._documents if document.format == PDF)
        return self._is_export and not any(mark.kind == LINK for document in pdfs for mark in document.marks)

    def changes(self, old: Side, new: Side, has_equal_words: bool) -> list[Difference]:
        """Their `a` and `b` are the addresses."""
        if has_equal_words and not (old.marked(LINK) or new.marked(LINK)):
            return []
        ours, theirs, found = self._of(old), self._of(new), []
        for x, y in unequal(ours, theirs, [[mark.value for mark in side] for side in (ours, theirs)]):
            a, b = x.value if x else "", y.value if y else ""
            is_only_written = not any(
                mark[:2] == one[:2] for side, one in ((old, x), (new, y)) if one for mark in side.marked(LINK)
            )
            if not (has_equal_words and is_only_written):  # then a line's end has merely cut it elsewhere
                found.append(difference_of(LINK, _message(a, b), a, b, x, y))
        return found

    def _of(self, side: Side) -> list[Mark]:
        marked = [] if self._is_printed else side.marked(LINK)
        written = (mark for mark in found_in(ADDRESS, LINK, side) if not any(_repeats(mark, link) for link in marked))
        links = sorted([*marked, *written])
        links = _as_exported(links) if self._is_export else links
        # A PDF has a link for each line of one.
        return [next(alike) for _, alike in groupby(links, lambda link: link.value)] if self._has_pdf else links


def _message(a: str, b: str) -> str:
    return f"{a} became {b}" if a and b else f"the link to {a} was removed" if a else f"a link to {b} was added"


def _repeats(written: Mark, link: Mark) -> bool:
    """Whether the words of a link are its address, or the part of it that was on one line."""
    return written.value == link.value or (link.start <= written.start < link.end and written.value in link.value)


def _as_exported(links: list[Mark]) -> list[Mark]:
    """A PDF keeps a link's address only if it leads to the web or to an email, and spells it its own way."""
    spelt = (link._replace(value=unquote(link.value.partition(' "')[0]).rstrip("/")) for link in links)
    return [link for link in spelt if link.value.lower().startswith(("http", "www.", "mailto:"))]
