"""What users pass to an index, checked."""

import json
import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from treesim.errors import InputError
from treesim.jobs.arguments import Texts, given_texts
from treesim.jobs.search.store import Id
from treesim.parsing.parse import Text, checked, plain


def entries_to_add(
    texts: Texts, ids: Id | Iterable[Id] | None, payloads: Any
) -> tuple[list[str], list[Id] | None, list[str]]:
    """The texts, their ids if they have any, and their payloads as JSON."""
    given = [_storable(plain(text), "A text") for text in given_texts(texts, "texts")]
    if isinstance(texts, Text) and payloads is not None and not (isinstance(payloads, list) and len(payloads) == 1):
        payloads = [payloads]
    names, stored = None if ids is None else checked_ids(ids), _payloads(payloads, len(given))
    if names is not None and (len(names) != len(given) or len(set(names)) != len(names)):
        raise InputError(f"Give one id for each text, none twice: there are {len(set(names))} for {len(given)} texts.")
    if blank := [place for place, text in enumerate(given) if not checked(text, "a text")]:
        raise InputError(f"texts[{blank[0]}] is empty, and could never be found. Leave it out.")
    return given, names, stored


def checked_ids(ids: Id | Iterable[Id]) -> list[Id]:
    found = [
        id.item() if isinstance(id, np.generic) else id
        for id in ([ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids)
    ]
    for id in found:
        if not isinstance(id, str) and not (type(id) is int and abs(id) < 2**63):
            raise InputError(f"An id is a string or a whole number of up to 18 digits, not {id!r:.40}.")
    return [_storable(id, "An id") if isinstance(id, str) else id for id in found]


def checked_namespace(namespace: object) -> str:
    """Not even None stands for the default, or a tenant whose name is missing would share it."""
    if not isinstance(namespace, str):
        raise InputError(f"A namespace is a string, not {namespace!r:.40}. For the default one, leave it out.")
    return _storable(namespace, "A namespace")


def checked_ttl(ttl: object) -> float | None:
    if ttl is None or ttl == math.inf:
        return None
    if isinstance(ttl, bool) or not isinstance(ttl, Real) or not float(ttl) > 0:
        raise InputError(f"ttl is a number of seconds above 0, not {ttl!r:.40}. For entries that last, leave it out.")
    return float(ttl)


def checked_limit(max_entries: object) -> int | None:
    if max_entries is None:
        return None
    if isinstance(max_entries, bool) or not isinstance(max_entries, Integral) or int(max_entries) < 0:
        raise InputError(f"max_entries is a whole number, or 0 for no limit, and not {max_entries!r:.40}.")
    return int(max_entries)


def _storable(text: str, what: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{what} is not valid Unicode: {text!r:.40}. Check how it was decoded.") from error
    return text


def _payloads(payloads: Any, count: int) -> list[str]:
    if payloads is None:
        return ["null"] * count
    given = list(payloads) if isinstance(payloads, Iterable) and not isinstance(payloads, str | dict) else []
    if len(given) != count:
        raise InputError(f"Give a list with one payload for each of the {count} texts.")
    try:
        return [json.dumps(payload) for payload in given]
    except (TypeError, ValueError) as error:
        raise InputError(f"A payload must be something that JSON can hold ({error}).") from error
