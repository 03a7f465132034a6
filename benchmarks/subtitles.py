"""The model-written validation subtitles as files, with and without a cast.

python benchmarks/subtitles.py [MODEL]

`performance.py cues` times the long files.
"""

import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from reporting import print_table

import zp_coref
from zp_coref.markup.formats import read_prose
from zp_coref.markup.writing import insertions
from zp_coref.modeling.document import Document, is_zero
from zp_coref.modeling.restoring import wording_for
from zp_coref.resolver import Resolver

sys.path.append(str(Path(__file__).parent.parent))
from tests.markup_samples import ass, srt

FORMATS = {
    "text": "\n".join,
    "srt": lambda lines: srt(*(f"<i>{line}</i>" for line in lines)),
    "ass": lambda lines: ass(*(("", rf"{{\an8}}{line}") for line in lines)),
}


def verdicts(
    nlp: Resolver, gold: Document, format: str, cast: object
) -> Iterator[tuple[bool, bool]]:
    """For each insertion: whether it is a third person, and whether it is right."""
    lines, wording = gold.text.split("\n"), wording_for(gold, "zh")
    source, places, offset, found = FORMATS[format](lines), {}, 0, 0
    for line in lines:
        found = source.index(line, found)
        places |= {found + n: offset + n for n in range(len(line) + 1)}
        offset, found = offset + len(line) + 1, found + len(line)
    for edit, written, writer in insertions(nlp, read_prose(source, format), cast=cast):
        zero, place = writer.wording.zeros[written.mention], (places.get(edit.start, -1),) * 2
        wanted, chain = wording.zeros.get(place), wording.entities.get(place, [])
        names = {
            w for m in chain if not is_zero(m) for w in (wording.words(m), wording.name([m], m[0]))
        }
        if wanted is None or wanted.is_participant or not written.name:
            yield not zero.is_participant, wanted is not None and wanted.person == zero.person
        else:
            yield True, written.name in names


def gold_cast(gold: Document) -> list[dict[str, object]]:
    """Each person's name, other names and pronoun. A name of two people goes to neither."""
    wording, people = wording_for(gold, "zh"), []
    for chain in gold.clusters:
        persons = Counter(wording.zeros[m].person for m in chain if is_zero(m))
        persons.update({"他": "3sg_m", "她": "3sg_f"}.get(wording.words(m)) for m in chain)
        sex = max(("3sg_m", "3sg_f"), key=persons.__getitem__)
        # 你妈 and 这个人 are somebody else each time.
        names = [wording.words(m) for m in chain if not is_zero(m) and wording.is_name(m)]
        if names and (persons[sex] or persons["1sg"] or persons["2sg"]):
            people.append((list(dict.fromkeys(names)), sex if persons[sex] else None))
    counts = Counter(name for names, _ in people for name in names)
    people = [([name for name in names if counts[name] == 1], sex) for names, sex in people]
    return [
        {"name": names[0], "aliases": names[1:], "person": sex} for names, sex in people if names
    ]


def main(model: str = "zh") -> None:
    nlp, rows = zp_coref.load(model), []
    scenes = [replace(d, turns=[]) for d in zp_coref.read_documents("zh-written:validation")]
    scenes = [scene for scene in scenes if scene.genre == "subtitles"]
    n_gold = sum(len(scene.zeros) for scene in scenes)
    for format, has_cast in (("text", False), ("srt", False), ("ass", False), ("srt", True)):
        found = [
            v for s in scenes for v in verdicts(nlp, s, format, gold_cast(s) if has_cast else None)
        ]
        hits, third = (
            sum(right for _, right in found),
            [right for is_third, right in found if is_third],
        )
        shares = (hits / len(found), hits / n_gold, 2 * hits / (len(found) + n_gold))
        cells = [f"{100 * share:.1f}" for share in shares]
        rows.append([format + ", with a cast" * has_cast, *cells, f"{sum(third)} of {len(third)}"])
    print_table([f"{n_gold} zeros", "Precision", "Recall", "F1", "Third persons right"], rows)


def long_files() -> None:
    nlp, rows = zp_coref.load("zh-fast", backend="onnx"), []
    scenes = (d for d in zp_coref.read_documents("zh-written:validation") if d.genre == "subtitles")
    lines = [line for scene in scenes for line in scene.text.split("\n")]
    for count in (1_500, 15_000):
        source, start = FORMATS["srt"](islice(cycle(lines), count)), time.perf_counter()
        nlp.restore_markup(source)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        nlp.restore_markup(source)
        rows.append(
            [f"{count:,}", f"{seconds:.1f}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"]
        )
        tracemalloc.stop()
    print_table(["Cues", "Seconds", "Peak memory, beside the model"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
