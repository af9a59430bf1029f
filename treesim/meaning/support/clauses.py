"""A sentence cut, along its tree, into the clauses that it asserts one by one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treesim.parsing.reading import Reading

_SUBJECTS = ("nsubj", "csubj", "expl")
_LEAST_WORDS = 3  # of a clause; anything shorter is more likely a slip of the parser


class Clause(NamedTuple):
    words: range  # where it stands; no two overlap
    wording: Sequence[range]  # what it says, with the words that it shares with another


def subject_of(reading: Reading, predicate: int) -> int | None:
    return next(
        (word for word in reading.below[predicate] if reading.parse.relations[word].startswith(_SUBJECTS)), None
    )


def phrase(reading: Reading, head: int) -> range:
    """From the first to the last word below it."""
    words = [head]
    for word in words:
        words.extend(reading.below[word])
    return range(min(words), max(words) + 1)


def bare_phrase(reading: Reading, noun: int) -> range:
    """Without what commas or brackets set off after it, and without the preposition before it."""
    whole = phrase(reading, noun)
    start = next(word for word in whole if word == noun or reading.parse.relations[word] not in ("case", "cc", "punct"))
    conjuncts = [word for word in reading.below[noun] if reading.parse.relations[word] == "conj"]
    ends = (word for word in range(max([noun, *conjuncts]), whole.stop) if reading.forms[word] in (",", "("))
    return range(start, next(ends, whole.stop))


def has_clause(reading: Reading) -> bool:
    """As opposed to a bare phrase. An order has no subject, but its verb stands bare."""
    roots = reading.below[-1]
    return any(_is_order(reading, root) or is_full_clause(reading, root) for root in roots)


def _is_order(reading: Reading, root: int) -> bool:
    is_bare = reading.parse.pos[root] == "VERB" and reading.parse.lemmas[root] == reading.forms[root]
    return is_bare and reading.forms[root - 1 : root] != [reading.language.infinitive_marker]


def is_full_clause(reading: Reading, predicate: int) -> bool:
    return subject_of(reading, predicate) is not None and _is_finite(reading, predicate)


def split_clauses(reading: Reading) -> list[Clause]:
    everything = range(len(reading.forms))
    if len(reading.below[-1]) != 1:
        return [Clause(everything, [everything])]
    (root,), clauses = reading.below[-1], list[Clause]()
    start, shared = 0, list[range]()
    for cut, opening, lent in sorted(
        [*_coordinated(reading, root), *_contrasted(reading, root)], key=lambda cut: cut[0]
    ):
        if min(cut - start, everything.stop - opening - 1) >= _LEAST_WORDS:
            clauses += _around_relative(reading, range(start, cut), shared)
            start, shared = opening, lent
    return clauses + _around_relative(reading, range(start, everything.stop), shared)


def _is_finite(reading: Reading, predicate: int) -> bool:
    return any(reading.parse.tags[word] in reading.language.claims.finite_tags for word in _verbs(reading, predicate))


def _is_passive(reading: Reading, verb: int) -> bool:
    return any(reading.parse.relations[word] == "aux:pass" for word in reading.below[verb])


def _verbs(reading: Reading, predicate: int) -> list[int]:
    helpers = (word for word in reading.below[predicate] if reading.parse.relations[word].startswith(("aux", "cop")))
    return [*helpers, predicate]


def _coordinated(reading: Reading, root: int) -> Iterator[tuple[int, int, list[range]]]:
    """For each later clause: where the one before it ends, where it opens, and the words that it borrows."""
    parse, subject = reading.parse, subject_of(reading, root)
    conjuncts = [word for word in reading.below[root] if parse.relations[word] == "conj" and word > root]
    conjunctions = {reading.forms[w] for c in conjuncts for w in reading.below[c] if parse.relations[w] == "cc"}
    if subject is None or not conjunctions or not conjunctions <= reading.language.claims.asserting_conjunctions:
        return
    # What stands before the subject, such as a condition or a date, holds for every verb that shares the subject.
    lent = [range(bare_phrase(reading, subject).stop)]
    if any(parse.relations[word] == "advcl" and word < subject for word in reading.below[root]):
        return
    for conjunct in conjuncts:
        # In "was taken and held", the second verb leans on the first one's auxiliary.
        leans = _is_passive(reading, root) and _verbs(reading, conjunct) == [conjunct]
        if not _is_finite(reading, conjunct) or subject > root or (leans and subject_of(reading, conjunct) is None):
            continue
        cut = phrase(reading, conjunct).start
        opening = next(
            w for w in range(cut, conjunct + 1) if w == conjunct or parse.relations[w] not in ("cc", "punct")
        )
        if (other_subject := subject_of(reading, conjunct)) is not None:
            subject, lent = other_subject, [range(opening, bare_phrase(reading, other_subject).stop)]
            yield cut, opening, []
        elif _has_complement(reading, root, cut):
            yield cut, opening, lent


def _contrasted(reading: Reading, root: int) -> Iterator[tuple[int, int, list[range]]]:
    """The same for a clause that closes the sentence after a comma and a word such as "whereas"."""
    for verb in reading.below[root]:
        if verb > root and reading.parse.relations[verb] == "advcl" and is_full_clause(reading, verb):
            mark = next(word for word in phrase(reading, verb) if word == verb or reading.forms[word] != ",")
            is_asserted = reading.forms[mark] in reading.language.claims.asserting_conjunctions
            if is_asserted and reading.forms[mark - 1] == ",":
                yield mark - 1, mark + 1, []


def _has_complement(reading: Reading, verb: int, end: int) -> bool:
    """In "she wrote and directed the film", the first verb cannot stand alone."""
    return reading.parse.pos[verb] != "VERB" or any(
        verb < word < end and reading.parse.relations[word] != "punct" for word in reading.below[verb]
    )


def _around_relative(reading: Reading, words: range, shared: list[range]) -> list[Clause]:
    """A relative clause after a comma is a claim of its own. One without a comma only says which thing is meant."""
    parse = reading.parse
    for verb in (word for word in words if parse.relations[word] == "acl:relcl"):
        noun, pronoun, relative = parse.heads[verb], subject_of(reading, verb), phrase(reading, verb)
        if pronoun is None or reading.forms[pronoun] not in reading.language.claims.relative_pronouns:
            continue
        antecedent, said = bare_phrase(reading, noun), range(pronoun + 1, min(relative.stop, words.stop))
        is_next_to_noun = reading.forms[pronoun - 1] == "," and antecedent.stop == pronoun - 1
        if not is_next_to_noun or antecedent.start < words.start or len(said) < _LEAST_WORDS:
            continue
        before, after = range(words.start, pronoun - 1), range(said.stop, words.stop)
        if all(parse.pos[word] == "PUNCT" for word in after):
            return [Clause(before, [*shared, before]), Clause(range(pronoun, words.stop), [antecedent, said])]
        if parse.relations[noun].startswith("nsubj") and parse.heads[noun] in after:
            return [Clause(range(words.start, said.stop), [antecedent, said]), Clause(after, [*shared, before, after])]
    return [Clause(words, [*shared, words])]


def participants(reading: Reading) -> Iterator[tuple[int, int, int]]:
    """Each doer, verb and target, whether the clause is active or passive."""
    relations = reading.parse.relations
    for verb, dependents in enumerate(reading.below[:-1]):
        doers = [word for word in dependents if relations[word] in ("nsubj", "obl:agent")]
        targets = [word for word in dependents if relations[word] in ("obj", "nsubj:pass")]
        yield from ((doer, verb, target) for doer in doers for target in targets)


def is_denied(reading: Reading, word: int) -> bool:
    """Whether its clause says that it is not there."""
    parse, language = reading.parse, reading.language
    while word >= 0:
        if parse.lemmas[word] in language.claims.lacking_words or not set(reading.below[word]).isdisjoint(
            reading.negations
        ):
            return True
        if subject_of(reading, word) is not None or (parse.pos[word] == "VERB" and _is_finite(reading, word)):
            break
        word = parse.heads[word]
    return False
