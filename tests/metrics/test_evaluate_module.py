import json
from concurrent.futures import ThreadPoolExecutor

import evaluate
import pytest

from tests.conftest import ROOT, run_python
from tests.samples import CHINESE, marked
from zp_coref import InputError, load_metric, score

GOLD = [document.to_dict() for document in CHINESE]
PREDICTED = [marked("{1 小王}来了，又走了。{1 他}没有吃饭。", id="a").to_dict(), *GOLD[1:]]
EXPECTED = score(GOLD, PREDICTED)
COMPUTE = f"print(json.dumps(metric.compute(predictions={PREDICTED!r}, references={GOLD!r})))"


def test_the_literal_call_works_in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)
    metric = evaluate.load("zp_coref")
    assert metric.compute(predictions=PREDICTED[::-1], references=GOLD) == EXPECTED
    assert metric.compute(predictions=PREDICTED, references=GOLD, keep_zeros=True) == score(
        GOLD, PREDICTED, keep_zeros=True
    )


def test_batches_and_single_records_add_up():
    metric = load_metric()
    metric.add_batch(predictions=PREDICTED[1:], references=CHINESE[1:])
    metric.add(prediction=PREDICTED[0], reference=GOLD[0])
    assert metric.compute() == EXPECTED


def test_it_combines_with_other_modules(monkeypatch):
    monkeypatch.chdir(ROOT)
    both = evaluate.combine({"one": "zp_coref", "two": load_metric(experiment_id="two")})
    both.add_batch(predictions=PREDICTED[1:], references=GOLD[1:])
    both.add(prediction=PREDICTED[0], reference=GOLD[0])
    scores = both.compute()
    assert (
        scores["one_zp_resolution_f1"]
        == scores["two_zp_resolution_f1"]
        == EXPECTED["zp_resolution_f1"]
    )


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([GOLD[0] | {"clusters": [[[0, 1.5]]]}, *GOLD[1:]], "document a: mention"),
        (GOLD[1:], "no prediction for document a"),
    ],
)
def test_bad_input_is_refused_before_arrow_can_change_it(predictions, message):
    with pytest.raises(InputError, match=message):
        load_metric().compute(predictions=predictions, references=GOLD)


def test_two_processes_give_the_scores_of_one(tmp_path):
    def run(rank):
        return run_python(
            "-c",
            "import json, evaluate\n"
            f"metric = evaluate.load('zp_coref', num_process=2, process_id={rank}, "
            f"cache_dir={str(tmp_path)!r})\n"
            f"print(json.dumps(metric.compute(predictions={PREDICTED[rank::2]!r}, "
            f"references={GOLD[rank::2]!r})))",
        )

    with ThreadPoolExecutor() as pool:
        assert [json.loads(out) for out in pool.map(run, range(2))] == [EXPECTED, None]


def test_install_makes_the_literal_call_work_anywhere_until_it_is_undone(tmp_path):
    script = f"""
import json, evaluate
from zp_coref import metric_module
def loads():
    try:
        return evaluate.load("zp_coref")
    except FileNotFoundError:
        return None
assert loads() is None
assert all(path.exists() for path in metric_module.install())
metric = loads()
assert not metric_module.uninstall().exists() and loads() is None
{COMPUTE}"""
    out = run_python(
        "-c",
        script,
        cwd=tmp_path,
        HF_MODULES_CACHE=tmp_path / "modules",
        HF_EVALUATE_OFFLINE=1,
        PYTHONPATH=ROOT,
    )
    assert json.loads(out) == EXPECTED


def test_an_exported_module_works_without_the_package(cli, tmp_path):
    assert cli("metric", "export", tmp_path / "my_metric").code == 0
    assert "sdk: gradio" in (tmp_path / "my_metric/README.md").read_text()
    script = (
        "import json, sys, evaluate\nsys.modules['zp_coref'] = None\nmetric = "
        f"evaluate.load('./my_metric')\n{COMPUTE}"
    )
    assert (
        json.loads(run_python("-c", script, cwd=tmp_path, HF_MODULES_CACHE=tmp_path / "modules"))
        == EXPECTED
    )
