"""A dialogue that is resolved as it grows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .modeling.document import Document, InputError
from .modeling.predicting import Memory
from .modeling.resolved import ResolvedDocument


class Chat:
    """Gives what `dialogue` gives for the same turns, but encodes only the segment that grew."""

    def __init__(self, resolve: Callable[[list[Document], Memory], list[ResolvedDocument]]) -> None:
        self.turns: list[tuple[str, str]] = []
        self.document: ResolvedDocument | None = None
        self._resolve = resolve
        self._memory: Memory = {}

    def add(self, speaker: str, utterance: str) -> ResolvedDocument:
        """Take one more turn, and return the whole dialogue so far."""
        turns = [*self.turns, (speaker, utterance)]
        self.document = self._resolve([Document.from_dialogue(turns)], self._memory)[0]
        self.turns = turns
        return self.document

    def restore_last(self, **options: Any) -> str:
        """The latest utterance with its zeros written back. Takes the options of `restore`."""
        if self.document is None:
            raise InputError("The chat has no turn yet. Call add() first.")
        turn = self.document.turns[-1]
        return self.document.restore(**options).excerpt(turn.start, turn.end).text
