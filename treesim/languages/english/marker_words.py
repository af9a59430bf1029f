"""The closed classes of English, by sense. A phrase that is listed under two senses has both."""

from treesim.languages.markers import (
    CONNECTIVE,
    COORDINATOR,
    FOCUS,
    IDLE,
    MODALITY,
    PERSON,
    PREPOSITION,
    QUANTIFIER,
)

SENSES = {
    MODALITY: {
        "necessary": "must, shall, have to, has to, had to, having to, got to, need to, needs to, needed to, need, "
        "required to, obliged to, obligated to, obligation to, mandatory, compulsory, obligatory, necessary, is to, "
        "are to, undertakes to",
        "advised": "should, ought to, had better, supposed to, recommended, advisable, advised to",
        "possible": "may, might, can, could, allowed, permitted, able to, ability to, possible, possibly, perhaps, "
        "maybe, okay, ok, entitled to, free to, right to, optional, capable of, potentially",
        "impossible": "forbidden, prohibited, is not to, are not to, unable to, impossible, incapable of",
        "unnecessary": "optional, unnecessary",
        "likely": "probably, likely",
        "certain": "will, shall, would, definitely, certainly, going to",
    },
    QUANTIFIER: {
        "all": "all, every, each, any, both, always, everyone, everybody, everything, anyone, anybody, anything, "
        "entire, whole, everywhere, every time, each time",
        "most": "most, usually, mostly, generally, normally, typically, majority, almost all, nearly all",
        "many": "many, much, often, frequently, a lot of, lots of, numerous, plenty of, commonly, several, multiple",
        "some": "some, any, several, a few, sometimes, occasionally, someone, somebody, something, anyone, anybody, "
        "anything, certain, at least one, a number of, not all, not every, not always, not everyone",
        "few": "few, rarely, seldom, hardly ever",
        "either": "either, any, each",
        "none": "no, none, never, nobody, no one, nothing, neither, nowhere",
    },
    CONNECTIVE: {
        "condition": "if, when, whenever, where, provided, provided that, providing, as long as, so long as, once, "
        "in the event that, in the event of, in case, in case of, on condition that, subject to, whether",
        "exception": "unless, except, except if, except when, except for, except where, other than, excluding, "
        "apart from",
        "inclusion": "including, such as",
        "concession": "although, though, even though, even if, even when, despite, in spite of, while, whereas, "
        "regardless of",
        "cause": "because, because of, since, as, due to, owing to, as a result of, thanks to",
        "earlier": "before, no later than, not later than, prior to, ahead of, in advance of",
        "until": "until, till",
        "later": "after, once, as soon as, when, since, the moment, upon",
        "meanwhile": "during, while, when, as, throughout, whenever",
    },
    PREPOSITION: {
        "goal": "to, into, onto, towards, toward, for, in, on, at",
        "source": "from, out of, off, by",
        "above": "above, over",
        "below": "below, under, beneath, underneath",
        "inside": "inside, within, in, into, at, on",
        "outside": "outside, out of, beyond",
        "against": "against, from, with",
        "with": "with, by, in, on, at, to, for, through, via",
        "without": "without",
        "earlier": "by",
        "later": "on",
        "meanwhile": "on, at, in",
        "behind": "behind",
        "in front": "in front of",
    },
    COORDINATOR: {"and": "and, as well as, and / or", "or": "or, nor, and / or"},
    FOCUS: {"only": "only, solely, exclusively, merely, alone, nothing but"},
    PERSON: {
        "speaker": "i, me, my, mine, myself, we, us, our, ours, ourselves",
        "hearer": "you, your, yours, yourself",
        "he": "he, him, his, himself, they, them, their",
        "she": "she, her, hers, herself, they, them, their",
    },
    IDLE: {
        "courtesy": "please, kindly, thanks, thank you, hi, hello, hey, sorry, excuse me, can you, could you, "
        "would you, will you, would you mind, can you tell me, could you tell me, can you please tell me, "
        "could you please tell me, would you be able to, would you be able to tell me, do you know, let me know, "
        "i was wondering, i wonder, i would like to know, i want to know, i need to know, tell me, "
        "i would be grateful if you could, i would appreciate it if you could, make sure, be sure to, remember to",
        "later": "then",
        "discourse": "however, therefore, thus, hence, moreover, furthermore, additionally, in addition, also, so, "
        "consequently, as a result, for example, for instance, in fact, actually, indeed, overall, of course, "
        "in conclusion, finally, lastly, firstly, secondly, nevertheless, nonetheless, on the other hand, as well, "
        "really, quite, rather, even, ever, truly, besides, meanwhile, "
        "otherwise, in other words, that is to say, e.g., i.e., first of all, in summary, to sum up, likewise, "
        "similarly, clearly, obviously, basically, essentially, ultimately, specifically, just, simply, currently, "
        "now, at present, at the moment, hereby, in order to, in order, so as to, not only, not just, please note, "
        "note that",
    },
}
# What a negation makes of each modal sense. "Must not" forbids, where "do not have to" only releases.
NEGATED_AFTER = {"necessary": "impossible", "possible": "impossible", "advised": "discouraged", "certain": "never"}
NEGATED_BEFORE = {
    "necessary": "unnecessary", "possible": "impossible", "advised": "discouraged", "impossible": "possible",
    "certain": "never", "unnecessary": "necessary", "likely": "unlikely",
}  # fmt: skip
# Verbs and nouns that carry another word's meaning, as in "carry out an inspection".
LIGHT_WORDS = frozenset(
    """be have do make get take give go come carry experience perform conduct provide put bear raise occur happen place
    thing way one use""".split()
)
# Each says with its two parties exchanged what the other does.
CONVERSES = """buy/sell purchase/sell lend/borrow give/receive send/receive grant/receive pay/receive give/get
    teach/learn own/belong precede/follow employ/work cause/result more/less more/fewer before/after above/below
    over/under behind/front north/south east/west left/right parent/child employer/employee faster/slower
    higher/lower larger/smaller bigger/smaller greater/less older/younger older/newer longer/shorter taller/shorter
    earlier/later better/worse heavier/lighter stronger/weaker harder/easier warmer/colder wider/narrower"""
