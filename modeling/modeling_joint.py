"""The joint zero-pronoun and coreference model of Chen et al. (2021)."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from .antecedent_scorer import AntecedentScorer, Links, expected_antecedent
from .batching import IGNORE, group_by_length
from .calibration import Decoded
from .configuration_joint import JointCorefConfig
from .decoding import decode_batch
from .document import ROLES, Document
from .encoder_layers import find_layers, run_upper
from .gap_encoders import GAP_ENCODERS
from .layers import Scorer, pick
from .losses import Gold
from .low_rank import add_low_rank, merge_low_rank
from .modeling_base import ZeroPronounModel
from .pair_features import PairFeatures
from .processing_joint import Feature, JointProcessor
from .pruning import prune, score_columns
from .unit_scorer import UnitScorer, possible_units

# Tokens in one call of the encoder or the unit scorer. It bounds memory and changes no result.
_CPU_TOKENS, _GPU_TOKENS = 1024, 16384


@dataclass
class JointCorefOutput(ModelOutput):
    """Each document's kept units in text order, padded with -100 along `n_units`."""

    loss: Tensor | None = None  # summed over units, averaged over documents
    units: Tensor | None = None  # [batch, n_units, 3]: first position, width, slot
    unit_scores: Tensor | None = None  # [batch, n_units]
    candidates: Tensor | None = None  # [batch, n_units, max_antecedents], -1 for none
    link_scores: Tensor | None = None  # [batch, n_units, 1 + max_antecedents], the dummy first
    role_logits: Tensor | None = None  # [batch, n_units, n_roles]
    form_logits: Tensor | None = None  # [batch, n_units, n_forms]


