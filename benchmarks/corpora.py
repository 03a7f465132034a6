"""The Chinese text that several benchmarks read."""

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.modeling.document import Document
from zp_coref.training.distillation import is_held_out
from zp_coref.training.recipe import read_recipe


def read(path: str) -> list[Document]:
    return list(zp_coref.read_documents(data_folder() / path))


def as_a_user_has_them(documents: list[Document]) -> list[Document]:
    """Text and turns, without labels or a genre."""
    return [Document(d.text, d.id, d.turns) for d in documents]


def unseen_documents(characters: int) -> list[Document]:
    """The part of zh-raw that zh-fast held out, less what shares a passage with labelled text."""
    distillation = read_recipe("zh-fast").distillation
    assert distillation is not None
    labelled = read("zh-coref/train.jsonl") + read("zh-coref/validation.jsonl")
    labelled += read("zh-wide/train.jsonl") + read("zh-wide/validation.jsonl")
    seen = {passage for document in labelled for passage in _passages(document.text)}
    unseen = [
        document
        for document in read("zh-raw/texts.jsonl.gz")
        if is_held_out(document.text, distillation.hold_out)
        and seen.isdisjoint(_passages(document.text))
    ]
    # No model has met mZPRT either. It only makes up the length.
    found, size = [], 0
    for document in unseen + read("zh-mzprt/Web_Fiction_valid.zh"):
        if size < characters:
            found.append(Document(document.text, turns=document.turns))
            size += len(document.text)
    return found


def _passages(text: str, length: int = 40) -> set[str]:
    return {text[start : start + length] for start in range(max(len(text) - length, 0) + 1)}
