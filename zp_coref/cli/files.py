"""`convert`."""

from __future__ import annotations

from typing import Annotated

from typer import Option

from .options import (
    Encoding,
    Files,
    From,
    OnError,
    Output,
    TextColumn,
    To,
    keeps_records,
    protect_inputs,
    read_inputs,
)


def convert(
    files: Files = None,
    output: Output = None,
    source_format: From = None,
    to: To = None,
    encoding: Encoding = None,
    on_error: OnError = "stop",
    text_column: TextColumn = "text",
    all_empty_categories: Annotated[
        bool,
        Option(
            "--all-empty-categories",
            help="OntoNotes: every chained empty category and APPOS, not only *pro*.",
        ),
    ] = False,
) -> None:
    """Convert between formats, and report what the target cannot hold."""
    from ..datasets_scripts.formats import write_documents

    if not keeps_records(output, source_format, to, on_error):
        protect_inputs(output, files)
    documents = read_inputs(
        files,
        None,
        source_format,
        encoding=encoding,
        on_error=on_error,
        text_column=text_column,
        all_empty_categories=all_empty_categories,
    )
    write_documents(documents, output, to)
