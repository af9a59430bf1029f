"""The words of a claim that name a record's field whose value is true, false or null."""

from collections.abc import Iterator
from typing import NamedTuple

from treesim.meaning.support.library import Library, Place
from treesim.parsing.reading import Reading

_KEY_WORDS = 3


class NamedField(NamedTuple):
    words: range
    places: list[Place]

    @property
    def values(self) -> set[bool | str | None]:
        return {place.passage.field.value for place in self.places if place.passage.field}


def named_fields(claim: Reading, library: Library) -> Iterator[NamedField]:
    """But not one that the sources also speak of in prose, which may say otherwise."""
    forms, singular = claim.forms, claim.language.claims.singular
    passed_over = set(library.of_other_records(claim))
    for end in range(1, len(forms) + 1) if library.fields else ():
        for start in range(max(end - _KEY_WORDS, 0), end):
            written = "".join(filter(str.isalnum, "".join(forms[start:end])))
            is_whole = forms[start].isalnum() and forms[end - 1].isalnum() and written not in claim.language.stop_words
            fields = library.fields.get(singular(written), []) if is_whole else []
            if places := [library.places[index] for index in fields if index not in passed_over]:
                holders = [*library.holding(written), *library.holding(singular(written))]
                if all(passage.field and not isinstance(passage.field.value, str) for passage in holders):
                    yield NamedField(range(start, end), places)
                break
