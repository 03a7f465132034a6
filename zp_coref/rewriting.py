"""Makes a chat's last message stand alone, as a search query."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from .modeling.chunking import NAMING, chunk_spans
from .modeling.document import Document, InputError
from .modeling.edits import Restored
from .modeling.resolved import ResolvedDocument
from .modeling.restoring import RestoreOptions, Writer

HISTORY, MESSAGE_CHARACTERS = 8, 300
_UNSPOKEN = ("system", "developer", "tool", "function")
_TEXT_PARTS = ("text", "input_text", "output_text")
_RESULT_PARTS = ("tool_result",)


def check_history(history: Any, name: str = "history", least: int = 0) -> None:
    if isinstance(history, bool) or not isinstance(history, int) or history < least:
        raise InputError(f"{name} is {history!r}. It must be a whole number, from {least}.")


def recent_dialogue(messages: Sequence[Any], history: int, message_characters: int) -> Document:
    """The last message whole, after the openings of those before it."""
    check_history(history)
    check_history(message_characters, "message_characters", least=1)
    if isinstance(messages, str) or not isinstance(messages, Sequence):
        raise InputError('messages must be a list, like [{"role": "user", "content": "..."}].')
    spoken = _latest_first(messages)
    if (last := next(spoken, None)) is None:
        raise InputError("messages holds none from a user or an assistant. Add the query.")
    earlier = islice((turn for turn in spoken if turn[1].strip()), history)
    turns = [(speaker, _opening(text, message_characters)) for speaker, text in earlier]
    return Document.from_dialogue([*reversed(turns), last])


def last_turn_alone(document: ResolvedDocument, min_score: float | None = None) -> Restored:
    start, end = document.turns[-1].start, len(document.text)
    options = RestoreOptions(**document.options(min_score=min_score, demonstratives=True, **NAMING))
    written = Writer(document, options, [(0, start), (start, end)]).write()
    edits = [found.edit.moved(-start) for found in written if found.mention[0] >= start]
    return Restored(document.text[start:], edits)


def _opening(text: str, size: int) -> str:
    return text if len(text) <= size else text[: chunk_spans(text[: size + 1], size)[0][1]].rstrip()


def _latest_first(messages: Sequence[Any]) -> Iterator[tuple[str, str]]:
    for number in reversed(range(len(messages))):
        message, where = messages[number], f"messages[{number}]"
        if isinstance(message, list | tuple) and len(message) == 2:
            message = {"role": message[0], "content": message[1]}
        # LangChain's messages have a type, and LlamaIndex's an enum.
        role = _field(message, "role") or _field(message, "type")
        if not isinstance(role := getattr(role, "value", role), str):
            raise InputError(f'{where} has no role. Write {{"role": "user", "content": "..."}}.')
        content = _field(message, "content")
        parts = content if isinstance(content, list | tuple) else [content]
        is_result = bool(parts) and all(_field(p, "type") in _RESULT_PARTS for p in parts)
        if role not in _UNSPOKEN and not is_result:
            texts = (_text_of(part, where) for part in parts if part is not None)
            yield str(_field(message, "name") or role), "\n".join(filter(None, texts))


def _text_of(part: Any, where: str) -> str:
    """Pictures, sound and calls to tools have none."""
    if isinstance(part, str):
        return part
    kind, text = _field(part, "type"), _field(part, "text")
    if kind is not None and kind not in _TEXT_PARTS:
        return ""
    if not isinstance(text, str):
        raise InputError(
            f'{where}.content must be a string, or parts like {{"type": "text", "text": "..."}}.'
        )
    return text


def _field(item: Any, name: str) -> Any:
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)
