"""`embeddings`: Korean morpheme vectors."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from .options import Encoding, Files, Output, progress_bar, protect_inputs, read_inputs

app = typer.Typer(help="Train and plot Korean morpheme vectors.", no_args_is_help=True)
Target = Annotated[Path, Option("-o", "--output", help="The file to write.")]


def _analysed(files: list[str] | None, encoding: str | None) -> Iterator[str]:
    from ..modeling.morphemes import analyse, korean_sentences

    def sentences() -> Iterator[str]:
        for document in read_inputs(files, None, "lines", encoding=encoding):
            yield from (document.text[start:end] for start, end in korean_sentences(document.text))

    for morphemes in progress_bar(
        iterable=analyse(sentences()), desc="Analysing", unit=" sentences"
    ):
        yield " ".join(morpheme.unit for morpheme in morphemes) + "\n"


@app.command()
def analyse(files: Files = None, output: Output = None, encoding: Encoding = None) -> None:
    """Split text into morpheme/TAG units once, for several runs of `train --analysed`."""
    from ..datasets_scripts.output import write_text

    protect_inputs(output, files)
    write_text(_analysed(files, encoding), output)


@app.command()
def train(
    output: Target,
    files: Files = None,
    method: Literal["ngram", "cbow", "skipgram"] = "ngram",
    size: Annotated[int, Option(min=1, help="Dimensions.")] = 50,
    window: Annotated[int, Option(min=1, help="Neighbours on each side.")] = 2,
    epochs: Annotated[int, Option(min=1)] = 3,
    max_vocabulary: Annotated[int, Option(min=2)] = 100_000,
    min_count: Annotated[int, Option(min=1)] = 3,
    seed: int = 0,
    analysed: Annotated[
        bool, Option("--analysed", help="The input is the output of `analyse`.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Train vectors on text, and save them in word2vec's text format."""
    from ..datasets_scripts.output import check_output, write_text
    from ..embeddings.learning import Word2VecSettings, train_vectors

    check_output(output)
    protect_inputs(output, files)
    settings = Word2VecSettings(method, size, window, epochs, max_vocabulary, min_count, seed=seed)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "morphemes.txt")
        if analysed:
            write_text(
                (d.text + "\n" for d in read_inputs(files, None, "lines", encoding=encoding)),
                corpus,
            )
        else:
            write_text(_analysed(files, encoding), corpus)
        with progress_bar(
            total=100, desc="Training", bar_format="{l_bar}{bar}| {elapsed}<{remaining}"
        ) as bar:
            vectors = train_vectors(
                corpus, settings, lambda done: bar.update(int(100 * done) - bar.n)
            )
    vectors.save(output)


@app.command()
def plot(
    vectors: Annotated[list[Path], Argument(help="Files from `train`. Each gets a panel.")],
    output: Target,
    count: Annotated[int, Option(min=5, help="How many of the most frequent morphemes.")] = 1500,
) -> None:
    """Draw the paper's Figure 3: t-SNE, coloured by part of speech."""
    from ..embeddings import vectors as module

    protect_inputs(output, list(map(str, vectors)))
    module.plot({path.name: module.Vectors.load(path) for path in vectors}, output, count)
