"""The user's score: how much of what `restore` writes is right."""

from __future__ import annotations

from functools import cache

from ..modeling.document import Document, Mention, is_zero
from ..modeling.restoring import RestoreOptions, Writer, wording_for
from .counts import Counts
from .zeros import Verdict


def judge_written(
    gold: Document, predicted: Document, verdicts: list[Verdict], options: RestoreOptions
) -> dict[Mention, bool]:
    """For each predicted zero that gets written and that the labels cover: whether it is right.

    A name is judged by its words, which are all that a reader sees.
    """
    writer = Writer(predicted, options)
    wording = wording_for(gold, options.language)

    @cache
    def names(first: Mention) -> set[str | None]:
        overt = [mention for mention in wording.entities[first] if not is_zero(mention)]
        return {name for m in overt for name in (wording.words(m), wording.name([m], m[0]))}

    by_mention = {verdict.predicted.mention: verdict for verdict in verdicts if verdict.predicted}
    judged = {}
    for mention, _, name in writer.write():
        if (verdict := by_mention.get(mention)) is None or verdict.predicted is None:
            continue
        wanted, zero = verdict.gold, writer.wording.zeros[mention]
        if name is None or wanted is None:
            judged[mention] = verdict.with_zero(zero).is_right
        elif not wanted.zero.is_participant and wanted.mention in wording.entities:
            judged[mention] = name in names(wording.entities[wanted.mention][0])
        elif gold.labelled.antecedents or wanted.zero.is_participant:
            judged[mention] = False
        else:  # the labels give a person and no referent
            judged[mention] = wanted.zero.person == zero.person
    return judged


def restoration(
    gold: Document, predicted: Document, verdicts: list[Verdict], min_score: float | None
) -> Counts:
    """Without `min_score`, a model's own prediction knows its default."""
    threshold = getattr(predicted, "min_score", None) if min_score is None else min_score
    language, cast = (getattr(predicted, name, None) for name in ("language", "cast"))
    options = RestoreOptions(min_score=threshold, language=language, cast=cast)
    judged = judge_written(gold, predicted, verdicts, options) if predicted.zeros else {}
    n_gold = sum(verdict.gold is not None for verdict in verdicts)
    return Counts.of_hits(sum(judged.values()), n_gold, len(judged))
