"""What `zh` costs beyond its encoder, as a share of the full 12-layer encoder in fp32."""

import sys
import time
from typing import Any

import torch
from timing import machine
from transformers import AutoModel

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.hub import quietly


@torch.inference_mode()
def main(name: str = "zh") -> None:
    texts = [d.text for d in zp_coref.read_documents(data_folder() / "zh-coref/test.jsonl")]
    nlp = zp_coref.load(name, device="cpu")
    with quietly():
        full = AutoModel.from_pretrained(nlp.model.config.encoder_name).eval()
    for text in texts:  # the first sight of each character costs extra
        nlp.model.processor.encode(zp_coref.Document(text))
    nlp(texts[0])

    calls: list[dict[str, Any]] = []
    marks: list[float] = []

    def before(module: Any, args: Any, kwargs: Any) -> None:
        calls.append(kwargs)
        marks.append(-time.perf_counter())

    nlp.model.encoder.register_forward_pre_hook(before, with_kwargs=True)
    nlp.model.encoder.register_forward_hook(lambda *_: marks.append(time.perf_counter()))
    total = baseline = 0.0
    for first in range(0, len(texts), 6):  # in turns, so that drift hits both alike
        start = time.perf_counter()
        list(nlp.pipe(texts[first : first + 6]))
        middle = time.perf_counter()
        while calls:  # the very same batches
            full(**calls.pop())
        total += middle - start
        baseline += time.perf_counter() - middle

    characters = sum(map(len, texts))
    print(machine())
    print(f"Full encoder alone: {characters / baseline:.0f} characters a second")
    print(f"{name}, text to records: {characters / total:.0f} characters a second")
    print(f"Everything but its encoder: {(total - sum(marks)) / baseline:.1%} of the full encoder")


if __name__ == "__main__":
    main(*sys.argv[1:])
