"""Writes one of the project's own corpora as a Hub dataset: Parquet, a card and the guide."""

from __future__ import annotations

import shutil
from pathlib import Path

import yaml
from jinja2 import Template

from ..modeling.document import InputError
from .arrow import write_file
from .corpora import CORPORA, INVENTED, NAMED
from .formats import read_files
from .output import atomic_folder
from .source import ReadOptions


def export_corpus(name: str, target: str | Path, data_dir: str | Path | None = None) -> None:
    """The card credits each source that the records name. An unknown one is an error."""
    if name not in NAMED:
        raise InputError(f"There is no card for {name!r}. Choose from {', '.join(NAMED)}.")
    cards = yaml.safe_load(Path(__file__).with_name("cards.yaml").read_text("utf-8"))
    splits = {
        split: list(read_files(files, name, "jsonl", ReadOptions()))
        for split, files in CORPORA[name].splits(data_dir).items()
    }
    sources = sorted({str(d.extra.get("source")) for split in splits.values() for d in split})
    if unknown := set(sources) - cards["sources"].keys():
        raise InputError(
            f"{name} holds text from {unknown.pop()!r}, whose licence is not recorded. Take those "
            "records out, or write the files with `zp-coref convert`."
        )
    card = Template(cards["template"], trim_blocks=True, keep_trailing_newline=True).render(
        name=name,
        summary=cards["corpora"][name],
        splits=splits,
        sources={source: cards["sources"][source] for source in sources},
    )
    with atomic_folder(target) as folder:
        for split, documents in splits.items():
            write_file(documents, folder / f"{split}.parquet")
        (folder / "README.md").write_text(card, "utf-8")
        shutil.copyfile(INVENTED / f"{name[:2]}-written/GUIDE.md", folder / "GUIDE.md")
