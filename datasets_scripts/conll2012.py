"""The CoNLL-2012 column format. It holds zeros only where `*pro*` rows were left in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain as chained
from itertools import groupby

from ..modeling.document import Document, InputError, Labelled, Mention
from .assembly import Assembly
from .layout import Layout, count_dropped_fields
from .source import Line, Losses, Source

ONTONOTES_GENRES = ("bc", "bn", "mz", "nw", "pt", "tc", "wb")

_BEGIN = re.compile(
    r"#\s*begin document\s*(?:\((?P<name>.*)\)|(?P<bare>[^;]*));?"
    r"\s*(?:part\s+(?P<part>\d{1,9}))?\s*"
)
_BRACKET = re.compile(r"(\()?(\d+)(\))?\|?")
_PART_SUFFIX = re.compile(r"(.*)#([1-9]\d{0,8})")


def part_id(name: str, part: int) -> str:
    return f"{name}#{part}" if part else name


def genre_of(name: str) -> str | None:
    return name[:2] if name[:2] in ONTONOTES_GENRES and name[2:3] == "/" else None


def read(source: Source) -> Iterator[Document]:
    block: list[Line] = []
    for number, line in chained(source.unchecked_lines(), [(0, "#begin document")]):
        if block and _BEGIN.match(line.strip()):
            source.reject(_unframed(block, source), block)
            block = []
        if not re.match(r"#\s*end document", line.strip()):
            is_content = block or _BEGIN.match(line.strip()) or line.strip()[:1] not in ("", "#")
            block += [(number, line)] * bool(is_content)
        elif block:
            yield from source.attempt_lines(block, _parse, block, source)
            block = []


def _unframed(block: list[Line], source: Source) -> InputError:
    if _BEGIN.match(block[0][1].strip()):
        return source.error(block[0][0], "this document never ends. Add '#end document'.")
    return source.error(block[0][0], "this line is outside a document. Add '#begin document'.")


def _parse(block: list[Line], source: Source) -> Document:
    header = _BEGIN.match(block[0][1].strip())
    if header is None:
        raise _unframed(block, source)
    name = (header["name"] or header["bare"] or "").strip()
    assembly = Assembly()
    unclosed: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)  # (word, line)
    spans: list[Mention | None] = []
    rows = [
        (n, re.split(r"[ \t]+", line.strip(" \t"))) for n, line in block[1:] if line[:2] != "# "
    ]
    for is_sentence, group in groupby(rows, key=lambda row: row[1] != [""]):
        if not is_sentence:
            continue
        sentence = list(group)
        for number, columns in sentence:
            if len(columns) < 2:
                raise source.error(number, "expected columns, with the chains in the last.")
        first = sentence[0][1]
        speaker = first[9] if len(first) > 10 and first[9] not in ("-", "_") else None
        words = [columns[min(3, len(columns) - 2)] for _, columns in sentence]
        spans += assembly.add_treebank_sentence(words, speaker)
        for word, (number, columns) in enumerate(sentence, len(spans) - len(words)):
            for opens, chain, closes in _brackets(columns[-1], number, source):
                if opens:
                    assembly.chains.setdefault(chain, [])
                    unclosed[chain].append((word, number))
                if closes and not unclosed[chain]:
                    raise source.error(number, f"'{chain})' closes nothing. Add its '({chain}'.")
                if closes and not assembly.link_words(
                    chain, spans[unclosed[chain].pop()[0] : word + 1]
                ):
                    source.losses["chained empty categories other than *pro* left out"] += 1
    for chain, opened in unclosed.items():
        if opened:
            raise source.error(opened[0][1], f"'({chain}' is never closed. Add its '{chain})'.")
    return assembly.finish(
        source.where(block[0][0]),
        id=part_id(name, int(header["part"] or 0)),
        genre=genre_of(name),
        labelled=None if assembly.zeros else vars(Labelled(zeros=False, antecedents=False)),
    )


def _brackets(cell: str, number: int, source: Source) -> list[tuple[str, str, str]]:
    found = _BRACKET.findall(cell)
    if cell not in ("-", "_") and (_BRACKET.sub("", cell) or not all(a or b for a, _, b in found)):
        raise source.error(number, f"the last column is {cell!r}. Expected -, (3, 3) or (3).")
    return found


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for count, document in enumerate(documents, 1):
        count_dropped_fields(document, losses, "chains", "turns")
        layout = Layout(document, losses, split_at_zeros=False)
        identifier = " ".join(str(count if document.id is None else document.id).splitlines())
        name, part = m.groups() if (m := _PART_SUFFIX.fullmatch(identifier)) else (identifier, "0")
        layout.count_crossings(losses)
        cells = _chain_cells(layout)
        lines = [f"#begin document ({name}); part {int(part):03}"]
        for sentence in layout.sentences:
            speaker = _one_word(layout.speaker(sentence[0]) or "-")
            for index, token in enumerate(sentence):
                filler = ["-"] * 5 + [speaker, "*", "|".join(cells[token]) or "-"]
                lines.append(
                    "\t".join([_one_word(name), part, str(index), layout.word(token), *filler])
                )
            lines.append("")
        yield "\n".join([*lines, "#end document\n"])


def _one_word(text: str) -> str:
    return "_".join(text.lstrip("#").split()) or "-"


def _chain_cells(layout: Layout) -> defaultdict[int, list[str]]:
    """Closing brackets come first, so that a chain's mentions may touch."""
    cells: defaultdict[int, list[str]] = defaultdict(list)
    for number, chain in enumerate(layout.overt_chains()):
        for first, last in chain:
            if first == last:
                cells[first].append(f"({number})")
            else:
                cells[first].append(f"({number}")
                cells[last].insert(0, f"{number})")
    return cells
