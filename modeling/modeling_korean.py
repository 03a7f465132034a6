"""The dropped-pronoun classifier of Jung and Lee (2018), with a head for position and form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import initialization as init
from transformers.utils import ModelOutput

from .collating import collate_sentences
from .configuration_korean import KoreanPronounConfig
from .layers import as_array
from .modeling_base import ZeroPronounModel
from .predicting import KoreanPredictor
from .settings import CASES, CLASSES, SLOTS
from .tokenization_korean import MorphemeTokenizer


@dataclass
class KoreanPronounOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None  # [batch, n_classes]
    position_logits: Tensor | None = None  # [batch, length, n_slots, n_classes + n_cases]


class SentenceEncoder(nn.Module):
    """The four encoders of Table 4."""

    def __init__(self, config: KoreanPronounConfig) -> None:
        super().__init__()
        self.pooling, self.bidirectional = config.pooling, config.bidirectional
        self.dropout = nn.Dropout(config.hidden_dropout)
        cell = nn.LSTM if config.encoder == "lstm" else nn.GRU
        self.layers = nn.ModuleList()
        self.state_size = config.embedding_size
        for size in config.hidden_sizes[: 2 if config.encoder == "stacked_gru" else 1]:
            self.layers.append(cell(self.state_size, size, bidirectional=config.bidirectional))
            self.state_size = size * (1 + config.bidirectional)
        self.summary_size = self.state_size
        self.deep_output: nn.Module = nn.Identity()
        if config.encoder == "gru_deep_output":
            self.summary_size = config.hidden_sizes[1]
            dense = nn.Linear(self.state_size, self.summary_size)
            self.deep_output = nn.Sequential(dense, nn.ReLU(), self.dropout)

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Each step's state [batch, length, state], and the summary S [batch, summary]."""
        if vectors.is_cpu and torch.is_autocast_enabled("cpu"):
            # The state takes the input's type, and a float32 one is cast again at every step.
            vectors = vectors.to(torch.get_autocast_dtype("cpu"))
        run = self._run_both_ways if self.bidirectional else self._run_forwards
        states, summary = run(vectors, lengths)
        if self.pooling == "max":
            is_padding = torch.arange(states.shape[1], device=states.device) >= lengths[:, None]
            summary = states.masked_fill(is_padding[..., None], -1).amax(1)
        return states, self.deep_output(self.dropout(summary))

    def _run_forwards(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        # Padding comes last and cannot reach a state, and packing doubles a CPU's training time.
        states = vectors.transpose(0, 1)  # [length, batch, size]
        for number, layer in enumerate(self.layers):
            states, _ = layer(self.dropout(states) if number else states)
        rows = torch.arange(len(lengths), device=states.device)
        return states.transpose(0, 1), states[lengths - 1, rows]

    def _run_both_ways(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        packed = pack_padded_sequence(
            vectors, lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        for number, layer in enumerate(self.layers):
            packed, final = layer(
                packed._replace(data=self.dropout(packed.data)) if number else packed
            )
        states, _ = pad_packed_sequence(packed, batch_first=True, total_length=vectors.shape[1])
        last = final[0] if isinstance(final, tuple) else final  # [2, batch, size]
        return states, last.transpose(0, 1).flatten(1)


class KoreanPronounModel(ZeroPronounModel):
    """Says whether a sentence drops a pronoun and which; with `position_size`, also where."""

    config_class = KoreanPronounConfig
    config: KoreanPronounConfig
    base_model_prefix = "korean"
    finds_antecedents = False
    tokenizer_class = MorphemeTokenizer
    auto_classes = ("AutoModel", "AutoModelForSequenceClassification")

    def __init__(self, config: KoreanPronounConfig) -> None:
        super().__init__(config)
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        self.embedding_dropout = nn.Dropout(config.embedding_dropout)
        self.recurrent = SentenceEncoder(config)
        self.classifier = nn.Linear(self.recurrent.summary_size, len(CLASSES))
        if config.position_size:
            self.position_state = nn.Linear(self.recurrent.state_size, config.position_size)
            self.position_summary = nn.Linear(self.recurrent.summary_size, config.position_size)
            n_outputs = len(SLOTS) * (len(CLASSES) + len(CASES))
            self.position_output = nn.Linear(config.position_size, n_outputs)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,  # [batch, length], padded on the right
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,  # [batch]
        position_labels: Tensor | None = None,  # [batch, length, n_slots, 2]: class, case
        token_type_ids: Tensor | None = None,  # tokenizers give them, and they are not used
    ) -> KoreanPronounOutput:
        if labels is not None and self.training:
            self.note_training()
        mask = input_ids != 0 if attention_mask is None else attention_mask.bool()
        # Padding on the left moves to the right, where packing expects it.
        input_ids = input_ids.gather(1, (~mask).byte().argsort(dim=1, stable=True))
        vectors = self.embedding_dropout(self.embeddings(input_ids))
        states, summary = self.recurrent(vectors, mask.sum(1).clamp(min=1))
        logits = self.classifier(summary)

        positions = None
        if self.config.position_size:
            hidden = self.position_state(states) + self.position_summary(summary)[:, None]
            positions = self.position_output(hidden.relu()).unflatten(-1, (len(SLOTS), -1))

        loss = None
        if labels is not None:
            loss = cross_entropy(logits, labels, reduction="sum")
            if positions is not None and position_labels is not None:
                parts = positions.flatten(0, 2).split([len(CLASSES), len(CASES)], dim=-1)
                for part, targets in zip(parts, position_labels.flatten(0, 2).T, strict=True):
                    loss = loss + self.config.position_weight * cross_entropy(
                        part, targets, reduction="sum"
                    )
            loss = loss / len(labels)
        return KoreanPronounOutput(loss, logits, positions)

    def _make_predictor(self) -> KoreanPredictor:
        return KoreanPredictor(self.config, self.tokenizer.unit_ids, self._score)

    @torch.inference_mode()
    def _score(self, sentences: list[list[int]]) -> list[Any]:
        batch = collate_sentences([{"input_ids": ids} for ids in sentences])
        outputs = self(**{name: value.to(self.device) for name, value in batch.items()})
        return list(map(as_array, outputs.to_tuple()))

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings

    @torch.no_grad()
    def _init_weights(self, module: Any) -> None:
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.3)
        else:
            super()._init_weights(module)
