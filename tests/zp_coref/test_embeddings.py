import random

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors

from tests.datasets_scripts.files import write
from tests.samples import KOREAN
from zp_coref import InputError
from zp_coref.embeddings.learning import METHODS, Word2Vec, Word2VecSettings, train_vectors
from zp_coref.embeddings.vectors import Vectors
from zp_coref.training.korean import build_model
from zp_coref.training.recipe import Recipe


@pytest.mark.parametrize(("method", "keeps_order"), [("ngram", True), ("cbow", False)])
def test_only_the_ngram_projection_keeps_the_order(method, keeps_order):
    model = Word2Vec(6, Word2VecSettings(method, size=4))
    forward, backward = model.project(torch.tensor([[2, 3, 4, 5], [5, 4, 3, 2]]))
    assert torch.allclose(forward, backward) != keeps_order


@pytest.mark.parametrize("method", METHODS)
def test_morphemes_in_like_contexts_get_like_vectors(tmp_path, method):
    rng = random.Random(0)
    lines = (
        " ".join(f"{topic}{slot}{rng.randrange(3)}" for slot in "xyz")
        for topic in rng.choices("abcd", k=6000)
    )
    corpus, shares = write(tmp_path, "corpus.txt", "\n".join(lines)), []
    settings = Word2VecSettings(method, size=12, epochs=6, subsample=1)
    train_vectors(corpus, settings, shares.append).save(tmp_path / "a.vec")
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "a.vec")
    assert all(
        vectors.most_similar(unit, topn=1)[0][0][:2] == unit[:2] for unit in vectors.index_to_key
    )
    assert shares[-1] == pytest.approx(1)


def test_from_raw_text_to_a_plot_and_a_model(cli, tmp_path):
    text = write(tmp_path, "raw.txt", "\n".join(d.text for d in KOREAN * 3))
    assert cli(
        "embeddings", "train", text, "-o", tmp_path / "a.vec", "--size", 6, "--max-vocabulary", 20
    )[:2] == (0, "")
    assert cli("embeddings", "analyse", text, "-o", tmp_path / "units.txt").code == 0
    assert (
        cli(
            "embeddings",
            "train",
            tmp_path / "units.txt",
            "--analysed",
            "-o",
            tmp_path / "b.vec",
            "--size",
            6,
            "--max-vocabulary",
            20,
        ).code
        == 0
    )
    assert (tmp_path / "a.vec").read_text() == (tmp_path / "b.vec").read_text()
    vectors = Vectors.load(tmp_path / "a.vec")
    assert vectors.values.shape == (20, 6)

    assert cli("embeddings", "plot", tmp_path / "a.vec", "-o", tmp_path / "a.svg").code == 0
    assert all(
        colour in (tmp_path / "a.svg").read_text()
        for colour in ("#1f77b4", "#d62728", "#2ca02c", "#9467bd")
    )

    model = build_model(
        Recipe(
            data={"train": "-"},
            vocabulary={"vectors": str(tmp_path / "a.vec")},
            model={"hidden_sizes": [4, 4]},
        ),
        KOREAN,
    )
    row = (
        model.embeddings.weight[model.tokenizer.convert_tokens_to_ids(vectors.units[3])]
        .detach()
        .numpy()
    )
    assert np.corrcoef(row, vectors.values[3])[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("content", "message"),
    [("2 2\na 1 2\n", "1 vectors of 2"), ("1 2\na 1\n", "line 2"), ("", "line 1")],
)
def test_damaged_vectors_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        Vectors.load(write(tmp_path, "a.vec", content))
