import json
import os
import random
import socket
import subprocess
import sys
import time

import pytest
import torch
import yaml
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file
from transformers import Trainer, TrainingArguments

from tests.conftest import ROOT, TINY_HEAD
from tests.datasets_scripts.files import FILES, write
from tests.samples import CHINESE, KOREAN, korean, labelled, marked
from zp_coref import DataWarning, InputError, load, restore, write_documents
from zp_coref.modeling.document import as_document
from zp_coref.modeling.processing_joint import Label
from zp_coref.training import ComputeMetrics, make_collator, make_dataset, new_model
from zp_coref.training.augmentation import (
    drop_punctuation,
    drop_subjects,
    join_openings,
    wrap_lines,
)
from zp_coref.training.cache import LowerLayerCache
from zp_coref.training.calibrating import Sample, as_users_give, fit_curve, lowest_threshold
from zp_coref.training.korean import drop_pronoun
from zp_coref.training.name_swapping import NameSwapper
from zp_coref.training.recipe import RECIPES, read_recipe

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")


@pytest.fixture
def recipe(tiny_encoder, gold_files, tmp_path):
    def make(family="zh", **sections):
        values = {
            "encoder": {"name": tiny_encoder},
            "model": TINY_HEAD | {"frozen_layers": 1, "low_rank": 2},
            "data": {"train": str(gold_files[family]), "validation": str(gold_files[family])},
            "head_learning_rate": 0.01,
            "training": {"learning_rate": 0.003, "num_train_epochs": 2},
        }
        if family == "ko":
            sizes = {
                "embedding_size": 16,
                "hidden_sizes": [24, 24],
                "position_size": 24,
                "hidden_dropout": 0.1,
            }
            values |= {"family": "korean", "encoder": None, "model": sizes}
        for name, section in sections.items():
            values[name] = values.get(name, {}) | section if isinstance(section, dict) else section
        return write(tmp_path, "recipe.yaml", yaml.safe_dump(values))

    return make


def weights(folder):
    return load_file(folder / "model.safetensors")


