"""Cross-references: one that follows its clause is no change, and one that points at another clause is a finding."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from treesim.documents.labels import number_parts
from treesim.documents.outline import Clause, Outline
from treesim.jobs.diff.matching.versions import Side, Versions
from treesim.jobs.diff.plain_text import Replacement
from treesim.languages.language import Language
from treesim.results.verdict import Difference, Span

Address = tuple[str, ...]
_PART = r"\(\w{1,4}\)"
_NUMBER = rf"(?:(?:\d+|[IVX]+|[A-Z])(?:\.(?:\d+|[a-z]\b))*+(?:{_PART})*+|(?:{_PART})++)(?!\w|-\d{{4}})"
_TITLE = r"(?: \([^()]{5,80}\))?"
_GLOSS = re.compile(r"\s\(([^()]{5,80})\)")


class Reference(NamedTuple):
    span: Span  # of its number
    number: str
    clause: Clause | None
    rest: Address  # what it names inside the clause, such as an item of a list within a sentence
    gloss: Span | None  # of a title in brackets after it, with the space before
    title: str

    @property
    def target(self) -> str:
        inside = "".join(f"({part})" for part in self.rest)
        return self.clause.name + inside if self.clause else f"{self.number}, which does not exist"


class Compared(NamedTuple):
    old: list[Replacement]  # give each reference its new number, and drop a title that only repeats its clause's
    new: list[Replacement]
    findings: list[Difference]
    is_rewritten: bool  # whether any number or title differs


@cache
def _patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    wording = language.documents
    words = "|".join(map(re.escape, sorted(wording.clause_words))) or "(?!)"
    patterns = (
        rf"(?<!\w)(?i:{words})[s§]?\s*({_NUMBER})",
        rf"{_TITLE}(?:{wording.further_reference})({_NUMBER})",
        _TITLE + wording.of_another_document,
    )
    first, further, elsewhere = (re.compile(pattern.replace(" ", r"\s")) for pattern in patterns)
    return first, further, elsewhere


class References:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions

    @cached_property
    def _addresses(self) -> dict[int, dict[Address, list[Clause]]]:
        """Of each outline. Where numbers repeat, a heading comes before an item of a list."""
        found: dict[int, dict[Address, list[Clause]]] = {}
        for outline in (self._versions.old.outline, self._versions.new.outline):
            addresses = found.setdefault(id(outline), {})
            for clause in sorted(outline.clauses, key=lambda clause: (not clause.level, not clause.title)):
                addresses.setdefault(clause.address, []).append(clause)
        return found

    def _resolved(self, number: str, outline: Outline, sentence: int) -> tuple[Clause | None, Address]:
        parts, addresses = number_parts(number), self._addresses[id(outline)]
        if number.startswith("("):  # an item of the clause that it stands in
            holder = outline.clause_of[sentence]
            while holder and (*holder.address, *parts) not in addresses:
                holder = holder.parent
            return (addresses[*holder.address, *parts][0] if holder else None), ()
        for length in range(len(parts), len(parts) - number.count("(") - 1, -1):
            if parts[:length] in addresses:
                return addresses[parts[:length]][0], parts[length:]
        return None, ()

    def _in(self, side: Side) -> Iterator[Reference]:
        first, further, elsewhere = _patterns(self._versions.language)
        text = side.outline.document.text
        for opening in first.finditer(text, side.body, side.end):
            found = [opening]
            while more := further.match(text, found[-1].end(), side.end):
                if self._is_amount(text, more.end()):
                    break
                found.append(more)
            if not elsewhere.match(text, found[-1].end(), side.end):
                for number in found:
                    clause, rest = self._resolved(number[1], side.outline, side.sentences[0])
                    gloss = _GLOSS.match(text, number.end(), side.end)
                    span, title = (gloss.span(), gloss[1]) if gloss else (None, "")
                    yield Reference(number.span(1), number[1], clause, rest, span, title)

    def _is_amount(self, text: str, end: int) -> bool:
        """There is no section 30 in "under Section 4, 30 days later"."""
        following = re.match(r"\s*(%|\w{3,})", text[end : end + 30])
        return following is not None and (following[1] == "%" or following[1] in self._versions.language.measure_words)

    def compare(self, old: Side, new: Side) -> Compared:
        ours, theirs = list(self._in(old)), list(self._in(new))
        is_rewritten = [(one.number, one.title) for one in ours] != [(one.number, one.title) for one in theirs]
        free, astray, found = list(theirs), list[Reference](), Compared([], [], [], is_rewritten)
        for reference in (reference for reference in ours if reference.clause):
            if partner := next((other for other in free if self._follows(reference, other)), None):
                free.remove(partner)
                found.old.append((*reference.span, partner.number))
            else:
                astray.append(reference)
        for reference in astray:
            in_its_place = [theirs[ours.index(reference)]] if len(ours) == len(theirs) else []
            candidates = [other for other in free if other.number == reference.number] + in_its_place
            # A title shows that the writer meant another clause, and then the words say what changed.
            candidates = [other for other in candidates if not (reference.title and _is_title_of(other))]
            if partner := next((other for other in candidates if other in free), None):
                free.remove(partner)
                found.old.append((*reference.span, partner.number))  # the finding says it all
                found.findings.append(self._finding(reference, partner))
        lasting = [one for one in ours if one.span in {replacement[:2] for replacement in found.old}]
        for references, replacements in ((lasting, found.old), ([one for one in theirs if one not in free], found.new)):
            replacements += [(*one.gloss, "") for one in references if one.gloss and _is_title_of(one)]
        known = {one.title for one in ours}
        found.findings.extend(filter(None, (self._misnamed(one) for one in free if one.title not in known)))
        return found

    def _misnamed(self, new: Reference) -> Difference | None:
        """Its number is that of one clause, and its title that of another."""
        clauses = self._versions.new.outline.clauses if new.title and not _is_title_of(new) else ()
        meant = next((one for one in clauses if one.address and one.title.casefold() == new.title.casefold()), None)
        if meant is None:
            return None
        message = f"it points at {new.target}, but {meant.title} is {meant.number}"
        return Difference("reference", message, "", new.number, None, new.span)

    def _follows(self, old: Reference, new: Reference) -> bool:
        assert old.clause
        successor = self._versions.clauses.get(old.clause)
        if successor is None:  # a clause that was written anew under the same number has an entry to say so
            return old.number == new.number and new.clause is not None and new.clause.first not in self._versions.old_of
        is_same_place = new.clause is not None and (*successor.address, *old.rest) == (*new.clause.address, *new.rest)
        # A list may have lost its numbers in the new version's format.
        return is_same_place or (old.number == new.number and not successor.address)

    def _finding(self, old: Reference, new: Reference) -> Difference:
        assert old.clause
        successor = self._versions.clauses.get(old.clause)
        fate = ""
        if not successor:
            fate = ", which is gone"
        elif successor.number != old.clause.number:
            fate = f", which is now {successor.number}"
        message = f"it pointed at {old.target}{fate}; it now points at {new.target}"
        return Difference("reference", message, old.number, new.number, old.span, new.span)


def _is_title_of(reference: Reference) -> bool:
    """Whether its title has only words of its clause's, and of those above it."""
    words, clause = set[str](), reference.clause
    while clause:
        words, clause = words | _stems(clause.title), clause.parent
    return bool(reference.title) and _stems(reference.title) <= words


def _stems(title: str) -> set[str]:
    return {word[:6] for word in re.findall(r"\w+", title.casefold())}
