"""Korean documents to model inputs, a sentence at a time, and the model's outputs to zeros."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from .batching import IGNORE
from .calibration import Decoded
from .document import Document, Zero
from .grammar_ko import case_of, is_polite, pronoun_form
from .links import softmax
from .morphemes import analyse, korean_sentences
from .participants import join_participants
from .settings import CASES, CLASSES, SLOTS, KoreanSettings
from .text import LEAD


@dataclass
class Sentence:
    document: Document  # the sentence alone, with its gold zeros
    start: int  # in the whole text
    units: list[str]
    word_starts: dict[
        int, int
    ]  # each word's offset in the sentence, by its first token; no particles

    def features(self, tokenizer: Any) -> dict[str, Any]:
        """Input ids, and as many labels as the gold data gives."""
        zeros, is_complete = self.document.zeros, self.document.labelled.zeros
        token_at = {offset: token for token, offset in self.word_starts.items()}
        table = np.full((len(self.units) + 1, len(SLOTS), 2), IGNORE)  # class, case
        if is_complete:
            table[list(self.word_starts), :, 0] = 0
        for zero in zeros:
            token = token_at.get(self._word_of(zero))
            if token is not None and zero.role in SLOTS and zero.person in CLASSES:
                case = case_of(zero.form, zero.role)
                known_case = CASES.index(case) if zero.form and case in CASES else IGNORE
                table[token, SLOTS.index(zero.role)] = (CLASSES.index(zero.person), known_case)
            elif token is not None:
                table[token, :, 0][table[token, :, 0] == 0] = IGNORE
        name = self.document.sentence_class if is_complete or zeros else None
        return {
            "input_ids": tokenizer.unit_ids(self.units),
            "labels": CLASSES.index(name) if name in CLASSES else IGNORE,
            "position_labels": table,
        }

    def _word_of(self, zero: Zero) -> int:
        """A zero inside an opening quotation mark belongs to the start of that word."""
        return len(regex.sub(r"[^\w\s]+$", "", self.document.text[: zero.offset]))


def split_sentences(documents: Iterable[Document]) -> list[list[Sentence]]:
    """Each document's sentences that hold any Korean, analysed."""
    found: list[list[Sentence]] = []
    for document in documents:
        found.append([])
        scope, offsets = document.labelled, [zero.offset for zero in document.zeros]
        for start, end in korean_sentences(document.text):
            if lead := LEAD.match(document.text, start, end):
                start = lead.end()
            text = document.text[start:end]
            if regex.search(r"\p{Hangul}", text):
                first, last = (bisect_left(offsets, edge) for edge in (start, end))
                zeros = [replace(z, offset=z.offset - start) for z in document.zeros[first:last]]
                is_complete = scope.zeros and scope.covers((start, start + len(text.rstrip())))
                alone = Document(
                    text, zeros=zeros, labelled=replace(scope, zeros=is_complete, start=0, end=None)
                )
                found[-1].append(Sentence(alone, start, [], {}))
    flat = [sentence for sentences in found for sentence in sentences]
    for sentence, morphemes in zip(flat, analyse(s.document.text for s in flat), strict=True):
        sentence.units = [morpheme.unit for morpheme in morphemes]
        first_tokens = {m.word: token for token, m in reversed(list(enumerate(morphemes, 1)))}
        sentence.word_starts = {
            token: word
            for word, token in sorted(first_tokens.items())
            if morphemes[token - 1].tag[0] != "J"
        }
    return found


def decode_document(
    document: Document,
    sentences: Sequence[Sentence],
    outputs: Sequence[Sequence[NDArray[Any]]],
    config: KoreanSettings,
) -> Decoded:
    """`outputs` holds each sentence's rows of the model's outputs."""
    zeros, confidences = [], []
    for sentence, rows in zip(sentences, outputs, strict=True):
        for offset, slot, label, case, confidence in sorted(_choose(sentence, rows, config)):
            form = pronoun_form(CLASSES[label], CASES[case], is_polite(sentence.document.text))
            zeros.append(
                Zero(sentence.start + offset, SLOTS[slot], form, CLASSES[label], unresolved=True)
            )
            confidences.append(confidence)
    result = replace(document.without_labels(), zeros=zeros)
    result.clusters = [[mention] for mention in result.zeros_by_mention()]
    result.clusters = sorted(c for c in join_participants(result, {}) if len(c) > 1)
    return Decoded(result, confidences).scored(config)


def _choose(
    sentence: Sentence, rows: Sequence[NDArray[Any]], config: KoreanSettings
) -> list[tuple[int, int, int, int, float]]:
    """Each zero's offset, slot, class, case and confidence. A person is restored once."""
    classes = softmax(rows[0])
    best = 1 + int(classes[1:].argmax())
    threshold = classes[0] if config.drop_threshold is None else config.drop_threshold
    if classes[best] <= threshold or not sentence.word_starts:
        return []
    tokens, offsets = list(sentence.word_starts), list(sentence.word_starts.values())
    if not config.position_size:  # the paper's model says only who is missing
        return [(offsets[0], 0, best, 0, float(classes[best]))]

    shares = softmax(rows[1][tokens, :, : len(CLASSES)])  # [n_words, n_slots, n_classes]
    cases = rows[1][tokens, :, len(CLASSES) :].argmax(-1)
    chosen = []
    for label in sorted(range(1, len(CLASSES)), key=lambda n: (n != best, -shares[..., n].max())):
        own = shares[..., label]
        word, slot = map(int, np.unravel_index(own.argmax(), own.shape))
        confidence = float(own[word, slot])
        if label == best:
            confidence *= float(classes[best] / own.sum())
        elif confidence <= 0.5:
            continue
        # A subject is a topic or not; any other role takes its own particle or the other's.
        case = int(cases[word, slot])
        case = case if (slot == 0) == (case < 2) else CASES.index(SLOTS[slot])
        chosen.append((offsets[word], slot, label, case, confidence))
        shares[word, slot] = 0
    return chosen