def log(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def test_the_joint_model_learns_its_training_data_and_keeps_the_best_checkpoint(
    cli, recipe, tmp_path, tiny_encoder
):
    steps = {
        "max_steps": 120,
        "eval_strategy": "steps",
        "eval_steps": 40,
        "save_steps": 40,
        "per_device_train_batch_size": 5,
    }
    code, out, err = cli("train", recipe(training=steps), "-o", tmp_path / "run")
    assert code == 0, err
    scores = json.loads(out)
    assert min(scores["conll_f1"], scores["zp_resolution_f1"], scores["zp_person_f1"]) > 0.85
    assert (scores["conll_f1"] + scores["zp_resolution_f1"]) / 2 == pytest.approx(
        max(entry.get("eval_overall_f1", 0) for entry in log(tmp_path / "run")), abs=0.05
    )
    assert (
        load(tmp_path / "run")(CHINESE[0].text).restore(min_score=0).text
        == "小王来了，他又走了。他没有吃饭。"
    )

    (checkpoint, *_) = (tmp_path / "run").glob("checkpoint-*")
    assert {"README.md", "tokenizer.json", "pipeline.py"} <= {
        path.name for path in checkpoint.iterdir()
    }
    assert load(checkpoint)(CHINESE[0].text).zeros

    public = load_file(f"{tiny_encoder}/model.safetensors")
    changed = {
        n
        for n, w in weights(tmp_path / "run").items()
        if n[8:] in public and not w.equal(public[n[8:]])
    }
    assert changed
    assert all(".layer.1." in name and ("bias" in name or "LayerNorm" in name) for name in changed)


def test_the_korean_model_learns_its_training_data(cli, recipe, tmp_path):
    steps = {"max_steps": 150, "eval_strategy": "steps", "eval_steps": 150, "save_steps": 150}
    steps["train_sampling_strategy"] = "group_by_length"
    assert cli("train", recipe("ko", training=steps), "-o", tmp_path / "run").code == 0
    nlp = load(tmp_path / "run")
    assert [nlp(d.text).restore(min_score=0).text for d in KOREAN] == [
        restore(d).text for d in KOREAN
    ]
    assert (
        nlp("눈이 많이 내린다. 밥 먹었니?").restore(min_score=0).text
        == "눈이 많이 내린다. 너는 밥 먹었니?"
    )


def test_metrics_refuse_an_evaluation_set_in_another_order(make_korean, tmp_path):
    model = make_korean()
    args = TrainingArguments(tmp_path, use_cpu=True)
    trainer = Trainer(
        model, args, make_collator(model), compute_metrics=ComputeMetrics(model, KOREAN)
    )
    with pytest.raises(InputError, match="not in the order"):
        trainer.evaluate(make_dataset(model, KOREAN[::-1]))


def test_a_genre_is_repeated_or_left_out(cli, recipe, tmp_path):
    path = recipe(data={"repeat_genres": {"chat": 4, "news": 0}}, training={"num_train_epochs": 1})
    assert cli("train", path, "-o", tmp_path / "run").code == 0
    assert log(tmp_path / "run")[-1]["step"] == 3 + 4


def test_each_part_learns_at_its_own_rate(cli, recipe, tmp_path, joint_folder):
    path = recipe(
        start_from=str(joint_folder), encoder=None, training={"learning_rate": 1e-4, "max_steps": 1}
    )
    assert cli("train", path, "-o", tmp_path / "run", "--set", "model={}").code == 0
    before, after = weights(joint_folder), weights(tmp_path / "run")
    for name, rate in (
        ("encoder.encoder.layer.0.output.dense.weight", 1e-4),
        ("gap_encoder.gap.weight", 0.01),
    ):
        assert (after[name] - before[name]).abs().max() == pytest.approx(
            rate, rel=0.01
        )  # Adam's first step


def test_prediction_settings_are_saved_and_leave_training_alone(cli, recipe, tmp_path):
    path = recipe()
    assert cli("train", path, "-o", tmp_path / "a").code == 0
    changed = ["--set", "prediction.max_antecedents=1"]
    assert cli("train", path, "-o", tmp_path / "b", *changed).code == 0
    assert json.loads((tmp_path / "b/config.json").read_text())["max_antecedents"] == 1
    first, second = weights(tmp_path / "a"), weights(tmp_path / "b")
    assert all(first[name].equal(second[name]) for name in first)


@pytest.mark.parametrize(
    ("setting", "message"),
    [("head_size=8", "Move it to `model`"), ("max_antecedents=0", "above 0"), ("nope=1", "nope")],
)
def test_a_bad_prediction_setting_stops_the_run_first(cli, recipe, tmp_path, setting, message):
    result = cli("train", recipe(), "-o", tmp_path / "run", "--set", f"prediction.{setting}")
    assert result.code != 0
    assert message in result.err
    assert not list(tmp_path.glob("run/checkpoint-*"))


@pytest.mark.parametrize(
    ("persons", "taught"),
    [
        (["1sg", None], ["1sg", ""]),
        (["1sg", "3pl", None], ["1sg", "3pl", None]),
        ([None], [None]),
    ],
)
def test_a_blank_person_is_a_class_where_only_i_and_you_are_labelled(tiny_encoder, persons, taught):
    zeros = [{"offset": offset, "person": person} for offset, person in enumerate(persons)]
    document = as_document({"text": "小王来了。", "clusters": [], "zeros": zeros})
    model = new_model(tiny_encoder, [document], **TINY_HEAD)
    classes = model.processor.encode(document, with_labels=True).labels[:, Label.FORM]
    assert [model.config.forms[n][1] if n >= 0 else None for n in classes] == taught


def test_cached_lower_layers_give_the_same_loss(make_joint, tmp_path):
    model = make_joint(frozen_layers=1, segment_length=14)
    examples = make_dataset(model, CHINESE)
    expected = model(**model.processor(examples)).loss.item()
    for _ in range(2):
        cache = LowerLayerCache(model, tmp_path)
        for example in examples:
            example.lower_states = [
                cache.states(segment, keep=True) for segment in example.segments
            ]
        assert model(**model.processor(examples)).loss.item() == pytest.approx(expected, rel=1e-3)
    model.encoder.embeddings.word_embeddings.weight.data += 1
    assert LowerLayerCache(model, tmp_path).folder != cache.folder


@pytest.mark.parametrize("frozen_layers", [1, 2])
def test_the_cache_gives_the_encoders_scores_in_either_precision(
    make_joint, tmp_path, frozen_layers
):
    model = make_joint(
        frozen_layers=frozen_layers, segment_length=14, min_units=0, top_unit_ratio=0.1
    )
    examples = make_dataset(model, CHINESE)
    expected = model(**model.processor(examples)).unit_scores
    for bf16, tolerance in ((False, 0.01), (True, 0.1)):
        cache = LowerLayerCache(model, tmp_path, bf16=bf16)
        for example in examples:
            example.lower_states = [cache.states(s, keep=True) for s in example.segments]
        found = model(**model.processor(examples)).unit_scores
        torch.testing.assert_close(found.sort()[0], expected.sort()[0], atol=tolerance, rtol=0)
    assert len(list(tmp_path.iterdir())) == 2


def test_bf16_and_activation_checkpointing(cli, recipe, tmp_path):
    runs = {"plain": {}, "saving": {"activation_checkpointing": True}, "bf16": {"bf16": True}}
    for name, options in runs.items():
        assert (
            cli("train", recipe(training=options | {"max_steps": 2}), "-o", tmp_path / name).code
            == 0
        )
    plain, saving, half = (weights(tmp_path / name) for name in runs)
    torch.testing.assert_close(saving, plain)
    assert any(w.any() for name, w in saving.items() if name.endswith(".up"))
    assert all(w.isfinite().all() for w in half.values())
    assert any(not half[name].equal(plain[name]) for name in plain)


def test_a_killed_run_resumes_to_the_same_weights(cli, recipe, tmp_path):
    path = recipe(
        model={"dropout": 0.2},
        augmentation={"drop_punctuation": 0.5, "short_segments": 0.5},
        training={
            "num_train_epochs": 8,
            "eval_strategy": "no",
            "save_strategy": "steps",
            "save_steps": 7,
        },
    )
    killed = tmp_path / "killed"
    with subprocess.Popen(
        [sys.executable, "-m", "zp_coref", "train", path, "-o", killed], cwd=ROOT
    ) as process:
        while not (killed / "checkpoint-14").exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert not (killed / "model.safetensors").exists()
    assert "--resume" in cli("train", path, "-o", killed).err
    assert cli("train", path, "-o", killed, "--resume").code == 0
    assert cli("train", path, "-o", tmp_path / "whole").code == 0
    torch.testing.assert_close(weights(killed), weights(tmp_path / "whole"), atol=0, rtol=0)


def launch_two(*arguments):
    """`--cpu` would start one process; `--multi_gpu` starts two even without a GPU."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes",
        "2",
    ]
    command += [
        "--num_machines",
        "1",
        "--main_process_ip",
        "127.0.0.1",
        "--main_process_port",
        str(port),
    ]
    environment = os.environ | {
        "GLOO_SOCKET_IFNAME": "lo",
        "CUDA_VISIBLE_DEVICES": "",
        "OMP_NUM_THREADS": "1",
    }
    done = subprocess.run(
        [*command, "-m", "zp_coref", *map(str, arguments)],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.mark.parametrize("family", ["zh", pytest.param("ko", marks=pytest.mark.slow)])
def test_two_processes_train_as_one_does_at_the_same_total_batch(cli, recipe, tmp_path, family):
    write_documents({"zh": CHINESE, "ko": KOREAN}[family][:4], tmp_path / "even.jsonl")
    path = recipe(
        family,
        model={"embedding_dropout": 0.0, "hidden_dropout": 0.0, "drop_threshold": 0.0}
        if family == "ko"
        else {"zero_threshold": 0.02},
        data={"train": str(tmp_path / "even.jsonl")},  # validation has five documents
        # Adam would magnify the rounding noise in gradients that are zero in theory.
        training={
            "adam_epsilon": 1e-3,
            "num_train_epochs": 10,
            "per_device_eval_batch_size": 2,
            "save_total_limit": 1,
        },
    )
    one = cli(
        "train", path, "-o", tmp_path / "one", "--set", "training.per_device_train_batch_size=2"
    ).out
    two = launch_two(
        "train", path, "-o", tmp_path / "two", "--set", "training.per_device_train_batch_size=1"
    )
    assert {entry["processes"] for entry in log(tmp_path / "two")} == {2}
    torch.testing.assert_close(
        weights(tmp_path / "two"), weights(tmp_path / "one"), atol=1e-4, rtol=1e-3
    )
    assert json.loads(two) == json.loads(one)
    alone, shared = (
        [{k: v for k, v in e.items() if k.endswith("_f1")} for e in log(tmp_path / n)]
        for n in ("one", "two")
    )
    assert shared == alone
    assert any(entry.get("eval_zp_detection_f1") for entry in shared)


def test_two_processes_predict_and_evaluate_as_one_does(cli, joint_folder, tmp_path):
    records = [as_document(CHINESE[n % 5].to_dict() | {"id": n}) for n in range(601)]
    write_documents(records, gold := tmp_path / "gold.jsonl")
    launch_two("predict", gold, "--model", joint_folder, "-o", tmp_path / "two.jsonl")
    assert (tmp_path / "two.jsonl").read_text() == cli("predict", gold, "--model", joint_folder).out
    arguments = ("evaluate", gold, "--model", joint_folder, "--json")
    assert json.loads(launch_two(*arguments)) == json.loads(cli(*arguments).out)


def test_the_ontonotes_recipe_runs_on_files_in_its_layout(cli, tiny_encoder, tmp_path, monkeypatch):
    for number in (0, 1):
        write(tmp_path, f"chinese/nw/xinhua/00/chtb_000{number}.coref", FILES["chtb_0001.coref"])
    monkeypatch.setenv("ONTONOTES", str(tmp_path))
    small = [
        f"encoder.name={tiny_encoder}",
        "model.segment_length=32",
        "model.scorer_size=8",
        "training.num_train_epochs=1",
    ]
    code, _, err = cli(
        "train", "ontonotes", "-o", tmp_path / "run", *(f"--set={item}" for item in small)
    )
    assert code == 0, err
    assert cli(
        "evaluate", f"ontonotes:validation:{tmp_path}", "--model", tmp_path / "run"
    ).out.startswith("2 documents")


def test_long_documents_are_split_and_what_is_lost_is_counted(make_joint):
    document = marked("{1 小王}来了，{1=他}又走了。" * 3 + "{1 他的那一位老师}来了。")
    with pytest.warns(DataWarning) as reports:
        examples = make_dataset(make_joint(segment_length=13), [document], max_segments=2)
    assert "".join(example.document.text for example in examples) == document.text
    assert "cuts 1 links" in str(reports[0].message)
    assert str(reports[1].message).startswith("1 of 7 gold mentions and zeros (14.3%)")


@given(labelled(), st.integers(0, 20))
def test_dropping_punctuation_keeps_every_label(document, seed):
    def words(d):
        return [[d.text[m[0] : m[1]] for m in cluster] for cluster in d.clusters]

    changed = drop_punctuation(document, random.Random(seed))
    assert words(as_document(changed)) == words(document)
    assert len({zero.offset for zero in changed.zeros}) == len(document.zeros)


def chains(document):
    return sorted([document.text[m[0] : m[1]] for m in chain] for chain in document.clusters)


@given(labelled(text="甲乙丙丁戊己庚辛壬癸" * 5), st.integers(0, 20))
def test_wrapping_lines_keeps_every_label_and_opens_no_line_with_a_zero(document, seed):
    changed = as_document(wrap_lines(document, random.Random(seed)))
    assert changed.text.replace("\n", "") == document.text != changed.text
    assert chains(changed) == chains(document)
    assert "\n" not in {changed.text[zero.offset - 1 : zero.offset] for zero in changed.zeros}


def test_joined_stories_share_no_chain():
    first, second = (
        marked(f"{{1 {name}}}来了，{{1=他}}又走了。" * 10) for name in ("小王", "小张")
    )
    joined = join_openings(first, [second], random.Random(0))
    assert [set(chain) for chain in chains(as_document(joined))] == [{"小张", ""}, {"小王", ""}]
    assert join_openings(first, [marked("{1 小王}睡了，{1 他}累了。")], random.Random(0)) == first


def test_a_swapped_name_keeps_its_sex_and_its_short_forms():
    others = [marked("{1 李芳}来了，{1=她}笑了。"), marked("{1 张伟}来了，{1=他}笑了。")]
    swapper = NameSwapper("[王李张].", {"他": "3sg_m", "她": "3sg_f"}, others)
    changed = swapper.swap(marked("{1 王敏}来了，{1 她}笑了。{1 小王}走了。"), random.Random(0))
    assert changed == marked("{1 李芳}来了，{1 她}笑了。{1 小李}走了。")


def test_a_name_learns_the_pronoun_of_its_chain(make_joint):
    def taught(**settings):
        model = make_joint(**settings)
        form = model.processor.encode(CHINESE[1], with_labels=True).labels[0, Label.FORM]
        return model.config.forms[form][0] if form >= 0 else None

    assert (taught(), taught(mention_pronouns=True)) == (None, "她")


def test_a_clone_trains_and_evaluates_without_the_data_folder(
    cli, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("ZP_COREF_DATA", str(tmp_path / "absent"))
    small = [f"encoder.name={tiny_encoder}", "encoder.revision=null", "encoder.layers=2"]
    small += ["model.frozen_layers=0", "model.max_span_width=2", "model.top_unit_ratio=0.02"]
    small += ["training.max_steps=2", "training.eval_strategy='no'"]
    code, out, err = cli(
        "train", "zh-written", "-o", tmp_path / "run", *(f"--set={s}" for s in small)
    )
    assert code == 0, err
    assert "restoration_precision" in json.loads(out)
    assert load(tmp_path / "run").model.config.persons["我们"] == "1pl"


def test_pseudo_zeros_replace_subjects_but_not_possessors():
    document = marked("{1 小王}来了，{1 他}又走了，{1 他}妈来了")
    changed = drop_subjects(document, {"他": "3sg_m"}, "[又]", random.Random(1))
    assert changed == marked("{1 小王}来了，{1=他}又走了，{1 他}妈来了")
    assert drop_pronoun(korean("오늘 그녀가 [나를/1sg/object]봤다")) == korean(
        "오늘 [그녀가/3sg_f/subject][나를/1sg/object]봤다"
    )
    assert drop_pronoun(korean("나는 내가 좋다")) is None


def test_calibration_recovers_a_known_curve():
    rng = random.Random(0)
    odds = [rng.uniform(-5, 5) for _ in range(5000)]
    sigmoid = lambda x: 1 / (1 + 2.718281828**-x)  # noqa: E731
    samples = []
    for x in odds:
        evidence = {"rival": rng.uniform(-2, 2), "noise": rng.uniform(-2, 2)}
        is_right = rng.random() < sigmoid(0.5 * x - 1 - evidence["rival"])
        samples.append(Sample("linked", sigmoid(x), evidence, 0, True, is_right))
    curve, weights = fit_curve(samples)
    assert curve == pytest.approx([-1, 0.5], abs=0.1)
    assert weights == pytest.approx({"rival": -1, "noise": 0}, abs=0.1)


def test_validation_has_no_genre_and_comes_with_and_without_speakers():
    shown = as_users_give(CHINESE)
    assert {document.genre for document in shown} == {None}
    assert [len(d.turns) for d in shown if d.text == CHINESE[2].text] == [2, 0]
    assert len(shown) == len(CHINESE) + 1


def test_min_score_is_the_lowest_with_the_target_precision():
    samples = [(0.9, True)] * 8 + [(0.6, False), (0.5, True), (0.3, False), (0.2, False)]
    assert (lowest_threshold(samples), lowest_threshold(samples, 0.95)) == (0.31, 0.61)


@pytest.mark.parametrize("name", sorted(path.stem for path in RECIPES.glob("*.yaml")))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_included_recipes_read_the_same_as_windows_saves_them(tmp_path, name, encoding):
    text = (RECIPES / f"{name}.yaml").read_text().replace("\n", "\r\n").replace(".0e-", "e-")
    assert read_recipe(write(tmp_path, "a.yaml", text.encode(encoding))) == read_recipe(name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a recipe is a YAML mapping"),
        ("data:\n\ttrain: a", "line 2: .*indent it with spaces"),
        ("data: {train: a}\ndata: {train: b}", "line 2: data is given twice"),
        ("Data: {train: a}", "Data: there is no such key"),
        (
            "data: {train: a}\naugmentation: {drop_genre: 50}",
            "augmentation.drop_genre: .*less than",
        ),
        ("data: " + "[" * 5000, "nests at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_recipe_names_the_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_recipe(write(tmp_path, "a.yaml", text))


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.max_span_widht=3", "Did you mean max_span_width?"),
        ("model.depth=two", "depth"),
        ("training.epochs=3", "training.epochs is no setting"),
        ("training.num_train_epochs=many", "num_train_epochs"),
        ("encoder.layers=9", "fewer layers"),
        ("data.train=absent.jsonl", "There is no file absent.jsonl"),
    ],
)
def test_a_bad_setting_stops_the_run_before_it_starts(cli, recipe, tmp_path, override, message):
    code, _, err = cli("train", recipe(), "-o", tmp_path / "run", "--set", override)
    assert (code, len(err.splitlines())) == (2, 1)
    assert message in err
    assert not list(tmp_path.glob("run/*"))
