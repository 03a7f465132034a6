"""The speaker and the addressee: which zeros stand for them, and which chains are theirs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from .cast import NO_CAST, Cast
from .document import Document, Mention, is_zero
from .text import SpanIndex, quotation_spans

# (speaker, "") is that person. Any other second item is a group or an unknown addressee.
_Participant = tuple[str, str]


def join_participants(document: Document, persons: Mapping[str, str]) -> list[list[Mention]]:
    """The document's clusters, after merging those that hold nothing but such zeros.

    `persons` gives the person of each overt pronoun. The clusters may hold singletons, and must
    hold every zero. Two clusters with overt mentions are never merged.
    """
    if not document.turns:
        return document.clusters
    participants = _find_participants(document, persons)
    clusters = []
    homes: dict[_Participant, list[Mention]] = {}
    homeless: defaultdict[_Participant, list[Mention]] = defaultdict(list)
    for cluster in sorted(document.clusters, key=len, reverse=True):
        votes = Counter(participants[m] for m in cluster if m in participants)
        if votes and all(map(is_zero, cluster)):
            for mention in cluster:
                homeless[participants.get(mention) or votes.most_common(1)[0][0]].append(mention)
            continue
        clusters.append(list(cluster))
        if votes:
            homes.setdefault(votes.most_common(1)[0][0], clusters[-1])
    for participant, mentions in homeless.items():
        if participant in homes:
            homes[participant] += mentions
        else:
            clusters.append(mentions)
    return [sorted(cluster) for cluster in clusters]


def _find_participants(
    document: Document, persons: Mapping[str, str]
) -> dict[Mention, _Participant]:
    turns = SpanIndex([(turn.start, turn.end) for turn in document.turns])
    quotations = SpanIndex(quotation_spans(document.text))
    speakers = {turn.speaker for turn in document.turns}
    zeros = document.zeros_by_mention()
    found = {}
    for mention in document.cluster_numbers():
        start, end = mention[:2]
        person = zeros[mention].person if start == end else persons.get(document.text[start:end])
        turn = turns.find(start)
        # Inside quotation marks, "I" is somebody else.
        if not person or person[0] == "3" or turn is None or quotations.find(start) is not None:
            continue
        if not (speaker := document.turns[turn].speaker):
            continue
        if person == "1sg":
            found[mention] = (speaker, "")
        elif person == "2sg" and len(speakers) == 2:
            found[mention] = ((speakers - {speaker}).pop(), "")
        elif person != "2sg" or len(speakers) == 1:
            found[mention] = (speaker, person)
    return found


def with_own_persons(
    document: Document, forms: Mapping[str, str] | None = None, cast: Cast = NO_CAST
) -> Document:
    """Make "I" of a zero whose chain holds its speaker's name, and "you" of the other party's.

    `forms` gives each person's pronoun.
    """
    speakers = {cast.name_of(turn.speaker) for turn in document.turns if turn.speaker}
    if not speakers:
        return document
    turns = SpanIndex([(turn.start, turn.end) for turn in document.turns])
    quotations = SpanIndex(quotation_spans(document.text))
    zeros = document.zeros_by_mention()
    links = [[antecedent, zero] for zero, antecedent in document.antecedents().items()]
    for chain in document.clusters + links:
        # A label such as A is no name, whatever the text holds.
        names = {
            cast.name_of(document.text[m[0] : m[1]]) for m in chain if m[1] - m[0] > 1
        } & speakers
        for mention in filter(is_zero, chain if len(names) == 1 else ()):
            turn, zero = turns.find(mention[0]), zeros[mention]
            if turn is None or zero.is_participant or quotations.find(mention[0]) is not None:
                continue
            speaker = cast.name_of(document.turns[turn].speaker)
            if speaker in names or (speaker and len(speakers) == 2):
                person = "1sg" if speaker in names else "2sg"
                zeros[mention] = replace(zero, person=person, form=(forms or {}).get(person))
    return replace(document, zeros=list(zeros.values()))
