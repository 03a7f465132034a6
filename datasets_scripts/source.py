"""An input file: its lines, the place of each error in it, and what could not be kept of it."""

from __future__ import annotations

import codecs
import io
import json
import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xopen import xopen

from ..modeling.document import DataWarning, Document, InputError

STANDARD_INPUT = "-"
MAX_RECORD_CHARACTERS = 200_000_000

_BY_MARK = ("utf-8-sig", "utf-16", "utf-32")
_UNDECODED = re.compile("[\udc80-\udcff]")

Line = tuple[int, str]


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None  # where there is no byte-order mark; UTF-8 by default
    on_error: str = "stop"  # or "skip", which warns of a bad record and goes on
    text_column: str = "text"
    all_empty_categories: bool = False  # OntoNotes: not only *pro*, and APPOS chains too

    def __post_init__(self) -> None:
        if self.on_error not in ("stop", "skip"):
            raise InputError(f"on_error is {self.on_error!r}. Choose stop or skip.")
        try:
            "".encode(self.encoding or "utf-8")
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"There is no encoding {self.encoding!r}. Try gb18030, big5, cp949 or utf-16."
            ) from None


class Losses(Counter[str]):
    """Counts of what a format or the record cannot hold."""

    def report(self, name: str) -> None:
        if found := [f"{count} {what}" for what, count in self.items() if count]:
            warnings.warn(f"{name}: {'; '.join(found)}.", DataWarning, stacklevel=2)
        self.clear()


class Source:
    """A file, compressed or not, or standard input. It can be peeked at, and then read once."""

    def __init__(self, path: str | Path, options: ReadOptions | None = None) -> None:
        self.path = None if str(path) == STANDARD_INPUT else Path(path)
        self.name = "standard input" if self.path is None else str(path)
        self.options = options or ReadOptions()
        self.losses = Losses()
        plain = Path(re.sub(r"(?i)\.[gx]z$", "", self.name))
        self.stem, self.suffix = plain.stem, plain.suffix.lower()
        self._peeked: list[Line] = []
        self._unread = self._read()

    def peek(self, count: int) -> list[str]:
        """The first lines that are not blank, stripped."""
        found = [line.strip() for _, line in self._peeked if line.strip()]
        while len(found) < count and (item := next(self._unread, None)):
            self._peeked.append(item)
            found += [item[1].strip()] if item[1].strip() else []
        return found[:count]

    def raw_lines(self) -> Iterator[Line]:
        """Numbered lines with their ends. The caller must `check` each one."""
        peeked, self._peeked = self._peeked, []
        yield from peeked
        yield from self._unread

    def unchecked_lines(self) -> Iterator[Line]:
        """Numbered lines without their ends, for `attempt_lines`."""
        return ((number, line.rstrip("\r\n")) for number, line in self.raw_lines())

    def checked_lines(self) -> Iterator[Line]:
        """Numbered lines with their ends. One that is not text is an error."""
        for number, line in self.raw_lines():
            self.check(number, line)
            yield number, line

    def lines(self) -> Iterator[Line]:
        """Numbered lines without their ends."""
        return ((number, line.rstrip("\r\n")) for number, line in self.checked_lines())

    def text(self) -> str:
        pieces, size = [], 0
        for number, line in self.checked_lines():
            pieces.append(line)
            if (size := size + len(line)) > MAX_RECORD_CHARACTERS:
                raise self._too_long(number)
        return "".join(pieces)

    def check(self, number: int, line: str) -> None:
        if _UNDECODED.search(line):
            raise self._not_text(number)
        if "\0" in line:
            cure = "If the file is UTF-16, pass --encoding utf-16-le. Otherwise remove it."
            raise self.error(number, f"the text holds a NUL character. {cure}")

    def where(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.where(line)}: {message}")

    def reject(self, error: InputError, block: Sequence[Line] = ()) -> None:
        """Stop at a bad record, or warn of it where such are to be skipped."""
        if self.options.on_error == "stop":
            raise error
        lost = f" Lines {block[0][0]} to {block[-1][0]} are left out." if len(block) > 1 else ""
        warnings.warn(f"skipped {error}{lost}", DataWarning, stacklevel=3)

    def attempt(self, parse: Callable[..., Document | None], *args: Any) -> Iterator[Document]:
        """Yield what `parse` returns, unless it fails and bad records are to be skipped."""
        try:
            document = parse(*args)
        except InputError as error:
            self.reject(error)
        else:
            if document is not None:
                yield document

    def attempt_lines(
        self, block: list[Line], parse: Callable[..., Document | None], *args: Any
    ) -> Iterator[Document]:
        """`attempt` for a record of several lines. A warning says which of them were lost."""
        try:
            for item in block:
                self.check(*item)
            document = parse(*args)
        except InputError as error:
            self.reject(error, block)
        else:
            if document is not None:
                yield document

    def each_line(
        self, parse: Callable[[int, str], Document], *, blank: bool = False
    ) -> Iterator[Document]:
        """For formats with a record on each line. `parse` gets its number, and no line end."""

        def checked(number: int, line: str) -> Document:
            self.check(number, line)
            return parse(number, line.rstrip("\r\n"))

        for number, line in self.raw_lines():
            if blank or line.strip():
                yield from self.attempt(checked, number, line)

    def _read(self) -> Iterator[Line]:
        number = 0
        try:
            with self._open() as stream:
                while line := stream.readline(MAX_RECORD_CHARACTERS + 1):
                    number += 1
                    if len(line) > MAX_RECORD_CHARACTERS:
                        raise self._too_long(number)
                    yield number, line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise self._not_text(number + 1) from None
        except InputError:
            raise
        except Exception as error:  # each decompressor has its own class
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name}: {reason}. Check the path and the file.") from None

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        with nullcontext(sys.stdin.buffer) if self.path is None else self.path.open("rb") as file:
            # xopen gets no name, or it would trust a .gz in it over the bytes.
            nameless = file if self.path is None else open(file.fileno(), "rb", closefd=False)  # noqa: SIM115
            binary: Any = xopen(nameless, "rb", threads=0)
            binary = binary if hasattr(binary, "peek") else io.BufferedReader(binary)
            marked = json.detect_encoding(binary.peek(4)[:4])
            encoding = marked if marked in _BY_MARK else self.options.encoding or "utf-8"
            stream = io.TextIOWrapper(binary, encoding, errors="surrogateescape", newline="")
            try:
                yield stream
            finally:
                if not binary.closed:
                    stream.detach()

    def _not_text(self, line: int) -> InputError:
        return self.error(
            line,
            f"this is not {self.options.encoding or 'UTF-8'} text. Name its encoding with "
            "--encoding, such as gb18030, big5, cp949, cp932 or utf-16-le.",
        )

    def _too_long(self, line: int) -> InputError:
        return self.error(line, f"a record is over {MAX_RECORD_CHARACTERS:,} characters. Split it.")
