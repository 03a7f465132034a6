"""A node parser for LlamaIndex."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from llama_index.core.node_parser import NodeParser
from llama_index.core.node_parser.node_utils import build_nodes_from_splits
from llama_index.core.schema import BaseNode, MetadataMode
from pydantic import Field

from ._shared import resolver

_OWN_KEYS = ["start_index", "end_index", "original_text"]


class ZeroPronounNodeParser(NodeParser):
    """Splits documents into nodes that name the entities they speak of.

    Each node keeps its document's metadata, and gains `headings`, `start_index`, `end_index` and
    `original_text`. The last three are hidden from the embedding and from the language model.
    """

    model: Any = Field("auto", description="A name or folder, or what `zp_coref.load` returned.")
    chunk_size: int = Field(200, gt=0, description="In characters, before names are written in.")
    format: str | None = None
    min_score: float | None = None
    demonstratives: bool = False
    cast: list[Any] | None = None

    @classmethod
    def class_name(cls) -> str:
        return "ZeroPronounNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        return [part for node in nodes for part in self._split(node)]

    def _split(self, node: BaseNode) -> Sequence[BaseNode]:
        text = node.get_content(MetadataMode.NONE)
        found = resolver(self.model).chunks(
            text,
            self.chunk_size,
            self.format,
            cast=self.cast,
            min_score=self.min_score,
            demonstratives=self.demonstratives,
        )
        chunks = [chunk for chunk in found if chunk.text.strip()]
        parts = build_nodes_from_splits([c.text for c in chunks], node, id_func=self.id_func)
        for part, chunk in zip(parts, chunks, strict=True):
            values = (chunk.start, chunk.end, chunk.restored.source)
            part.metadata = dict(node.metadata) if self.include_metadata else {}
            part.metadata |= dict(zip(_OWN_KEYS, values, strict=True))
            part.metadata |= {"headings": " > ".join(chunk.headings)} if chunk.headings else {}
            part.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, *_OWN_KEYS]
            part.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, *_OWN_KEYS]
        return parts

    def _postprocess_parsed_nodes(self, nodes: list[Any], parent_doc_map: Any) -> list[Any]:
        """The base class looks for each node's text in the source, where a restored one is not."""
        parts: list[Any] = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node in parts:
            node.start_char_idx, node.end_char_idx = (node.metadata[key] for key in _OWN_KEYS[:2])
        return parts
