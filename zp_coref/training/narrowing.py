"""Makes a narrow student from its teacher's own weights, so that it starts far along.

The student's states are the teacher's along their main directions. Each of its layers stands for a
run of the teacher's, and takes their weightiest heads and neurons. Least squares then fits each
matrix in turn, which makes up for some of what was left out.
"""

from __future__ import annotations

import copy
import random
from collections import defaultdict
from contextlib import ExitStack
from typing import Any

import numpy as np
import regex
import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, scaled_dot_product_attention

from ..checkpoints.trimming import with_pieces
from ..modeling.document import Document, InputError
from ..modeling.modeling_joint import JointCorefModel
from .recipe import Shape

_SAMPLE_TOKENS = 10_000
_SPELLING = regex.compile(r"▁?.?|##[ -~]")  # these stay, so that unseen words can be read
_RECORDED = {"attention.output.dense": "context", "intermediate": "middle", "": "input"}


@torch.no_grad()
def narrowed(
    teacher: JointCorefModel, shape: Shape, documents: list[Document], settings: dict[str, Any]
) -> JointCorefModel:
    """It has the teacher's head, and those pieces of its vocabulary that the documents use."""
    segments = [s for d in documents for s in teacher.processor.encode(d).segments]
    used = {piece for segment in segments for piece in segment}
    used |= {*teacher.tokenizer.all_special_ids, *teacher.config.ending_ids}
    kept = sorted(
        number
        for piece, number in teacher.tokenizer.get_vocab().items()
        if number in used or (_SPELLING.fullmatch(piece) and piece not in teacher.config.fold_from)
    )
    student = JointCorefModel(_config(teacher.config, shape, kept, settings)).eval()
    student.tokenizer = with_pieces(teacher.tokenizer, kept)
    own = student.state_dict()
    head = {
        name: weight
        for name, weight in teacher.state_dict().items()
        if not name.startswith("encoder.") and weight.shape == own[name].shape
    }
    student.load_state_dict(head, strict=False)

    random.Random(0).shuffle(segments)
    sample = segments[: 1 + np.searchsorted(np.cumsum(list(map(len, segments))), _SAMPLE_TOKENS)]
    fitter = _Fitter(teacher.encoder, sample, shape.hidden_size)
    fitter.embed(student.encoder.embeddings, kept)
    runs = np.array_split(range(len(fitter.layers)), shape.layers)
    for layer, run in zip(student.encoder.encoder.layer, runs, strict=True):
        fitter.attend(layer.attention, run.tolist())
        fitter.feed_forward(layer, run.tolist())
    fitter.connect(student.gap_encoder, teacher.gap_encoder)
    return student


