"""`score` and `evaluate`."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Annotated, Any, Literal

from typer import Argument, Option

from ..modeling.document import Document, InputError
from .options import Backend, Device, Encoding, From, MinScore, Model

Gold = Annotated[str, Argument(metavar="GOLD", help="A file, a folder, or CORPUS:SPLIT:FOLDER.")]
Json = Annotated[bool, Option("--json", help="Print one flat object of fractions.")]
Preset = Annotated[
    Literal["paper", "conll", "corefud"],
    Option(
        help="The settings of the joint paper, the Perl scorer or the CorefUD scorer. Flags "
        "override it."
    ),
]
Singletons = Annotated[
    bool | None, Option("--keep-singletons/--drop-singletons", help="Entities of one mention.")
]
Zeros = Annotated[
    bool | None, Option("--keep-zeros/--drop-zeros", help="Zeros as members of the chains.")
]
Match = Annotated[
    Literal["exact", "partial", "head"] | None, Option(help="How mentions are matched.")
]
ZeroMatch = Annotated[
    Literal["linear", "dependent"] | None, Option(help="How the chains' zeros are aligned.")
]
By = Annotated[
    list[str] | None,
    Option(
        help="Break scores down by genre or another field, role, class or score. May be repeated."
    ),
]
Errors = Annotated[
    bool, Option("--errors", help="List missed, spurious and wrongly linked zeros in context.")
]
Resamples = Annotated[int, Option(min=0, help="Bootstrap resamples. 0 gives no intervals.")]
Intervals = Annotated[
    bool, Option("--intervals", help="With --json, add each F1's _low and _high.")
]


def score(
    gold: Gold,
    predicted: Annotated[str, Argument(metavar="PRED")],
    as_json: Json = False,
    preset: Preset = "paper",
    keep_singletons: Singletons = None,
    keep_zeros: Zeros = None,
    match: Match = None,
    zero_match: ZeroMatch = None,
    by: By = None,
    errors: Errors = False,
    compare: Annotated[
        str | None, Option(metavar="OTHER", help="Test PRED against another system's file.")
    ] = None,
    resamples: Resamples = 1000,
    intervals: Intervals = False,
    ignore_words: Annotated[
        bool, Option("--ignore-words", help="Match tokens by number even where the words differ.")
    ] = False,
    source_format: From = None,
    encoding: Encoding = None,
    min_score: Annotated[
        float | None,
        Option(help="For the restoration scores, leave out zeros that score less."),
    ] = None,
) -> None:
    """Score predictions against gold data, in any formats. Documents are matched by id."""
    from ..metrics.pairing import pair_documents

    references = _read(gold, source_format, encoding)

    def pairs(path: str) -> Any:
        documents = _read(path, source_format, encoding)
        try:
            return pair_documents(references, documents, ignore_words)
        except InputError as error:
            raise InputError(f"{path} against {gold}: {error}") from None

    settings = _settings(
        preset,
        keep_singletons=keep_singletons,
        keep_zeros=keep_zeros,
        match=match,
        zero_match=zero_match,
        min_score=min_score,
    )
    _report(
        pairs(predicted),
        settings,
        by,
        errors,
        resamples,
        as_json,
        intervals,
        compare and pairs(compare),
    )


def evaluate(
    gold: Gold,
    model: Model,
    as_json: Json = False,
    preset: Preset = "paper",
    keep_singletons: Singletons = None,
    keep_zeros: Zeros = None,
    by: By = None,
    errors: Errors = False,
    resamples: Resamples = 1000,
    intervals: Intervals = False,
    use_genre: Annotated[
        bool, Option("--use-genre", help="Let the model see each record's genre.")
    ] = False,
    source_format: From = None,
    encoding: Encoding = None,
    device: Device = None,
    backend: Backend = "torch",
    min_score: MinScore = None,
) -> None:
    """Predict from the gold data's text and turns alone, and score the result."""
    references = _read(gold, source_format, encoding)

    from ..loading import load
    from ..metrics.pairing import pair_documents
    from .jobs import Processes, predict_all

    pair_documents(references, references)  # bad ids should not cost a whole run
    # A model predicts no heads or dependencies to match by.
    settings = _settings(
        preset,
        keep_singletons=keep_singletons,
        keep_zeros=keep_zeros,
        match="exact",
        zero_match="linear",
        min_score=min_score,
    )
    processes = Processes()
    nlp = load(model, device=device or processes.device, backend=backend)
    inputs = [
        Document(d.text, d.id, d.turns, genre=d.genre if use_genre else None) for d in references
    ]
    predictions = predict_all(nlp, inputs, processes)
    if processes.rank == 0:
        if min_score is None and len(defaults := {p.min_score for p in predictions}) == 1:
            settings = replace(settings, min_score=defaults.pop())
        by = by or (None if as_json or any(p.has_antecedents for p in predictions) else ["class"])
        _report(
            pair_documents(references, predictions),
            settings,
            by,
            errors,
            resamples,
            as_json,
            intervals,
        )


def _read(path: str, format: str | None, encoding: str | None) -> list[Document]:
    from ..datasets_scripts.formats import read_documents

    documents = list(read_documents(path, format, need_labels=True, encoding=encoding))
    if not documents:
        raise InputError(f"{path} holds no documents. Check the file and its format.")
    return documents


def _settings(preset: str, **flags: Any) -> Any:
    from ..metrics.settings import PRESETS

    return replace(
        PRESETS[preset], **{name: value for name, value in flags.items() if value is not None}
    )


def _report(
    pairs: Any,
    settings: Any,
    by: list[str] | None,
    errors: bool,
    resamples: int,
    as_json: bool,
    intervals: bool,
    other: Any = None,
) -> None:
    from ..metrics.report import build_report
    from .score_tables import print_report

    wants_intervals = intervals or not as_json
    report = build_report(
        pairs,
        settings,
        by=by or [],
        errors=errors,
        resamples=resamples,
        intervals=wants_intervals,
        other=other,
    )
    if as_json:
        print(json.dumps(report.to_dict(), ensure_ascii=False))
    else:
        print_report(report)
