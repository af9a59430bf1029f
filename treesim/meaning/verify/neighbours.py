"""Evidence about a neighbouring row, record or plan, which has a claim's very words and says nothing of its subject."""

from collections.abc import Collection

from treesim.documents.passages import VALUE, Passage
from treesim.meaning.verify.library import Found, Library, terms_of

_SHORTEST_CODE = 3  # digits


def without_neighbours(found: Found, statement: str, library: Library) -> Found:
    """Leaves out the passages of what the statement does not name, where it names one of the same kind."""
    passages = {index: library.places[index].passage for index in found.read}
    terms = {library.language.stem(term) for term in terms_of(statement)}
    names = {name.lower() for name in library.names_in(f"and {statement}")}
    instead = {
        index: named
        for index, passage in passages.items()
        for named, other in passages.items()
        if _is_neighbour(passage, other, terms, names, library)
    }
    read = [index for index in found.read if index not in instead]
    if not read:
        return found
    shown = dict.fromkeys(
        instead.get(index, index) if passages[index].kind == VALUE else index for index in found.shown
    )
    named = [index for index in instead.values() if index in read]
    return found._replace(read=read, shown=[index for index in shown if index in read] or named[:1])


def _is_neighbour(passage: Passage, other: Passage, terms: set[str], names: Collection[str], library: Library) -> bool:
    """Two values are of one kind if they have one key, and two headings if they differ in one word."""
    differing = [(x, y) for x, y in zip(passage.context, other.context) if x != y]
    if not differing:
        return False
    theirs, ours = map(terms_of, differing[0])
    only_theirs, only_ours = set(theirs) - set(ours), set(ours) - set(theirs)
    stems = [set(map(library.language.stem, words)) for words in (only_theirs, only_ours)]
    if not all(stems) or stems[0] & terms or not stems[1] <= terms:
        return False
    if all(word.isdigit() and len(word) < _SHORTEST_CODE for word in only_ours):  # a claim has such numbers by chance
        return False
    if passage.kind == other.kind == VALUE:
        return ": " in passage.text and passage.text.split(": ")[0] == other.text.split(": ")[0]
    return len(only_theirs) == len(only_ours) == 1 and (len(ours) > 1 or ours[0] in names)
