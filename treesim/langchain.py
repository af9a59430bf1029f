"""A cache for LangChain's models. It needs `langchain-core`."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from langchain_core.caches import RETURN_VAL_TYPE, BaseCache
from langchain_core.messages import message_to_dict, messages_from_dict
from langchain_core.outputs import ChatGeneration, Generation

from treesim.api import Model
from treesim.common.notices import notify
from treesim.errors import LanguageUnavailableError, TreesimError
from treesim.jobs.search.entry_arguments import checked_namespace, checked_ttl
from treesim.jobs.search.index import Index
from treesim.languages.spelling import tidy

__all__ = ["SemanticCache"]
# A longer message is material to work on, in which any word may change the answer, and not a question.
_LONGEST_QUESTION = 400  # characters
_NO_QUESTION = "The same prompt."
_OF_ONE_RUN = ("id", "response_metadata", "usage_metadata")  # of a message; the model is not shown these


class SemanticCache(BaseCache):
    """Answers a LangChain model's call from an index, if an earlier answer serves the last user message.

    All else must be equal: the model, its parameters, the other messages, and any pictures or files.

    Args:
        index: an `Index`, or its folder.
        model: with a folder, as for `Index`.
        namespace: whose cache it is, such as a tenant's.
        ttl: the seconds for which an answer is kept; left out, it lasts.
        max_entries: with a folder, as for `Index`.

    Example:
        >>> from treesim.langchain import SemanticCache
        >>> cache = SemanticCache("answers", namespace="acme", ttl=3600)
    """

    def __init__(
        self,
        index: Index | str | Path,
        model: str | Path | Model | None = None,
        *,
        namespace: str = "",
        ttl: float | None = None,
        max_entries: int | None = None,
    ) -> None:
        self._prefix, self._ttl = f"langchain/{_digest(checked_namespace(namespace))}/", checked_ttl(ttl)
        if isinstance(index, Index) and (model, max_entries) != (None, None):
            raise TypeError("Give model and max_entries to the Index, or give a folder in its place.")
        self.index = index if isinstance(index, Index) else Index(index, model, max_entries=max_entries)

    def lookup(self, prompt: str, llm_string: str) -> RETURN_VAL_TYPE | None:
        try:
            hit = self.index.lookup(*self._question_and_namespace(prompt, llm_string))
        except LanguageUnavailableError as error:
            notify(f"The cache cannot answer this call. {error}")
            return None
        return list(map(_generation, hit.payload)) if hit else None

    def update(self, prompt: str, llm_string: str, return_val: RETURN_VAL_TYPE) -> None:
        question, namespace = self._question_and_namespace(prompt, llm_string)
        try:
            self.index.add([question], [_digest(question)], [list(map(_record, return_val))], namespace, self._ttl)
        except TreesimError as error:  # the caller has paid for the answer, and must still get it
            notify(f"An answer was not cached. {error}")

    def clear(self, **kwargs: Any) -> None:
        """Remove this cache's answers. Those of other namespaces, and the index's other entries, stay."""
        self.index.clear([name for name in self.index.namespaces() if name.startswith(self._prefix)])

    def _question_and_namespace(self, prompt: str, llm_string: str) -> tuple[str, str]:
        question, rest = _split(prompt)
        if not 0 < len(tidy(question)) <= _LONGEST_QUESTION:
            return _NO_QUESTION, self._prefix + _digest([llm_string, rest, question])
        return tidy(question), self._prefix + _digest([llm_string, rest])


class _Prompt(NamedTuple):
    question: str
    rest: Any


def _split(prompt: str) -> _Prompt:
    """A chat model's prompt is its messages as JSON. Another's is text, in which the question is the last line."""
    try:
        messages = [(message["id"], dict(message["kwargs"])) for message in json.loads(prompt)]
    except (ValueError, TypeError, KeyError, RecursionError):
        messages = []
    if not messages:
        before, _, last_line = prompt.rstrip().rpartition("\n")
        return _Prompt(last_line, before)
    for _, fields in messages:
        for name in _OF_ONE_RUN:
            fields.pop(name, None)
    of_user = [fields for _, fields in messages if fields.get("role", fields.get("type")) in ("human", "user")]
    return _Prompt(_take_text(of_user[-1]) if of_user else "", messages)


def _take_text(message: dict[str, Any]) -> str:
    """Its last text, which is taken out of it. Its other blocks stay."""
    content = message.get("content")
    blocks = content if isinstance(content, list) else [content]
    message["content"] = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    texts = [block for block in message["content"] if isinstance(block, dict) and block.get("type") == "text"]
    return str(texts[-1].pop("text", "")) if texts else ""


def _digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _record(generation: Generation) -> dict[str, Any]:
    """As plain data. LangChain's own `loads` would build whatever objects a stored answer names."""
    if isinstance(generation, ChatGeneration):
        return {"message": message_to_dict(generation.message), "info": generation.generation_info}
    return {"text": generation.text, "info": generation.generation_info}


def _generation(record: dict[str, Any]) -> Generation:
    if "message" in record:
        return ChatGeneration(message=messages_from_dict([record["message"]])[0], generation_info=record["info"])
    return Generation(text=record["text"], generation_info=record["info"])
