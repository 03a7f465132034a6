"""Each path's speed against the bare encoder, and what it costs in accuracy."""

import os
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import torch
from corpora import as_a_user_has_them, read
from peer import Peer
from reporting import print_table
from restoration import RESTORATION
from timing import best_times
from transformers import AutoModel, AutoTokenizer

import zp_coref
from zp_coref.backends.comparing import MEASURES
from zp_coref.checkpoints.hub import quietly
from zp_coref.modeling.batching import group_by_length
from zp_coref.modeling.document import Document
from zp_coref.resolver import Resolver

ENCODER = "google-bert/bert-base-chinese"
PATHS = [("zh", "torch"), ("zh", "onnx fp32"), ("zh", "onnx int8")]
PATHS += [("zh-fast", "torch"), ("zh-fast", "onnx fp32"), ("zh-fast", "onnx int8")]
_BARE, _PEER = "bert-base-chinese alone, fp32", "fastcoref's F-coref, untrained"


def load_paths() -> dict[str, Resolver]:
    paths = {}
    for name, way in PATHS:
        backend, _, precision = way.partition(" ")
        with patch.dict(os.environ, ZP_COREF_PRECISION=precision):
            paths[f"{name}, {way}"] = nlp = zp_coref.load(name, device="cpu", backend=backend)
        nlp("小王来了。" * 50)  # the first call is slow
    return paths


def bare_encoder(texts: list[str], name: str = ENCODER) -> Callable[[], None]:
    """At its best: tokenized beforehand, and batched by length."""
    with quietly():
        encoder = AutoModel.from_pretrained(name, add_pooling_layer=False).eval()
    tokenizer = AutoTokenizer.from_pretrained(name)
    lengths = [len(ids) for ids in tokenizer(texts)["input_ids"]]
    batches = [
        tokenizer([texts[n] for n in group], padding=True, return_tensors="pt")
        for group in group_by_length(lengths, 1024)
    ]

    @torch.inference_mode()
    def run() -> None:
        for batch in batches:
            encoder(**batch)

    return run


def against_the_encoder() -> None:
    gold = read("zh-coref/test.jsonl") + read("zh-wide/test.jsonl")
    inputs, texts = as_a_user_has_them(gold), [document.text for document in gold]
    predicted: dict[str, list[Document]] = {}

    def predict(name: str, nlp: Resolver) -> None:
        predicted[name] = list(nlp.pipe(inputs))

    with Peer(ENCODER, texts) as peer:
        jobs = {_BARE: bare_encoder(texts), _PEER: peer.run}
        jobs |= {name: partial(predict, name, nlp) for name, nlp in load_paths().items()}
        seconds = best_times(jobs, rounds=1)
    scores = {name: zp_coref.score(gold, documents) for name, documents in predicted.items()}
    ratios = {name: seconds[_BARE] / seconds[name] for name in jobs}
    print_table(
        [
            "Path",
            "Characters a second",
            "Against the encoder",
            "CoNLL",
            "Detection",
            "Resolution",
            "Precision",
            "Recall",
        ],
        [
            [
                name,
                f"{sum(map(len, texts)) / seconds[name]:,.0f}",
                f"{ratios[name]:.2f}×",
                *(
                    f"{100 * scores[name][m]:.1f}" if name in scores else ""
                    for m in (*MEASURES, *RESTORATION)
                ),
            ]
            for name in jobs
        ],
    )


def korean_and_japanese() -> None:
    """Against all twelve layers of their encoder, and in one text of ten times the length."""
    rows = []
    for name, corpus in (("ko-doc", "ko-coref"), ("ja", "ja-coref")):
        texts = [document.text for document in read(f"{corpus}/train.jsonl")]
        whole, texts = "\n".join(texts), texts[:: len(texts) // 48]
        plain, fast = (zp_coref.load(name, device="cpu", backend=b) for b in ("torch", "onnx"))
        jobs = {
            "bare": bare_encoder(texts, plain.model.config.encoder_name),
            "torch": piping(plain, texts),
            "onnx": piping(fast, texts),
        }
        seconds = best_times(jobs, rounds=2)
        lengths = best_times({n: partial(fast, whole[:n]) for n in (3_000, 30_000)}, rounds=1)
        ratios = (seconds["bare"] / seconds["torch"], seconds["bare"] / seconds["onnx"])
        speed = f"{sum(map(len, texts)) / seconds['torch']:,.0f}"
        cells = (f"{ratio:.2f}×" for ratio in (*ratios, lengths[30_000] / lengths[3_000]))
        rows.append([f"`{name}`", speed, *cells])
    header = [
        "Characters a second, torch",
        "Against the encoder",
        "on onnx",
        "Ten times the length",
    ]
    print_table(["Model", *header], rows)


def piping(nlp: Resolver, texts: list[str]) -> Callable[[], object]:
    return lambda: list(nlp.pipe(texts))
