"""Benchmark models on your own labelled file, through the `evaluate` module.

python examples/compare_models.py gold.jsonl zh zh-fast
"""

import sys

import zp_coref

gold_file, *names = sys.argv[1:]
gold = list(zp_coref.read_documents(gold_file))
references = [document.to_dict() for document in gold]
metric = zp_coref.load_metric()  # evaluate.load("zp_coref"), from any directory

for name in names:
    inputs = (zp_coref.Document(d.text, d.id, d.turns) for d in gold)
    predictions = [document.to_dict() for document in zp_coref.load(name).pipe(inputs)]
    scores = metric.compute(predictions=predictions, references=references)
    shown = ("conll_f1", "zp_detection_f1", "zp_resolution_f1")
    print(name, *(f"{key} {100 * scores[key]:.1f}" for key in shown), sep="\t")
