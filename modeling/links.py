"""Chooses which gaps are zeros, and what each unit links to."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .cast import NO_CAST, Cast, Member
from .casting import Roll
from .processing_joint import Example, Feature
from .settings import JointSettings

_FLOOR = 0.02  # so that disagreement weighs on a link, and never rules it out


class Scores(NamedTuple):
    """What a back end says of one document's kept units, in text order."""

    units: NDArray[np.int64]  # [n_units, 3]: first position, width, slot
    unit_scores: NDArray[np.float32]  # [n_units]
    candidates: NDArray[np.int64]  # [n_units, max_antecedents], -1 for none
    link_scores: NDArray[np.float32]  # [n_units, 1 + max_antecedents], the dummy first
    role_logits: NDArray[np.float32]  # [n_units, n_roles]
    form_logits: NDArray[np.float32]  # [n_units, n_forms]


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    shares: NDArray[np.float32] = np.exp(logits - logits.max(-1, keepdims=True))
    return shares / shares.sum(-1, keepdims=True)


class Links:
    """A forest over one document's units. Every list has an entry for each unit."""

    def __init__(
        self, example: Example, scores: Scores, settings: JointSettings, cast: Cast = NO_CAST
    ) -> None:
        self.candidates = scores.candidates
        self.is_gap = scores.units[:, 1] == 0
        self.unit_shares = (1 + np.tanh(scores.unit_scores / 2)) / 2
        pronouns = _overt_pronouns(example, scores, settings)
        link_scores = scores.link_scores.copy()
        if settings.agreement_weight:
            link_scores[:, 1:] += settings.agreement_weight * _agreement(pronouns, scores, settings)
        self.link_shares = softmax(link_scores)[:, 1:]  # Eq. 1
        self._scores = link_scores[:, 1:]
        self._scores[_far_pronouns(example, scores, settings)] = -np.inf

        self.is_zero = self.is_gap & (self.unit_shares > settings.zero_threshold)
        if settings.keep_linked_zeros:
            self.is_zero |= self.is_gap & (self._best_links(~self.is_gap) >= 0)
        targets = ~self.is_gap | (self.is_zero & (settings.decoding != "not_to_zp"))
        is_anaphor = self.is_zero | (~self.is_gap & (settings.task != "zeros"))
        self.parents: list[int] = np.where(is_anaphor, self._best_links(targets), -1).tolist()
        is_open = is_anaphor & (self.link_shares.sum(1) > 0.5) & (settings.decoding == "to_entity")

        self.entities = list(range(len(self.parents)))  # the first ancestor
        self.antecedents = [-1] * len(self.parents)  # the first overt span along the links
        # A pronoun or a zero is only as sure as its way back to a noun, whose words get written.
        self.nouns, self.reach = list(range(len(self.parents))), [1.0] * len(self.parents)
        self.roll = Roll(
            _members(example, scores, settings, cast, pronouns, self.is_zero), pronouns
        )
        for unit in range(len(self.parents)):
            if cast:
                self._keep_to_cast(unit, targets)
            if is_open[unit] and self.parents[unit] != self._earlier_self(unit):
                self.parents[unit] = self._link_to_best_entity(unit, targets)
            if self.parents[unit] >= 0:
                self._join(unit, pronouns.get(unit), settings.link_threshold)
            self.roll.add(unit, self.entities[unit])

    def _earlier_self(self, unit: int) -> int | None:
        member = self.roll.members.get(unit)
        return self.roll.latest.get(member) if member else None

    def _keep_to_cast(self, unit: int, targets: NDArray[np.bool_]) -> None:
        """Link a member to their last mention. For any other unit, rule out what cannot be."""
        if (earlier := self._earlier_self(unit)) is not None:
            self.parents[unit] = earlier
            return
        row = self.candidates[unit]
        is_out = np.array([j >= 0 and not self.roll.allows(unit, self.entities[j]) for j in row])
        if is_out.any():
            self._scores[unit, is_out] = -np.inf
            self.link_shares[unit] = softmax(np.append(np.float32(0), self._scores[unit]))[1:]
            if self.parents[unit] in row[is_out]:
                self.parents[unit] = int(self._best_links(targets, slice(unit, unit + 1))[0])

    def _join(self, unit: int, person: str | None, threshold: float) -> None:
        """Overt links have no score for `min_score` to judge, so a doubtful one is undone."""
        parent, is_noun = self.parents[unit], not self.is_gap[unit] and person is None
        certainty = 1.0
        if parent != self._earlier_self(unit) and (threshold or not is_noun):
            certainty = sum(
                share * (1.0 if is_noun else self.reach[other])
                for other, share in self.options(unit)
                if self.entities[other] == self.entities[parent]
            )
        if certainty < threshold and (is_noun or (person or "").startswith("3")):
            self.parents[unit] = -1
            return
        if not is_noun:
            self.nouns[unit], self.reach[unit] = self.nouns[parent], certainty
        self.entities[unit] = self.entities[parent]
        self.antecedents[unit] = self.antecedents[parent] if self.is_gap[parent] else parent

    def by_entity(self, unit: int) -> dict[int, float]:
        """The probability that a unit links to each earlier entity."""
        shares: defaultdict[int, float] = defaultdict(float)
        for candidate, share in self.options(unit):
            shares[self.entities[candidate]] += share
        return shares

    def options(self, unit: int) -> list[tuple[int, float]]:
        """Each candidate, and the probability of a link to it."""
        pairs = zip(self.candidates[unit].tolist(), self.link_shares[unit].tolist(), strict=True)
        return [(candidate, share) for candidate, share in pairs if candidate >= 0]

    def _best_links(
        self, targets: NDArray[np.bool_], units: slice = slice(None)
    ) -> NDArray[np.int64]:
        candidates = self.candidates[units]
        scores = np.where(targets[candidates], self._scores[units], -np.inf)
        rows, best = np.arange(len(scores)), scores.argmax(1)
        return np.where(scores[rows, best] > 0, candidates[rows, best], -1)

    def _link_to_best_entity(self, unit: int, targets: NDArray[np.bool_]) -> int:
        """Training rewards the sum over an entity's mentions, so no single link need stand out."""
        row = self.candidates[unit]
        is_allowed = (row >= 0) & targets[row] & (self._scores[unit] > -np.inf)
        shares = self.link_shares[unit] * is_allowed
        entities = np.array([self.entities[candidate] for candidate in row])
        totals = (entities[:, None] == entities) @ shares
        if totals.max() <= 1 - self.link_shares[unit].sum():  # the dummy's share
            return -1
        return int(row[(shares * (entities == entities[totals.argmax()])).argmax()])


