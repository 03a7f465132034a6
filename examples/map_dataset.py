"""Add a column of restored text to a corpus, with `Dataset.map`.

python examples/map_dataset.py zh-fast corpus.jsonl restored.jsonl

Each line of the corpus is a JSON object with a "text".
"""

import sys

from datasets import Dataset

import zp_coref

name, source, target = sys.argv[1:]
nlp = zp_coref.load(name)


def restore(texts: list[str]) -> dict[str, list[str]]:
    return {"restored": [document.restore().text for document in nlp.pipe(texts)]}


corpus = Dataset.from_json(source).map(
    restore,
    input_columns="text",
    batched=True,
    # No cache: `map` would hash the whole model to name it.
    new_fingerprint="restored",
    keep_in_memory=True,
    load_from_cache_file=False,
)
corpus.to_json(target, force_ascii=False)
print(corpus[0]["restored"])
