"""A model's README, generated from its config."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import yaml

from .languages import find_language
from .pipeline import TASK

_HUB_ID = re.compile(r"\w[\w.-]*(?:/[\w.-]+)?")
_UNKNOWN = "Not recorded. Set `card.{}` in the recipe or the config."


def derived_card(card: dict[str, Any], name: str, base: dict[str, Any]) -> dict[str, Any]:
    """For a model that was trained further: what its owner has changed, and the base's credits."""
    is_on_hub = "/" in name and _HUB_ID.fullmatch(name) and not Path(name).exists()
    return {
        "base_model": name if is_on_hub else None,
        "base_title": name if is_on_hub else base.get("title", "another zp-coref model"),
        "base_data": [*base.get("data", []), *base.get("base_data", [])],
    } | {key: value for key, value in card.items() if key == "license" or base.get(key) != value}


def model_card(config: Any) -> str:
    """`config.card` may hold title, summary, license, data, limits and scores."""
    card = config.card
    encoder = card.get("base_model") or getattr(config, "encoder_name", None) or ""
    lineage = f"\n\nIt was fine-tuned from {card['base_title']}" if "base_title" in card else ""
    if card.get("base_data"):
        lineage += f", which learned from:\n\n{_bullets(card, 'base_data')}"
    elif lineage:
        lineage += "."
    metadata = {
        "library_name": "transformers",
        "language": config.language,
        "license": card.get("license"),
        "base_model": encoder if _HUB_ID.fullmatch(encoder) else None,  # the Hub refuses a path
        "tags": ["zp-coref", TASK],
    }
    header = yaml.safe_dump({key: value for key, value in metadata.items() if value})
    sample = find_language(config.language).example
    return f"""---
{header}---

# {card.get("title", "A zp-coref model")}

{card.get("summary", "Finds the pronouns that a text leaves out, and writes them back.")}

## Usage

```python
from transformers import pipeline

resolve = pipeline("{TASK}", model=MODEL, trust_remote_code=True)
print(resolve("{sample}")["restored"])
```

`MODEL` is a complete checkpoint's folder or Hub id; `zp-coref export` writes one. With zp-coref
installed, `zp_coref.load(MODEL)` does the same and runs no code from the checkpoint.
By default, zeros that score under {config.min_score} are not restored.

## Scores

{_score_table(card.get("scores"))}

## Training data

{_bullets(card, "data")}{lineage}

## Licences

The code is Apache-2.0. Weights: {card.get("license", "no licence recorded")}.

## Limits

{_bullets(card, "limits")}
"""


def _bullets(card: dict[str, Any], key: str) -> str:
    return "\n".join(f"- {line}" for line in card.get(key, [])) or _UNKNOWN.format(key)


def _score_table(scores: dict[str, dict[str, float]] | None) -> str:
    if not scores:
        return _UNKNOWN.format("scores")
    rows = ["| Data | Metric | Score |", "|---|---|--:|"]
    for data, values in scores.items():
        rows += [f"| {data} | `{name}` | {100 * value:.1f} |" for name, value in values.items()]
    return "\n".join(rows)
