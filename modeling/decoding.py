"""From one document's unit and link scores to its clusters and zeros."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .batching import IGNORE
from .calibration import Decoded, calibrated_score
from .configuration_joint import JointCorefConfig
from .document import ROLES, Mention, Zero, zero_mention
from .participants import join_participants
from .processing_joint import Example, Feature


def decode_batch(
    examples: Iterable[Example], outputs: Iterable[Any], config: JointCorefConfig
) -> list[Decoded]:
    """`outputs` are the model's, without the loss, as tensors or arrays."""
    tables = [torch.as_tensor(output).cpu() for output in outputs]
    decoded = []
    for row, example in enumerate(examples):
        n_units = int((tables[0][row, :, 0] != IGNORE).sum())
        decoded.append(_Decoder(config, *(t[row, :n_units] for t in tables)).decode(example))
    return decoded


class _Decoder:
    def __init__(
        self,
        config: JointCorefConfig,
        units: torch.Tensor,
        unit_scores: torch.Tensor,
        candidates: torch.Tensor,
        link_scores: torch.Tensor,
        role_logits: torch.Tensor,
        form_logits: torch.Tensor,
    ) -> None:
        self.config = config
        self.units = units.tolist()
        self.is_gap = (units[:, 1] == 0).numpy()
        self.unit_shares = unit_scores.float().sigmoid().numpy()
        self.candidates = candidates.numpy()  # [n_units, max_antecedents]
        self.link_shares = link_scores.float().softmax(-1)[:, 1:].numpy()
        self.link_scores = link_scores.float()[:, 1:].numpy().copy()
        self.roles = role_logits.argmax(-1).tolist()
        self.form_shares = form_logits.float().softmax(-1).numpy()

    def decode(self, example: Example) -> Decoded:
        self._forbid_far_pronouns(example)
        is_zero, parents = self._choose_links()
        entities = list(range(len(parents)))  # each unit's first ancestor
        antecedents = [-1] * len(parents)  # the first overt span along each unit's links
        for unit, parent in enumerate(parents):
            if parent >= 0:
                entities[unit] = entities[parent]
                antecedents[unit] = antecedents[parent] if self.is_gap[parent] else parent
        mentions = {
            unit: example.span_offsets(*self.units[unit][:2])
            for unit in np.flatnonzero(~self.is_gap).tolist()
        }
        entity_of = np.array([*entities, -1])  # the extra entry answers for candidate -1

        zeros, confidences = [], []
        certainty: dict[int, float] = {}  # that a zero's links lead to the right overt span
        taken: defaultdict[int, int] = defaultdict(int)
        for unit in np.flatnonzero(is_zero).tolist():
            role, form, person, person_share = self._pronoun(unit)
            offset = example.gap_offset(self.units[unit][0], role)
            mentions[unit] = zero_mention(offset, taken[offset])
            taken[offset] += 1
            shares, is_own = (
                self.link_shares[unit],
                entity_of[self.candidates[unit]] == entities[unit],
            )
            antecedent = mentions.get(antecedents[unit])
            if antecedent is None:
                confidence = person_share
            else:
                # A doubtful link further back counts for less: the chain may be right anyway.
                certainty[unit] = shares[is_own].sum() * certainty.get(parents[unit], 1.0) ** 0.5
                confidence = certainty[unit] * self.unit_shares[antecedents[unit]] ** 0.5
            confidences.append(float(confidence * self.unit_shares[unit]))
            score = calibrated_score(confidences[-1], antecedent is not None, self.config)
            zeros.append(Zero(offset, role, form, person, antecedent, score, antecedent is None))

        groups: defaultdict[int, list[Mention]] = defaultdict(list)
        for unit, mention in mentions.items():
            groups[entities[unit]].append(mention)
        order = sorted(range(len(zeros)), key=lambda number: zeros[number].offset)
        document = replace(
            example.document.without_labels(),
            clusters=[sorted(group) for group in groups.values()],
            zeros=[zeros[number] for number in order],
        )
        clusters = join_participants(document, self.config.persons)
        document.clusters = sorted(cluster for cluster in clusters if len(cluster) > 1)
        return Decoded(document, [confidences[number] for number in order])

    def _forbid_far_pronouns(self, example: Example) -> None:
        """Beyond the window only wording links spans, and two of 他 far apart say nothing."""
        window, persons = self.config.antecedent_window, self.config.persons
        if window is None:
            return
        distances = np.arange(len(self.units))[:, None] - self.candidates
        speakers = example.features[:, Feature.SPEAKER]
        for unit, column in np.argwhere((self.candidates >= 0) & (distances > window)).tolist():
            (start, width, _), other = self.units[unit], self.units[self.candidates[unit, column]]
            words = example.document.text[slice(*example.span_offsets(start, width))]
            is_own_word = persons.get(words, "")[:1] in ("1", "2") and (
                0 < speakers[start] == speakers[other[0]]
            )
            if (len(words) == 1 or words in persons) and not is_own_word:
                self.link_scores[unit, column] = -np.inf

    def _choose_links(self) -> tuple[NDArray[np.bool_], list[int]]:
        """Which gaps are zeros, and each unit's best antecedent or -1."""
        config = self.config
        is_zero = self.is_gap & (self.unit_shares > config.zero_threshold)
        if config.keep_linked_zeros:
            is_zero |= self.is_gap & (self._best_links(~self.is_gap) >= 0)
        targets = ~self.is_gap | (is_zero & (config.decoding == "to_zp"))
        is_anaphor = is_zero | (~self.is_gap & (config.task != "zeros"))
        return is_zero, np.where(is_anaphor, self._best_links(targets), -1).tolist()

    def _best_links(self, targets: NDArray[np.bool_]) -> NDArray[np.int64]:
        scores = np.where(targets[self.candidates], self.link_scores, -np.inf)
        rows, best = np.arange(len(scores)), scores.argmax(1)
        return np.where(scores[rows, best] > 0, self.candidates[rows, best], -1)

    def _pronoun(self, unit: int) -> tuple[str | None, str | None, str | None, float]:
        """A zero's role, form and person, and the probability of that person."""
        forms = self.config.forms
        if not self.config.pronoun_weight:
            return None, None, None, 1.0
        role = ROLES[self.roles[unit]]
        if not forms:
            return role, None, None, 1.0
        form, person = forms[int(self.form_shares[unit].argmax())]
        share = sum(self.form_shares[unit, n] for n, pair in enumerate(forms) if pair[1] == person)
        return role, form or None, person or None, float(share)