class JointCorefModel(ZeroPronounModel):
    """Finds mentions and zeros, links them, and names each zero's role and pronoun."""

    config_class = JointCorefConfig
    config: JointCorefConfig
    base_model_prefix = "joint"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    stand_in: Callable[[Tensor, Tensor], Tensor] | None = None

    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config, trust_remote_code=False)
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None
        self.add_low_rank(config.low_rank)
        self.gap_encoder = GAP_ENCODERS[config.gap_encoder](config)
        self.unit_scorer = UnitScorer(config)
        self.antecedent_scorer = AntecedentScorer(config)
        size = config.unit_size or config.span_size
        n_classes = len(ROLES) + max(len(config.forms), 1)
        self.pronoun_scorer = Scorer([size, size], config.token_size, config.dropout, n_classes)
        self._processor: JointProcessor | None = None
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,  # [batch, n_segments, length]
        attention_mask: Tensor,
        position_features: Tensor,  # [batch, n_positions, len(Feature)]
        labels: Tensor | None = None,  # [batch, n_gold, len(Label)]
        lower_states: list[Tensor] | None = None,  # for each real segment, [length, hidden]
    ) -> JointCorefOutput:
        # From here on, the positions of all documents lie end to end, without padding.
        features = position_features[position_features[..., Feature.TOKEN_ID] != IGNORE]
        possible = possible_units(features, self.config)  # [n_positions, slots + max_width]
        gold = None if labels is None else Gold(labels, features, self.config)

        tokens, gaps, scores = self.score_units(input_ids, attention_mask, possible, lower_states)
        ranking = scores
        if gold is not None and self.training and self.config.keep_gold_units:
            ranking = scores + 1e3 * gold.is_unit
        units = prune(ranking, possible, features, self.config)  # [n_units, 3]
        unit_scores = scores[score_columns(units, self.config.slots_per_gap)]
        vectors = self.unit_scorer.represent(tokens, gaps, units)  # Eq. 4, 5
        pairs = PairFeatures(units, features, self.config.max_span_width)
        links = self.antecedent_scorer(vectors, unit_scores, pairs)  # Eq. 1, 2
        roles, forms = self._name_pronouns(links)

        loss = None
        if gold is not None:  # Eq. 11
            loss = self.config.detection_weight * gold.detection_loss(scores, possible)
            loss = loss + gold.clustering_loss(units, links)
            loss = loss + self.config.pronoun_weight * gold.pronoun_loss(units, roles, forms)
            loss = loss / len(input_ids)
        columns = (units, unit_scores, links.candidates, links.scores, roles, forms)
        return JointCorefOutput(loss, *_by_document(columns, features, len(input_ids)))

    def score_units(
        self,
        input_ids: Tensor,
        mask: Tensor,
        possible: Tensor,
        lower_states: list[Tensor] | None = None,
    ) -> list[Tensor]:
        """Tokens, gaps and unit scores for every position, from groups of similar segments."""
        is_real = mask.any(-1)
        input_ids, mask = input_ids[is_real], mask[is_real]  # [n_segments, length]
        lengths = mask.sum(1).cpu()
        sizes = lengths // 2 if self.config.gap_encoder == "embedded" else lengths - 1
        firsts = sizes.cumsum(0) - sizes
        limits = (_GPU_TOKENS, 1.0) if mask.is_cuda else (_CPU_TOKENS, 0.15)
        tables: list[Tensor] = []
        for group in group_by_length(lengths.tolist(), *limits):
            ids, seen = input_ids[group, : lengths[group[0]]], mask[group, : lengths[group[0]]]
            if lower_states is None:
                hidden = self.encode(ids, seen)
            else:
                states = pad_sequence([lower_states[n] for n in group], batch_first=True)
                frozen = self.config.frozen_layers
                hidden = run_upper(self.encoder, frozen, ids, seen, states.to(self.dtype))
            row, step = (torch.arange(int(sizes[group[0]])) < sizes[group, None]).nonzero().T
            tokens, gaps = (
                pick(rows.flatten(0, 1), (row * rows.shape[1] + step).to(rows.device))
                for rows in self.gap_encoder(hidden, seen.bool())  # Eq. 6, 7
            )
            places = (firsts[group][row] + step).to(mask.device)
            scores = self.unit_scorer(tokens, gaps, possible[places])  # Eq. 3, 8 to 10
            parts = (tokens, gaps, scores)
            tables = tables or [part.new_empty(len(possible), part.shape[1]) for part in parts]
            for table, part in zip(tables, parts, strict=True):
                table.index_copy_(0, places, part)
        return tables

    def encode(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        """[n_segments, length, hidden]."""
        if self.stand_in is not None and not self.training:
            return self.stand_in(input_ids, mask)
        hidden: Tensor = self.encoder(input_ids=input_ids, attention_mask=mask).last_hidden_state
        return hidden

    def encoding_with(self, stand_in: Callable[[Tensor, Tensor], Tensor]) -> JointCorefModel:
        """The same model, sharing its weights, that predicts with `stand_in` for its encoder."""
        twin = copy.copy(self)
        twin.stand_in = stand_in
        return twin

    def _name_pronouns(self, links: Links) -> tuple[Tensor, Tensor]:
        logits = self.pronoun_scorer(torch.cat([links.vectors, expected_antecedent(links)], dim=1))
        return logits[:, : len(ROLES)], logits[:, len(ROLES) :]

    @property
    def processor(self) -> JointProcessor:
        if self._processor is None or self._processor.tokenizer is not self.tokenizer:
            self._processor = JointProcessor(self.tokenizer, self.config)
        return self._processor

    @torch.inference_mode()
    def decode(self, documents: Sequence[Document]) -> list[Decoded]:
        examples = [self.processor.encode(document) for document in documents]
        decoded: dict[int, Decoded] = {}
        sizes = [len(example.features) for example in examples]
        for group in group_by_length(sizes, _GPU_TOKENS, max_padding=0.7):
            batch = [examples[n] for n in group]
            inputs = {name: value.to(self.device) for name, value in self.processor(batch).items()}
            outputs = self(**inputs).to_tuple()
            decoded.update(zip(group, decode_batch(batch, outputs, self.config), strict=True))
        return [decoded[n] for n in range(len(examples))]

    def add_low_rank(self, rank: int) -> None:
        """Give every linear map above the frozen layers an update of this rank."""
        if rank:
            add_low_rank(find_layers(self.encoder)[1][self.config.frozen_layers :], rank)
        self.config.low_rank = rank

    def merge_low_rank(self) -> None:
        """Fold the low-rank updates into the encoder, which leaves an ordinary model."""
        merge_low_rank(self.encoder)
        self.config.low_rank = 0

    @torch.no_grad()
    def _init_weights(self, module: Any) -> None:
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.5 if module.embedding_dim > 1 else 0.02)
        else:
            super()._init_weights(module)


def _by_document(columns: tuple[Tensor, ...], features: Tensor, n_documents: int) -> list[Tensor]:
    """Split the batch's units into padded rows, with indices counted within each document."""
    units, unit_scores, candidates, *rest = (column.detach() for column in columns)
    documents = features[:, Feature.DOCUMENT].contiguous()
    owners = documents[units[:, 0]]
    units = torch.cat(
        [units[:, :1] - torch.searchsorted(documents, owners)[:, None], units[:, 1:]], 1
    )
    firsts = torch.searchsorted(owners, owners)
    candidates = (candidates - firsts[:, None]).clamp(min=-1)
    places = (owners, torch.arange(len(owners), device=owners.device) - firsts)
    shape = (n_documents, int(owners.bincount(minlength=1).max()))
    return [
        column.new_full((*shape, *column.shape[1:]), IGNORE).index_put_(places, column)
        for column in (units, unit_scores, candidates, *rest)
    ]
