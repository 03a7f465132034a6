"""From one document's unit and link scores to its clusters and zeros."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from .batching import IGNORE
from .calibration import Decoded
from .cast import NO_CAST, Cast
from .document import ROLES, Document, Mention, Zero, zero_mention
from .evidence import Evidence
from .languages import find_language
from .links import Links, Scores, softmax
from .participants import join_participants, with_own_persons
from .processing_joint import Example
from .settings import JointSettings


def split_batch(outputs: Iterable[Any]) -> list[Scores]:
    """Each document's scores, from the torch model's padded outputs without the loss."""
    tables = list(map(np.asarray, outputs))
    counts = (tables[0][:, :, 0] != IGNORE).sum(1)
    return [Scores(*(table[row, :count] for table in tables)) for row, count in enumerate(counts)]


def decode_batch(
    examples: Iterable[Example], outputs: Iterable[Any], settings: JointSettings
) -> list[Decoded]:
    return [decode(*pair, settings) for pair in zip(examples, split_batch(outputs), strict=True)]


def decode(
    example: Example, scores: Scores, settings: JointSettings, cast: Cast = NO_CAST
) -> Decoded:
    links, pronouns = Links(example, scores, settings, cast), _Pronouns(scores, settings)
    evidence, units = Evidence(example, scores, links), scores.units.tolist()
    mentions = {
        unit: example.span_offsets(*units[unit][:2])
        for unit in np.flatnonzero(~links.is_gap).tolist()
    }
    found, taken = [], Counter[int]()
    for unit in np.flatnonzero(links.is_zero).tolist():
        role, form, person = pronouns.of(unit)
        offset = example.gap_offset(units[unit][0], role)
        mentions[unit] = zero_mention(offset, taken[offset])
        taken[offset] += 1
        antecedent = mentions.get(links.antecedents[unit])
        zero = Zero(offset, role, form, person, antecedent, unresolved=antecedent is None)
        weighed = evidence.weigh(unit, zero, pronouns.shares[person or ""])
        member = links.roll.entities.get(links.entities[unit])
        if member and member.person and not zero.is_participant:
            form = form if settings.spell_forms else settings.forms_by_person.get(member.person)
            zero = replace(zero, person=member.person, form=form)
        found.append((zero, *weighed))
    found.sort(key=lambda item: item[0].offset)
    document = replace(example.document.without_labels(), zeros=[item[0] for item in found])
    cases = [zero.form for zero in document.zeros]
    document = _with_chains(document, mentions, links.entities, settings, cast)
    if settings.spell_forms:
        document = _spelled(document, cases, settings.language)
    return Decoded(document, [f[1] for f in found], [f[2] for f in found]).scored(settings)


def _spelled(document: Document, cases: list[str | None], language: str | None) -> Document:
    wording = find_language(language, document.text).wording(document)
    zeros = [
        replace(
            zero, form=wording.spell(zero, (zero.role == "subject" and case) or zero.role or "")
        )
        for zero, case in zip(document.zeros, cases, strict=True)
    ]
    return replace(document, zeros=zeros)


def _with_chains(
    document: Document,
    mentions: dict[int, Mention],
    entities: list[int],
    settings: JointSettings,
    cast: Cast,
) -> Document:
    groups: defaultdict[int, list[Mention]] = defaultdict(list)
    for unit, mention in mentions.items():
        groups[entities[unit]].append(mention)
    document.clusters = [sorted(group) for group in groups.values()]
    forms = settings.forms_by_person
    document = with_own_persons(document, forms, cast) if "1sg" in forms else document
    clusters = join_participants(document, settings.persons)
    return replace(document, clusters=sorted(cluster for cluster in clusters if len(cluster) > 1))


class _Pronouns:
    """Each unit's role, form and person, as far as the model has learned them."""

    def __init__(self, scores: Scores, settings: JointSettings) -> None:
        self.forms = settings.forms if settings.pronoun_weight else []
        self.roles = scores.role_logits.argmax(-1).tolist() if settings.pronoun_weight else None
        forms = softmax(scores.form_logits)
        # For each person, [n_units]. A blank person is "none of the others".
        self.shares = {"": np.ones(len(forms), np.float32)} | {
            person: forms[:, [pair[1] == person for pair in self.forms]].sum(1)
            for _, person in self.forms
        }
        if self.forms and settings.spell_forms:  # the person first, and then its case
            forms = 1e-3 * forms + np.column_stack([self.shares[p] for _, p in self.forms])
        self.best = forms.argmax(-1).tolist()

    def of(self, unit: int) -> tuple[str | None, str | None, str | None]:
        form, person = self.forms[self.best[unit]] if self.forms else ("", "")
        return ROLES[self.roles[unit]] if self.roles else None, form or None, person or None