def _overt_pronouns(example: Example, scores: Scores, settings: JointSettings) -> dict[int, str]:
    """The person of each unit that is one."""
    persons, text = settings.persons, example.document.text.translate(settings.folding)
    return {
        unit: persons[words]
        for unit, (start, width, _) in enumerate(scores.units.tolist())
        if width and (words := text[slice(*example.span_offsets(start, width))]) in persons
    }


def _members(
    example: Example,
    scores: Scores,
    settings: JointSettings,
    cast: Cast,
    pronouns: dict[int, str],
    is_zero: NDArray[np.bool_],
) -> dict[int, Member]:
    """The units that are a member's name, or "I" in a member's turn."""
    if not cast:
        return {}
    units, text, forms = scores.units.tolist(), example.document.text, scores.form_logits.argmax(-1)
    persons = dict(pronouns)
    if settings.forms and settings.pronoun_weight:
        persons |= {
            unit: settings.forms[forms[unit]][1] for unit in np.flatnonzero(is_zero).tolist()
        }
    own = [unit for unit, person in persons.items() if person == "1sg"]
    speaking = cast.speaking(example.document, (example.starts[units[unit][0]] for unit in own))
    found = dict(zip(own, speaking, strict=True))
    for unit, (start, width, _) in enumerate(units):
        if width and scores.unit_scores[unit] > 0 and unit not in found:
            found[unit] = cast.members.get(text[slice(*example.span_offsets(start, width))])
    return {unit: member for unit, member in found.items() if member}


def _agreement(
    pronouns: dict[int, str], scores: Scores, settings: JointSettings
) -> NDArray[np.float32]:
    """[n_units, max_antecedents]: the log chance that a candidate goes by an overt "he" or "it"."""
    shares, odds = softmax(scores.form_logits), np.zeros(scores.candidates.shape, np.float32)
    persons = np.array([pair[1] for pair in settings.forms], dtype=str)
    is_third = np.char.startswith(persons, "3")
    for unit, person in pronouns.items():
        shares[unit] = (persons == person) / (persons == person).sum()
        if person.startswith("3"):
            found = shares[scores.candidates[unit]]  # [max_antecedents, n_forms]
            odds[unit] = np.log(
                (found @ (persons == person) + _FLOOR) / (found @ is_third + _FLOOR)
            )
    return odds


def _far_pronouns(example: Example, scores: Scores, settings: JointSettings) -> NDArray[np.bool_]:
    """Beyond the window only wording links spans, and two of "he" far apart say nothing."""
    units, candidates, persons = scores.units.tolist(), scores.candidates, settings.persons
    distances = np.arange(len(units))[:, None] - candidates
    is_far = (candidates >= 0) & (distances > (settings.antecedent_window or len(units)))
    speakers = example.features[:, Feature.SPEAKER]
    for unit, column in np.argwhere(is_far).tolist():
        (start, width, _), other = units[unit], units[candidates[unit, column]]
        words = example.document.text[slice(*example.span_offsets(start, width))]
        is_own_word = persons.get(words, "")[:1] in ("1", "2") and (
            0 < speakers[start] == speakers[other[0]]
        )
        is_far[unit, column] = (len(words) == 1 or words in persons) and not is_own_word
    return is_far
