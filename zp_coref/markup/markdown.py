"""Markdown. Paragraphs are prose; headings, links and inline code are read but never changed."""

from __future__ import annotations

import html
from collections.abc import Iterator

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from .prose import (
    Line,
    Passage,
    Piece,
    Prose,
    is_unfinished,
    letters,
    literal,
    run_on,
    split_lines,
    standing_for,
)

_LINE = regex.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_FRONT_MATTER = regex.compile(
    r"(?s)\ufeff?(---|\+\+\+)[ \t]*\r?\n[\w#].*?\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z)"
)
_TARGET = r"(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])"
_INLINE = regex.compile(
    r"\\(?<escaped>[!-/:-@\[-`{-~])|(?<entity>&#?\w{1,30};)"
    r"|(?<!`)(?<ticks>`++)(?<fixed>(?s:.){1,1000}?)(?<!`)(?P=ticks)(?!`)"
    r"|(?<fixed>\$\$?[^\s$][^$\r\n]{0,200}\$\$?|(?:https?://|www\.)[!-~]++)"
    rf"|!\[[^\[\]]*+\]{_TARGET}|\[(?:[ xX]|[!^][^\[\]]*+)\]:?"  # pictures, tasks and notes
    rf"|\[\[?(?<fixed>[^\[\]]*+)\]\]?{_TARGET}?"
    r"|<!--(?s:.){0,2000}?-->|</?[a-zA-Z][^<>]*+>|\{[{%][^{}]*+[%}]\}"
    r"|\*++|~~|(?<![^\W_])_++|_++(?!\w)|\\(?=[\r\n])"
)
_BLOCKS = (
    "paragraph_open",
    "heading_open",
    "table_open",
    "fence",
    "code_block",
    "html_block",
    "hr",
)


def read(source: str) -> Prose:
    front = _FRONT_MATTER.match(source)
    body = front.end() if front else source.startswith("\ufeff")
    rows = list(_LINE.finditer(source, body))
    parser = MarkdownIt("commonmark", {"maxNesting": 50}).enable("table").disable("inline")
    tokens = parser.parse(source[body:])
    lines: list[Line] = []
    blocks: list[tuple[int, tuple[str, ...]]] = []
    path: dict[str, str] = {}  # headings by their tag
    follows_heading = False
    for number, token in enumerate(tokens):
        if token.type not in _BLOCKS or token.map is None:
            continue
        is_heading, offset = token.type == "heading_open", rows[token.map[0]].start()
        if is_heading or (
            token.type == "paragraph_open" and tokens[number + 1].content[:2] != "$$"
        ):
            own = _lines(source, _content(source, tokens[number + 1], rows), is_heading)
            lines += own
            if is_heading:
                path = {tag: title for tag, title in path.items() if tag < token.tag}
                path[token.tag] = " ".join(line.text for line in own)
        # No chunk starts between a heading and what follows it.
        blocks.append((blocks.pop()[0] if follows_heading else offset, tuple(path.values())))
        follows_heading = is_heading
    return Prose([[Passage.of_lines(source, lines, _escape)]], blocks=blocks, splits_sentences=True)


def _content(source: str, inline: Token, rows: list[regex.Match[str]]) -> Iterator[Piece]:
    """The parser gives lines and no columns, so each line's text is looked up in its row."""
    assert inline.map is not None
    spans = []
    for row, text in zip(rows[slice(*inline.map)], inline.content.split("\n"), strict=False):
        start = row.start() + row[1].replace("\0", "\ufffd").rfind(text.strip())
        spans.append((start, start + len(text.strip())))
    inside = {n for start, end in spans for n in range(start, end + 1)}  # without > and indents
    pieces = letters(source, spans[0][0], spans[-1][1], _INLINE, _read_inline)
    return (piece for piece in pieces if piece.start in inside)


def _read_inline(match: regex.Match[str]) -> list[Piece]:
    if not match["fixed"]:
        return standing_for(match, match["escaped"] or html.unescape(match["entity"] or ""))
    pieces = literal(match.string, *match.span("fixed"), is_fixed=True)
    pieces[-1] = pieces[-1]._replace(end=match.end())
    return pieces


def _lines(source: str, pieces: Iterator[Piece], is_heading: bool) -> list[Line]:
    lines: list[Line] = []
    for row in split_lines(p._replace(is_fixed=True) if is_heading else p for p in pieces):
        # A line that ends in two blanks or a backslash is broken on purpose.
        if (
            lines
            and is_unfinished(lines[-1])
            and not source.startswith(("  ", "\\"), lines[-1].pieces[-1].end)
        ):
            run_on(lines[-1], row)
        else:
            lines.append(Line(row))
    return lines


def _escape(text: str) -> str:
    return regex.sub(r"[\\`*_\[\]<>&~$#|]", r"\\\g<0>", text)
