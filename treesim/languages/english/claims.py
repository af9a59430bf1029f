"""How generated answers frame their claims, and what they say that claims nothing. The patterns read respelt text."""

import re

from treesim.languages.claims import ClaimWording
from treesim.languages.english.small_talk import SmallTalk


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{alternative})" for alternative in alternatives), re.IGNORECASE)


_GIVEN = (
    r"(?:given|provided|retrieved|supplied|available|above|structured|JSON|news|first|second|third|other|three|two)"
)
_MATERIAL = r"(?:passages?|contexts?|sources?|documents?|articles?|texts?|excerpts?|snippets?|information|data)"
_NUMBERED = r"(?:passage|source|document|doc|context|excerpt)s? #?\d{1,2}(?:(?:,|,? and|,? &) (?:passage )?\d{1,2})*\b"
_ONE_SOURCE = (
    rf"(?:{_NUMBERED}|(?:(?:all|both|each|any) (?:of )?)?(?:the|these|this|those|your|both|{_GIVEN}) (?:{_GIVEN} )*"
    rf"{_MATERIAL}(?: (?:that )?(?:you |I was )?{_GIVEN})?\b)"
)
_SOURCES = rf"{_ONE_SOURCE}(?: (?:in|from) {_ONE_SOURCE})?(?: in (?:the )?JSON format)?"
_SAYS = r"(?:state|say|mention|note|explain|suggest|indicate|report|show|add|confirm|highlight|emphasi[sz]e|tell)s?"
_TOLD = r"(?:stated|mentioned|noted|described|explained|shown|outlined|indicated|suggested|seen|per)"
_CONNECTIVES = (
    "additionally|also|alternatively|consequently|finally|firstly|secondly|lastly|furthermore|however|moreover|"
    "meanwhile|overall|therefore|thus|so|similarly|specifically|unfortunately|in addition|in conclusion|in summary|"
    "in short|to summari[sz]e|to sum up|for example|for instance|on the other hand|to answer (?:your|the) question"
)
_COURTESIES = (
    r"sure(?: thing)?|certainly|of course|absolutely|okay|ok|well|hello(?: there)?|hi(?: there)?|hey(?: there)?|"
    r"good (?:morning|afternoon|evening)|(?:that is an? )?(?:great|good|excellent) question|"
    r"(?:I am |I would be )?(?:happy|glad) to (?:help|assist)|I am not (?:sure|certain)|"
    r"(?:I am )?sorry|I apologi[sz]e|thanks|thank you"
)
_DECLINES = (
    r"\b(?:I|we) (?:\w+ )?(?:(?:can|could|will|do|did) ?not|(?:am|are|was) (?:not able|unable) to) (?:\w+ )?"
    r"(?:answer|help|say|tell|find|see|locate|confirm|determine|verify|assist|know|"
    r"have (?:\w+ ){0,3}(?:information|details|access|data|context|answer)|"
    # "We do not give refunds" declines nothing.
    r"(?:provide|give) (?:[\w-]+ ){0,5}(?:information|details|answers?|response|advice|instructions|steps|summary))\b"
    r"|\bI (?:\w+ )?(?:(?:can|could) ?not|am (?:not able|unable) to) (?:\w+ )?provide\b"
)
_IS_SILENT = (
    rf"{_SOURCES} (?:\w+ly )?(?:(?:do|does|did) not (?:\w+ly )?(?:provide|mention|say|state|specify|contain|include|"
    r"give|offer|address|answer|discuss|cover|explain|describe|indicate|list)|(?:says?|contains?|provides?|gives?|"
    r"makes?) (?:no|nothing))\b"
)
_SAYS_NOTHING = _pattern(
    _DECLINES,
    _IS_SILENT,
    r"\bI (?:am not (?:sure|certain)|have no (?:idea|way|information))",
    r"\b(?:unable|not possible|impossible) to (?:\w+ly )?(?:answer|determine|provide an? (?:\w+ )?answer)\b",
    r"\b(?:can ?not be (?:answered|determined)|"
    r"(?:no|not enough|insufficient|not provide) (?:\w+ )?(?:information|mention|details)"
    rf"(?= (?:on|about|regarding|in|is|are|was|to|of|for|or|that|from|\w+ed|{_GIVEN})\b| ?[^\w ]|$))\b",
    rf"\bnot (?:\w+ly )?(?:{_TOLD}|provided|given|specified|covered|included|available|found) (?:in|by) {_SOURCES}",
    r"\b(?:is|are) not (?:\w+ly )?(?:specified|mentioned|stated)\W*$",
).pattern
_ASIDES = [
    _pattern(r"\s?\[\^?(?:\d{1,2}(?:[,–-] ?\d{1,2})*|(?:doc|source|passage) ?\d{1,2})\]", r"\s?【[^】]{1,40}】"),
    _pattern(rf"\s?\((?:see |from |in |according to |sources?: |(?:as )?{_TOLD} in )?{_NUMBERED}[^()]{{0,30}}\)"),
    _pattern(rf"^(?:(?:{_COURTESIES}|{_CONNECTIVES})\s?[,!:] (?:but )?)+"),
    _pattern(
        rf"(?:^|,? )(?:according to|based (?:\w+ly )?(?:on|upon)|as {_TOLD}(?: in| by)?) {_SOURCES}(?:,|(?=[.:]?$)|:)",
        rf"^(?:according to|based on) {_SOURCES}(?= (?:the|an?|it|you|there)\b)",
        rf"^(?:in|from|per) {_SOURCES},",
        rf"^{_NUMBERED}(?::| -)",
    ),
    _pattern(
        r"^ ?(?:it is (?:also )?(?:important|worth|essential) (?:to note|noting|to remember|mentioning)|"
        r"it should be noted|(?:please )?(?:note|keep in mind)|(?:we|I) can (?:conclude|see|say|infer)|we know|"
        r"it (?:appears|seems|can be (?:concluded|inferred)))(?: that|:)",
        r"^ ?(?:the (?:correct |short )?answer(?: to (?:the|your) question)? is:?|"
        r"(?:answer|summary|(?:step|method|option|tip) \d+)[:.]) ",
    ),
    _pattern(r", (?:on the other hand|however|for example|for instance),(?= )"),
    _pattern(r"^[\s,]+", r"^ ?I (?:think|believe) (?:that )?"),
    # What stands beside a refusal may still claim something.
    _pattern(
        rf"^(?:(?!\b(?:but|and)\b)[^,;]){{0,60}}?(?:{_SAYS_NOTHING}).*?(?:,? but|[,;] however,?|, (?:al)?though) ",
        rf"^(?:while|although) [^,;]{{0,30}}?(?:{_SAYS_NOTHING})[^,]*, ",
    ),
    _pattern(rf"(?:,? (?:but|and|although|though)|[,;]) [^,;]{{0,40}}?(?:{_SAYS_NOTHING}).*$"),
    _pattern(
        rf"^ ?(?:{_SOURCES}|(?:it|they)(?= (?:also|do|does|states|mentions|notes|explains) ))"
        rf" (?:also |further |do |does )?{_SAYS}(?: that|:)"
    ),
]
_COURTESY = _pattern(
    rf"^(?:{_COURTESIES}|good luck|enjoy|you are welcome|no problem|(?:best|kind) regards)\W*$",
    r"^(?:thanks|thank you|sorry|I am sorry|I apologi[sz]e) (?:\w+ ){0,2}(?:for|to hear|about)\b",
    r"^(?:(?:I )?hope (?:this|that|it|you)|have a (?:great|good|nice|wonderful))\b",
    r"^if you (?:have|need) (?:any )?(?:\w+ )?(?:questions|help|assistance|anything)\b",
    r"^(?:I|we) (?:can|will|am able to) (?:\w+ )?(?:answer|help)\b",
    r"\b(?:let me know|feel free to (?:ask|reach)|(?:happy|glad|here) to (?:help|assist)|as an AI)\b",
)
_REMARK = _pattern(
    r"^(?:please|if you(?: can| could)?) (?:provide|give me|share|clarify|rephrase) (?:\w+ ){0,3}"
    r"(?:information|details|context|question)",
    _SAYS_NOTHING,
    rf"^{_SOURCES} (?:\w+ )?(?:provides?|gives?|contains?|offers?) (?:\w+ ){{0,3}}"
    r"(?:information|instructions|details|steps) (?:on|about|for|to|regarding)\b[^\d,:]*$",
    rf"^none of {_SOURCES}",
    r"^here (?:is|are) (?:\w+ ){0,3}(?:summary|overview|answer|steps|what I found)\b[^:]*$",
    r"^\W*(?:without (?:\w+ ){0,2}(?:information|context|details)|unavailable|unknown|n/a)\W*$",
    r"^\W*(?:word count\W*\d*(?: words)?|\d+ words)\W*$",
)
_SMALL_TALK = SmallTalk(_COURTESY, _REMARK)
_PRESENTS = _pattern(r"\b(?:here|below) (?:is|are)\b", r"\b(?:summary|overview|steps|instructions)\b", _SOURCES)


