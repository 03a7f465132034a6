"""A model's prediction: a document that can restore and chunk itself."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field
from typing import Any

from .chunking import Chunk, chunks
from .document import DataWarning, Document
from .edits import Restored
from .restoring import restore


@dataclass
class ResolvedDocument(Document):
    """It knows its model's language and default `min_score`, and any cast."""

    language: str | None = field(default=None, repr=False, compare=False)
    min_score: float = field(default=0.0, repr=False, compare=False)
    has_antecedents: bool = field(default=True, repr=False, compare=False)
    cast: Any = field(default=None, repr=False, compare=False)

    def options(self, *, min_score: float | None = None, **options: Any) -> dict[str, Any]:
        """The options of `restore`, with this document's own for those that are not given."""
        threshold = self.min_score if min_score is None else min_score
        return {"language": self.language, "cast": self.cast, "min_score": threshold} | options

    def restore(self, *, min_score: float | None = None, **options: Any) -> Restored:
        """Write the zeros into the text. `min_score` is the model's own by default.

        Also takes `style` ("natural", "names" or "sparse"), `pronouns`, `roles`, `skip_persons` and
        `brackets`, which `RestoreOptions` describes.

        >>> nlp("小王来了，又走了。").restore(brackets=True).text
        '小王来了，[小王]又走了。'
        """
        return restore(self, **self.options(min_score=min_score, **options))

    def chunks(
        self, size: int = 200, *, min_score: float | None = None, demonstratives: bool = False
    ) -> list[Chunk]:
        """Parts of up to `size` characters that name the entities they speak of."""
        if not self.has_antecedents:
            message = "This model finds no antecedents, so its chunks are split but gain no names."
            warnings.warn(message, DataWarning, stacklevel=2)
        return chunks(
            self, size, demonstratives=demonstratives, **self.options(min_score=min_score)
        )
