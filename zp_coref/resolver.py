"""A loaded model, ready for texts, records and dialogues."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from .chat import Chat
from .markup.formats import read_prose
from .markup.writing import in_order, insertions, source_chunks
from .modeling.cast import NO_CAST, Cast, as_cast
from .modeling.chunking import Chunk
from .modeling.document import Document, InputError, as_document
from .modeling.edits import Restored
from .modeling.predicting import Memory, Predictor
from .modeling.resolved import ResolvedDocument
from .rewriting import HISTORY, MESSAGE_CHARACTERS, last_turn_alone, recent_dialogue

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
        self, documents: Sequence[Document], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[ResolvedDocument]:
        """One batch. Every other method goes through this one."""
        return self.predictor.resolve(documents, memory, cast)

    def __call__(self, text: Any, cast: Any = None) -> ResolvedDocument:
        """Find the zeros and chains of one text, record or Document.

        `cast` lists the people that you know of, each as {"name", "aliases", "person"}. Only the
        name is needed. The other methods take it too.

        >>> nlp("小王来了，又走了。").clusters
        [[(0, 2), (5, 5)]]
        """
        if isinstance(text, list | tuple):
            raise InputError("This takes one text or record. Use pipe() for many, or dialogue().")
        return self.resolve([as_document(text)], None, as_cast(cast))[0]

    def dialogue(self, turns: Iterable[Sequence[str]], cast: Any = None) -> ResolvedDocument:
        """Resolve (speaker, utterance) pairs. The result's text has one turn on each line.

        >>> nlp.dialogue([("A", "你去过杭州吗？"), ("B", "去过。")]).zeros[0].person
        '1sg'
        """
        return self(Document.from_dialogue(turns), cast)

    def chat(self, cast: Any = None, *, history: int | None = None) -> Chat:
        """An empty dialogue that takes one turn at a time, and reads `history` turns back."""
        return Chat(partial(self.resolve, cast=as_cast(cast)), history)

    def rewrite(
        self,
        messages: Sequence[Any],
        *,
        history: int = HISTORY,
        message_characters: int = MESSAGE_CHARACTERS,
        min_score: float | None = None,
        cast: Any = None,
    ) -> Restored:
        """Make a chat's last message stand alone, by naming what it leaves out or points back to.

        Args:
            messages: each with a `role` and its `content`. System and tool messages are not read.
            history: how many messages before the last are read.
            message_characters: how much of each of those, from its start.

        >>> nlp.rewrite([("user", "我想去故宫。"), ("user", "它几点开门？")]).text
        '故宫几点开门？'
        """
        dialogue = recent_dialogue(messages, history, message_characters)
        return last_turn_alone(self(dialogue, cast), min_score)

    def restore_markup(
        self, source: str, format: str | None = None, *, text_column: str = "text", **options: Any
    ) -> Restored:
        """Restore the prose in a file's text, and leave all else as it is.

        Args:
            format: srt, vtt, ass, sami, markdown, csv, tsv, jsonl or text. Detected by default.
            text_column: in a table, the field to restore.
            options: `cast`, and those of a document's `restore`.

        >>> nlp.restore_markup("- **小王**来了，又走了。", "markdown").text
        '- **小王**来了，小王又走了。'
        """
        found = insertions(self, read_prose(source, format, text_column), **options)
        return in_order(source, [insertion.edit for insertion in found])

    def restore_subtitles(self, text: str, **options: Any) -> Restored:
        """`restore_markup` for SRT or WebVTT."""
        return self.restore_markup(text, "srt", **options)

    def chunks(
        self,
        source: str,
        size: int = 200,
        format: str | None = None,
        *,
        cast: Any = None,
        min_score: float | None = None,
        demonstratives: bool = False,
    ) -> list[Chunk]:
        """Split a file's text into parts that name the entities they speak of.

        The chunks tile the source, markup included, and have its `start`, `end` and `headings`.
        Only a cue, a table, a block of code or a heading's first sentence makes one over `size`.
        """
        prose = read_prose(source, format)
        return source_chunks(
            self, source, prose, size, cast=cast, min_score=min_score, demonstratives=demonstratives
        )

    def pipe(self, texts: Iterable[Any], cast: Any = None) -> Iterator[ResolvedDocument]:
        """Resolve texts or records lazily and in batches: one result for each, in order.

        >>> [len(doc.zeros) for doc in nlp.pipe(["今天下雨。", {"text": "小王来了，又走了。"}])]
        [0, 1]
        """
        if isinstance(texts, str | dict):
            raise InputError("pipe() takes many texts or records. Put a single one in a list.")
        known = as_cast(cast)
        documents = (as_document(text, f"input {n}") for n, text in enumerate(texts, 1))
        return (
            result for batch in batches(documents) for result in self.resolve(batch, None, known)
        )


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Runs of documents. They depend on the input alone, so a resumed job gets the same ones."""
    batch, size = [], 0
    try:
        for document in documents:
            batch.append(document)
            size += len(document.text)
            if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except InputError:  # the good ones before a bad one are still answered
        if batch:
            yield batch
        raise
    if batch:
        yield batch
