"""Every rule. Its code is named, not imported, so that planning a run loads no NumPy."""

from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path

import treesim
from treesim.common.hashing import digest, sha256

CONFLICT = "conflict"  # the texts are different; but in a freely reworded pair it is a doubt
DOUBT = "doubt"  # they are not called the same
# All other code is digested, so that no module that has a say in a verdict can be forgotten.
_ONLY_SHOWING = ("cli", "server", "reporting")
_IN_ANY_LANGUAGE = ("values:", "messages:", "tables:")
_PAIRS = ("check", "diff", "lookup")
_ANSWERS = ("grade",)
_CLAIMS = ("verify",)


@dataclass(frozen=True)
class Rule:
    name: str
    # `module:function` in meaning/checks/, or `package.module:function` in meaning/. It reads a `Comparison` and yields
    # each `Edit` that it objects to.
    code: str
    kind: str  # of the difference; if empty, the edit's words tell
    strength: str
    jobs: tuple[str, ...] = _PAIRS
    # Of the reason. {a} and {b} are the edit's words, and {change} is like "x became y" or "y was added".
    wording: str = "{change}"

    @property
    def function(self) -> str:
        return f"treesim.meaning.{self.code}" if "." in self.code else f"treesim.meaning.checks.{self.code}"

    @property
    def reads_translations(self) -> bool:
        """The other rules for pairs set word against word, which takes one language."""
        return self.code.startswith(_IN_ANY_LANGUAGE) or "diff" not in self.jobs

    @property
    def column(self) -> str:
        return f"rule {self.name}"


# It has no function, since JSON is compared before anything is parsed.
FIELD_RULE = Rule("field", "", "other", CONFLICT, _ANSWERS)
# Nor have these, which are in meaning/verify/. They read a whole answer with its markup.
VALUE_RULE = Rule("claim-figure", "", "quantity", CONFLICT, _CLAIMS, "the source says {a}, not {b}")
CITATION_RULE = Rule("citation", "", "other", DOUBT, _CLAIMS, "this is not in source {a}")
QUOTATION_RULE = Rule("quotation", "", "other", DOUBT, _CLAIMS, "no source has this quotation word for word")
CODE_RULE = Rule("code", "", "name", DOUBT, _CLAIMS, "{b} is not in the sources")
ORDER_RULE = Rule("step-order", "", "other", CONFLICT, _CLAIMS, "the source has this step before “{a}”")
RULES = (
    # A grade gives the first rule that fires as its reason, and these read the figure whole.
    Rule("choice", "grade.candidate:other_choice", "other", CONFLICT, _ANSWERS, "the answer does not choose {a}"),
    Rule("result", "grade.candidate:other_result", "quantity", CONFLICT, _ANSWERS),
    FIELD_RULE,
    Rule("sign-or-unit", "grade.candidate:other_sign_or_unit", "quantity", CONFLICT, _ANSWERS),
    Rule("other-figure", "values:other_quantity", "quantity", DOUBT, _ANSWERS),
    Rule("other-day", "values:other_date", "date", DOUBT, _ANSWERS),
    Rule("quantity", "values:other_quantity", "quantity", CONFLICT),
    Rule("unit", "values:other_symbol", "quantity", CONFLICT),
    Rule("date", "values:other_date", "date", CONFLICT),
    Rule("identifier", "values:other_identifier", "name", CONFLICT, _PAIRS + _ANSWERS),
    Rule("inclusive-bound", "values:other_bound", "quantity", CONFLICT, _PAIRS + _ANSWERS),
    Rule("placeholder", "messages:other_placeholder", "name", CONFLICT),
    Rule("question", "messages:became_question", "other", CONFLICT, ("check", "diff")),
    Rule("accent", "values:other_accent", "other", CONFLICT, _PAIRS + _ANSWERS),
    Rule("unknown-word", "values:other_unknown_word", "quantity", CONFLICT),
    Rule("unknown-unit", "values:other_unknown_unit", "quantity", CONFLICT, _ANSWERS),
    Rule("unreadable", "unreadable:unreadable_change", "other", DOUBT),
    Rule("table-cells", "tables:several_cells", "other", DOUBT, ("diff",), "several cells changed"),
    VALUE_RULE,
    CITATION_RULE,
    QUOTATION_RULE,
    CODE_RULE,
    ORDER_RULE,
)


@cache
def rules_digest() -> str:
    """Of the table and of the code that its rules run on, for the keys of all that they decide."""
    library = Path(treesim.__file__).parent
    sources = sorted(path for path in library.rglob("*.py") if path.relative_to(library).parts[0] not in _ONLY_SHOWING)
    return digest([list(map(astuple, RULES)), list(map(sha256, sources))])
