"""Sets up a recipe's run for the Korean classifier."""

from __future__ import annotations

import random
import warnings
from collections import Counter
from dataclasses import replace
from typing import Any

import regex
import torch
from torch.utils.data import Dataset
from transformers import TrainingArguments

from ..embeddings.vectors import Vectors
from ..modeling.collating import collate_sentences
from ..modeling.configuration_korean import KoreanPronounConfig
from ..modeling.document import DataWarning, Document, InputError, Zero
from ..modeling.grammar_ko import SHORT_FORMS, overt_pronouns
from ..modeling.modeling_korean import KoreanPronounModel
from ..modeling.morphemes import unknown_unit
from ..modeling.processing_korean import Sentence, split_sentences
from ..modeling.settings import CLASSES, SLOTS
from ..modeling.tokenization_korean import MorphemeTokenizer
from .parts import make_dataset
from .recipe import Augmentation, Recipe, check_keys, expand
from .splicing import rewrite

TRAINING_DEFAULTS = {
    "per_device_train_batch_size": 64,
    "per_device_eval_batch_size": 256,
    "learning_rate": 1e-3,
}
# A morpheme of the training data is worth a place more than one that is common elsewhere.
_TRAINING_BONUS = 1_000_000
_PRONOUNS = overt_pronouns()


def build_model(recipe: Recipe, documents: list[Document]) -> KoreanPronounModel:
    check_keys("model", recipe.model, KoreanPronounConfig)
    settings = recipe.vocabulary
    seen = Counter(
        u for sentences in split_sentences(documents) for s in sentences for u in s.units
    )
    vectors = Vectors.load(expand(settings.vectors)) if settings.vectors else None
    pretrained = {unit: row for row, unit in enumerate(vectors.units)} if vectors else {}
    counts = Counter({unit: len(pretrained) - row for unit, row in pretrained.items()})
    counts.update(
        {
            u: _TRAINING_BONUS + n
            for u, n in seen.items()
            if n >= settings.min_count or u in pretrained
        }
    )
    tokenizer = MorphemeTokenizer.from_counts(counts, settings.max_size, settings.keep_tags)

    sizes: dict[str, Any] = {"embedding_size": vectors.values.shape[1]} if vectors else {}
    sizes["vocab_size"] = len(tokenizer)
    model = KoreanPronounModel(KoreanPronounConfig(**recipe.model | sizes))
    model.tokenizer = tokenizer
    if vectors:
        rows = {n: pretrained[unit] for n, unit in enumerate(tokenizer.units) if unit in pretrained}
        values = torch.from_numpy(vectors.values[list(rows.values())])
        # Frequent morphemes get long vectors, which says nothing about their meaning.
        length = model.embeddings.weight.detach().norm(dim=1).mean()
        model.embeddings.weight.data[list(rows)] = length * torch.nn.functional.normalize(values)
    return model


def trainer_inputs(
    model: KoreanPronounModel,
    recipe: Recipe,
    train: list[Document],
    validation: list[Document],
    args: TrainingArguments,
) -> dict[str, Any]:
    if args.activation_checkpointing:
        raise InputError(
            "activation_checkpointing is for the joint model. Take it out of the recipe."
        )
    return {
        "data_collator": collate_sentences,
        "train_dataset": AugmentedSentences(train, model.tokenizer, recipe.augmentation, args.seed),
        "eval_dataset": make_dataset(model, validation) or None,
    }


class AugmentedSentences(Dataset[dict[str, Any]]):
    """Each epoch sees a sentence as it is, or without a pronoun or its punctuation."""

    def __init__(
        self, documents: list[Document], tokenizer: Any, settings: Augmentation, seed: int
    ) -> None:
        self.tokenizer, self.settings, self.seed, self.epoch = tokenizer, settings, seed, 0
        self.sentences = [
            sentence for sentences in split_sentences(documents) for sentence in sentences
        ]
        total = sum(len(document.zeros) for document in documents)
        reached = sum(
            int((s.features(tokenizer)["position_labels"][..., 0] > 0).sum())
            for s in self.sentences
        )
        if reached < total:
            warnings.warn(
                f"{total - reached} of {total} gold zeros teach no position: they are not at the "
                "start of a Korean word, share it with one of their role, or have a role or person "
                "that the model lacks.",
                DataWarning,
                stacklevel=2,
            )
        dropped = [
            drop_pronoun(s.document) if settings.drop_pronouns else None for s in self.sentences
        ]
        self.without_pronoun = [
            found[0] if found else None
            for found in split_sentences(d or Document("") for d in dropped)
        ]

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng = random.Random(f"{self.seed} {self.epoch} {index}")
        sentence = self.sentences[index]
        if rng.random() < self.settings.drop_pronouns:
            sentence = self.without_pronoun[index] or sentence
        if rng.random() < self.settings.drop_punctuation:
            sentence = _without_punctuation(sentence)
        units = [
            unknown_unit(unit)
            if _is_open_class(unit) and rng.random() < self.settings.hide_words
            else unit
            for unit in sentence.units
        ]
        return replace(sentence, units=units).features(self.tokenizer)


def _is_open_class(unit: str) -> bool:
    return unit.endswith(("/NNG", "/NNP", "/VV", "/VA", "/XR", "/MAG", "/SL"))


def _without_punctuation(sentence: Sentence) -> Sentence:
    kept = [
        token
        for token, unit in enumerate(sentence.units, 1)
        if token in sentence.word_starts or not unit.endswith(("/SF", "/SP", "/SE"))
    ]
    starts = {
        new: sentence.word_starts[old]
        for new, old in enumerate(kept, 1)
        if old in sentence.word_starts
    }
    return replace(
        sentence, units=[sentence.units[token - 1] for token in kept], word_starts=starts
    )


def drop_pronoun(document: Document) -> Document | None:
    """Make a pseudo zero of a pronoun, if nothing else in the sentence names that person."""
    words = [
        (m, *_PRONOUNS[m[1]])
        for m in regex.finditer(r"(?<!\S)(\S+) +(?=\w)", document.text)
        if m[1] in _PRONOUNS
    ]
    persons = Counter([person for _, person, _ in words] + [zero.person for zero in document.zeros])
    for match, person, case in words:
        role = "subject" if case == "topic" else case
        if persons[person] == 1 and role in SLOTS and person in CLASSES:
            form = SHORT_FORMS.get(match[1], match[1])
            zeros = sorted(
                [Zero(match.start(), role, form, person), *document.zeros], key=lambda z: z.offset
            )
            return rewrite(replace(document, zeros=zeros), {match.span(): ""})
    return None
