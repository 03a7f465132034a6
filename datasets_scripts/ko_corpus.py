"""The Korean paper's corpus process (Section III.7): candidates, cross-checks, splits, Table 3."""

from __future__ import annotations

import random
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from pathlib import Path

from ..modeling.document import Document, InputError, Labelled
from ..modeling.grammar_ko import overt_pronouns
from ..modeling.morphemes import analyse
from .ko_proposals import english_pronouns, propose
from .source import ReadOptions, Source
from .tables import misfit, read_rows

_ONLY_ZEROS = Labelled(chains=False, antecedents=False)


def read_parallel(path: str | Path, options: ReadOptions | None = None) -> Iterator[Document]:
    """A table with the columns `ko` and `en`. The English becomes `translation`."""
    source = Source(path, options)
    for number, cells in read_rows(source, ["ko", "en"]):
        if cells is None:
            raise misfit(source, number)
        extra = {"translation": cells["en"].strip()}
        yield Document(
            cells["ko"].strip(), f"{source.stem}-{number}", labelled=_ONLY_ZEROS, extra=extra
        )
    source.losses.report(source.name)


def with_proposals(pairs: Iterable[Document]) -> Iterator[Document]:
    """Each pair, with the proposed zeros in place of its own."""
    first, second = tee(pairs)
    for pair, morphemes in zip(first, analyse(pair.text for pair in second), strict=True):
        yield replace(pair, clusters=[], zeros=propose(pair.text, _english(pair), morphemes))


def _english(document: Document) -> str:
    return str(document.extra.get("translation") or "")


def check(documents: Sequence[Document], second: Sequence[Document] | None = None) -> Iterator[str]:
    """What a person should look at again, a line for each finding."""
    pronouns = overt_pronouns()
    others = {other.id: other for other in second or ()}
    for document, proposal in zip(documents, with_proposals(documents), strict=True):
        problems = []
        # English does not tell one "you" from several.
        english = {p.person.replace("2sg", "2") for p in english_pronouns(_english(document))}
        marked = set()
        for zero in document.zeros:
            person = "2" if (zero.person or "").startswith("2") else zero.person
            marked.add(person)
            if _english(document) and person not in english:
                problems.append(f"{zero.person} is marked, but the English has no such pronoun")
            said, case = pronouns.get(
                unicodedata.normalize("NFC", zero.form or ""), (zero.person, "topic")
            )
            if said != zero.person:
                problems.append(f"{zero.form} is {said}, but is marked {zero.person}")
            if case != "topic" and (case == "subject") != (zero.role == "subject"):
                problems.append(f"{zero.form} has the wrong particle for the role {zero.role}")
        problems += [
            f"the English has a {zero.person} pronoun that the Korean lacks, and it is not marked"
            for zero in proposal.zeros
            if str(zero.person).replace("2sg", "2") not in marked
        ]
        if second is not None:
            problems += _disagreements(document, others.pop(document.id, None))
        yield from (f"{document.id}: {problem}." for problem in problems)
    yield from (f"{name}: only the second labelling has it." for name in others)


def _disagreements(first: Document, second: Document | None) -> list[str]:
    if second is None or second.text != first.text:
        return [
            "the second labelling lacks it"
            if second is None
            else "the second labelling has another text"
        ]
    labels = [
        ", ".join(f"{z.person} {z.role} at {z.offset}" for z in document.zeros) or "nothing"
        for document in (first, second)
    ]
    return [f"the labellings differ: {labels[0]} against {labels[1]}"] * (labels[0] != labels[1])


def build(
    corrected: Sequence[Document],
    parallel: Iterable[Document],
    *,
    not_dropped: int,
    n_validation: int,
    n_test: int,
    seed: int = 0,
) -> dict[str, list[Document]]:
    """As in the paper, only corrected sentences are held out. A text is in one split only."""
    rng = random.Random(seed)
    texts = sorted({document.text for document in corrected})
    if n_validation + n_test >= len(texts):
        raise InputError(
            f"There are {len(texts)} different corrected sentences, too few to hold out "
            f"{n_validation + n_test}. Lower --test and --validation."
        )
    held_out = rng.sample(texts, n_validation + n_test)
    split_of = {
        text: "test" if rank < n_test else "validation" for rank, text in enumerate(held_out)
    }
    splits: dict[str, list[Document]] = {"train": [], "validation": [], "test": []}
    for document in corrected:
        splits[split_of.get(document.text, "train")].append(_labelled(document, "markup"))

    # One translation with a missing pronoun is enough to cast doubt on a sentence.
    clean, excluded = {}, set(texts)
    for pair in with_proposals(parallel):
        clean[pair.text] = pair
        excluded.update([pair.text] if pair.zeros or not (pair.text and _english(pair)) else [])
    pool = [pair for text, pair in clean.items() if text not in excluded]
    splits["train"] += [
        _labelled(pair, "rule") for pair in rng.sample(pool, min(not_dropped, len(pool)))
    ]
    return {name: documents for name, documents in splits.items() if documents}


def _labelled(document: Document, by: str) -> Document:
    return replace(
        document, extra=document.extra | {"labelled_by": by, "label": document.sentence_class}
    )


def statistics(documents: Iterable[Document]) -> dict[str, dict[str, int]]:
    """The three parts of Table 3."""
    per_sentence, roles, subjects = Counter[int](), Counter[str](), Counter[int]()
    for document in documents:
        per_sentence[len(document.zeros)] += 1
        roles.update(zero.role or "unknown" for zero in document.zeros)
        subjects[sum(zero.role == "subject" for zero in document.zeros)] += 1
    return {
        "Dropped pronouns in a sentence": {str(n): per_sentence[n] for n in sorted(per_sentence)},
        "Dropped pronouns by role": dict(roles.most_common()),
        "Dropped subjects in a sentence, if several": {
            str(n): subjects[n] for n in sorted(subjects) if n > 1
        },
    }
