from collections import Counter

import pytest
import torch
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DataCollatorWithPadding,
    Trainer,
    TrainingArguments,
    pipeline,
)

import zp_coref.modeling.auto  # noqa: F401
from tests.samples import KOREAN, korean
from zp_coref import Document
from zp_coref.modeling.batching import IGNORE
from zp_coref.modeling.morphemes import analyse, korean_sentences
from zp_coref.modeling.processing_korean import split_sentences
from zp_coref.modeling.settings import CASES, CLASSES
from zp_coref.modeling.tokenization_korean import MorphemeTokenizer
from zp_coref.resolver import Resolver

ENCODERS = [("lstm", [12]), ("gru", [12]), ("gru_deep_output", [12, 6]), ("stacked_gru", [12, 6])]


def test_units_are_normalised_as_in_the_paper():
    assert MorphemeTokenizer().tokenize("TV를 25대") == ["tv/SL", "를/JKO", "00/SN", "대/NNB"]


def test_the_vocabulary_keeps_the_most_frequent_units():
    counts = Counter({"책/NNG": 5, "을/JKO": 9, "비/NNG": 1})
    for keep_tags, unknown in ((False, "[UNK]"), (True, "[UNK]/NNG")):
        tokenizer = MorphemeTokenizer.from_counts(counts, max_size=2, keep_tags=keep_tags)
        ids = tokenizer.unit_ids(["책/NNG", "비/NNG"])
        assert tokenizer.convert_ids_to_tokens(ids) == ["[CLS]", "책/NNG", unknown]


def test_morphemes_know_their_word_in_the_original_text():
    (morphemes,) = analyse(["😀  밥을\u200b 먹자"])
    assert [(m.form, m.word) for m in morphemes[1:]] == [("밥", 3), ("을", 3), ("먹", 7), ("자", 7)]


def test_running_text_is_split_into_sentences_without_loss():
    text = "네. 3.5점이요?\n" + "가나다 " * 200
    spans = korean_sentences(text)
    assert [text[start:end] for start, end in spans[:2]] == ["네. ", "3.5점이요?\n"]
    assert "".join(text[start:end] for start, end in spans) == text
    assert max(end - start for start, end in spans) <= 304


@pytest.mark.parametrize(("encoder", "sizes"), ENCODERS)
@pytest.mark.parametrize(
    ("bidirectional", "pooling"), [(False, "last"), (True, "last"), (True, "max")]
)
@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_does_not_move_the_class(make_korean, encoder, sizes, bidirectional, pooling, side):
    model = make_korean(
        encoder=encoder, hidden_sizes=sizes, bidirectional=bidirectional, pooling=pooling
    )
    texts = ["밥 먹었니?", "", "내일 학교에 도착하면 책을 읽는다."]
    together = model(
        **model.tokenizer(texts, padding=True, padding_side=side, return_tensors="pt")
    ).logits
    alone = torch.cat(
        [model(**model.tokenizer(text, return_tensors="pt")).logits for text in texts]
    )
    assert together.shape == (3, 8)
    torch.testing.assert_close(together, alone)


@pytest.mark.parametrize(("encoder", "sizes"), ENCODERS)
@pytest.mark.parametrize(
    "texts", [["밥 먹었니?"], ["밥 먹었니?", "내일 학교에 도착하면 책을 읽는다."]]
)
def test_mixed_precision_follows_full_precision(make_korean, encoder, sizes, texts):
    model = make_korean(encoder=encoder, hidden_sizes=sizes)
    batch = model.tokenizer(texts, padding=True, return_tensors="pt")

    def gradient(mixed):
        with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
            loss = model(**batch, labels=torch.ones(len(texts), dtype=torch.long)).loss
        return torch.autograd.grad(loss, model.embeddings.weight)[0]

    full = gradient(False)
    assert 0 < (gradient(True) - full).norm() < 0.1 * full.norm()


def test_the_class_comes_from_the_top_layers_last_step(make_korean):
    model = make_korean()
    ids = model.tokenizer("밥 먹었니?", return_tensors="pt").input_ids
    states = model.embeddings(ids)[0]
    for layer in model.recurrent.layers:
        states, _ = layer(states)
    torch.testing.assert_close(model(ids).logits[0], model.classifier(states[-1]))


@pytest.mark.parametrize(("embedding", "hidden"), [(0.5, 0.0), (0.0, 0.5), (0.0, 0.0)])
def test_both_dropouts_act(make_korean, embedding, hidden):
    model = make_korean(embedding_dropout=embedding, hidden_dropout=hidden).train()
    ids = torch.tensor([[2, 5, 6, 7]])
    assert torch.equal(model(ids).logits, model(ids).logits) == (embedding == hidden)


def test_labels_put_each_zero_on_its_words_first_morpheme(make_korean):
    ((sentence,),) = split_sentences(
        [korean('[내가/1sg/subject][너를/2sg/object]봤어 "[우리는/1pl/subject]가자"')]
    )
    features = sentence.features(make_korean().tokenizer)
    first, second = sentence.word_starts
    table = features["position_labels"]
    assert features["labels"] == CLASSES.index("1sg")
    assert table[first, :, 0].tolist() == [CLASSES.index("1sg"), 0, CLASSES.index("2sg")]
    assert table[second, 0].tolist() == [CLASSES.index("1pl"), CASES.index("topic")]
    assert (table[first + 1] == IGNORE).all()


def test_one_speakers_zeros_share_a_cluster(make_korean):
    model = make_korean(position_size=0)
    model.classifier.bias.data[CLASSES.index("1sg")] = 50
    document = Resolver(model).dialogue([("A", "갈게요."), ("B", "갈게."), ("A", "왔어요.")])
    assert [zero.form for zero in document.zeros] == ["저는", "나는", "저는"]
    assert document.clusters == [[(0, 0), (9, 9)]]
    assert not Resolver(model)(Document("I am going.")).zeros


def test_it_is_an_ordinary_sequence_classifier(korean_folder, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(korean_folder)
    model = AutoModelForSequenceClassification.from_pretrained(korean_folder)
    assert type(AutoModel.from_pretrained(korean_folder)) is type(model)
    rows = [{**tokenizer(d.text), "label": model.config.label2id[d.sentence_class]} for d in KOREAN]
    args = TrainingArguments(
        tmp_path, max_steps=80, learning_rate=0.03, save_strategy="no", use_cpu=True
    )
    Trainer(model, args, DataCollatorWithPadding(tokenizer), rows).train()
    classify = pipeline("text-classification", model=model.eval(), tokenizer=tokenizer)
    found = classify([d.text for d in KOREAN], batch_size=2)
    assert [row["label"] for row in found] == [d.sentence_class for d in KOREAN]
