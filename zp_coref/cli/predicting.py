"""`restore` and `predict`."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

from ..modeling.document import DataWarning, InputError
from .options import (
    Backend,
    Device,
    Encoding,
    Files,
    From,
    MinScore,
    Model,
    OnError,
    Output,
    Style,
    Text,
    TextColumn,
    To,
    progress_bar,
    read_inputs,
)


def restore(
    files: Files = None,
    text: Text = None,
    model: Model = "auto",
    style: Style = "natural",
    min_score: MinScore = None,
    pronouns: Annotated[
        bool,
        Option(
            "--pronouns",
            help="Also turn third-person pronouns into names. Not for ko, which finds no "
            "antecedents.",
        ),
    ] = False,
    role: Annotated[
        list[str] | None, Option(help="Restore only this role, such as subject. May be repeated.")
    ] = None,
    brackets: Annotated[
        bool, Option("--brackets", help="Put what is written in between [ and ], for review.")
    ] = False,
    skip_person: Annotated[
        list[str] | None, Option(help="Leave this person out, such as 2sg. May be repeated.")
    ] = None,
    output: Output = None,
    encoding: Encoding = None,
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Write dropped pronouns back into plain text or subtitles, keeping lines and line ends."""
    from ..datasets_scripts.output import write_text
    from ..loading import load
    from ..markup.subtitles import is_subtitles
    from ..modeling.restoring import RestoreOptions

    options: dict[str, Any] = {
        "style": style,
        "min_score": min_score,
        "roles": _listed(role) or None,
        "skip_persons": _listed(skip_person),
    }
    RestoreOptions(**options)
    options |= {"pronouns": pronouns, "brackets": brackets}
    documents = read_inputs(files, text, "text", encoding=encoding)
    nlp = load(model, device=device, backend=backend)

    def restore_one(source: str) -> str:
        if pronouns and (chosen := nlp.for_text(source)) and not chosen.predictor.finds_antecedents:
            message = "This model finds no antecedents, so --pronouns changes nothing."
            warnings.warn(message, DataWarning, stacklevel=1)
        if is_subtitles(source):
            return nlp.restore_subtitles(source, **options).text
        return nlp(source).restore(**options).text

    def restored() -> Iterator[str]:
        is_line_open = False
        for document in documents:
            result = restore_one(document.text)
            # One file's last line must not run into the next file's first.
            yield (
                "\n" * is_line_open
                + result
                + "\n" * (text is not None and not result.endswith("\n"))
            )
            is_line_open = result[-1:] not in "\r\n"

    write_text(restored(), output)


def _listed(values: list[str] | None) -> list[str]:
    return [value.strip() for item in values or [] for value in item.split(",")]


def predict(
    model: Model,
    files: Files = None,
    text: Text = None,
    output: Output = None,
    source_format: From = None,
    to: To = None,
    encoding: Encoding = None,
    on_error: OnError = "stop",
    text_column: TextColumn = "text",
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Find chains and zeros: text or records in, records out. With -o, a killed job resumes."""
    from ..datasets_scripts.formats import output_format, write_documents

    output_format(output, to)
    documents = read_inputs(
        files, text, source_format, encoding=encoding, on_error=on_error, text_column=text_column
    )

    from ..loading import load
    from .jobs import Processes, predict_to_file

    processes = Processes()
    is_stream = (
        output is None
        or str(output) == "-"
        or (output.exists() and not (output.is_file() or output.is_dir()))
    )
    if processes.count > 1 and (is_stream or not files):
        raise InputError("Several processes cannot share a pipe. Give input files, and -o.")
    nlp = load(model, device=device or processes.device, backend=backend)
    if output is None or is_stream:
        write_documents(nlp.pipe(documents), output, to)
        return
    with progress_bar(unit=" documents") as bar:
        predict_to_file(nlp, documents, output, to, processes, bar.update)
