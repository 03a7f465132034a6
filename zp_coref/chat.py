"""A dialogue that is resolved as it grows."""

from __future__ import annotations

from typing import Any

from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .modeling.document import Document, InputError
from .modeling.modeling_joint import JointCorefModel
from .modeling.pipeline import resolve
from .modeling.resolved import ResolvedDocument


class Chat:
    """Gives what `dialogue` gives for the same turns, but encodes only the segment that grew."""

    def __init__(self, model: Any) -> None:
        self.turns: list[tuple[str, str]] = []
        self.document: ResolvedDocument | None = None
        self._plain = self._model = model
        if isinstance(model, JointCorefModel):
            self._model = model.encoding_with(self._encode)
        # By token ids. What one turn does not use, such as a segment that has grown, is dropped.
        self._states: dict[tuple[int, ...], Tensor] = {}
        self._earlier: dict[tuple[int, ...], Tensor] = {}

    def add(self, speaker: str, utterance: str) -> ResolvedDocument:
        """Take one more turn, and return the whole dialogue so far."""
        turns = [*self.turns, (speaker, utterance)]
        dialogue = Document.from_dialogue(turns)
        self._earlier, self._states = self._states, {}
        self.document = resolve(self._model, [dialogue])[0]
        self.turns, self._earlier = turns, {}
        return self.document

    def restore_last(self, **options: Any) -> str:
        """The latest utterance with its zeros written back. Takes the options of `restore`."""
        if self.document is None:
            raise InputError("The chat has no turn yet. Call add() first.")
        turn = self.document.turns[-1]
        return self.document.restore(**options).excerpt(turn.start, turn.end).text

    def _encode(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        rows = []
        for ids, length in zip(input_ids, mask.sum(1).tolist(), strict=True):
            ids = ids[None, :length]
            key = tuple(ids[0].tolist())
            if key not in self._earlier:
                self._earlier[key] = self._plain.encode(ids, ids.new_ones(ids.shape))[0]
            rows.append(self._states.setdefault(key, self._earlier[key]))
        return pad_sequence(rows, batch_first=True)
