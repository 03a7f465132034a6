"""The "jsonlines" form of most coreference projects: sentences, speakers and token spans."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..modeling.document import Document, InputError, Labelled
from .assembly import Assembly
from .conll2012 import genre_of
from .json_input import field, read_objects
from .jsonl import dump
from .layout import Layout, count_dropped_fields
from .source import Losses, Source


def read(source: Source) -> Iterator[Document]:
    def parse(item: Any, where: str) -> Document:
        unknown = (
            set(item) - {"doc_key", "sentences", "speakers", "clusters"}
            if isinstance(item, dict)
            else ()
        )
        source.losses["other fields left out"] += len(unknown)
        return _parse(item, where)

    return read_objects(source, parse)


def _parse(item: Any, where: str) -> Document:
    assembly = Assembly()
    speakers = field(item, "speakers", list, where, default=[])
    for number, words in enumerate(field(item, "sentences", list, where)):
        if not isinstance(words, list) or not all(isinstance(w, str) and w for w in words):
            raise InputError(f"{where}: sentence {number + 1} must be a list of non-empty words.")
        names = speakers[number] if number < len(speakers) else None
        speaker = names[0] if isinstance(names, list) and names else names
        assembly.add_sentence(words, None if speaker in ("-", "", None, []) else str(speaker))
    tokens = assembly.tokens
    for number, cluster in enumerate(field(item, "clusters", list, where, default=[])):
        for span in cluster if isinstance(cluster, list) else [cluster]:
            is_pair = isinstance(span, list) and list(map(type, span)) == [int, int]
            if not is_pair or not 0 <= span[0] <= span[1] < len(tokens):
                raise InputError(
                    f"{where}: mention {span} is not [first, last] among {len(tokens)} tokens. "
                    "Count tokens from 0 over the document, and include the last."
                )
            assembly.link(number, (tokens[span[0]][0], tokens[span[1]][1]))
    name = item.get("doc_key")
    labelled = vars(Labelled(zeros=False, antecedents=False))
    return assembly.finish(where, id=name, genre=genre_of(str(name)), labelled=labelled)


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for count, document in enumerate(documents, 1):
        count_dropped_fields(document, losses, "chains", "turns")
        layout = Layout(document, losses, split_at_zeros=False)
        yield dump({
            "doc_key": str(count if document.id is None else document.id),
            "sentences": [[layout.word(t) for t in row] for row in layout.sentences],
            "speakers": [[layout.speaker(t) or "-" for t in row] for row in layout.sentences],
            "clusters": layout.overt_chains(),
        })  # fmt: skip
