"""`restore` and `predict`."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Literal

from typer import Option

from ..modeling.document import DataWarning, Document, InputError
from .options import (
    Backend,
    Device,
    Encoding,
    Files,
    From,
    Model,
    OnError,
    Output,
    Text,
    TextColumn,
    To,
    progress_bar,
    read_inputs,
)


def restore(
    files: Files = None,
    text: Text = None,
    model: Annotated[
        str | None, Option("--model", "-m", help="By default, chosen by the text's script.")
    ] = None,
    style: Annotated[
        Literal["natural", "names", "sparse"],
        Option(
            help="natural: a name once a sentence, then pronouns. names: always names. sparse: "
            "a name once, then nothing."
        ),
    ] = "natural",
    min_score: Annotated[
        float | None, Option(help="Leave out zeros that score less. By default, the model's own.")
    ] = None,
    pronouns: Annotated[
        bool,
        Option(
            "--pronouns",
            help="Also turn third-person pronouns into names. Not for ko, which finds no "
            "antecedents.",
        ),
    ] = False,
    skip_person: Annotated[
        list[str] | None, Option(help="Leave this person out, such as 2sg. May be repeated.")
    ] = None,
    output: Output = None,
    encoding: Encoding = None,
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Write dropped pronouns back into plain text, keeping its lines and line ends."""
    from ..datasets_scripts.output import write_text
    from ..modeling.restoring import check_options

    skipped = [person.strip() for item in skip_person or [] for person in item.split(",")]
    check_options(style, min_score, skipped)
    documents = read_inputs(files, text, "text", encoding=encoding)

    @cache
    def resolver(name: str) -> Any:
        from ..loading import load

        nlp = load(name, device=device, backend=backend)
        if pronouns and not nlp.model.finds_antecedents:
            warnings.warn(
                f"{name} finds no antecedents, so --pronouns changes nothing.",
                DataWarning,
                stacklevel=1,
            )
        return nlp

    def restored() -> Iterator[str]:
        is_line_open = False
        for document in documents:
            result = document.text
            if name := model or _model_for(document):
                options = {
                    "style": style,
                    "min_score": min_score,
                    "pronouns": pronouns,
                    "skip_persons": skipped,
                }
                result = resolver(name)(document).restore(**options).text
            # One file's last line must not run into the next file's first.
            yield (
                "\n" * is_line_open
                + result
                + "\n" * (text is not None and not result.endswith("\n"))
            )
            is_line_open = result[-1:] not in "\r\n"

    write_text(restored(), output)


def _model_for(document: Document) -> str | None:
    from ..modeling.text import guess_language

    language = guess_language(document.text)
    if language == "ja":
        raise InputError(
            f"{document.id or 'The text'} looks Japanese, which has no bundled model. Name one "
            "with --model."
        )
    return language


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

    from ..jobs import Processes, predict_to_file
    from ..loading import load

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
