"""The other end of peer.py: F-coref's published sizes over a given encoder, with a random head."""

import json
import logging
import sys
import tempfile

import datasets
import spacy
from fastcoref import FCoref
from transformers import AutoConfig, AutoModel, AutoTokenizer

HEAD = {
    "max_segment_len": 512,
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
}


def main() -> None:
    logging.disable(logging.WARNING)
    datasets.disable_progress_bars()
    encoder, texts = json.loads(input())
    with tempfile.TemporaryDirectory() as folder:
        config = AutoConfig.from_pretrained(encoder)
        config.coref_head = HEAD
        AutoModel.from_pretrained(encoder, config=config).save_pretrained(folder)
        AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
        # spaCy's blank Chinese makes a word of each character.
        model = FCoref(folder, device="cpu", nlp=spacy.blank("zh"), enable_progress_bar=False)
    print("ready", flush=True)
    for _ in sys.stdin:
        results = model.predict(texts, max_tokens_in_batch=1024)
        print(sum(len(result.get_clusters()) for result in results), flush=True)


if __name__ == "__main__":
    main()
