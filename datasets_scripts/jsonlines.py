"""The "jsonlines" form of most coreference projects: sentences, speakers and token spans."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from ..modeling.document import Document, InputError, Labelled, Mention
from .assembly import Assembly, unescaped
from .conll2012 import genre_of
from .json_input import field, read_objects
from .jsonl import dump
from .layout import Layout, count_dropped_fields
from .source import Losses, Source

_KEYS = {"doc_key", "sentences", "speakers", "clusters", "subtoken_map", "sentence_map", "tokens"}
_FRAMES = ("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>")


class _Word(NamedTuple):
    text: str
    sentence: tuple[Any, ...]
    speaker: str | None
    pieces: list[int]  # counted over the document, as mentions are


def read(source: Source) -> Iterator[Document]:
    def parse(item: Any, where: str) -> Document:
        unknown = set(item) - _KEYS if isinstance(item, dict) else ()
        source.losses["other fields left out"] += len(unknown)
        return _parse(item, where)

    return read_objects(source, parse)


def _words(item: Any, where: str) -> list[_Word]:
    """Data that was made ready for BERT has segments of pieces, in place of sentences of words."""
    rows, speakers = field(item, "sentences", list, where), field(item, "speakers", list, where, [])
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or not all(isinstance(w, str) and w for w in row):
            raise InputError(f"{where}: sentence {number} must be a list of non-empty words.")
    owners, sentences = (field(item, f"{k}_map", list, where, []) for k in ("subtoken", "sentence"))
    if {len(owners), len(sentences)} - {0, sum(map(len, rows))}:
        raise InputError(f"{where}: subtoken_map and sentence_map need a number for every piece.")
    is_framed = bool(owners) or any(row[:1] == [frame] for row in rows for frame in _FRAMES)
    marks_starts = is_framed and any(piece[0] == "▁" for row in rows for piece in row)

    words, index = list[_Word](), -1
    for number, row in enumerate(rows):
        names = speakers[number] if number < len(speakers) else None
        names = names if isinstance(names, list) else [names]
        for place, piece in enumerate(row):
            index += 1
            if is_framed and piece in _FRAMES:
                continue
            goes_on = is_framed and (piece[0] != "▁" if marks_starts else piece.startswith("##"))
            if owners and words:
                goes_on = owners[index] == owners[words[-1].pieces[-1]]
            piece = (piece.removeprefix("##") or piece).lstrip("▁") if is_framed else piece
            if words and words[-1].sentence[0] == number and (goes_on or not words[-1].text):
                words[-1].pieces.append(index)
                words[-1] = words[-1]._replace(text=words[-1].text + piece)
                continue
            name = names[min(place, len(names) - 1)] if names else None
            speaker = None if name in (None, "[SPL]") else str(name)
            words.append(_Word(piece, (number, *sentences[index : index + 1]), speaker, [index]))
    whole = item.get("tokens")  # before the tokenizer made them lower case, or unknown
    if owners and isinstance(whole, list) and len(whole) == len(words):
        words = [word._replace(text=str(text)) for word, text in zip(words, whole, strict=True)]
    return [word for word in words if word.text]


def _parse(item: Any, where: str) -> Document:
    assembly, spans = Assembly(), dict[int, Mention]()
    for (_, speaker), group in groupby(_words(item, where), lambda w: (w.sentence, w.speaker)):
        words = list(group)
        written = assembly.add_sentence([unescaped(word.text) for word in words], speaker)
        spans |= {n: span for word, span in zip(words, written, strict=True) for n in word.pieces}
    for number, cluster in enumerate(field(item, "clusters", list, where, default=[])):
        for span in cluster if isinstance(cluster, list) else [cluster]:
            is_pair = isinstance(span, list) and list(map(type, span)) == [int, int]
            if not is_pair or span[0] > span[1] or not spans.keys() >= set(span):
                raise InputError(
                    f"{where}: mention {span} is not [first, last] among {len(spans)} tokens. "
                    "Count tokens from 0 over the document, and include the last."
                )
            assembly.link(number, (spans[span[0]][0], spans[span[1]][1]))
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
