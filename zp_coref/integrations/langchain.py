"""A text splitter and a query rewriter for LangChain."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

from langchain_core.documents import Document
from langchain_core.prompt_values import PromptValue
from langchain_core.runnables import RunnableLambda
from langchain_text_splitters import TextSplitter

from ..modeling.document import InputError
from ._shared import resolver


class ZeroPronounTextSplitter(TextSplitter):
    """Splits texts into chunks that name the entities they speak of.

    Each chunk keeps its document's metadata, and gains `start_index`, `end_index`,
    `original_text` and `headings`.

    Args:
        model: a name or folder, or what `zp_coref.load` returned.
        chunk_size: in characters, before names are written in. Chunks do not overlap.
        options: `format`, `cast`, `min_score` and `demonstratives`, as for `nlp.chunks`.
    """

    def __init__(self, model: Any = "auto", chunk_size: int = 200, **options: Any) -> None:
        if options.pop("chunk_overlap", 0):
            raise InputError("These chunks do not overlap. Leave chunk_overlap out.")
        options.pop("add_start_index", None)  # it is always added
        super().__init__(chunk_size=chunk_size, chunk_overlap=0)
        self.nlp, self.size, self.options = resolver(model), chunk_size, options

    def split_text(self, text: str) -> list[str]:
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        return [
            Document(
                chunk.text,
                metadata=copy.deepcopy(metadata)
                | {
                    "start_index": chunk.start,
                    "end_index": chunk.end,
                    "original_text": chunk.restored.source,
                    "headings": " > ".join(chunk.headings),  # many vector stores refuse a list
                },
            )
            for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True)
            for chunk in self.nlp.chunks(text, self.size, **self.options)
            if chunk.text.strip()
        ]


class QueryRewriter(RunnableLambda[Any, str]):
    """Turns a chat into a query that stands alone, as in `QueryRewriter() | retriever`.

    It takes messages, a prompt value, `{"messages": ...}` or `{"input": ..., "chat_history": ...}`.
    The options are those of `nlp.rewrite`.
    """

    def __init__(self, model: Any = "auto", **options: Any) -> None:
        nlp = resolver(model)

        def rewrite(chat: Any) -> str:
            return nlp.rewrite(_messages(chat), **options).text

        super().__init__(rewrite, name="QueryRewriter")


def _messages(chat: Any) -> Any:
    if isinstance(chat, PromptValue):
        return chat.to_messages()
    if isinstance(chat, Mapping) and "input" in chat:
        return [*(chat.get("chat_history") or ()), ("human", chat["input"])]
    if isinstance(chat, Mapping):
        return chat.get("messages")
    return [("human", chat)] if isinstance(chat, str) else chat
