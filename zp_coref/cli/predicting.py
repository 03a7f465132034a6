"""`predict`."""

from __future__ import annotations

from pathlib import Path

from ..modeling.document import InputError
from .options import (
    Backend,
    CastFile,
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
    keeps_records,
    load_cast,
    progress_bar,
    protect_inputs,
    read_prose_inputs,
    refuse_overwriting,
)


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
    cast: CastFile = None,
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Find chains and zeros: text or records in, records out. With -o, a killed job resumes."""
    from ..datasets_scripts.formats import output_format, write_documents

    if not keeps_records(output, source_format, to, on_error):
        protect_inputs(output, files)
    refuse_overwriting([output], [cast])
    output_format(output, to)
    documents = read_prose_inputs(
        files, text, source_format, encoding=encoding, on_error=on_error, text_column=text_column
    )

    from ..loading import load
    from .jobs import Processes, predict_to_file
    from .streaming import bursts

    processes = Processes()
    is_stream = (
        output is None
        or str(output) == "-"
        or (output.exists() and not (output.is_file() or output.is_dir()))
    )
    if processes.count > 1 and (is_stream or not files):
        raise InputError("Several processes cannot share a pipe. Give input files, and -o.")
    known = load_cast(cast, encoding)
    nlp = load(model, device=device or processes.device, backend=backend)
    if output is None or is_stream:
        is_live = not all(Path(file).is_file() or Path(file).is_dir() for file in files or ["-"])
        runs = bursts(documents) if is_live and text is None else [documents]
        write_documents((found for run in runs for found in nlp.pipe(run, known)), output, to)
        return
    with progress_bar(unit=" documents") as bar:
        predict_to_file(nlp, documents, output, to, processes, bar.update, known)
