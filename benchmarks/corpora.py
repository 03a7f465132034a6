"""The Chinese text that several benchmarks read."""

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.modeling.document import Document


def read(path: str) -> list[Document]:
    return list(zp_coref.read_documents(data_folder() / path))


def as_a_user_has_them(documents: list[Document]) -> list[Document]:
    """Text and turns, without labels or a genre."""
    return [Document(d.text, d.id, d.turns) for d in documents]
