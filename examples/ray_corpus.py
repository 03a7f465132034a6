"""Restore a corpus that is too big for one machine, with Ray Data and one model an actor.

pip install 'ray[data]'
python examples/ray_corpus.py zh corpus.parquet restored/ 2

The Parquet files need a `text` column, and keep all the others. Rows may change their order. Set
RAY_ADDRESS to use a cluster, where every machine needs zp-coref and must see both paths.
"""

import sys

import pyarrow as pa
import ray

import zp_coref


class Restore:
    def __init__(self, model: str) -> None:
        self.nlp = zp_coref.load(model)

    def __call__(self, table: pa.Table) -> pa.Table:
        documents = self.nlp.pipe(table["text"].to_pylist())
        return table.append_column("restored", pa.array([d.restore().text for d in documents]))


if __name__ == "__main__":
    model, source, target, actors = sys.argv[1:]
    ray.data.read_parquet(source).map_batches(
        Restore,
        fn_constructor_args=[model],
        compute=ray.data.ActorPoolStrategy(size=int(actors)),
        num_cpus=1,
        batch_size=256,
        batch_format="pyarrow",
    ).write_parquet(target)