def _field_sentence(label: str, is_true: bool) -> str:
    return f"It has {label}." if is_true else f"It does not have {label}."


CLAIM_WORDING = ClaimWording(
    asides=[
        *_SMALL_TALK.asides,
        *((pattern, lambda match: "") for pattern in _ASIDES),
        # These numbers are no figures.
        (_pattern(rf"\b(?:the )?{_NUMBERED}"), lambda match: "the passage"),
        (_pattern(r"\b(?:seven|7) days (?:a|per|of the) week"), lambda match: "every day"),
    ],
    is_no_claim=_SMALL_TALK.is_whole,
    only_presents=lambda lead_in: bool(_PRESENTS.search(lead_in)),
    pronouns={"it": "thing", "he": "person", "she": "person", "they": "several"},
    first_person=frozenset({"i", "me", "my", "mine"}),
    plural_tags=frozenset({"NNS", "NNPS"}),
    finite_tags=frozenset({"VBD", "VBP", "VBZ", "MD"}),
    relative_pronouns=frozenset({"who", "which"}),
    asserting_conjunctions=frozenset({"and", "but", "yet", "while", "whereas", "although"}),
    question_words=frozenset("who whom whose what which when where why how".split()),
    lacking_words=frozenset("lack unavailable absent missing absence unknown".split()),
    reporting_words=frozenset(
        """passage article text author summary mention discuss describe state note explain highlight report say tell
        suggest indicate emphasize provide include offer feature additionally however overall various several
        well""".split()
    ),
    singular=lambda noun: noun.removesuffix("s"),
    naming_keys=("name", "title", "id", "sku"),
    truth_words={"true": True, "yes": True, "false": False, "no": False, "none": False},
    field_sentence=_field_sentence,
)
