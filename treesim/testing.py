"""Assertions for tests of generated text. The model is loaded once, at the first of them."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from treesim.api import Model, load
from treesim.common.notices import printable
from treesim.errors import InputError
from treesim.results.marking import marked
from treesim.results.verdict import Difference

_loaded = cache(load)


def assert_same_meaning(a: str, b: str, *, model: Model | str = "default") -> None:
    """Raise an `AssertionError` that marks the differing words, unless `check` says `same`.

    Args:
        a: one text.
        b: the other.
        model: a `Model`, or a name, which is loaded once.

    Example:
        >>> from treesim.testing import assert_same_meaning
        >>> assert_same_meaning("The meeting lasts 60 minutes.", "The meeting lasts one hour.")
    """
    __tracebackhide__ = True  # pytest then points at the caller
    if not (verdict := _model(model).check(a, b)):
        raise AssertionError(f"{verdict}\n{_both(('a', verdict.a), ('b', verdict.b), verdict.differences)}")


def assert_answer(
    answer: str, references: str | Iterable[str], question: str | None = None, *, model: Model | str = "default"
) -> None:
    """Raise an `AssertionError` that marks the differing words, unless `grade` passes the answer.

    Args:
        answer: the answer to grade.
        references: a string, or several of which any will do.
        question: what the answer replies to.
        model: a `Model`, or a name, which is loaded once.

    Example:
        >>> from treesim.testing import assert_answer
        >>> assert_answer("Yes.", "Yes, you can cancel at any time.", question="Can I cancel at any time?")
    """
    __tracebackhide__ = True
    (grade,) = _model(model).grade([answer], [references], [question or ""])
    if not grade:
        texts = _both(("reference", grade.reference), ("   answer", grade.answer), grade.differences)
        raise AssertionError(f"{grade}\n{texts}")


def assert_supported(answer: str, sources: Any, question: Any = None, *, model: Model | str = "default") -> None:
    """Raise an `AssertionError` that lists each claim that the sources do not support, with its words marked.

    An answer that claims nothing, such as a refusal, fails too.

    Args:
        answer: the generated text.
        sources: a passage, or a list of them.
        question: what the answer replies to: a text, or a list of chat messages.
        model: a `Model`, or a name, which is loaded once.

    Example:
        >>> from treesim.testing import assert_supported
        >>> assert_supported("A refund takes five days.", ["Shipping is free.", "Refunds take 5 days."])
    """
    __tracebackhide__ = True
    if not isinstance(answer, str):  # a list of results would pass, whatever it held
        raise InputError(f"answer must be one text, not {type(answer).__name__}.")
    if not (found := _model(model).verify(answer, sources, question)):
        raise AssertionError(str(found))


def _model(model: Model | str) -> Model:
    return model if isinstance(model, Model) else _loaded(model)


def _both(a: tuple[str, str], b: tuple[str, str], differences: Sequence[Difference]) -> str:
    spans = [difference.span_a for difference in differences], [difference.span_b for difference in differences]
    return printable("\n".join(f"{name}: {marked(text, marks)}" for (name, text), marks in zip((a, b), spans)))
