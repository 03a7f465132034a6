"""Options that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from ..modeling.document import Document, InputError, as_document

Files = Annotated[
    list[str] | None,
    Argument(
        metavar="[FILE]...", help="Files or folders. Standard input by default.", show_default=False
    ),
]
Text = Annotated[str | None, Option("--text", help="The input itself, in place of files.")]
Output = Annotated[
    Path | None, Option("-o", "--output", help="Write here, not to standard output.")
]
Model = Annotated[
    str,
    Option(
        "--model", "-m", help="A bundled name such as zh, a folder, a Hub id, or auto: by script."
    ),
]
AnyModel = Annotated[
    str | None, Option("--model", "-m", help="By default, chosen by the text's script.")
]
Style = Annotated[
    Literal["natural", "names", "sparse"],
    Option(
        help="natural: a name once a sentence, then pronouns. names: always names. sparse: "
        "a name once, then nothing."
    ),
]
MinScore = Annotated[
    float | None, Option(help="Leave out zeros that score less. By default, the model's own.")
]
CastFile = Annotated[
    Path | None,
    Option("--cast", metavar="FILE", help="Names, aliases and pronouns, as CSV or YAML."),
]
Device = Annotated[
    str | None, Option(help="Such as cpu or cuda:1. A GPU by default, if there is one.")
]
Backend = Annotated[
    str, Option(help="torch, or onnx: quicker to start and to run on a CPU (the `onnx` extra).")
]
From = Annotated[str | None, Option("--from", help="The input's format. Detected by default.")]
To = Annotated[
    str | None,
    Option(
        "--to",
        help="jsonl, corefud, conll2012, jsonlines, za or parquet. By default, by the output's "
        "suffix.",
    ),
]
Encoding = Annotated[
    str | None, Option(help="The input's encoding, if not UTF-8 or marked by a BOM.")
]
OnError = Annotated[Literal["stop", "skip"], Option(help="What to do at a bad record.")]
TextColumn = Annotated[str, Option(help="The column of a CSV or TSV file that holds the text.")]


def load_cast(path: Path | None, encoding: str | None) -> Any:
    from ..markup.cast_files import read_cast
    from ..modeling.cast import NO_CAST

    if path is None:
        return NO_CAST
    try:
        return read_cast(path)
    except InputError:  # --encoding is the input's, and may be the cast's too
        if encoding is None:
            raise
        return read_cast(path, encoding)


def refuse_overwriting(targets: Iterable[Path | None], others: Iterable[Any]) -> None:
    """No output may replace one of a job's other files."""
    taken = {Path(other).resolve() for other in others if other and str(other) != "-"}
    for path in filter(None, targets):
        # What a folder already holds is read with it.
        places = {path.resolve(), *(path.resolve().parents if path.is_file() else ())}
        if not taken.isdisjoint(places):
            raise InputError(
                f"Writing {path} would replace a file of this job. Name another place."
            )


def protect_inputs(output: Path | None, files: list[str] | None, *others: Any) -> None:
    """`refuse_overwriting` for a command's files, or the file behind its standard input."""
    refuse_overwriting([output], [*(files or ["/dev/stdin"]), *others])


def keeps_records(
    output: Path | None, source_format: str | None, to: str | None, on_error: str
) -> bool:
    """Whether records can be written over their own file, with every one of them still there."""
    from ..datasets_scripts.detection import detect_format
    from ..datasets_scripts.source import Source

    return (
        output is not None
        and ".jsonl" in output.suffixes
        and {source_format, to} <= {None, "jsonl"}
        and on_error == "stop"
        and (not output.is_file() or detect_format(Source(output)) == "jsonl")
    )


def check_inputs(files: list[str] | None, text: str | None) -> None:
    if text is not None and files:
        raise InputError("Both files and --text were given. Give one or the other.")
    if text is None and not files and sys.stdin.isatty():
        print(
            "Reading standard input. End it with Ctrl-D, or give a file or --text.", file=sys.stderr
        )


def read_inputs(
    files: list[str] | None, text: str | None, format: str | None, **options: Any
) -> Iterator[Document]:
    from ..datasets_scripts.formats import read_documents

    check_inputs(files, text)
    if text is not None:
        return iter([as_document(text, "--text")])
    # Made now, so that a missing file stops the job before a model is loaded.
    readers = [read_documents(file, format, **options) for file in files or ["-"]]
    return (document for reader in readers for document in reader)


def read_prose_inputs(
    files: list[str] | None, text: str | None, format: str | None, **options: Any
) -> Iterator[Document]:
    """As `read_inputs`, but subtitles and Markdown give their prose."""
    from ..markup.formats import READERS, TABLES, prose_documents

    markup = format if format in READERS and format not in TABLES else None
    expand = partial(prose_documents, format=markup)
    if text is not None:
        return expand(next(read_inputs(files, text, None)))
    return read_inputs(files, None, "text" if markup else format, expand_text=expand, **options)


def progress_bar(**options: Any) -> Any:
    """On standard error, and only on a terminal."""
    from tqdm import tqdm

    return tqdm(disable=None, leave=False, **options)
