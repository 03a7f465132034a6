"""`show`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

from .options import (
    AnyModel,
    Backend,
    CastFile,
    Device,
    Encoding,
    Files,
    From,
    MinScore,
    Style,
    Text,
    TextColumn,
    load_cast,
    protect_inputs,
    read_prose_inputs,
)


def show(
    files: Files = None,
    text: Text = None,
    model: AnyModel = None,
    gold: Annotated[
        str | None, Option(metavar="FILE", help="Show these labels beside the input's.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="OUT", help="Write one self-contained page; - for stdout.")
    ] = None,
    style: Style = "natural",
    min_score: MinScore = None,
    source_format: From = None,
    encoding: Encoding = None,
    text_column: TextColumn = "text",
    cast: CastFile = None,
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Show chains and zeros, in colour or as a web page.

    Text is resolved first. Labelled input is shown as it is or, with --model, beside that model's
    prediction. --style and --min-score set the page's restored text.
    """
    from rich.console import Console

    from ..datasets_scripts.formats import read_documents
    from ..datasets_scripts.output import check_output, write_text
    from ..modeling.restoring import RestoreOptions
    from ..view.layout import with_gold

    RestoreOptions(style=style, min_score=min_score)
    if html is not None and str(html) != "-":
        check_output(html)
        protect_inputs(html, files, gold, cast)
    documents = list(
        read_prose_inputs(files, text, source_format, encoding=encoding, text_column=text_column)
    )
    references = list(read_documents(gold, need_labels=True, encoding=encoding)) if gold else None
    is_labelled = any(document.clusters or document.zeros for document in documents)
    if model or not is_labelled:
        references = references or (documents if is_labelled else None)
        from ..loading import load

        known = load_cast(cast, encoding)
        documents = list(
            load(model or "auto", device=device, backend=backend).pipe(documents, known)
        )

    if html is not None:
        from ..view.page import to_html

        write_text([to_html(documents, references, style=style, min_score=min_score)], html)
        return
    from ..view.terminal import print_document

    console = Console(highlight=False)
    for number, (document, reference) in enumerate(with_gold(documents, references)):
        if number:
            console.print()
        print_document(console, document, reference)
