"""Documents to model inputs. Character offsets become positions here, and come back here.

A segment of n tokens has n + 1 *positions*. Position i is token i and the gap before it; the last
is the closing [SEP] and the gap before that. A document's positions run on through its segments.
A unit is (first position, width in tokens, slot), and a gap has width 0.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from .batching import IGNORE
from .document import ROLES, Document, Mention, Zero, is_zero, slot_of
from .language import TOPIC
from .languages import in_any_language
from .settings import JointSettings
from .text import LINE_BREAK, closed_gaps, sentence_spans
from .tokenization_joint import OffsetTokenizer, Tokenizer, Tokens

Unit = tuple[int, int, int]
_PICTURE = regex.compile(r"\p{Extended_Pictographic}")


class Feature(IntEnum):
    """Columns of `position_features`."""

    TOKEN_ID = 0
    CAN_START = 1
    CAN_END = 2
    IS_GAP = 3
    SEGMENT = 4
    SENTENCE = 5
    LINE = 6
    SPEAKER = 7  # 0 where unknown
    GENRE = 8  # 0 where unknown
    CHAINS_LABELLED = 9
    ZEROS_LABELLED = 10
    ANTECEDENTS_LABELLED = 11
    DOCUMENT = 12  # the row in the batch, set when collating


class Label(IntEnum):
    """Columns of `labels`. The first three are the unit."""

    START = 0
    WIDTH = 1
    SLOT = 2
    CLUSTER = 3
    ROLE = 4
    FORM = 5


@dataclass
class Example:
    """One document as the model reads it."""

    document: Document
    segments: list[list[int]]  # token ids, with [CLS] and [SEP]
    features: NDArray[np.int64]  # [n_positions, len(Feature)]
    starts: list[int]  # where each position's token starts in the text
    ends: list[int]
    labels: NDArray[np.int64] | None = None  # [n_gold, len(Label)]
    lower_states: list[Any] | None = None  # each segment after the frozen layers

    def span_offsets(self, start: int, width: int) -> Mention:
        return (self.starts[start], self.ends[start + width - 1])

    def gap_offset(self, position: int, role: str | None) -> int:
        """Across a blank that is no token, an object keeps to the word before it."""
        if role == "object" and position > 0:
            return self.ends[position - 1]
        return self.starts[position]


class JointProcessor:
    """Turns documents into examples."""

    def __init__(self, tokenizer: Tokenizer, config: JointSettings) -> None:
        self.tokenizer = tokenizer
        self.config = config
        self._tokenize = OffsetTokenizer(tokenizer, config)

    def encode(
        self, document: Document, *, with_labels: bool = False, segment_tokens: int | None = None
    ) -> Example:
        tokens = self._tokenize(document.text)
        sentences = sentence_spans(document.text)
        limit = min(segment_tokens or self.config.segment_tokens, self.config.segment_tokens)
        cuts = _segment_ends(tokens, _holders(sentences, tokens.starts), limit)
        ends = np.append(0, tokens.ends)[cuts]
        positions = tokens.insert(cuts, self.tokenizer.sep_token_id, ends, ends, True, False)
        numbers = np.repeat(np.arange(len(cuts)), np.diff([0, *cuts]) + 1)
        example = Example(
            document,
            segments=[self._segment_ids(ids.tolist()) for ids in np.split(tokens.ids, cuts[:-1])],
            features=self._features(document, positions, numbers, sentences),
            starts=positions.starts.tolist(),
            ends=positions.ends.tolist(),
        )
        if with_labels:
            example.labels = self._labels(example)
        return example

    def of_ids(self, ids: list[int]) -> Example:
        """One segment of bare tokens, without [CLS] and [SEP]."""
        features = np.zeros((len(ids) + 1, len(Feature)), dtype=np.int64)
        features[:, Feature.TOKEN_ID] = [*ids, self.tokenizer.sep_token_id]
        features[:-1, [Feature.CAN_START, Feature.CAN_END, Feature.IS_GAP]] = 1
        places = list(range(len(ids) + 1))
        return Example(Document(""), [self._segment_ids(ids)], features, places, places)

    def _segment_ids(self, ids: list[int]) -> list[int]:
        if self.config.gap_encoder == "embedded":
            gap = self.tokenizer.mask_token_id
            ids = [*(item for token in ids for item in (gap, token)), gap]
        return [self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id]

    def _features(
        self,
        document: Document,
        positions: Tokens,
        segments: NDArray[np.int64],
        sentences: list[tuple[int, int]],
    ) -> NDArray[np.int64]:
        text, labelled, genres = document.text, document.labelled, self.config.genres
        ids, starts, ends, is_blank, continues = positions
        sentence = _holders(sentences, starts).clip(min=0)
        is_foreign = np.array([self._is_foreign(text[a:b]) for a, b in sentences] or [True])
        # The gap between two segments belongs to the second.
        closes_segment = np.append(segments[1:] != segments[:-1], len(ids) == 1)
        ends_line = np.zeros_like(is_blank)
        ends_line[is_blank] = [
            bool(LINE_BREAK.search(text, starts[n], ends[n])) for n in np.flatnonzero(is_blank)
        ]
        pictures = [found.start() for found in _PICTURE.finditer(text)]
        openings = {turn.start for turn in document.turns}  # a new turn is no wrapped line
        is_closed = (
            _holders([gap for gap in closed_gaps(text) if gap[1] not in openings], starts) >= 0
        )
        if self.config.no_gaps:
            closed = [found.start() for found in regex.finditer(self.config.no_gaps, text)]
            is_closed |= np.isin(starts, closed)
        names = {"": 0}
        speakers = [names.setdefault(turn.speaker, len(names)) for turn in document.turns]
        turn = _holders([(turn.start, turn.end) for turn in document.turns], starts)
        last = len(text) if labelled.end is None else labelled.end
        is_labelled = (labelled.start <= starts) & (starts <= last)

        features = np.zeros((len(ids), len(Feature)), dtype=np.int64)
        for column, values in {
            Feature.TOKEN_ID: ids,
            Feature.CAN_START: ~(is_blank | continues | np.isin(starts, pictures)),
            Feature.CAN_END: ~(is_blank | np.roll(continues, -1)),
            Feature.IS_GAP: ~(continues | closes_segment | is_closed | is_foreign[sentence]),
            Feature.SEGMENT: segments,
            Feature.SENTENCE: sentence,
            Feature.LINE: ends_line.cumsum() - ends_line,
            Feature.SPEAKER: np.array([*speakers, 0])[turn],
            Feature.GENRE: genres.index(document.genre) + 1 if document.genre in genres else 0,
            Feature.CHAINS_LABELLED: is_labelled & (ends <= last) & labelled.chains,
            Feature.ZEROS_LABELLED: is_labelled & labelled.zeros,
            Feature.ANTECEDENTS_LABELLED: is_labelled & labelled.antecedents,
        }.items():
            features[:, column] = values
        return features

    def _is_foreign(self, sentence: str) -> bool:
        """Whether a sentence has nothing in the model's script, and so takes no zeros."""
        script = self.config.script
        return script is not None and not regex.search(script, sentence)

    def _labels(self, example: Example) -> NDArray[np.int64]:
        """The gold units that are within the model's reach."""
        document = example.document
        zeros, clusters = document.zeros_by_mention(), document.cluster_numbers()
        # A zero may state its antecedent without being in a cluster.
        for mention, zero in zeros.items():
            if zero.antecedent and mention not in clusters:
                fresh = len(document.clusters) + len(clusters)
                clusters[mention] = clusters.setdefault(zero.antecedent, fresh)
        forms = {(form, person): n for n, (form, person) in enumerate(self.config.forms)}
        called = self._entity_forms(document) if self.config.mention_pronouns else {}
        rows = {}
        for mention in sorted({*clusters, *zeros}):
            find = self._find_gap if is_zero(mention) else self._find_span
            if (unit := find(example, mention)) is None or unit in rows:
                continue
            role, form = IGNORE, forms[called[mention]] if mention in called else IGNORE
            if found := zeros.get(mention):
                role = ROLES.index(found.role) if found.role else IGNORE
                form = forms.get(form_class(found, self.config.spell_forms), IGNORE)
            rows[unit] = (*unit, clusters.get(mention, IGNORE), role, form)
        return np.array(list(rows.values()), dtype=np.int64).reshape(-1, len(Label))

    def _entity_forms(self, document: Document) -> dict[Mention, tuple[str, str]]:
        """For each name or noun, the third-person pronoun that its chain mostly goes by."""
        text, persons, zeros = document.text, self.config.persons, document.zeros_by_mention()
        found: dict[Mention, tuple[str, str]] = {}
        for cluster in document.clusters:
            words = {m: text[m[0] : m[1]] for m in cluster if not is_zero(m)}
            pronouns = (
                zeros.get(m) or Zero(0, form=words[m], person=persons.get(words[m]))
                for m in cluster
            )
            votes = Counter(form_class(zero, self.config.spell_forms) for zero in pronouns)
            thirds = (pair for pair, _ in votes.most_common() if pair[1].startswith("3"))
            if pair := next((pair for pair in thirds if list(pair) in self.config.forms), None):
                found |= dict.fromkeys((m for m in words if words[m] not in persons), pair)
        return found

    def _find_gap(self, example: Example, mention: Mention) -> Unit | None:
        offset, slot = mention[0], slot_of(mention)
        last = len(example.starts) - 1
        position = min(bisect_left(example.starts, offset), last)
        if position < last and example.starts[position] == example.ends[position]:
            position += 1
        in_gap = position == 0 or example.ends[position - 1] <= offset
        if in_gap and example.features[position, Feature.IS_GAP]:
            return (position, 0, slot) if slot < self.config.slots_per_gap else None
        return None

    def _find_span(self, example: Example, mention: Mention) -> Unit | None:
        features = example.features
        first = bisect_left(example.starts, mention[0])
        if first < len(features) and example.starts[first] == example.ends[first]:
            first += 1
        last = bisect_left(example.ends, mention[1], first)
        while last < len(features) and not features[last, Feature.CAN_END]:
            last += 1
        if last >= min(first + self.config.max_span_width, len(features)):
            return None
        opening, closing = features[first].tolist(), features[last].tolist()
        is_whole = all(opening[name] == closing[name] for name in (Feature.SEGMENT, Feature.LINE))
        is_exact = example.span_offsets(first, last - first + 1) == mention
        if is_whole and is_exact and opening[Feature.CAN_START]:
            return (first, last - first + 1, 0)
        return None


def form_class(zero: Zero, is_spelled: bool) -> tuple[str, str]:
    """A zero's entry in `forms`. Any case but a topic follows from the role, and is left blank."""
    form = zero.form or ""
    if is_spelled:
        form = TOPIC if in_any_language("topic_particle", "$").search(form) else ""
    return form, zero.person or ""


def _holders(spans: list[tuple[int, int]], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """`SpanIndex.find` for many offsets, with -1 for none."""
    starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 2).T
    numbers = starts.searchsorted(offsets, "right") - 1
    return np.where(offsets <= np.append(ends, -1)[numbers], numbers, -1)


def _segment_ends(tokens: Tokens, sentences: NDArray[np.int64], limit: int) -> list[int]:
    """Segments hold whole sentences. A sentence that is too long is cut between words."""
    opens_sentence = ~tokens.is_blank & (sentences != np.roll(sentences, 1))
    ends, start = [], 0
    while len(sentences) - start > limit:
        reach = slice(start + 1, start + limit + 1)
        kinds = (opens_sentence[reach], ~tokens.continues[reach])
        start += next((1 + int(np.flatnonzero(k)[-1]) for k in kinds if k.any()), limit)
        ends.append(start)
    return [*ends, len(sentences)]
