"""A chat in a cell: its last question, the turns before that, and the reply."""

import json
import re
from typing import Any, NamedTuple

from treesim.datasets.nested import unpacked

_USERS, _ASSISTANTS = {"user", "human"}, {"assistant", "ai", "gpt", "model"}
_ROLES = {*_USERS, *_ASSISTANTS, "system", "developer", "tool", "function"}
_SPEAKER = re.compile(r"^\s*(system|user|human|assistant|ai):", re.IGNORECASE | re.MULTILINE)


class Turn(NamedTuple):
    is_users: bool  # or else the assistant's
    text: str


class _Exchange(NamedTuple):
    question: str
    answer: str  # empty if the user had the last word


def answer_and_question(answer: Any, question: Any) -> tuple[Any, Any]:
    """The cells as they are, unless they hold chats."""
    answered, asked = _last_exchange(answer), _last_exchange(question)
    question = asked.question if asked else question
    return (answered.answer, answered.question or question) if answered else (answer, question)


def answer_and_chat(answer: Any, question: Any) -> tuple[Any, Any]:
    """The same, but a question that has turns before it comes with them, as JSON."""
    reply, last = answer_and_question(answer, question)
    turns = _leading_up(answer) or _leading_up(question)
    messages = [{"role": "user" if turn.is_users else "assistant", "content": turn.text} for turn in turns]
    return reply, json.dumps(messages, ensure_ascii=False) if len(turns) > 1 else last


def turns_of(question: str) -> list[Turn]:
    """Of a text or a chat. The last is the user's."""
    if not question.strip():
        return []
    return _leading_up(question) or [Turn(True, question)]


def last_question(question: str) -> str:
    return turns_of(question)[-1].text if question.strip() else question


def _leading_up(cell: Any) -> list[Turn]:
    """The turns of the user and the assistant, up to the user's last."""
    turns = [Turn(role in _USERS, text) for role, text in _turns(unpacked(cell)) if role in _USERS | _ASSISTANTS]
    return turns[: max((place + 1 for place, turn in enumerate(turns) if turn.is_users), default=0)]


def _last_exchange(cell: Any) -> _Exchange | None:
    """None if the cell holds no chat."""
    if not (turns := _turns(unpacked(cell))):
        return None
    asked = max((place for place, (role, _) in enumerate(turns) if role in _USERS), default=-1)
    replies = [text for role, text in turns[asked + 1 :] if role in _ASSISTANTS and text]
    return _Exchange(turns[asked][1] if asked >= 0 else "", "\n\n".join(replies))


def _turns(chat: Any) -> list[tuple[str, str]]:
    """Of messages as OpenAI, LangChain, ragas and ShareGPT keep them, or of lines that name their speaker."""
    if isinstance(chat, str):
        before, *parts = _SPEAKER.split(chat)
        turns = [(role.lower(), text.strip()) for role, text in zip(parts[::2], parts[1::2])]
        roles = {role for role, _ in turns}
        return turns if not before.strip() and roles & _USERS and roles & _ASSISTANTS else []
    messages = chat.get("messages", [chat]) if isinstance(chat, dict) else chat
    if not isinstance(messages, list) or not all(isinstance(message, dict) for message in messages):
        return []
    turns = [
        (str(_first(message, "role", "type", "from")).lower(), _text(_first(message, "content", "value", "parts")))
        for message in messages
    ]
    return turns if all(role in _ROLES for role, _ in turns) else []


def _first(message: dict[str, Any], *keys: str) -> Any:
    return next((message[key] for key in keys if message.get(key) is not None), "")


def _text(content: Any) -> str:
    """Of a content in parts, only the texts."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(_text, content)))
    return _text(content.get("text") or "") if isinstance(content, dict) else str(content)
