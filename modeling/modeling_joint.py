"""The joint zero-pronoun and coreference model of Chen et al. (2021)."""

from __future__ import annotations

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
from .collating import CollatingProcessor
from .configuration_joint import JointCorefConfig
from .document import ROLES
from .encoder_layers import find_layers, run_upper
from .gap_encoders import GAP_ENCODERS
from .layers import Scorer, as_array, pick
from .losses import Gold
from .low_rank import add_low_rank, merge_low_rank
from .modeling_base import ZeroPronounModel
from .pair_features import PairFeatures
from .predicting import JointPredictor
from .processing_joint import Feature
from .pruning import prune
from .torch_backend import TorchBackend
from .unit_scorer import UnitScorer
from .units import UnitTable, describe_units, possible_units, score_columns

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

    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config, trust_remote_code=False)
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None
        self.add_low_rank(config.low_rank)
        self.gap_encoder = GAP_ENCODERS[config.gap_encoder](config)
        self.unit_scorer = UnitScorer(config)
        self.unit_tap = nn.Identity()  # for hooks: a whole batch's vectors and unit scores
        self.antecedent_scorer = AntecedentScorer(config)
        size = config.unit_size or config.span_size
        n_classes = len(ROLES) + max(len(config.forms), 1)
        self.pronoun_scorer = Scorer([size, size], config.token_size, config.dropout, n_classes)
        self._processor: CollatingProcessor | None = None
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,  # [batch, n_segments, length]
        attention_mask: Tensor | None = None,
        position_features: Tensor | None = None,  # [batch, n_positions, len(Feature)]
        labels: Tensor | None = None,  # [batch, n_gold, len(Label)]
        lower_states: list[Tensor] | None = None,  # for each real segment, [length, hidden]
        token_type_ids: Tensor | None = None,  # tokenizers give them, and they are not used
    ) -> JointCorefOutput:
        """Takes a batch from `processor`, or a tokenizer's own, which lacks sentences and turns."""
        if attention_mask is None:
            attention_mask = (input_ids != self.tokenizer.pad_token_id).long()
        if position_features is None:
            rows = zip(input_ids, attention_mask.bool(), strict=True)
            batch = self.processor([self.processor.of_ids(i[m].tolist()[1:-1]) for i, m in rows])
            return self.forward(**{name: table.to(self.device) for name, table in batch.items()})
        if labels is not None and self.training:
            self.note_training()
        # From here on, the positions of all documents lie end to end, without padding.
        features = position_features[position_features[..., Feature.TOKEN_ID] != IGNORE]
        facts = as_array(features)
        reach = possible_units(facts, self.config)  # [n_positions, slots + max_width]
        possible = torch.as_tensor(reach, device=features.device)
        gold = None if labels is None else Gold(labels, features, self.config)

        tokens, gaps, scores = self.score_units(input_ids, attention_mask, possible, lower_states)
        self.unit_tap((tokens, gaps, scores, possible))
        ranking = scores
        if gold is not None and self.training and self.config.keep_gold_units:
            ranking = scores + 1e3 * gold.is_unit
        kept = prune(as_array(ranking), reach, facts, self.config)  # [n_units, 3]
        table = UnitTable(*map(features.new_tensor, describe_units(kept, facts, self.config)))
        units = table.units
        unit_scores = scores[score_columns(units, self.config.slots_per_gap)]
        links, roles, forms = self.score_links(tokens, gaps, unit_scores, table)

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
                hidden = self.encoder(input_ids=ids, attention_mask=seen).last_hidden_state
            else:
                states = pad_sequence([lower_states[n] for n in group], batch_first=True)
                frozen = self.config.frozen_layers
                hidden = run_upper(self.encoder, frozen, ids, seen, states.to(self.dtype))
            row, step = (torch.arange(int(sizes[group[0]])) < sizes[group, None]).nonzero().T
            tokens, gaps = (
                pick(rows.flatten(0, 1), (row * rows.shape[1] + step).to(rows.device))
                for rows in self.gap_encoder(hidden, seen.bool(), ids)  # Eq. 6, 7
            )
            places = (firsts[group][row] + step).to(mask.device)
            scores = self.unit_scorer(tokens, gaps, possible[places])  # Eq. 3, 8 to 10
            parts = (tokens, gaps, scores)
            tables = tables or [part.new_empty(len(possible), part.shape[1]) for part in parts]
            for table, part in zip(tables, parts, strict=True):
                table.index_copy_(0, places, part)
        return tables

    def score_links(
        self, tokens: Tensor, gaps: Tensor, unit_scores: Tensor, table: UnitTable
    ) -> tuple[Links, Tensor, Tensor]:
        """Each kept unit's candidates, and its logits for a role and for a pronoun."""
        vectors = self.unit_scorer.represent(tokens, gaps, table.units)  # Eq. 4, 5
        links = self.antecedent_scorer(vectors, unit_scores, PairFeatures(table))  # Eq. 1, 2
        logits = self.pronoun_scorer(torch.cat([links.vectors, expected_antecedent(links)], dim=1))
        return links, logits[:, : len(ROLES)], logits[:, len(ROLES) :]

    @property
    def processor(self) -> CollatingProcessor:
        if self._processor is None or self._processor.tokenizer is not self.tokenizer:
            self._processor = CollatingProcessor(self.tokenizer, self.config)
        return self._processor

    def _make_predictor(self) -> JointPredictor:
        return JointPredictor(self.config, self.processor, TorchBackend(self))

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
