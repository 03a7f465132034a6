"""Gives a training document's people other names, so that a model reads and does not recall."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import regex

from ..modeling.document import Document, Mention, is_zero

_LOOK_ALIKE_SHARE = 0.5


class NameSwapper:
    """A new name has the old one's length and sex, so offsets and pronouns stay right."""

    def __init__(
        self, pattern: str, persons: Mapping[str, str], documents: Iterable[Document]
    ) -> None:
        self.pattern, self.persons = regex.compile(pattern), persons
        pools = defaultdict(set)
        for document in documents:
            for name, person, _ in self._people(document):
                pools[person, len(name)].add(name)
        self.pools = {kind: sorted(names) for kind, names in pools.items()}

    def swap(self, document: Document, rng: random.Random) -> Document:
        text, initial = document.text, None
        for name, person, mentions in self._people(document):
            new = rng.choice(self.pools.get((person, len(name)), [name]))
            words = {text[slice(*mention)] for mention in mentions}
            # 小林 would be ambiguous between two of one surname.
            has_alias = any(name[0] in word and name not in word for word in words)
            if initial and not has_alias and rng.random() < _LOOK_ALIKE_SHARE:
                new = initial + new[1:]
            if new in text:
                continue
            initial = initial if has_alias else new[0]
            letters, table = list(text.replace(name, new)), str.maketrans(name, new)
            for start, end in mentions:
                if name not in text[start:end] and end - start <= len(name):
                    letters[start:end] = text[start:end].translate(table)
            text = "".join(letters)
        return replace(document, text=text)

    def _people(self, document: Document) -> Iterator[tuple[str, str, list[Mention]]]:
        """The name, person and overt mentions of each chain that goes by "he" or "she"."""
        zeros = document.zeros_by_mention()
        for cluster in document.clusters:
            overt = [mention for mention in cluster if not is_zero(mention)]
            words = [document.text[start:end] for start, end in overt]
            votes = Counter(self.persons.get(word) for word in words)
            votes.update(zeros[mention].person for mention in cluster if is_zero(mention))
            person = max(("3sg_m", "3sg_f"), key=votes.__getitem__)
            names = [w for w in words if w not in self.persons and self.pattern.fullmatch(w)]
            if names and votes[person]:
                yield max(names, key=len), person, overt
