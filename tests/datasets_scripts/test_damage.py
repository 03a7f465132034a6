"""Seeded properties of every reader and writer."""

import random
import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import run_python
from tests.datasets_scripts.files import FILES, write
from tests.samples import CHINESE, KOREAN, awkward_texts
from zp_coref import InputError, read_documents, write_documents
from zp_coref.modeling.document import as_document

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")
AWKWARD = [*'/%=#<>"\t \0-_', "<za", "</za>", "-LRB-", "*pro*", "\r", "\x85", "\ufeff", "가"]
words = st.one_of(awkward_texts, st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join))


@st.composite
def records(draw):
    text = draw(words) + draw(words)
    offsets = draw(st.lists(st.integers(0, len(text)), max_size=3))
    zeros = [{"offset": o, "role": "subject", "person": "1sg", "form": "내가"} for o in offsets]
    name = draw(st.from_regex(r"[a-z/%#=가]{1,6}", fullmatch=True))
    return as_document({"id": name, "text": text, "zeros": zeros})


@pytest.mark.parametrize("name", ["a.jsonl", "a.conllu", "a.za", "a.conll", "a.jsonlines"])
@given(document=records())
def test_what_a_writer_accepts_reads_back_the_same_or_it_says_what_is_lost(
    tmp_path_factory, name, document
):
    path = tmp_path_factory.mktemp("out") / name
    with warnings.catch_warnings(record=True) as reports:
        warnings.simplefilter("always")
        try:
            write_documents([document, document], path)
        except InputError:
            assert not path.exists()
            return
    first, second = read_documents(path)
    assert (first.id, second.text) == (document.id, first.text)
    said = " ".join(str(report.message) for report in reports)
    if name in ("a.conll", "a.jsonlines"):  # these hold words, and no white space
        assert re.sub(r"\s", "", first.text) == re.sub(r"\s", "", document.text) or "words" in said
    elif "one line" not in said:
        assert first.text == document.text
        assert [z.offset for z in first.zeros] == [
            z.offset for z in document.zeros
        ] or "zero" in said


def good_file(folder, name):
    if name in ("a.jsonl", "a.jsonlines", "a.conll", "a.conllu", "a.za"):
        write_documents(KOREAN if name == "a.za" else CHINESE, folder / name)
        return (folder / name).read_bytes()
    if name == "a.knp":
        return "".join(FILES[name].replace("doc", f"doc{c}") for c in "abc").encode()
    if name in ("a.csv", "a.tsv"):
        rows = [("id", "text"), *((str(n), f'"第{n}行"') for n in range(6))]
        return "".join(",\t"[name == "a.tsv"].join(row) + "\n" for row in rows).encode()
    return (FILES[name] * (3 if name in ("a.zh", "rewrites.txt") else 1)).encode()


FORMATS = {
    "a.jsonl": "jsonl", "a.jsonlines": "jsonlines", "a.conll": "conll2012", "a.conllu": "corefud",
    "a.za": "za", "a.knp": "knp", "a.csv": "csv", "a.tsv": "tsv", "a.zh": "mzprt",
    "rewrites.txt": "rewrites", "chtb_0001.coref": "ontonotes", "chtb_0001.onf": "onf",
}  # fmt: skip


@pytest.mark.parametrize("name", FORMATS)
def test_one_damaged_line_costs_one_record_or_the_loss_is_named(tmp_path, name):
    def read(content):
        with warnings.catch_warnings(record=True) as reports:
            warnings.simplefilter("always")
            found = read_documents(write(tmp_path, name, content), FORMATS[name], on_error="skip")
            found = [(d.text, d.clusters, d.zeros) for d in found]
        return found, any(re.search(r"skipped .*line \d", str(r.message)) for r in reports)

    lines, rng = good_file(tmp_path, name).splitlines(keepends=True), random.Random(name)
    whole, n_named = read(b"".join(lines))[0], 0
    for _ in range(80):
        number = rng.randrange(name.endswith("sv"), len(lines))  # a table needs its header
        line = lines[number].rstrip(b"\n")
        is_border = bool(re.match(rb"\[doc]|-{100}|Coreference", line))  # it belongs to two records
        place = rng.randint(0, len(line))
        junk = rng.choice([b"\xff", b"\0", b'"', b"\t", b"(", b"<"])
        line = rng.choice([line[:place], line[place:], line[:place] + junk + line[place:]])
        found, is_named = read(b"".join([*lines[:number], line + b"\n", *lines[number + 1 :]]))
        assert sum(document not in found for document in whole) <= 1 + is_border, (number, line)
        is_text_now = (name, is_border) == ("a.zh", True)  # so its two documents come as one
        assert is_named or is_text_now or len(found) >= len(whole) or not line.strip(), line
        n_named += is_named
    assert n_named


def test_fuzzed_and_swollen_files_stay_within_time_and_memory(tmp_path):
    script = f"""
import pathlib, random, resource, warnings
from tests.datasets_scripts.files import FILES, write
from tests.datasets_scripts.test_readers import JUNK
from tests.markup_samples import ass, srt
from zp_coref import InputError, read_documents
from zp_coref.markup.formats import read_prose
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
warnings.simplefilter("ignore")
markup = {{"srt": srt("<i>你好</i>"), "ass": ass(("A", "你好")), "markdown": "# 题\\n\\n- *你好*"}}
rng, count = random.Random(0), 0
for name, text in (FILES | markup).items():
    for junk in ['\\\\"', "<a ", "<za ", "(1|", "{{\\\\", *rng.sample(JUNK[:19], 7)]:
        place = rng.randrange(len(text))
        swollen = text[:place] + junk * 30_000 + rng.choice([text[place:], ""])
        try:
            if name in markup:
                read_prose(swollen, name)
            else:
                list(read_documents(write(pathlib.Path({str(tmp_path)!r}), name, swollen)))
        except InputError:
            count += 1
print(count)"""
    assert int(run_python("-c", script)) > 50
