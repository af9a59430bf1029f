"""The words by which an answer gives, weighs, rejects or takes back a letter or a figure."""

import re

from treesim.languages.answer_cues import Cues


def _cue(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_IS = r"(?:is|are|was|would be|must be|should be|will be|has to be|seems(?: to be)?|appears to be)"
_SURELY = r"(?:(?:therefore|thus|clearly|indeed|definitely|probably|likely|most likely|actually|also|then) )?"
_BEFORE_A_LETTER = r"""[\s:*"'(\[{$-]*$"""
_ANSWER_IS = rf"""\banswers?(?: to (?:\w+ ){{1,2}}question| here)?(?: {_IS}\b:?|["*]* ?[:=])"""
_SENTENCE_START = r"(?:^|(?<=[.!?…;—–\n])|(?<=, but)|(?<= -))\s{0,3}"
_HESITATION = r"(?:wait|actually|hmm+|oh|oops|sorry|hold on|but)[,.!…]*\s{1,3}"

CUES = Cues(
    retraction=_cue(
        rf"{_SENTENCE_START}(?:{_HESITATION}){{1,3}}no[,.!:—–]",
        rf"{_SENTENCE_START}no,? wait\b[,.!:]?",
        rf"{_SENTENCE_START}(?:{_HESITATION}){{0,3}}(?:on second thoughts?|scratch that|correction(?=:)|my mistake|"
        r"(?-i:I was wrong|I made (?:a mistake|an error))|that(?:['’]s| is) (?:wrong|not right)(?=[,.:;]))[,.!:]",
        rf"{_SENTENCE_START}(?:{_HESITATION}){{1,3}}(?:I meant?\b|(?:let me \w+(?: \w+){{0,2}}[.:,]\s)?"
        r"(?=(?:it is|it['’]s|it was|it should be) (?-i:[A-Z\d])))",
    ),
    refusal=_cue(
        r"\b(?:can not|could not|unable to|not able to|no way to) (?:\w+ )?"
        r"(?:answer|say|tell|confirm|determined?|verify)\b",
        r"\b(?:I|we) (?:do not know|am not (?:sure|certain)|have no idea)\b|\b(?:unclear|not say) (?:whether|if)\b",
    ),
    final_answer=_cue(_ANSWER_IS, r"\bfinal answer\b"),
    therefore=_cue(
        r"(?:^|(?<=[.,;:!] )|(?<=, and ))"
        r"(?:so|in total|altogether|leaving|which (?:leaves|gives|makes)|for a total of)\b(?! far)",
        r"\b(?:therefore|thus|hence)\b",
        "∴",
    ),
    reason=_cue(r"\b(?:because|since|explanation|reasoning)\b", r", (?:as|which)\b"),
    check=_cue(r"\b(?:check(?:ing|s)?|verify|verification|note that|for comparison)\b"),
    alternative=_cue(r",? (?:or(?: else| maybe| perhaps| possibly)?|(?<=, )(?:maybe|perhaps|possibly)) "),
    asks_for_choice=_cue(r"\b(?:options?|choices?|choose|pick|select|following|statements?|answers?|best|correct)\b"),
    option_word=_cue(r"\b(?:options?|choices?|letter|statements?) (?=\(?[a-j]\b|\(?$)(?!a [a-z]{3})"),
    letter_joint=_cue(r",? (?:and|&) ", ", ?"),
    letter_as_word=re.compile(r"(?:A|I) (?!(?:is|and|or|seems|looks|because|since)\b)[a-z\d]|I [A-Z]"),
    verb=_cue(r"\)? (?:is|are|was|seems|does|would|has|[a-z]{3,}s)\b"),
    declares=_cue(
        rf"(?:{_ANSWER_IS}|\\boxed\{{|\b(?:correct|right|best|final)(?: \w+){{0,2}}(?: {_IS}|:)|"
        r"\b(?:I|we)(?: would| will| should)? (?:choose|pick|select|go (?:with|for)|say)|"
        r"\b(?:settled? on|opt for)|\bmy (?:choice|pick) is|"
        rf"\b(?:leaves|leaving)(?: us with)?(?: only)?|\bleft with) ?{_SURELY}{_BEFORE_A_LETTER}"
    ),
    declares_last=_cue(
        rf" {_IS} {_SURELY}(?:(?:the|my) (?:\w+ )?answer|(?:the )?(?:best|most \w+)|the (?:correct|right))\b"
    ),
    approves=_cue(rf"\b(?:it {_IS}|so|therefore,?|thus,?|hence,?) {_SURELY}{_BEFORE_A_LETTER}"),
    approves_last=_cue(
        rf"[^,]*?(?: {_IS}|:| [-–—]|^) {_SURELY}\(?(?:correct|right|true|yes)\b",
        r" (?:fits|matches|works)\b",
        r".*[✓✔✅]",
    ),
    minus_next=_cue(r"(?<!tested )\bnegative $"),
    minus_last=_cue(r"(?: degrees?)? below zero\b"),
    concedes_next=_cue(
        r"(?:(?:^|[.!?] )(?:while|although|though)|\b(?:many|most|some)(?: \w+){0,2} (?:pick|choose|select|say)|"
        rf"\b(?:first|initially) (?:considered|thought|chose|picked)) {_BEFORE_A_LETTER}"
    ),
    rejects_next=_cue(
        r"\b(?:not(?: be)?|neither|nor|eliminat\w+|rul(?:e|es|ing) out|exclud\w+|unlike|rather than|instead of|except|"
        rf"(?:wrong|incorrect) answers? {_IS}) {_BEFORE_A_LETTER}"
    ),
    rejects_last=_cue(
        r"[^,]*?\b(?:not|cannot|incorrect|wrong|false|tempting|too|trap|distractor|ruled out|eliminated|contradicts|"
        r"ignores|fails)\b",
        r".*[✗✘❌]|:? no(?:,|$)",
    ),
)
