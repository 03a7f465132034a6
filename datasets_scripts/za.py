"""The Korean paper's markup. A line is a sentence, then optionally a translation and an id."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from ..modeling.document import Document, Labelled, Zero
from ..modeling.language_ko import KoreanWording
from .layout import count_dropped_fields, unwritable
from .source import Losses, Source

_SYNTAX = {"sub": "subject", "obj": "object", "iobj": "indirect_object", "pos": "possessor"}
_TAG = re.compile(r"(?i)<\s*za\b([^<>]*)>\s*([^<>]*?)\s*<\s*/\s*za\s*> ?")
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*["“”'‘’]?\s*(\w+)""")
_WORD_START = re.compile(r"(?<!\S)\S")
_STRAY = re.compile(r"(?i)<\s*/?\s*za\b")


class _WordCount:
    """Counts a text's words up to offsets that never fall."""

    done = count = 0

    def up_to(self, text: str, offset: int) -> int:
        self.count += len(_WORD_START.findall(text, self.done, offset))
        self.done = offset
        return self.count


def read(source: Source) -> Iterator[Document]:
    return source.each_line(partial(_parse, source=source))


def _parse(number: int, line: str, source: Source) -> Document:
    markup, *columns = line.rstrip("\t ").split("\t")
    if len(columns) > 2:
        raise source.error(
            number, "expected a sentence, a translation and an id at most, between tabs."
        )
    text, done, words = "", 0, _WordCount()
    zeros: list[dict[str, object]] = []
    for tag in _TAG.finditer(markup):
        text += markup[done : tag.start()]
        done = tag.end()
        values = {key.lower(): value.lower() for key, value in _ATTRIBUTE.findall(tag[1])}
        role, person = _SYNTAX.get(values.get("syn", "")), _person(values, tag[2])
        if role is None or person is None:
            raise source.error(
                number,
                f"{tag[0].strip()} needs syn (sub, obj or iobj), per (1 to 3) and num (1 or 2).",
            )
        position = words.up_to(text, len(text)) + len(zeros) + 1
        if values.get("position", str(position)) != str(position):
            raise source.error(
                number,
                f'position="{values["position"]}" is wrong: the tag is word {position}. Mend one.',
            )
        zeros.append({"offset": len(text), "role": role, "form": tag[2] or None, "person": person})
    text += markup[done:]
    if _STRAY.search(text):
        raise source.error(number, "a <za> tag is broken. Write <za ...>word</za>.")
    translation, name = (column.strip() for column in [*columns, "", ""][:2])
    record = {"id": name or f"{source.stem}-{number}", "text": text, "zeros": zeros}
    record |= {"translation": translation} if translation else {}
    document = Document.from_dict(record, source.where(number))
    return replace(document, labelled=Labelled(chains=False, antecedents=False))


def _person(values: dict[str, str], form: str) -> str | None:
    number = {"1": "sg", "2": "pl"}.get(values.get("num", ""))
    if number is None or values.get("per") not in ("1", "2", "3"):
        return None
    if (person := values["per"] + number) != "3sg":
        return person
    # The paper shows no attribute for gender, so the word decides where `gen` is absent.
    form = unicodedata.normalize("NFC", form)
    gender = values.get("gen") or ("f" if "그녀" in form else "n" if "그것" in form else "m")
    return f"3sg_{gender}" if gender in ("m", "f", "n") else None


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    syntax = {role: name for name, role in _SYNTAX.items()}
    for document in documents:
        extra = dict(document.extra)
        translation = extra.pop("translation", None) or ""
        count_dropped_fields(replace(document, extra=extra, labelled=Labelled()), losses, "zeros")
        zeros: list[Zero] = [zero for zero in document.zeros if zero.role and zero.person]
        losses["zeros without a role or person left out"] += len(document.zeros) - len(zeros)
        text = re.sub(r"[\t\r\n]", " ", document.text)
        losses["texts put on one line"] += text != document.text
        is_last = not (translation or document.id is not None)
        losses["blanks at a line's end left out"] += is_last and text.endswith(" ")
        if any(_STRAY.search(words) for words in (text, *(zero.form or "" for zero in zeros))):
            raise unwritable(document, "za", "a <za> tag")
        if not (zeros or text.strip() or document.id is not None):
            raise unwritable(document, "za", "no text")
        wording = KoreanWording(document)
        pieces, done, words = [], 0, _WordCount()
        for count, zero in enumerate(zeros, 1):
            assert zero.role
            assert zero.person
            gender = f' gen="{zero.person[-1]}"' if "_" in zero.person else ""
            position = words.up_to(text, zero.offset) + count
            form = zero.form or wording.spell(zero, zero.role)
            pieces += [
                text[done : zero.offset],
                f'<za syn="{syntax[zero.role]}" per="{zero.person[0]}" '
                f'num="{1 + ("pl" in zero.person)}"'
                f'{gender} position="{position}">{form}</za> ',
            ]
            done = zero.offset
        name = "" if document.id is None else str(document.id)
        columns = [" ".join(str(column).split()) for column in (translation, name)]
        yield "\t".join(["".join(pieces) + text[done:], *columns]).rstrip("\t") + "\n"
