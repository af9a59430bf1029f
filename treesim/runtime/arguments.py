"""What users pass for texts, as lists."""

from collections.abc import Iterable
from typing import Any

from treesim.errors import InputError
from treesim.parsing.parse import Text, checked

Texts = str | Iterable[Text]


def listed(texts: Any, name: str) -> list[Any]:
    if name == "corpus" and isinstance(texts, str):
        raise InputError("corpus must be a list of texts. For a file, pass open(path).read().splitlines().")
    if isinstance(texts, Text):
        return [texts]
    if not isinstance(texts, Iterable) or isinstance(texts, bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError(f"{name} must be a text or a list of texts, not {type(texts).__name__}.")
    return list(texts)


def ready_texts(texts: Texts, name: str) -> list[Text]:
    return [checked(text, f"{name}[{index}]") for index, text in enumerate(listed(texts, name))]


def given_texts(texts: Texts, name: str) -> list[Text]:
    """Checked, but as they were written, for results that point into them."""
    given = listed(texts, name)
    return [text if isinstance(text, str) else ready for text, ready in zip(given, ready_texts(given, name))]
