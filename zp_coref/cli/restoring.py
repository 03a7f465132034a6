"""`restore` and `cast`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..modeling.document import DataWarning, InputError
from .options import (
    Backend,
    CastFile,
    Device,
    Encoding,
    Files,
    MinScore,
    Model,
    Output,
    Style,
    Text,
    TextColumn,
    check_inputs,
    load_cast,
    progress_bar,
    refuse_overwriting,
)

if TYPE_CHECKING:
    from ..markup.prose import Prose

Markup = Annotated[
    str | None,
    Option(
        "--from",
        help="srt, vtt, ass, sami, markdown, csv, tsv, jsonl or text. Detected by default.",
    ),
]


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
    cast: CastFile = None,
    report: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write a CSV or TSV table of every insertion."),
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            help="Write to this file. A folder, as in out/, gets each input by its name.",
        ),
    ] = None,
    source_format: Markup = None,
    text_column: TextColumn = "text",
    encoding: Encoding = None,
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Write dropped pronouns back into text, subtitles, Markdown or a table. All else stays."""
    from ..datasets_scripts.output import check_output, write_text
    from ..loading import load
    from ..markup.report import HEADER, as_table, report_rows
    from ..markup.writing import in_order, insertions
    from ..modeling.restoring import RestoreOptions

    options: dict[str, Any] = {"style": style, "min_score": min_score, "pronouns": pronouns}
    options |= {
        "roles": _listed(role) or None,
        "skip_persons": _listed(skip_person),
        "brackets": brackets,
    }
    RestoreOptions(**options)
    inputs = _inputs(files, text)
    is_folder = bool(output) and (str(output).endswith(("/", os.sep)) or Path(str(output)).is_dir())
    targets = _targets(inputs, Path(str(output))) if is_folder else []
    if output and not is_folder:  # one file may be restored in place
        others = [path for path, _ in inputs] if len(inputs) > 1 else []
        refuse_overwriting([Path(output)], [*others, cast])
    refuse_overwriting(targets, [cast])
    if report is not None:
        check_output(report)
        refuse_overwriting(
            [report], [*(p for p, _ in inputs), *targets, cast, None if is_folder else output]
        )
    known, nlp = load_cast(cast, encoding), load(model, device=device, backend=backend)
    rows: list[Any] = [HEADER]

    def restored() -> Iterator[str]:
        for path, _ in progress_bar(iterable=inputs, unit=" files") if len(inputs) > 1 else inputs:
            name, source, prose = _read(path, text, source_format, encoding, text_column)
            if pronouns and (own := nlp.for_text(source)) and not own.predictor.finds_antecedents:
                message = "This model finds no antecedents, so --pronouns changes nothing."
                warnings.warn(message, DataWarning, stacklevel=1)
            found = list(insertions(nlp, prose, cast=known, **options))
            rows.extend(report_rows(name, source, prose, found) if report else ())
            yield in_order(source, [insertion.edit for insertion in found]).text

    if is_folder:
        for target, result in zip(targets, restored(), strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_text([result], target)
    else:
        write_text(_apart(restored(), ends_line=text is not None), output)
    if report is not None:  # a spreadsheet knows UTF-8 by its mark
        write_text(["\ufeff", as_table(rows, tabs=report.suffix.lower() == ".tsv")], report)


def cast(
    files: Files = None,
    text: Text = None,
    model: Model = "auto",
    size: Annotated[int, Option(min=1, help="The most members to list.")] = 20,
    output: Output = None,
    source_format: Markup = None,
    text_column: TextColumn = "text",
    encoding: Encoding = None,
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Draft a cast from a text's main people, as CSV. Correct it, and give it to --cast."""
    from ..datasets_scripts.output import write_text
    from ..loading import load
    from ..markup.cast_files import HEADER, draft_cast
    from ..markup.report import as_table
    from ..markup.writing import resolve_prose

    paths = [path for path, _ in _inputs(files, text)]
    refuse_overwriting([output] if output else [], paths)
    nlp = load(model, device=device, backend=backend)
    sources = (_read(path, text, source_format, encoding, text_column)[2] for path in paths)
    rows = draft_cast((found for prose in sources for _, found in resolve_prose(nlp, prose)), size)
    if not rows:
        warnings.warn(
            "No speaker or named person was found. Add the rows yourself.",
            DataWarning,
            stacklevel=1,
        )
    write_text(["\ufeff" if output else "", as_table([HEADER, *rows])], output)


def _listed(values: list[str] | None) -> list[str]:
    return [value.strip() for item in values or [] for value in item.split(",")]


def _inputs(files: list[str] | None, text: str | None) -> list[tuple[Path, Path]]:
    """Each file, and its name in an output folder."""
    from ..datasets_scripts.corpora import list_files
    from ..markup.formats import SUFFIXES

    check_inputs(files, text)
    found = []
    for path in map(Path, files or ["-"]):
        if path.is_dir():
            found += [(file, file.relative_to(path)) for file in list_files(path, SUFFIXES)]
        elif path.exists() or str(path) == "-":
            found.append((path, Path(path.name)))
        else:
            raise InputError(f"There is no file {path}. Check the path.")
    return found


def _targets(inputs: list[tuple[Path, Path]], folder: Path) -> list[Path]:
    seen: dict[Path, Path] = {}
    for path, name in inputs:
        if str(path) == "-":
            raise InputError(f"{folder} is a folder, and this input has no name. Name a file.")
        if name in seen:
            raise InputError(
                f"{seen[name]} and {path} would both be {folder / name}. Restore them apart."
            )
        seen[name] = path
    targets = [folder / name for name in seen]
    refuse_overwriting(targets, list(seen.values()))
    return targets


def _read(
    path: Path, text: str | None, format: str | None, encoding: str | None, column: str
) -> tuple[str, str, Prose]:
    """An input's name, its text and its prose."""
    from ..datasets_scripts.source import ReadOptions, Source
    from ..markup.formats import detect, read_prose

    file = Source(path, ReadOptions(encoding))
    name, source = (file.name, file.text()) if text is None else ("--text", text)
    try:
        return name, source, read_prose(source, format or detect(source, file.suffix, name), column)
    except InputError as error:
        raise InputError(f"{name}{',' if str(error).startswith('line') else ':'} {error}") from None


def _apart(results: Iterator[str], ends_line: bool) -> Iterator[str]:
    """One file's last line must not run into the next file's first."""
    is_open = False
    for result in results:
        yield "\n" * is_open + result + "\n" * (ends_line and not result.endswith("\n"))
        is_open = result[-1:] not in "\r\n"
