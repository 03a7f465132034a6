"""A dialogue that is resolved as it grows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .modeling.document import Document, InputError
from .modeling.predicting import Memory
from .modeling.resolved import ResolvedDocument
from .rewriting import check_history


class Chat:
    """Gives what `dialogue` gives for the same turns, but encodes only the segment that grew.

    With `history`, it reads only that many turns before the latest.
    """

    def __init__(
        self,
        resolve: Callable[[list[Document], Memory], list[ResolvedDocument]],
        history: int | None = None,
    ) -> None:
        if history is not None:
            check_history(history)
        self.turns: list[tuple[str, str]] = []
        self.document: ResolvedDocument | None = None
        self.history = history
        self._resolve = resolve
        self._memory: Memory = {}

    def add(self, speaker: str, utterance: str) -> ResolvedDocument:
        """Take one more turn, and return the dialogue so far, as far back as it is read."""
        first = 0 if self.history is None else max(len(self.turns) - self.history, 0)
        turns = [*self.turns[first:], (speaker, utterance)]
        self.document = self._resolve([Document.from_dialogue(turns)], self._memory)[0]
        self.turns.append((speaker, utterance))
        return self.document

    def restore_last(self, **options: Any) -> str:
        """The latest utterance with its zeros written back. Takes the options of `restore`."""
        if self.document is None:
            raise InputError("The chat has no turn yet. Call add() first.")
        turn = self.document.turns[-1]
        return self.document.restore(**options).excerpt(turn.start, turn.end).text
