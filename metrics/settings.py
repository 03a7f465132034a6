"""The choices that change a score."""

from __future__ import annotations

from dataclasses import dataclass

from ..modeling.document import InputError
from ..modeling.restoring import RestoreOptions


@dataclass(frozen=True)
class Settings:
    """The defaults are the joint paper's: overt mentions, no singletons, exact spans."""

    keep_singletons: bool = False
    keep_zeros: bool = False
    match: str = "exact"
    zero_match: str = "linear"
    min_score: float | None = None  # for `restoration` alone
    keep_zero_rows: bool = False  # a CoNLL-2012 file's `*pro*` rows, as its official scorer does

    def __post_init__(self) -> None:
        RestoreOptions(min_score=self.min_score)
        for name, choices in (
            ("keep_singletons", (True, False)),
            ("keep_zeros", (True, False)),
            ("match", ("exact", "partial", "head")),
            ("zero_match", ("linear", "dependent")),
        ):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} is {getattr(self, name)!r}. Choose from {choices}.")

    def __str__(self) -> str:
        singletons = "kept" if self.keep_singletons else "dropped"
        zeros = "in" if self.keep_zeros else "out of"
        return (
            f"{self.match} match, singletons {singletons}, zeros {zeros} the chains, "
            f"{self.zero_match} zero alignment"
            + ("" if self.min_score is None else f", min_score {self.min_score}")
        )


PRESETS = {
    "paper": Settings(),
    "conll": Settings(keep_singletons=True, keep_zero_rows=True),
    "corefud": Settings(keep_zeros=True, match="head", zero_match="dependent"),
}
