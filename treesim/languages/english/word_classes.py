"""Small classes of words whose change is a change of meaning of a known kind."""

from collections.abc import Sequence
from itertools import pairwise

from treesim.languages.english.grammar import FORMS_OF_BE, FORMS_OF_HAVE, MODALS
from treesim.languages.english.negation import NEGATIONS

MODAL_WORDS = MODALS | set(
    """need needs required mandatory obliged obligated optional allowed permitted possibly probably certainly
    definitely perhaps maybe likely allegedly""".split()
)
_FORCES = {
    "necessary": {"must", "shall", "mandatory", "obliged to", "obligated to", "required to", "have to", "has to"},
    "possible": {"may", "might", "can", "could", "optional", "allowed to", "permitted to"},
}
QUANTIFIERS = frozenset(
    """all every each both some any many most few several only always often sometimes usually rarely seldom everyone
    everybody everything someone somebody something either half""".split()
)
ARTICLES = frozenset({"a", "an", "the"})
# Alone, adding or dropping one of these is grammar and not meaning.
GLUE = ARTICLES | FORMS_OF_BE | FORMS_OF_HAVE | {"do", "does", "did", "that", "which", "of", "to", "'s", "it"}
# "What" and "which" can ask for anything ("in what year"), so they are in no class.
_ASKS_FOR = {"who": "person", "whom": "person", "when": "time", "where": "place", "why": "reason", "how": "manner"}
_AFTER_HOW = {"come": "reason", "many": "amount", "much": "amount", "long": "extent", "far": "extent", "old": "extent"}
_OPENS_QUESTION = FORMS_OF_BE | FORMS_OF_HAVE | MODALS | {"do", "does", "did"}


def is_question(forms: Sequence[str]) -> bool:
    """People leave out question marks, but they still invert subject and verb."""
    asks = len(forms) > 2 and forms[0] in {*_ASKS_FOR, "what", "which"}
    return "?" in forms[-2:] or (asks and "." not in forms and (forms[0] == "how" or forms[1] in _OPENS_QUESTION))


def asks_for(forms: Sequence[str]) -> str:
    """What the word that opens a question asks for, if that is plain."""
    if not is_question(forms):
        return ""
    return (forms[0] == "how" and len(forms) > 1 and _AFTER_HOW.get(forms[1])) or _ASKS_FOR.get(forms[0], "")


def force(forms: Sequence[str]) -> str:
    """Whether words make something necessary or only possible. Under a negation, "must" and "may" come to the same."""
    words = {*forms, *map(" ".join, pairwise(forms))}
    found = [name for name, members in _FORCES.items() if not members.isdisjoint(words)]
    return found[0] if len(found) == 1 and words.isdisjoint({*NEGATIONS, "only"}) else ""
