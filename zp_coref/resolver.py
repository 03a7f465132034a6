"""A loaded model, ready for texts, records and dialogues."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .chat import Chat
from .modeling.document import Document, InputError, as_document
from .modeling.edits import Restored
from .modeling.pipeline import resolve
from .modeling.resolved import ResolvedDocument
from .subtitles import restore_subtitles

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 256, 8000


class Resolver:
    """What `zp_coref.load` returns. The Hugging Face model is `model`."""

    def __init__(self, model: Any, backend: str = "torch") -> None:
        self.model, self.backend = model.eval(), backend

    def __call__(self, text: Any) -> ResolvedDocument:
        """Resolve one text, record or Document."""
        if isinstance(text, list | tuple):
            raise InputError("This takes one text or record. Use pipe() for many, or dialogue().")
        return resolve(self.model, [as_document(text)])[0]

    def dialogue(self, turns: Iterable[Sequence[str]]) -> ResolvedDocument:
        """Resolve (speaker, utterance) pairs. The result's text has one turn on each line."""
        return self(Document.from_dialogue(turns))

    def chat(self) -> Chat:
        """An empty dialogue that takes one turn at a time."""
        return Chat(self.model)

    def restore_subtitles(self, text: str, **options: Any) -> Restored:
        """Restore the speech in an SRT or WebVTT text. Takes the options of `restore`."""
        return restore_subtitles(self, text, **options)

    def pipe(self, texts: Iterable[Any]) -> Iterator[ResolvedDocument]:
        """Resolve texts or records lazily and in batches: one result for each, in order."""
        if isinstance(texts, str | dict):
            raise InputError("pipe() takes many texts or records. Put a single one in a list.")
        documents = (as_document(text, f"input {n}") for n, text in enumerate(texts, 1))
        return (result for batch in batches(documents) for result in resolve(self.model, batch))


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
