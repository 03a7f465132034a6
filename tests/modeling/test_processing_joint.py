import pytest
from hypothesis import given

from tests.samples import CHINESE, awkward_texts, marked
from zp_coref import Document
from zp_coref.modeling.processing_joint import Feature
from zp_coref.modeling.text import unbreakable_offsets
from zp_coref.modeling.tokenization_joint import OffsetTokenizer


@pytest.fixture(scope="module")
def model(make_joint):
    return make_joint(segment_length=12, fold_from="師", fold_to="师")


def tokens(model, text):
    ids = [i for segment in model.processor.encode(Document(text)).segments for i in segment[1:-1]]
    return model.tokenizer.convert_ids_to_tokens(ids)


def test_characters_that_the_vocabulary_lacks_get_stand_ins(model):
    assert tokens(model, "“老師”ＡB") == ["「", "老", "师", "」", "a", "##b"]


def test_blanks_are_tokens_only_where_they_part_clauses(model):
    assert tokens(model, " 好 走 a 了\r\n\n来\n") == ["好", "，", "走", "a", "了", "[SEP]", "来"]


def test_a_literal_special_token_is_ordinary_text(model):
    assert tokens(model, "[SEP]") == ["[", "[UNK]", "]"]


def test_segments_hold_whole_sentences_and_lose_nothing(model):
    example = model.processor.encode(Document("小王来了。又走了。他没有吃饭。" + "好" * 25))
    assert [len(segment) - 2 for segment in example.segments] == [9, 6, 10, 10, 5]


@pytest.mark.parametrize(
    "document", [*CHINESE, marked("看过{1>它} iPhone {3=它}好\n{4=你}好{5>它}")]
)
def test_gold_units_come_back_to_their_offsets(model, document):
    example = model.processor.encode(document, with_labels=True)
    roles = iter(zero.role for zero in document.zeros)
    found = [
        example.span_offsets(start, width)
        if width
        else (example.gap_offset(start, next(roles)),) * 2
        for start, width in example.labels[:, :2].tolist()
    ]
    assert found == sorted(document.cluster_numbers())


def test_a_zero_with_an_antecedent_and_no_cluster_is_linked(model):
    record = {"text": "小王来了，又走了。", "zeros": [{"offset": 5, "antecedent": [0, 2]}]}
    labels = model.processor.encode(Document.from_dict(record), with_labels=True).labels
    assert labels[:, :2].tolist() == [[0, 2], [5, 0]]
    assert labels[0, 3] == labels[1, 3] >= 0


@given(text=awkward_texts)
def test_no_unit_cuts_a_grapheme_a_word_or_a_number(model, text):
    example, inside = model.processor.encode(Document(text)), unbreakable_offsets(text)
    for position, row in enumerate(example.features):
        edges = [example.starts[position]] * row[Feature.CAN_START] + [
            example.ends[position]
        ] * row[Feature.CAN_END]
        edges += [example.gap_offset(position, role) for role in ("subject", "object")] * row[
            Feature.IS_GAP
        ]
        assert all(0 <= edge <= len(text) and edge not in inside for edge in edges)


def test_a_piece_that_runs_over_a_break_is_cut_there(make_joint):
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import BertTokenizer, PreTrainedTokenizerFast

    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = [*special, "，", "これは", "これ", "##は", "##です"]
    wordpiece = BertTokenizer(vocab={w: n for n, w in enumerate(words)}, do_lower_case=False)
    pieces = [*special, "▁", "，", "▁これは", "▁これ", "は", "です"]
    backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=1))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    names = dict(zip(["pad_token", "unk_token", "cls_token", "sep_token"], special, strict=False))
    unigram = PreTrainedTokenizerFast(tokenizer_object=backend, **names)

    config = make_joint(piece_breaks="(?=は)|(?=す)").config
    for tokenizer, expected in ((wordpiece, ["これ", "##は"]), (unigram, ["▁これ", "は"])):
        found = OffsetTokenizer(tokenizer, config)("これはです")
        assert tokenizer.convert_ids_to_tokens(found.ids.tolist()) == [*expected, "[UNK]", "[UNK]"]
        assert (found.starts.tolist(), found.ends.tolist()) == ([0, 2, 3, 4], [2, 3, 4, 5])


def test_no_zero_stands_at_a_wrapped_line_or_before_a_dash(make_joint):
    def gaps(document):
        example = make_joint().processor.encode(document)
        return {example.starts[n] for n in example.features[:, Feature.IS_GAP].nonzero()[0]}

    lines = ["小王今天没有吃", "饭又走了。"]
    assert gaps(Document("\n".join(lines))) == set(range(14)) - {7, 8}
    assert gaps(Document.from_dialogue(zip("AB", lines, strict=True))) == set(range(14))
    assert min(gaps(Document("- 来了"))) == 2
