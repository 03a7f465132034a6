"""The bodies of requests and responses."""

from __future__ import annotations

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..markup.formats import READERS
from ..modeling.cast import as_cast
from ..modeling.document import PERSONS, ROLES, as_document
from ..modeling.restoring import STYLES
from ..rewriting import HISTORY, MESSAGE_CHARACTERS

Text = Annotated[str, AfterValidator(lambda text: as_document(text).text)]
MinScore = Annotated[float | None, Field(ge=0, le=1, description="The model's own by default.")]
Format: TypeAlias = Literal[tuple(READERS)]  # type: ignore[valid-type]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Member(Strict):
    name: Text
    aliases: list[Text] = []
    person: str | None = Field(None, description="Such as 3sg_f, or she.")


def _checked(members: list[Member | str] | None) -> Any:
    return as_cast([m if isinstance(m, str) else m.model_dump() for m in members or ()])


class WithCast(Strict):
    cast: Annotated[list[Member | Text] | None, AfterValidator(_checked)] = None


class Turn(Strict):
    start: int
    end: int
    speaker: str


class ResolveRequest(WithCast):
    text: Text
    id: str | int | None = None
    turns: list[Turn] = []


class RestoreRequest(WithCast):
    text: Text
    format: Format | None = Field(None, description="Detected by default.")
    text_column: str = "text"
    style: Literal[STYLES] = "natural"  # type: ignore[valid-type]
    min_score: MinScore = None
    pronouns: bool = False
    demonstratives: bool = False
    brackets: bool = False
    roles: list[Literal[ROLES]] | None = None  # type: ignore[valid-type]
    skip_persons: list[Literal[PERSONS]] = []  # type: ignore[valid-type]


class ChunksRequest(WithCast):
    text: Text
    size: int = Field(200, ge=1)
    format: Format | None = None
    min_score: MinScore = None
    demonstratives: bool = False


class Message(BaseModel):
    role: str
    content: str | list[str | dict[str, Any]] | None = None
    name: str | None = None


class RewriteRequest(WithCast):
    messages: list[Message] = Field(min_length=1)
    history: int = Field(HISTORY, ge=0)
    message_characters: int = Field(MESSAGE_CHARACTERS, ge=1)
    min_score: MinScore = None


class Edit(BaseModel):
    """The source's characters from `start` up to `end` become `text`."""

    start: int
    end: int
    text: str


class Restored(BaseModel):
    text: str
    edits: list[Edit]


class Chunk(Restored):
    """The source's characters from `start` up to `end`, restored. Edits count from `start`."""

    start: int
    end: int
    headings: list[str]


class Chunks(BaseModel):
    chunks: list[Chunk]


class Record(BaseModel):
    """A mention is [start, end], in characters, and a zero is an empty one."""

    model_config = ConfigDict(extra="allow")
    text: str
    clusters: list[list[list[int]]]
    zeros: list[dict[str, Any]]
