"""Token and gap vectors from the encoder's output: Eq. 6 and 7, and the rest of Table 4.

Each encoder takes `hidden` [n_segments, length, hidden], its mask and its token ids, and returns
tokens and gaps, both [n_segments, n_positions, dim]. Gap i lies before token i.
An ONNX graph is given no padding.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.compiler import is_exporting

from .configuration_joint import JointCorefConfig
from .layers import masked_softmax


class AttentionLayer(nn.Module):
    """A Transformer layer in which every row asks and only the first rows answer (Eq. 7)."""

    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__()
        size = config.token_size
        self.n_heads = config.gap_heads
        self.query = nn.Linear(size, size)
        self.key = nn.Linear(size, size)
        self.value = nn.Linear(size, size)
        self.output = nn.Linear(size, size)
        self.attention_norm = nn.LayerNorm(size)
        self.feed_forward = nn.Sequential(
            nn.Linear(size, config.gap_ffn_size), nn.GELU(), nn.Linear(config.gap_ffn_size, size)
        )
        self.output_norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(config.dropout / 2)

    def forward(self, rows: Tensor, key_mask: Tensor) -> Tensor:
        keys = rows[:, : key_mask.shape[1]]
        attended = nn.functional.scaled_dot_product_attention(
            self._heads(self.query(rows)),
            self._heads(self.key(keys)),
            self._heads(self.value(keys)),
            attn_mask=None if is_exporting() else key_mask[:, None, None],
        )  # [n_segments, n_heads, n_rows, dim / n_heads]
        attended = self.output(attended.transpose(1, 2).flatten(2))
        rows = self.attention_norm(rows + self.dropout(attended))
        rows = self.output_norm(rows + self.dropout(self.feed_forward(rows)))
        return rows

    def _heads(self, rows: Tensor) -> Tensor:
        return rows.unflatten(-1, (self.n_heads, -1)).transpose(1, 2)


class GapEncoder(nn.Module):
    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__()
        hidden_size = config.encoder_config.hidden_size
        self.project = nn.Linear(hidden_size, config.head_size) if config.head_size else None

    def reduce(self, hidden: Tensor) -> Tensor:
        reduced: Tensor = hidden if self.project is None else self.project(hidden)
        return reduced


def _neighbours(rows: Tensor) -> Tensor:
    """[e(i-1); e(i)] for each gap, from [CLS] on the first's left to [SEP] on the last's right."""
    return torch.cat([rows[:, :-1], rows[:, 1:]], dim=-1)


class GapMaskedEncoder(GapEncoder):
    """Tokens and gaps attend to tokens only, so they share a space and gaps disturb nothing."""

    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__(config)
        self.gap = nn.Linear(2 * config.encoder_config.hidden_size, config.token_size)
        self.layers = nn.ModuleList(AttentionLayer(config) for _ in range(config.gap_layers))

    def forward(self, hidden: Tensor, mask: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        return self.attend(self.reduce(hidden), self.gap(_neighbours(hidden)), mask)  # Eq. 6

    def attend(self, tokens: Tensor, gaps: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        rows = torch.cat([tokens, gaps], dim=1)
        for layer in self.layers:
            rows = layer(rows, mask)
        return rows[:, 1 : mask.shape[1]], rows[:, mask.shape[1] :]


class EndingsGapEncoder(GapMaskedEncoder):
    """Each gap also sees the rest of its sentence, and its last tokens.

    Korean and Japanese say who acts at the end of a clause, and the zero stands at its start.
    """

    n_last, n_pools = 3, 4

    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__(config)
        size, self.ending_ids = config.token_size, config.ending_ids
        self.last = nn.Linear(self.n_last * size, size)
        self.pool_scores = nn.Linear(size, self.n_pools)
        self.pool_values = nn.Linear(size, self.n_pools * size // 2)
        self.pooled = nn.Linear(self.n_pools * size // 2, size)

    def forward(self, hidden: Tensor, mask: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        tokens, steps = self.reduce(hidden), torch.arange(ids.shape[1], device=ids.device)
        is_ending = (ids[..., None] == ids.new_tensor(self.ending_ids)).any(-1)
        is_ahead = steps[1:, None] <= steps  # [n_positions, length]
        # [n_segments, n_positions]. Every segment closes with [SEP], which is an ending.
        ends = torch.where(is_ahead & is_ending[:, None], steps, steps[-1]).amin(-1)
        last = (ends[..., None] - steps.new_tensor(range(self.n_last))).clamp(min=0).flatten(1)
        closing = tokens.gather(1, last[..., None].expand(-1, -1, tokens.shape[2]))
        closing = closing.unflatten(1, (-1, self.n_last)).flatten(2)

        is_rest = (is_ahead & (steps <= ends[..., None]))[:, None]
        shares = masked_softmax(self.pool_scores(tokens).transpose(1, 2)[:, :, None], is_rest)
        values = self.pool_values(tokens).relu().unflatten(2, (self.n_pools, -1)).transpose(1, 2)
        rest = (shares.to(values.dtype) @ values).transpose(1, 2).flatten(2)
        gaps = self.gap(_neighbours(hidden)) + self.last(closing) + self.pooled(rest)
        return self.attend(tokens, gaps, mask)


class EmbeddedGapEncoder(GapEncoder):
    """The encoder read [CLS] gap token gap ... token gap [SEP], with [MASK] for each gap."""

    def forward(self, hidden: Tensor, mask: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        rows = self.reduce(hidden)
        return rows[:, 2::2], rows[:, 1:-1:2]


class FeedForwardGapEncoder(GapEncoder):
    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__(config)
        self.gap = nn.Linear(2 * config.encoder_config.hidden_size, config.token_size)

    def forward(self, hidden: Tensor, mask: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        return self.reduce(hidden)[:, 1:], torch.tanh(self.gap(_neighbours(hidden)))


class LstmGapEncoder(GapEncoder):
    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__(config)
        size = config.token_size
        self.lstm = nn.LSTM(size, size // 2, config.gap_layers, bidirectional=True)
        self.gap = nn.Linear(4 * (size // 2), size)

    def forward(self, hidden: Tensor, mask: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        tokens = self.reduce(hidden)
        if is_exporting():
            states = self.lstm(tokens.transpose(0, 1))[0].transpose(0, 1)
            return tokens[:, 1:], self.gap(_neighbours(states))
        packed = nn.utils.rnn.pack_padded_sequence(
            tokens, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        states, _ = nn.utils.rnn.pad_packed_sequence(
            self.lstm(packed)[0], batch_first=True, total_length=mask.shape[1]
        )
        return tokens[:, 1:], self.gap(_neighbours(states))


class SelfAttentionGapEncoder(GapEncoder):
    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__(config)
        self.layers = nn.ModuleList(AttentionLayer(config) for _ in range(config.gap_layers))
        self.gap = nn.Linear(2 * config.token_size, config.token_size)

    def forward(self, hidden: Tensor, mask: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        tokens = states = self.reduce(hidden)
        for layer in self.layers:
            states = layer(states, mask)
        return tokens[:, 1:], self.gap(_neighbours(states))


GAP_ENCODERS: dict[str, type[GapEncoder]] = {
    "gap_masked": GapMaskedEncoder,
    "embedded": EmbeddedGapEncoder,
    "ffnn": FeedForwardGapEncoder,
    "lstm": LstmGapEncoder,
    "self_attention": SelfAttentionGapEncoder,
    "endings": EndingsGapEncoder,
}
