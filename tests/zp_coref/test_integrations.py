"""The adapters, against the real libraries."""

import pytest

from zp_coref import InputError, load

TEXT = "陈静是一名外科医生，每天六点起床。昨天做了三台手术，很晚才回家。"
RESTORED = ["陈静是一名外科医生，每天六点起床。", "陈静昨天做了三台手术，很晚才回家。"]


@pytest.fixture(scope="module")
def zh():
    return load("zh")


def test_the_langchain_splitter_keeps_metadata_offsets_and_the_original(zh):
    from langchain_core.documents import Document

    from zp_coref.integrations.langchain import ZeroPronounTextSplitter

    splitter = ZeroPronounTextSplitter(zh, chunk_size=20)
    parts = splitter.split_documents([Document(TEXT, metadata={"tags": ["a"]})])
    assert [part.page_content for part in parts] == splitter.split_text(TEXT) == RESTORED
    for facts in (part.metadata for part in parts):
        assert TEXT[facts["start_index"] : facts["end_index"]] == facts["original_text"]
        assert facts["tags"] == ["a"]
    with pytest.raises(InputError, match="do not overlap"):
        ZeroPronounTextSplitter(zh, chunk_overlap=5)


def test_the_query_rewriter_runs_in_a_chain(zh):
    from langchain_core.messages import AIMessage, HumanMessage
    from langchain_core.prompts import ChatPromptTemplate

    from zp_coref.integrations.langchain import QueryRewriter

    history = [HumanMessage("陈静是谁？"), AIMessage("陈静是一名外科医生。")]
    chain, messages = QueryRewriter(zh) | list, [*history, HumanMessage("她住在哪里？")]
    prompt = ChatPromptTemplate(messages).invoke({})
    inputs = [messages, prompt, {"input": "她住在哪里？", "chat_history": history}]
    assert chain.batch(inputs) == [list("陈静住在哪里？")] * 3


def test_the_node_parser_embeds_the_restored_text_and_points_to_the_original(zh):
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.schema import MetadataMode

    from zp_coref.integrations.llama_index import ZeroPronounNodeParser

    document = Document(text=TEXT, metadata={"file": "a.txt"})
    for model in (zh, "zh"):
        parser = ZeroPronounNodeParser(model=model, chunk_size=20)
        nodes = IngestionPipeline(transformations=[parser]).run(documents=[document])
        assert [n.get_content(MetadataMode.EMBED) for n in nodes] == [
            f"file: a.txt\n\n{text}" for text in RESTORED
        ]
        for node in nodes:
            assert TEXT[node.start_char_idx : node.end_char_idx] == node.metadata["original_text"]
            assert node.ref_doc_id == document.doc_id
        assert nodes[0].next_node.node_id == nodes[1].node_id
