"""The figure that an answer arrives at, where the reference is a number or a formula."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from treesim.meaning.grade.figures import BOX, Figure, Final, box_end, figures_of, is_surely_maths
from treesim.meaning.grade.formulas import are_equal
from treesim.meaning.grade.overlap import words_of
from treesim.meaning.mentions import Counterparts
from treesim.parsing.reading import Reading

_WRAPPING = r"(?:[\s$*`\"'{}:]|\\[()\[\]]|\\boxed)*+"
_UNKNOWN = r"(?:(?:[a-zA-Zθ](?:'?\(\w\))?|\\[a-z]+) ?= ?)?"  # as in "x =" and "f(x) ="
_LEAD = re.compile(_WRAPPING + _UNKNOWN + _WRAPPING)
_TRAIL = re.compile(rf"{_WRAPPING}(?:[a-zA-Z°/^²³]+\d? ?){{0,2}}{_WRAPPING}\.?")  # a unit, or what is counted
_EQUALS = re.compile(rf"{_WRAPPING}(?:[a-zA-Z]+ ){{0,2}}(?P<sign>=|≈|\\approx){_WRAPPING}")
_MARK = re.compile(r"#### ?(?=[-$]?\d[\d.,]*%?$)")  # as in GSM8K
_BARE_NUMBER = re.compile(r"-?[\d.,]+")
_SENTENCE_END = re.compile(r"[.!?](?= [^a-z]|$)|;")


def arrived_at(reference: Reading, answer: Reading, question: Reading, same: Counterparts) -> Final | None:
    """`same` has the counterparts of the answer's quantities.

    Nothing if the reference is no figure, or the answer is prose without a formula or a conclusion.
    """
    wanted = _wanted(reference)
    return _Working(wanted, answer, question, same).final() if wanted else None


def _wanted(reference: Reading) -> list[Figure]:
    """The figure that is all of a reference or that it marks as final; of an equation, each side."""
    text = reference.text
    figures = figures_of(reference, expects_formula=not re.search(r"\d[-–/]\d+[-/]\d|\d\d ?[-–] ?\d\d|\d-\d$", text))
    if marks := [*BOX.finditer(text), *_MARK.finditer(text)]:
        return [figure for figure in figures if figure.start >= marks[-1].end()][:1]
    if not figures or not _LEAD.fullmatch(text, 0, figures[0].start) or not _TRAIL.fullmatch(text, figures[-1].end):
        return []
    is_name = re.search(r"[A-Z][a-z]", text) and len(text.split()) > 1  # as in "12 Angry Men"
    is_one = all(_EQUALS.fullmatch(text, x.end, y.start) for x, y in pairwise(figures))
    return figures if is_one and not is_name else []


class _Working:
    def __init__(self, wanted: list[Figure], answer: Reading, question: Reading, same: Counterparts) -> None:
        self.wanted, self.text, self.question, self.same = wanted, answer.text, question, same
        self.cues, self.stop_words = answer.language.answer_cues, answer.language.stop_words
        self.wants_formula = any(figure.quantity is None for figure in wanted)
        self.figures = figures_of(answer, self.wants_formula)
        self.ends = [match.end() for match in _SENTENCE_END.finditer(self.text)] + [len(self.text)]

    def final(self) -> Final | None:
        if len(self.wanted) > 1:
            return self._equation()
        if results := self._declared() or self._concluded():
            return self._judged(results)
        results = self._results(0, len(self.text))
        right = [figure for figure in results if self._is_right(figure)]
        if right and len(self.figures) == 1 and _BARE_NUMBER.fullmatch(self.text):
            return self._judged(right)  # a bare figure leaves nothing to judge
        # A plain number in prose is left to the judge, unless it is one of several guesses.
        is_plain = not self.wants_formula and all(map(self._is_plain, right or self.figures))
        is_doubtful = self.wants_formula and not right and not any(is_surely_maths(x.formula) for x in self.wanted)
        if is_plain and not (right and all(map(self._is_guess, right))):
            return None
        return None if not results or (is_doubtful and all(x.quantity for x in results)) else self._judged(results)

    def _is_plain(self, figure: Figure) -> bool:
        """Neither a formula, nor a fraction, nor right by its value alone, as 0.2 is for 20%."""
        if not figure.quantity or re.fullmatch(r"\d+/\d+", self.text[figure.start : figure.end]):
            return False
        return self.same.get(figure.quantity) is not None or not self._is_right(figure)

    def _judged(self, results: Sequence[Figure]) -> Final:
        right = [figure for figure in results if self._is_right(figure) and not self._is_guess(figure)]
        shown = right[0] if right else next((x for x in reversed(results) if not self._is_right(x)), results[-1])
        return Final(shown.start, max(shown.end, shown.unit.end if shown.unit else 0), bool(right))

    def _is_right(self, figure: Figure, side: int = -1) -> bool:
        wanted = self.wanted[side]
        if figure.quantity and wanted.quantity:
            is_bare = not any(x.quantity and x.quantity.system and "%" not in x.formula for x in (figure, wanted))
            is_share = not {"/", "%"}.isdisjoint(figure.formula + wanted.formula)
            counterpart = self.same.get(figure.quantity)
            is_counterpart = counterpart is not None and counterpart.written == wanted.quantity.written
            # Competitions pad their solutions to three digits.
            is_padded = wanted.quantity.digits == figure.quantity.digits.zfill(3) and bool(BOX.search(self.text))
            if is_padded and wanted.quantity.is_literal:
                return figure.quantity.values == wanted.quantity.values
            return is_counterpart or (is_bare and is_share and are_equal(figure.formula, wanted.formula))
        if (x := figure.unit) and (y := wanted.unit) and (x.dimension, x.magnitude) != (y.dimension, y.magnitude):
            in_base_units = f"({figure.formula})*{x.magnitude:.15f}", f"({wanted.formula})*{y.magnitude:.15f}"
            return x.dimension == y.dimension and are_equal(*in_base_units)
        return are_equal(figure.formula, wanted.formula)

    def _is_guess(self, figure: Figure) -> bool:
        """As in "3 or 4". A figure in another unit only says the same again."""
        place = self.figures.index(figure)
        for other in self.figures[max(0, place - 1) : place + 2]:
            first, second = sorted((figure, other), key=lambda x: x.start)
            between = re.sub(rf"[$}}]|\\[()]|\\boxed\{{|{_UNKNOWN}", "", self.text[first.end : second.start])
            is_rival = other != figure and _unit(other) == _unit(figure) and not self._is_right(other)
            if is_rival and self.cues.alternative.fullmatch(between):
                return True
        return False

    def _equation(self) -> Final | None:
        equations = [(x, y) for x, y in pairwise(self.figures) if self._sign_between(x, y) == "="]
        for x, y in equations:
            if any(self._is_right(p, 0) and self._is_right(q) for p, q in ((x, y), (y, x))):
                return Final(x.start, y.end, True)
        return Final(equations[-1][0].start, equations[-1][1].end, False) if equations else None

    def _sign_between(self, first: Figure, second: Figure) -> str:
        equals = _EQUALS.fullmatch(self.text, first.end, second.start)
        return equals["sign"] if equals else ""

    def _results(self, start: int, end: int) -> list[Figure]:
        """The figures there that are neither denied, nor the left side of an equation."""
        return [
            figure
            for figure, following in zip(self.figures, [*self.figures[1:], None])
            if start <= figure.start < end
            and not (
                following and self._sign_between(figure, following) == "=" and not self._is_restated(figure, following)
            )
            and not self.cues.rejects_next.search(self.text[max(0, figure.start - 30) : figure.start])
        ]

    def _is_restated(self, figure: Figure, following: Figure) -> bool:
        """As in "2 h = 120 min", and not in "3 - 10 = 7"."""
        return bool(figure.quantity and following.quantity and _unit(figure) != _unit(following) and all(_unit(figure)))

    def _sentence_around(self, place: int) -> tuple[int, int]:
        return max((end for end in self.ends if end <= place), default=0), min(end for end in self.ends if end > place)

    def _declared(self) -> list[Figure]:
        """After the last box, or the last "the answer is"."""
        marks = [mark for cue in (BOX, _MARK, self.cues.final_answer) for mark in cue.finditer(self.text)]
        for mark in sorted(marks, key=lambda mark: -mark.start()):
            end = box_end(self.text, mark.end()) if mark.re is BOX else self._sentence_around(mark.end() - 1)[1]
            reason = self.cues.reason.search(self.text, mark.end(), end)
            if results := self._results(mark.end(), reason.start() if reason else end):
                first, *others = results
                is_direct = _LEAD.fullmatch(self.text, mark.end(), first.start)
                return [first, *(x for x in others if not is_direct or self._goes_with(first, x))]
        return []

    def _goes_with(self, first: Figure, other: Figure) -> bool:
        return _unit(first) != _unit(other) or bool(self._sign_between(first, other))

    def _concluded(self) -> list[Figure]:
        """In the last sentence of a calculation, or in a last one that draws a conclusion on what was asked."""
        sentences = list(dict.fromkeys(self._sentence_around(figure.start) for figure in self.figures))
        sentences = [span for span in sentences if not self.cues.check.search(self.text, *span)]
        if not sentences:
            return []
        first, (start, end) = sentences[0], sentences[-1]
        cues = list(self.cues.therefore.finditer(self.text, start, end))
        asked = set(words_of(self.question.text)) - self.stop_words
        is_on_topic = not asked or any(map(str.isalpha, asked.intersection(words_of(self.text[start:end]))))
        is_worked = "=" in self.text or (first == (start, end) and len(self.figures) > 2)
        if cues and (is_on_topic or is_worked) and (results := self._results(cues[-1].start(), end)):
            return results
        if "=" not in self.text:
            return []
        opens_with_result = "=" not in self.text[slice(*first)] and any(map(self._is_news, self._results(*first)))
        last_sign = self.text.rfind("=", start, end)
        return [] if opens_with_result else self._results(max(start, self._step_start(last_sign)), end)

    def _is_news(self, figure: Figure) -> bool:
        return self._is_right(figure) and all(figure.formula != q.written for q in self.question.quantities)

    def _step_start(self, sign: int) -> int:
        """Where the left side of an equals sign starts."""
        return max(
            (x.start for x in self.figures if _EQUALS.match(self.text, x.end) and sign - 30 < x.end <= sign),
            default=sign,
        )


def _unit(figure: Figure) -> tuple[str, ...]:
    quantity = figure.quantity
    if not quantity or not quantity.dimension:
        return ("",)
    return quantity.dimension, f"{quantity.magnitude / (float(Fraction(quantity.written)) or 1):.6g}"
