"""A loaded model, ready for texts, records and dialogues."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .chat import Chat
from .markup.subtitles import restore_subtitles
from .modeling.document import Document, InputError, as_document
from .modeling.edits import Restored
from .modeling.predicting import Memory, Predictor
from .modeling.resolved import ResolvedDocument

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 256, 8000


class Resolver:
    """What `zp_coref.load` returns."""

    def __init__(self, model: Any, backend: str = "torch") -> None:
        self._model, self.backend = model.eval(), backend

    @property
    def model(self) -> Any:
        """The Hugging Face model."""
        return self._model

    @property
    def predictor(self) -> Predictor:
        return self.model.predictor

    def for_text(self, text: str) -> Resolver | None:
        """The resolver that this text goes to. For `auto` it is None in an unknown script."""
        return self

    def folder_for(self, text: str) -> Path | None:
        """The checkpoint behind that resolver."""
        return Path(self.model.name_or_path)

    def resolve(
        self, documents: Sequence[Document], memory: Memory | None = None
    ) -> list[ResolvedDocument]:
        """One batch. Every other method goes through this one."""
        return self.predictor.resolve(documents, memory)

    def __call__(self, text: Any) -> ResolvedDocument:
        """Find the zeros and chains of one text, record or Document.

        >>> nlp("小王来了，又走了。").clusters
        [[(0, 2), (5, 5)]]
        """
        if isinstance(text, list | tuple):
            raise InputError("This takes one text or record. Use pipe() for many, or dialogue().")
        return self.resolve([as_document(text)])[0]

    def dialogue(self, turns: Iterable[Sequence[str]]) -> ResolvedDocument:
        """Resolve (speaker, utterance) pairs. The result's text has one turn on each line.

        >>> nlp.dialogue([("A", "你去过杭州吗？"), ("B", "去过。")]).zeros[0].person
        '1sg'
        """
        return self(Document.from_dialogue(turns))

    def chat(self) -> Chat:
        """An empty dialogue that takes one turn at a time."""
        return Chat(self.resolve)

    def restore_subtitles(self, text: str, **options: Any) -> Restored:
        """Restore the speech in an SRT or WebVTT text. Takes the options of `restore`."""
        return restore_subtitles(self, text, **options)

    def pipe(self, texts: Iterable[Any]) -> Iterator[ResolvedDocument]:
        """Resolve texts or records lazily and in batches: one result for each, in order.

        >>> [len(doc.zeros) for doc in nlp.pipe(["今天下雨。", {"text": "小王来了，又走了。"}])]
        [0, 1]
        """
        if isinstance(texts, str | dict):
            raise InputError("pipe() takes many texts or records. Put a single one in a list.")
        documents = (as_document(text, f"input {n}") for n, text in enumerate(texts, 1))
        return (result for batch in batches(documents) for result in self.resolve(batch))


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Runs of documents. They depend on the input alone, so a resumed job gets the same ones."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
