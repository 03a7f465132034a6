"""Short runs of the `ja-kyoto` recipe over several encoders, scored on WAC's validation split.

python benchmarks/japanese_encoders.py
"""

from claims import Row
from reporting import print_table, with_intervals
from runs import Run, finish, parser, plan

ENCODERS = {
    "mbert": "google-bert/bert-base-multilingual-cased",
    "xlmr": "FacebookAI/xlm-roberta-base",
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
SHORT = (
    "encoder.revision=null", "encoder.layers=10", "model.frozen_layers=5", "model.low_rank=16",
    "data.pack_tokens=300", "data.cache=false", "training.max_steps=300", "training.bf16=true",
    "training.eval_strategy='no'", "training.save_strategy='no'",
    "training.learning_rate=1e-3", "head_learning_rate=1.5e-3", "model.gap_encoder=gap_masked",
)  # fmt: skip


def main() -> None:
    options = parser(__doc__, "japanese", [1]).parse_args()
    base = Run(options.output, "ja-kyoto", (*SHORT, *options.set), None)
    runs = plan(base, {k: [f"encoder.name={name}"] for k, name in ENCODERS.items()}, options.seeds)
    finish([run for row in runs.values() for run in row], options.jobs)
    metrics = ["conll_f1", "zp_detection_f1", "zp_resolution_f1"]
    print_table(
        ["Encoder", "CoNLL F1", "Detection F1", "Resolution F1"],
        [
            [ENCODERS[key], *with_intervals(counts, metrics)]
            for key, row in runs.items()
            for counts in Row(row, "to_zp").tallies("validation")
        ],
    )


if __name__ == "__main__":
    main()
