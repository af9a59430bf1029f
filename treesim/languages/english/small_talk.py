"""Whether a whole sentence claims nothing. One that only opens or ends in small talk still makes its claim."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from treesim.languages.spelling import Rewriting

_PAUSE = r"[,;:!] | ?[–—] ?| - | \("
_JOINT = re.compile(rf"(?:{_PAUSE})| (?=(?:because|since|so|but|although|though|given that|now that) )", re.IGNORECASE)
_LIST_ITEM = r"(?:[^\s\d,;:]+ ){0,4}?[^\s\d,;:]+"
_LIST_COMMA = re.compile(rf",(?=(?: {_LIST_ITEM},)* (?:{_LIST_ITEM} (?:and|or)|or) |(?: {_LIST_ITEM},)+ and )")
_SERIAL_COMMA = re.compile(rf"(, {_LIST_ITEM}),(?= and )")
_ASKS = re.compile(
    r"(?:(?:and|or|so|but|in|on|at|to|for|with|from|about|\w+ly) )?(?:wh(?:o|om|ose|at|ich|en|ere|y)|how|am|is|are|was|"
    r"were|do|does|did|have|has|can|could|will|would|shall|should|may|any\w*|need|want)\b",
    re.IGNORECASE,
)
_TELLS = re.compile(r"\d|\byou (?:know|realise|realize|aware)(?! (?:wh\w+|how|if|your|the)\b)", re.IGNORECASE)
_SET_PHRASES = re.compile(r"\b(?:feel free|not hesitate|no problem|reach(?:ing)? out|in touch|language model)\b")
# Words that are about the conversation and not about the world.
_WORDS = frozenset(
    """a an the this that these those it there here I me my we us our you your any anything else other another more
    further additional some something all such so very much really too also just again please kindly and or but if
    when whether how what for to of in on at with about as by am is are was be been have has had do does did can could
    will would may might like want need needs needed find found get getting let know ask asking asked answer answers
    answered question questions query queries request concern concerns help helps helped helping helpful assist
    assistance useful clear clears clearer clarify clarifies clarification explain explanation summary overview details
    detail information context provide provided give share sharing rephrase hope thanks thank sorry apologize apologise
    apologies unfortunately however otherwise sure certainly hello hi happy glad welcome great good nice wonderful
    lovely day week weekend luck enjoy hear try best able up things confusion inconvenience trouble
    patience understanding contacting ai assistant today then""".lower().split()
)
_OWN_WORDS = 1  # that a courtesy may have, such as a name or the topic


@dataclass(frozen=True)
class SmallTalk:
    courtesy: re.Pattern[str]  # such as thanks
    remark: re.Pattern[str]  # a refusal, or a remark on the sources: it may name any topic

    def is_whole(self, sentence: str) -> bool:
        parts, is_question = list(_parts(sentence)), sentence.endswith("?")
        known = [self._is_known(part) or (is_question and _only_asks(part)) for part in parts]
        return any(known) and all(is_known or not _own_words(part) for is_known, part in zip(known, parts))

    def _is_known(self, part: str) -> bool:
        return bool(self.remark.search(part)) or self._is_courtesy(part)

    def _is_courtesy(self, part: str) -> bool:
        own = _own_words(part)
        return bool(self.courtesy.search(part)) and len(own) <= _OWN_WORDS and all(map(str.isalpha, own))

    @property
    def asides(self) -> list[Rewriting]:
        """They take a courtesy off the start or the end of a claim."""

        def dropped(match: re.Match[str]) -> str:
            is_aside = self._is_courtesy(match["part"]) and not self.is_whole(match.string)
            return "" if is_aside else match[0]

        part = r"(?P<part>[^,;:!–—]+?)"
        edges = rf"^{part}(?:[,;:!] | ?[–—] ?| - )(?:and |but )?", rf"(?:[,;] | ?[–—] ?| - )(?:and |so )?{part}[.!]*$"
        return [(re.compile(edge), dropped) for edge in edges]


def _parts(sentence: str) -> Iterator[str]:
    """Cut wherever another claim could start, which is not within a list."""
    unlisted = _LIST_COMMA.sub("", _SERIAL_COMMA.sub(r"\1", sentence))
    return filter(None, (part.strip() for part in _JOINT.split(unlisted)))


def _own_words(part: str) -> list[str]:
    return [word for word in re.findall(r"\w+", _SET_PHRASES.sub("", part.lower())) if word not in _WORDS]


def _only_asks(part: str) -> bool:
    """Unlike "Did you know that refunds take 50 days?"."""
    return bool(_ASKS.match(part)) and not _TELLS.search(part)
