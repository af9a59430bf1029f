"""What `verify` needs to know of how a language words its claims."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from treesim.languages.spelling import Rewriting


@dataclass(frozen=True)
class ClaimWording:
    asides: Sequence[Rewriting] = ()  # take out what only frames a claim, such as "according to the passages"
    is_no_claim: Callable[[str], bool] = lambda sentence: sentence.endswith("?")  # also small talk, or a refusal
    only_presents: Callable[[str], bool] = lambda lead_in: False  # "Here are the steps:"
    pronouns: Mapping[str, str] = field(default_factory=dict)  # that point back: to a "thing", a "person" or "several"
    first_person: frozenset[str] = frozenset()
    plural_tags: frozenset[str] = frozenset()
    finite_tags: frozenset[str] = frozenset()
    relative_pronouns: frozenset[str] = frozenset()
    asserting_conjunctions: frozenset[str] = frozenset()  # after which both sides are claimed, unlike "or"
    question_words: frozenset[str] = frozenset()
    lacking_words: frozenset[str] = frozenset()  # lemmas that say that something is not there, without a negation
    reporting_words: frozenset[str] = frozenset()  # lemmas with which a summary tells of its source
    # Of JSON records.
    singular: Callable[[str], str] = lambda noun: noun
    naming_keys: Sequence[str] = ()  # in order of preference
    truth_words: Mapping[str, bool] = field(default_factory=dict)
    field_sentence: Callable[[str, bool], str] = lambda label, is_true: f"{label}: {is_true}"
