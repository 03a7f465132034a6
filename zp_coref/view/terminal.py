"""The terminal view. Brackets and numbers say all that the colours do."""

from __future__ import annotations

import re

from rich.cells import chop_cells
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..modeling.document import Document
from .layout import Chip, Panel, panels

_COLOURS = ("cyan", "green", "magenta", "yellow", "blue", "red")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARKS = {None: "", "right": " ✓", "wrong": " ✗", "missed": " missed"}


def print_document(console: Console, document: Document, gold: Document | None = None) -> None:
    for panel in panels(document, gold):
        name = "" if document.id is None else str(document.id)
        if heading := ", ".join(filter(None, [name, panel.title.lower()])):
            console.print(Text(_visible(heading), "bold underline"))
        for line in _marked(panel).split():
            console.print(*_folded(line, console.width), sep="\n", soft_wrap=True)
        if panel.chips:
            console.print()
            console.print(_table(panel.chips))


def _visible(text: str) -> str:
    """Control characters would reach the terminal as commands."""
    return _CONTROL.sub("\ufffd", re.sub(r"\r\n?", "\n", text)).replace("\t", "    ")


def _colour(chain: int | None) -> str:
    return "default" if chain is None else _COLOURS[(chain - 1) % len(_COLOURS)]


def _marked(panel: Panel) -> Text:
    text = Text()
    for piece in panel.pieces:
        if piece.speaker:
            text.append(f"{_visible(piece.speaker)}: ", "bold")
        for chip in piece.chips:
            label = f"(∅{chip.chain or ''}={_one_line(chip.label)}{_MARKS[chip.verdict]})"
            text.append(label, f"reverse {_colour(chip.chain)}")
        for chain in piece.opens:
            text.append("[", _colour(chain))
        text.append(_visible(piece.text), _colour(piece.chains[-1]) if piece.chains else "")
        for chain in piece.closes:
            text.append(f"]{_subscript(chain)}", _colour(chain))
    return text


def _subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _one_line(text: str) -> str:
    return " ".join(_visible(text).split())


def _folded(line: Text, width: int) -> list[Text]:
    """Full rows. Wrapping at blanks would leave holes in text that has few."""
    offsets, done = [], 0
    for row in chop_cells(line.plain, width)[:-1]:
        done += len(row)
        offsets.append(done)
    return list(line.divide(offsets))


def _table(chips: list[Chip]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in ("offset", "role", "pronoun", "antecedent", "score"):
        table.add_column(
            name, justify="right" if name in ("offset", "score") else "left", overflow="fold"
        )
    for chip in chips:
        zero = chip.zero
        score = None if zero.score is None else f"{zero.score:.2f}"
        cells = (str(zero.offset), zero.role, zero.form or zero.person, chip.antecedent, score)
        table.add_row(*(Text(_one_line(cell or "-")) for cell in cells), style=_colour(chip.chain))
    return table
