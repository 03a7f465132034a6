"""`corpus`: exports a named corpus, or builds a Korean one from parallel text."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..modeling.document import Document
from .options import Encoding, Files, Output, protect_inputs, read_inputs

app = typer.Typer(
    help="Export a named corpus, or build a Korean one from parallel text.", no_args_is_help=True
)
Markup = Annotated[str, Argument(help="Corrected <za> markup.")]


def _pairs(paths: list[str], encoding: str | None) -> Iterator[Document]:
    from ..datasets_scripts.ko_corpus import read_parallel
    from ..datasets_scripts.source import ReadOptions

    return (pair for path in paths for pair in read_parallel(path, ReadOptions(encoding)))


def _markup(path: str, encoding: str | None) -> list[Document]:
    format = None if ".json" in Path(path).name else "za"
    return list(read_inputs([path], None, format, encoding=encoding))


@app.command()
def candidates(files: Files = None, output: Output = None, encoding: Encoding = None) -> None:
    """From tables with columns ko and en, write the pairs that drop a pronoun as <za> markup."""
    from ..datasets_scripts.formats import write_documents
    from ..datasets_scripts.ko_corpus import with_proposals

    protect_inputs(output, files)
    write_documents(
        (d for d in with_proposals(_pairs(files or ["-"], encoding)) if d.zeros), output, "za"
    )


@app.command()
def check(
    markup: Markup,
    against: Annotated[str | None, Option(help="A second labelling of the same sentences.")] = None,
    encoding: Encoding = None,
) -> None:
    """Cross-check markup with its English and a second labelling. Exits with 1 on any finding."""
    from ..datasets_scripts import ko_corpus

    findings = list(
        ko_corpus.check(_markup(markup, encoding), _markup(against, encoding) if against else None)
    )
    for finding in findings:
        print(finding)
    raise typer.Exit(1 if findings else 0)


@app.command()
def build(
    markup: Markup,
    output: Annotated[Path, Option("-o", "--output", help="A new folder for the splits.")],
    parallel: Annotated[
        list[str] | None,
        Option(help="A table to take not-dropped sentences from. May be repeated."),
    ] = None,
    not_dropped: Annotated[int, Option(min=0, help="At most this many of them.")] = 20_000,
    validation: Annotated[
        int, Option(min=0, help="Corrected sentences to hold out for validation.")
    ] = 0,
    test: Annotated[int, Option(min=0, help="Corrected sentences to hold out for testing.")] = 1000,
    seed: int = 0,
    encoding: Encoding = None,
) -> None:
    """Add machine-labelled not-dropped sentences to the markup, and split it into records."""
    from ..datasets_scripts import ko_corpus
    from ..datasets_scripts.formats import write_documents
    from ..datasets_scripts.output import atomic_folder

    with atomic_folder(output) as folder:
        splits = ko_corpus.build(
            _markup(markup, encoding),
            _pairs(parallel or [], encoding),
            not_dropped=not_dropped,
            n_validation=validation,
            n_test=test,
            seed=seed,
        )
        for name, documents in splits.items():
            write_documents(documents, folder / f"{name}.jsonl")


@app.command()
def stats(files: Files = None, encoding: Encoding = None) -> None:
    """Print the paper's Table 3 for markup or records."""
    from ..datasets_scripts.ko_corpus import statistics
    from .score_tables import print_table

    documents = read_inputs(files, None, None, encoding=encoding, need_labels=True)
    for number, (title, counts) in enumerate(statistics(documents).items()):
        print("\n" * bool(number), end="")
        print_table([title, "Count"], counts.items())


@app.command()
def export(
    name: Annotated[str, Argument(help="Such as zh-written or zh-wide.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")],
    data_dir: Annotated[
        Path | None, Option(help="Where the corpus is, if not the default.")
    ] = None,
) -> None:
    """Write a named corpus as a Hub dataset: Parquet, with a card and licences."""
    from ..datasets_scripts.publishing import export_corpus

    export_corpus(name, folder, data_dir)
