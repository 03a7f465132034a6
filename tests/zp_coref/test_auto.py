import json
import shutil

import pytest

from tests.conftest import ROOT, run_python
from zp_coref import DataWarning, ModelError, load
from zp_coref.modeling.languages import find_language

TEXTS = {
    "zh": "小王来了，又走了。",
    "ko": "내일 학교에 가도 되나요?",
    None: "Tom came in and left.",
}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("iPhone很贵", "zh"),
        ("東京大学で学んだ", "ja"),
        ("大韓民國에 갑니다", "ko"),
        ("他把の字写在了日记本的封面上", "zh"),
        ("123 abc", None),
    ],
)
def test_a_text_is_routed_by_its_script(text, code):
    assert find_language(None, text).code == code


def test_each_text_gets_its_own_model_in_order(cli):
    nlp, names = load("auto"), ["ko", None, "zh", "ko"]
    found = list(nlp.pipe({"id": n, "text": TEXTS[name]} for n, name in enumerate(names)))
    assert [(d.id, d.language) for d in found] == list(enumerate(names))
    assert [bool(d.restore().edits) for d in found] == [True, False, True, True]
    assert found[0].zeros == load("ko-doc")(TEXTS["ko"]).zeros
    assert json.loads(cli("predict", "-m", "auto", "--text", TEXTS["ko"]).out)["zeros"]
    with pytest.raises(ModelError, match="several models"):
        nlp.model.eval()


def test_korean_goes_to_the_gru_where_the_encoder_cannot_be_had(tmp_path, monkeypatch):
    def offline(config):
        raise ModelError("Could not load the encoder.")

    monkeypatch.setenv("ZP_COREF_CACHE", str(tmp_path))
    monkeypatch.setattr("zp_coref.checkpoints.compact.pretrained_parts", offline)
    with pytest.warns(DataWarning, match="Using ko, .* in place of ko-doc"):
        assert load("auto")(TEXTS["ko"]).zeros == load("ko")(TEXTS["ko"]).zeros != []


def test_one_more_file_is_one_more_language(tmp_path):
    # Without the links too, as in a clone on Windows.
    left_out = shutil.ignore_patterns("bundled", "modeling", "metrics", "datasets_scripts")
    shutil.copytree(ROOT / "zp_coref", tmp_path / "zp_coref", ignore=left_out)
    shutil.copytree(ROOT / "modeling", tmp_path / "modeling")
    (tmp_path / "modeling/language_el.py").write_text(
        "from .language import Language, Wording\n"
        "class Loud(Wording):\n"
        "    def name(self, entity, offset): return super().name(entity, offset).upper()\n"
        "LANGUAGE = Language('el', Loud, letters=r'\\p{Greek}')\n"
    )
    record = {"text": "Νικος ηρθε. εφυγε.", "clusters": [[[0, 5], [12, 12]]]}
    script = f"import zp_coref as z; print(z.restore(z.Document.from_dict({record})))"
    assert run_python("-c", script, cwd=tmp_path) == "Νικος ηρθε. ΝΙΚΟΣ εφυγε.\n"
