"""Speed of `ko` from raw sentences to records, beside Kiwi alone."""

import statistics

from timing import best_times, machine

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.modeling.morphemes import kiwi


def main() -> None:
    texts = [d.text for d in zp_coref.read_documents(data_folder() / "ko-pronouns/test.jsonl")]
    nlp = zp_coref.load("ko", device="cpu")
    print(machine())
    batched = {
        "Kiwi alone": lambda: list(kiwi().tokenize(texts)),
        "ko": lambda: list(nlp.pipe(texts)),
    }
    for (name, seconds), run in zip(
        best_times(batched, 4).items(), (kiwi().tokenize, nlp), strict=True
    ):
        singles = [1000 * best_times({name: lambda t=t, run=run: run(t)}, 1)[name] for t in texts]
        print(
            f"{name}: {len(texts) / seconds:.0f} sentences a second in batches; one sentence takes "
            f"{statistics.median(singles):.1f} ms (median), "
            f"{statistics.quantiles(singles, n=100)[-1]:.1f} ms (99th percentile)"
        )


if __name__ == "__main__":
    main()
