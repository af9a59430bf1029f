"""Small classes of words whose change is a change of meaning of a known kind."""

from collections.abc import Sequence

from treesim.languages.english.grammar import FORMS_OF_BE, FORMS_OF_HAVE, MODALS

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
_QUESTION_WORDS = frozenset("who whom when where why how what which".split())
_OPENS_QUESTION = FORMS_OF_BE | FORMS_OF_HAVE | MODALS | {"do", "does", "did"}


def is_question(forms: Sequence[str]) -> bool:
    """People leave out question marks, but they still invert subject and verb."""
    asks = len(forms) > 2 and forms[0] in _QUESTION_WORDS
    return "?" in forms[-2:] or (asks and "." not in forms and (forms[0] == "how" or forms[1] in _OPENS_QUESTION))
