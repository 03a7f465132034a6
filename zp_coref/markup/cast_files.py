"""A cast as a file: read as people type it, or drafted from a text."""

from __future__ import annotations

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..datasets_scripts.source import ReadOptions, Source
from ..datasets_scripts.tables import misfit, read_rows
from ..modeling.cast import KEYS, Cast
from ..modeling.document import DataWarning, InputError, is_zero
from ..modeling.languages import find_language
from ..modeling.resolved import ResolvedDocument
from ..modeling.restoring import wording_for
from .report import FORMULA

HEADER = ("name", "aliases", "pronoun", "mentions")
_PRONOUNS = {"3sg_m": "he", "3sg_f": "she"}
_LONGEST_FILE = 1_000_000  # characters


def read_cast(path: str | Path, encoding: str | None = None) -> Cast:
    source = Source(path, ReadOptions(encoding))
    cast = Cast(
        _yaml_rows(source) if source.suffix in (".yaml", ".yml", ".json") else _csv_rows(source)
    )
    if not cast:
        raise InputError(f"{path} names nobody. Give a `name` on each row, or leave the cast out.")
    return cast


def _csv_rows(source: Source) -> Iterator[tuple[str, Any]]:
    unused = set()
    for number, cells in read_rows(source, ["name"]):
        if cells is None:
            raise misfit(source, number)
        known = {key: cell for key, cell in cells.items() if key.casefold() in KEYS}
        unused |= {key for key in cells.keys() - known.keys() if key not in HEADER}
        yield (
            source.where(number),
            {k: c[c[:1] == "'" and bool(FORMULA.match(c, 1)) :] for k, c in known.items()},
        )
    if unused:
        message = f"{source.name}: {min(unused)} is not read. Use name, aliases and pronoun."
        warnings.warn(message, DataWarning, stacklevel=2)


def _yaml_rows(source: Source) -> Iterator[tuple[str, Any]]:
    """A list of members, or a mapping from each name to the rest. Every value is text."""
    import yaml

    if len(text := source.text()) > _LONGEST_FILE:
        raise InputError(
            f"{source.name} is over {_LONGEST_FILE:,} characters, too long for a cast."
        )
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        if isinstance(root, yaml.MappingNode) and [key.value for key, _ in root.value] == ["cast"]:
            root = root.value[0][1]
        build = yaml.BaseLoader("").construct_object
        for item in root.value if isinstance(root, yaml.CollectionNode) else ():
            node, rest = item if isinstance(item, tuple) else (item, None)
            entry = build(node, deep=True)
            if rest is not None:
                more = build(rest, deep=True)
                key = "aliases" if isinstance(more, list) else "pronoun"
                entry = {"name": entry} | (more if isinstance(more, dict) else {key: more})
            yield source.where(node.start_mark.line + 1), entry
    except (yaml.YAMLError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "too deep")
        raise source.error(
            mark.line + 1 if mark else 1, f"{problem}. Mend the YAML, and indent it with spaces."
        ) from None


def draft_cast(documents: Iterable[ResolvedDocument], size: int) -> list[tuple[str, str, str, int]]:
    """Speakers, and named entities that are called he, she, I or you. A sex is never guessed."""
    counts = Counter[str]()
    aliases, sexes = (
        defaultdict[str, Counter[str]](Counter),
        defaultdict[str, Counter[str]](Counter),
    )
    for document in documents:
        wording = wording_for(document, document.language)
        persons = find_language(document.language, document.text).persons
        counts.update(t.speaker for t in document.turns if t.speaker and t.speaker[0] != "-")
        for chain in document.clusters:
            overt = [m for m in chain if not is_zero(m)]
            stated = [p for m in overt if (p := persons.get(wording.words(m))) in _PRONOUNS]
            guessed = [wording.zeros[m].person for m in chain if is_zero(m)]
            is_person = stated or {"1sg", "2sg", *_PRONOUNS}.intersection(guessed)
            if is_person and (name := wording.name(chain, chain[0][0])):
                counts[name] += len(chain)
                sexes[name].update(stated)
                for words in (wording.name([m], m[0]) for m in overt if wording.is_name(m)):
                    aliases[words or name][name] += 1
    chosen = dict(counts.most_common(size))
    owners = {alias: c.most_common(1)[0][0] for alias, c in aliases.items() if alias not in chosen}
    return [
        (
            name,
            "; ".join(alias for alias, owner in owners.items() if owner == name),
            "".join(_PRONOUNS[sex] for sex, _ in sexes[name].most_common(1)),
            count,
        )
        for name, count in chosen.items()
    ]
