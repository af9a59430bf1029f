"""Assertions for tests of generated text. The model is loaded once, at the first of them."""

from collections.abc import Iterable, Sequence
from functools import cache

from treesim.api import Model, load
from treesim.messages import printable
from treesim.results.marking import marked
from treesim.results.verdict import Difference

_loaded = cache(load)


def assert_same_meaning(a: str, b: str, *, model: Model | str = "default") -> None:
    """Fail unless `check` says `same`."""
    __tracebackhide__ = True  # pytest then points at the caller
    if not (verdict := _model(model).check(a, b)):
        raise AssertionError(f"{verdict}\n{_both(('a', verdict.a), ('b', verdict.b), verdict.differences)}")


def assert_answer(
    answer: str, references: str | Iterable[str], question: str | None = None, *, model: Model | str = "default"
) -> None:
    """Fail unless `grade` passes the answer."""
    __tracebackhide__ = True
    (grade,) = _model(model).grade([answer], [references], [question or ""])
    if not grade:
        texts = _both(("reference", grade.reference), ("   answer", grade.answer), grade.differences)
        raise AssertionError(f"{grade}\n{texts}")


def _model(model: Model | str) -> Model:
    return model if isinstance(model, Model) else _loaded(model)


def _both(a: tuple[str, str], b: tuple[str, str], differences: Sequence[Difference]) -> str:
    spans = [own.span_a for own in differences], [own.span_b for own in differences]
    return printable("\n".join(f"{name}: {marked(text, own)}" for (name, text), own in zip((a, b), spans)))
