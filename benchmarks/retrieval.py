"""Whether restored chunks are found more often than plain ones, for questions that people wrote.

python benchmarks/retrieval.py [MODEL...]
"""

import sys
from functools import cache
from typing import Any

import bm25s
import numpy as np
import regex
import torch
from corpora import read
from reporting import print_table, share
from transformers import AutoModel, AutoTokenizer

import zp_coref
from zp_coref.checkpoints.hub import quietly
from zp_coref.modeling.batching import group_by_length
from zp_coref.modeling.resolved import ResolvedDocument

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIZES, OPENING = (80, 200), 15  # in characters
VARIANTS = {  # the options of `chunks`, and whether the passage's opening stands in front
    "Plain": (None, False),
    "Restored": ({}, False),
    "Opening words": (None, True),
    "Both": ({}, True),
    "`demonstratives`": ({"demonstratives": True}, False),
    "and `min_score=0`": ({"demonstratives": True, "min_score": 0.0}, False),
}
_vectors: dict[str, np.ndarray] = {}


def terms(text: str) -> list[str]:
    """Pairs of characters, as search engines index these scripts."""
    runs = regex.findall(r"\w+", text.lower())
    return [run[n : n + 2] for run in runs for n in range(max(len(run) - 1, 1))]


def bm25(questions: list[str], texts: list[str]) -> np.ndarray:
    index = bm25s.BM25()
    index.index(list(map(terms, texts)), show_progress=False)
    return np.stack([index.get_scores(terms(question)) for question in questions])


@cache
def embedder() -> tuple[torch.nn.Module, AutoTokenizer]:
    with quietly():
        return AutoModel.from_pretrained(EMBEDDER), AutoTokenizer.from_pretrained(EMBEDDER)


@torch.inference_mode()
def embed(texts: list[str]) -> np.ndarray:
    """As sentence-transformers does for this model: the mean over 128 tokens at most."""
    (model, tokenizer), new = embedder(), sorted(set(texts) - _vectors.keys())
    for group in group_by_length(list(map(len, new)), 2048):
        own = [new[n] for n in group]
        batch = tokenizer(own, padding=True, truncation=True, max_length=128, return_tensors="pt")
        sums = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        _vectors.update(zip(own, torch.nn.functional.normalize(sums).numpy(), strict=True))
    return np.stack([_vectors[text] for text in texts])


def minilm(questions: list[str], texts: list[str]) -> np.ndarray:
    return embed(questions) @ embed(texts).T


def indexed(
    passage: ResolvedDocument,
    size: int,
    options: dict[str, Any] | None,
    has_opening: bool,
) -> list[str]:
    opening = f"{passage.text[:OPENING]} " if has_opening else ""
    return [
        opening * bool(chunk.start) + (chunk.restored.source if options is None else chunk.text)
        for chunk in passage.chunks(size, **options or {})
    ]


def rows(model: str) -> list[list[object]]:
    language = model.partition("-")[0]
    passages = list(zp_coref.load(model, backend="onnx").pipe(read(f"retrieval/{language}.jsonl")))
    asked = [(n, q) for n, passage in enumerate(passages) for q in passage.extra["questions"]]
    owners, questions = np.array([n for n, _ in asked]), [q["question"] for _, q in asked]
    table = []
    for size in SIZES:
        chunks = [
            (n, chunk) for n, passage in enumerate(passages) for chunk in passage.chunks(size)
        ]
        holds = np.array(
            [[n == m and c.start <= q["answer_start"] < c.end for m, c in chunks] for n, q in asked]
        )
        named = sum(bool(chunk.restored.edits) for _, chunk in chunks)
        print(f"{model}, {size}: {named} of {len(chunks):,} chunks gain a name")
        variants = [
            [text for passage in passages for text in indexed(passage, size, *options)]
            for options in VARIANTS.values()
        ]
        for name, search in (("BM25", bm25), ("MiniLM", minilm)):
            ranks = []
            for texts in variants:
                scores = search(questions, texts)
                ranks.append(
                    np.take_along_axis(holds, np.argsort(-scores, kind="stable"), 1).argmax(1)
                )
            for top in (1, 5):
                plain, *others = (np.bincount(owners, rank < top) for rank in ranks)
                gains = [
                    share([*zip(hits - plain, np.bincount(owners), strict=True)]) for hits in others
                ]
                label = f"`{model}`, {size}, {name}, top {top}"
                table.append([label, f"{100 * plain.sum() / len(asked):.1f}", *gains])
    print(f"{language}: {len(asked):,} questions on {len(passages)} passages")
    return table


if __name__ == "__main__":
    found = [row for model in sys.argv[1:] or ("zh", "ja") for row in rows(model)]
    print_table(["Model, size, search", *VARIANTS], found)
