"""A `datasets` builder for each corpus."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets
from datasets.exceptions import DatasetGenerationError

from ..modeling.document import InputError
from .arrow import features, to_row
from .corpora import CORPORA, NAMED
from .formats import read_files
from .source import ReadOptions


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """Construct it, then call `download_and_prepare()` and `as_dataset()`."""

    corpus_name: str

    def __init__(
        self, data_dir: str | Path | None = None, cache_dir: str | None = None, **options: Any
    ) -> None:
        self._corpus, self._options = CORPORA[self.corpus_name], ReadOptions(**options)
        self._splits = self._corpus.splits(data_dir)
        super().__init__(
            cache_dir=cache_dir,
            dataset_name=f"zp_coref_{self.corpus_name.replace('-', '_')}",
            hash=self._digest(),
        )

    def _digest(self) -> str:
        """The cache goes by this, so it covers the files' bytes and the readers' own code."""
        digest = hashlib.sha256(repr((self._options, self._splits)).encode())
        here = Path(__file__).parent
        data = [path for paths in self._splits.values() for path in paths]
        companions = [p for path in data if (p := path.with_suffix(".speaker")).exists()]
        for path in [
            *sorted(here.glob("*.py")),
            here.parent / "modeling/document.py",
            *data,
            *companions,
        ]:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=features())

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name, {"split": name}) for name in self._splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        name = f"{self.corpus_name}:{split}"
        documents = read_files(self._splits[split], name, self._corpus.format, self._options)
        number = -1
        for number, document in enumerate(documents):
            yield number, to_row(document)
        if number < 0:
            raise InputError(f"{self._splits[split][0]} holds no documents. Fill or remove it.")


class OntoNotes(CorpusBuilder):
    corpus_name = "ontonotes"


class Conll2012(CorpusBuilder):
    corpus_name = "conll2012"


class CorefUD(CorpusBuilder):
    corpus_name = "corefud"


class Wac(CorpusBuilder):
    corpus_name = "wac"


class Nikl(CorpusBuilder):
    corpus_name = "nikl"


class Mzprt(CorpusBuilder):
    corpus_name = "mzprt"


class Rewrites(CorpusBuilder):
    corpus_name = "rewrites"


class Za(CorpusBuilder):
    corpus_name = "za"


class Jsonlines(CorpusBuilder):
    corpus_name = "jsonlines"


class Records(CorpusBuilder):
    corpus_name = "records"


BUILDERS = {builder.corpus_name: builder for builder in CorpusBuilder.__subclasses__()}
BUILDERS |= {
    name: type(name.title().replace("-", ""), (CorpusBuilder,), {"corpus_name": name})
    for name in NAMED
}


def load_corpus(
    name: str, data_dir: str | Path | None = None, **options: Any
) -> datasets.DatasetDict:
    """A corpus as typed records, by split. Takes `cache_dir` and the fields of `ReadOptions`.

    >>> load_corpus("zh-chat")["validation"].num_rows
    150
    """
    if name not in BUILDERS:
        raise InputError(f"There is no corpus {name!r}. Choose from {', '.join(BUILDERS)}.")
    builder = BUILDERS[name](data_dir, **options)
    try:
        builder.download_and_prepare()
    except DatasetGenerationError as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        raise
    return builder.as_dataset()
