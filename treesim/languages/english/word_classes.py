"""Small classes of words whose change is a change of meaning of a known kind."""

from collections.abc import Sequence

from treesim.languages.english.grammar import FORMS_OF_BE, FORMS_OF_HAVE, MODALS
from treesim.languages.markers import YES_OR_NO

MODAL_WORDS = MODALS | set(
    """need needs required mandatory obliged obligated optional allowed permitted possibly probably certainly
    definitely perhaps maybe likely allegedly""".split()
)
QUANTIFIERS = frozenset(
    """all every each both some any many most few several only always often sometimes usually rarely seldom everyone
    everybody everything someone somebody something either half""".split()
)
ARTICLES = frozenset({"a", "an", "the"})
# Alone, adding or dropping one of these is grammar and not meaning.
GLUE = ARTICLES | FORMS_OF_BE | FORMS_OF_HAVE | {"do", "does", "did", "that", "which", "of", "to", "'s", "it"}
# "What" and "which" can ask for anything ("in what year"), so they are in no class.
_ASKS_FOR = {"who": "person", "whom": "person", "when": "time", "where": "place", "why": "reason", "how": "manner"}
_AFTER_HOW = {
    "come": "reason",
    **dict.fromkeys(["many", "much", "far", "old"], "degree"),
    **dict.fromkeys(["soon", "often", "early", "late", "long"], "degree time"),
}
_OPENS_QUESTION = FORMS_OF_BE | FORMS_OF_HAVE | MODALS | {"do", "does", "did"}


def is_question(forms: Sequence[str]) -> bool:
    """People leave out question marks, but they still invert subject and verb."""
    asks = len(forms) > 2 and forms[0] in {*_ASKS_FOR, "what", "which"}
    return "?" in forms[-2:] or (asks and "." not in forms and (forms[0] == "how" or forms[1] in _OPENS_QUESTION))


def asks_for(forms: Sequence[str]) -> frozenset[str]:
    """What the word that opens a question may ask for. Empty if that is not plain."""
    if not is_question(forms) or len(forms) < 2:
        return frozenset()
    if forms[0] == "how" and forms[1] not in {*_OPENS_QUESTION, "to"}:
        return frozenset(_AFTER_HOW.get(forms[1], "").split())
    if forms[0] in _OPENS_QUESTION and {*_ASKS_FOR, "what", "which", "you"}.isdisjoint(forms[1:6]):
        return frozenset({YES_OR_NO})
    return frozenset({_ASKS_FOR.get(forms[0], "")} - {""})
