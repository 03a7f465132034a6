"""Morpheme vectors in word2vec's text format, which gensim reads, and their plot."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..datasets_scripts.output import atomic_file, write_text
from ..datasets_scripts.source import Source
from ..modeling.document import InputError

# The paper's Figure 3: each part of speech, its tags' first letters and its colour.
_PARTS_OF_SPEECH = {
    "nouns": ("N", "tab:blue"),
    "verbs": ("V", "tab:red"),
    "particles": ("J", "tab:green"),
    "endings": ("E", "tab:purple"),
}


@dataclass
class Vectors:
    units: list[str]  # most frequent first
    values: NDArray[np.float32]  # [n_units, size]

    def save(self, path: str | Path) -> None:
        rows = (
            f"{unit} {' '.join(f'{value:.5g}' for value in row.tolist())}\n"
            for unit, row in zip(self.units, self.values, strict=True)
        )
        write_text([f"{len(self.units)} {self.values.shape[1]}\n", *rows], path)

    @classmethod
    def load(cls, path: str | Path) -> Vectors:
        source, units, rows = Source(path), [], []
        number = 1
        try:
            lines = source.lines()
            count, size = map(int, next(lines, (1, ""))[1].split())
            for number, line in lines:  # noqa: B007 (the error names it)
                unit, *values = line.rstrip().split(" ")
                units.append(unit)
                rows.append(np.array(values, dtype=np.float32).reshape(size))
        except InputError:
            raise
        except ValueError:
            raise source.error(
                number, "this is not word2vec's text format. Use `embeddings train`."
            ) from None
        if len(units) != count or not count:
            raise InputError(f"{path} holds {len(units)} vectors of {count}. Copy it again.")
        return cls(units, np.stack(rows))


def plot(panels: dict[str, Vectors], path: Path, count: int = 1500, seed: int = 0) -> None:
    """t-SNE of the most frequent morphemes, coloured by part of speech: a panel for each set."""
    try:
        from matplotlib.figure import Figure
        from sklearn.manifold import TSNE
    except ImportError:
        raise InputError(
            "Plotting needs matplotlib and scikit-learn. Install the `plot` extra."
        ) from None
    figure = Figure(figsize=(6 * len(panels), 6), layout="constrained")
    if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise InputError(f"{path}: name the picture .png, .svg or .pdf.")
    letters = [letter for letter, _ in _PARTS_OF_SPEECH.values()]
    for axes, (title, vectors) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
    ):
        tags = np.array([unit.rpartition("/")[2][:1] for unit in vectors.units])
        chosen = np.flatnonzero(np.isin(tags, letters))[:count]
        if len(chosen) < 5:
            raise InputError(f"{title} has too few units like 가/JKS to plot.")
        tsne = TSNE(metric="cosine", perplexity=min(30, len(chosen) / 3), random_state=seed)
        points = tsne.fit_transform(vectors.values[chosen])
        for name, (letter, colour) in _PARTS_OF_SPEECH.items():
            axes.scatter(*points[tags[chosen] == letter].T, s=10, color=colour, label=name)
        axes.set(title=title, xticks=[], yticks=[])
        axes.legend()
    with atomic_file(path) as partial:
        figure.savefig(partial, format=path.suffix[1:].lower(), dpi=100)
