"""Tells a file's format from its first lines and its name."""

from __future__ import annotations

import json
import re

from ..modeling.document import InputError
from .mzprt import TAG
from .source import Source

SUFFIXES = {
    ".jsonl": "jsonl", ".json": "jsonl", ".ndjson": "jsonl", ".jsonlines": "jsonlines",
    ".conll": "conll2012", ".conllu": "corefud", ".coref": "ontonotes", ".onf": "onf",
    ".knp": "knp", ".za": "za", ".csv": "csv", ".tsv": "csv", ".parquet": "parquet",
    ".txt": "text", ".zh": "text",
}  # fmt: skip

_OPENINGS = {
    "conll2012": r"#\s*begin document",
    "corefud": r"#\s*(?:newdoc|newpar|sent_id|global\.\w+)\b|[0-9.-]+(?:\t[^\t]+){9}$",
    "knp": r"# S-ID:",
    "ontonotes": r"<DOC\b",
    "mzprt": r"\[doc\]$",
    "rewrites": r"[^\t]+(?:\t\t[^\t]*){3}$",
}
_LINES_SEEN = 200


def format_of_suffix(suffix: str) -> str | None:
    return "conll2012" if suffix.endswith("_conll") else SUFFIXES.get(suffix)


def detect_format(source: Source) -> str:
    named = format_of_suffix(source.suffix)
    if named == "parquet":
        return named
    first = "".join(source.peek(1))
    if re.match(r'\{\s*(?:"|$)|\[\s*(?:\{|\]$|$)', first):
        return _json_format(source, first)
    if source.suffix == ".parse" or re.match(r"\(TOP \(", first):
        raise InputError(f"{source.name} holds parse trees, which have no chains. Give its .coref.")
    for name, opening in _OPENINGS.items():
        if re.match(opening, first) and (name, named) != ("rewrites", "csv"):
            return name
    lines = source.peek(_LINES_SEEN)
    if named is None and re.match(r'\{\s*"\w+"\s*:', "".join(lines[1:2])):  # the first line is cut
        return "jsonl"
    if re.fullmatch("-{100,}", first) and "Plain sentence:" in lines:
        return "onf"
    if named != "csv" and any(re.search(r"(?i)<za\s+\w+\s*=", line) for line in lines):
        return "za"
    if source.suffix == ".zh" and any(TAG.search(line) for line in lines):
        return "mzprt"
    if named is None and not first and source.path is None:
        return "jsonl"  # an empty pipe holds no documents
    return named or "text"


def _json_format(source: Source, first: str) -> str:
    try:
        keys = set(json.loads(first)) if first[0] == "{" else None
    except (ValueError, RecursionError):
        keys = None
    if keys is None:
        keys = set(re.findall(r'"(\w+)"\s*:', " ".join(source.peek(_LINES_SEEN))[:100_000]))
    if "text" in keys:
        return "jsonl"
    if "document" in keys:
        return "nikl"
    return "jsonlines" if keys & {"sentences", "doc_key"} else "jsonl"