def _config(teacher: Any, shape: Shape, kept: list[int], settings: dict[str, Any]) -> Any:
    config, wide = copy.deepcopy(teacher), teacher.encoder_config
    if wide.model_type not in ("bert", "xlm-roberta") or not (
        config.head_size and config.gap_encoder in ("gap_masked", "endings")
    ):
        raise InputError(
            "distillation.shape needs a teacher over BERT or XLM-R, with a head_size, and the "
            "gap_masked or endings gap encoder. Give the student an `encoder` instead."
        )
    n_heads, rest = divmod(shape.hidden_size, wide.hidden_size // wide.num_attention_heads)
    sizes = {
        "num_hidden_layers": shape.layers,
        "hidden_size": shape.hidden_size,
        "intermediate_size": shape.ffn_size,
    }
    if rest or any(size > getattr(wide, name) for name, size in sizes.items()):
        raise InputError(
            "distillation.shape may be no larger than the teacher, and its hidden_size must be a "
            f"multiple of {wide.hidden_size // wide.num_attention_heads}."
        )
    config.encoder_config.update(sizes | {"num_attention_heads": n_heads, "vocab_size": len(kept)})
    config.update(dict.fromkeys(("encoder_name", "encoder_revision", "kept_pieces", "calibration")))
    config.update({"frozen_layers": 0, "low_rank": 0, "evidence_weights": {}, "card": {}})
    config.update({"ending_ids": np.searchsorted(kept, config.ending_ids).tolist()} | settings)
    return config


class _Fitter:
    """Runs a sample through the student while it is built. Tables are [n_tokens, size]."""

    def __init__(self, encoder: Any, sample: list[list[int]], size: int) -> None:
        self.encoder, self.layers, self.sample = encoder, encoder.encoder.layer, sample
        found = defaultdict[tuple[str, int], list[Tensor]](list)
        with ExitStack() as hooks:
            for number, layer in enumerate(self.layers):
                for path, name in _RECORDED.items():
                    hook = layer.get_submodule(path).register_forward_pre_hook(
                        lambda _, inputs, rows=found[name, number]: rows.append(inputs[0][0].cpu())
                    )
                    hooks.enter_context(hook)
            for ids in sample:
                output = encoder(input_ids=torch.tensor([ids], device=encoder.device))
                found["input", len(self.layers)].append(output.last_hidden_state[0].cpu())
        encoder.cpu()
        self.wide = {key: torch.cat(found.pop(key)) for key in list(found)}
        inputs = (_standard(self.wide["input", n]) for n in range(len(self.layers) + 1))
        spread = torch.stack([table.T @ table for table in inputs]).sum(0)
        self.basis = torch.linalg.eigh(spread)[1][:, -size:]  # [wide, narrow]
        self.states = torch.empty(0)

    def embed(self, embeddings: Any, kept: list[int]) -> None:
        wide, ids = self.encoder.embeddings, [piece for ids in self.sample for piece in ids]
        basis = wide.LayerNorm.weight[:, None] * self.basis
        words, places = wide.word_embeddings.weight, wide.position_embeddings.weight
        embeddings.word_embeddings.weight.copy_((words[kept] - words[ids].mean(0)) @ basis)
        embeddings.position_embeddings.weight.copy_((places - places.mean(0)) @ basis)
        embeddings.token_type_embeddings.weight.zero_()
        own = (torch.as_tensor(np.searchsorted(kept, ids))[None] for ids in self.sample)
        self.states = torch.cat([embeddings(input_ids=ids)[0] for ids in own])

    def attend(self, attention: Any, run: list[int]) -> None:
        size, count = attention.self.attention_head_size, attention.self.num_attention_heads
        weights = {}
        for n in run:
            context = self.wide["context", n] - self.wide["context", n].mean(0)
            output = self.layers[n].attention.output.dense.weight.T @ self.basis
            for first in range(0, len(output), size):
                part = slice(first, first + size)
                weights[n, first] = float((context[:, part] @ output[part]).norm())
        heads, parts = sorted(weights, key=weights.__getitem__)[-count:], []
        for name in ("query", "key", "value"):
            wide = {n: getattr(self.layers[n].attention.self, name) for n in run}
            wanted = [wide[n](self.wide["input", n])[:, first : first + size] for n, first in heads]
            _set(own := getattr(attention.self, name), _solve(self.states, torch.cat(wanted, 1)))
            rows = own(self.states).unflatten(1, (count, size)).transpose(0, 1)
            parts.append(rows.split(list(map(len, self.sample)), dim=1))
        context = torch.cat(list(map(scaled_dot_product_attention, *parts)), dim=1)
        self._add(attention.output, context.transpose(0, 1).flatten(1), ("middle", run[-1]))

    def feed_forward(self, layer: Any, run: list[int]) -> None:
        layers = [self.layers[n] for n in run]
        wanted = [self.layers[n].intermediate.dense(self.wide["middle", n]) for n in run]
        weights = [
            wide.intermediate.intermediate_act_fn(table).std(0)
            * (wide.output.dense.weight.T @ self.basis).norm(dim=1)
            for wide, table in zip(layers, wanted, strict=True)
        ]
        neurons = torch.cat(weights).topk(layer.intermediate.dense.out_features).indices
        _set(layer.intermediate.dense, _solve(self.states, torch.cat(wanted, 1)[:, neurons]))
        self._add(layer.output, layer.intermediate(self.states), ("input", run[-1] + 1))

    def connect(self, own: Any, wide: Any) -> None:
        """The head's first maps read the teacher's last states, as well as the student has them."""
        widening = _solve(self.states, self.wide["input", len(self.layers)])
        for name in ("project", "gap"):
            target, source = getattr(own, name), getattr(wide, name)
            parts = [p.cpu() @ widening.T for p in source.weight.split(widening.shape[1], dim=1)]
            target.weight.copy_(torch.cat([part[:, :-1] for part in parts], dim=1))
            target.bias.copy_(source.bias.cpu() + sum(part[:, -1] for part in parts))

    def _add(self, output: Any, inputs: Tensor, goal: tuple[str, int]) -> None:
        """Fit what is added to the states. A norm follows, so the goal's scale is free."""
        both = (_standard(self.wide[goal] @ self.basis), self.states)
        maps = [_solve(inputs, table) for table in both]
        wanted, had = (t - inputs @ m[:-1] - m[-1] for t, m in zip(both, maps, strict=True))
        scale = ((wanted * had).sum() / had.square().sum().clamp(min=1e-6)).clamp(min=0.3)
        _set(output.dense, maps[0] / scale - maps[1])
        self.states = output(inputs, self.states)


def _standard(table: Tensor) -> Tensor:
    return layer_norm(table - table.mean(0), table.shape[1:])


def _solve(inputs: Tensor, wanted: Tensor) -> Tensor:
    """Ridge regression: [n_inputs + 1, n_wanted], with the bias last."""
    centred = inputs - inputs.mean(0)
    gram = (centred.T @ centred).double()
    gram.diagonal().add_(3e-3 * gram.diagonal().mean() + 1e-6)
    weights = torch.linalg.solve(gram, (centred.T @ wanted).double()).float()
    return torch.cat([weights, (wanted.mean(0) - inputs.mean(0) @ weights)[None]])


def _set(linear: nn.Linear, solved: Tensor) -> None:
    linear.weight.copy_(solved[:-1].T)
    linear.bias.copy_(solved[-1])
