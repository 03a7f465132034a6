import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from playwright.sync_api import sync_playwright
from rich.cells import cell_len

from tests.samples import CHINESE, labelled, marked
from zp_coref import Document, Turn, restore, to_html, write_documents
from zp_coref.view.layout import panels

STORY = marked("{2 {1 小张}的母亲}是医生。{2=她}很忙，{2=她}常想{1 他}。", id="d")
STORY.zeros[:] = [replace(z, score=s) for z, s in zip(STORY.zeros, (0.3, 0.9), strict=True)]
WRONG = marked("{1 小张}的母亲是医生。{1=他}很忙，常想{1 他}。", id="d")


@given(labelled())
def test_pieces_hold_the_whole_text_and_every_mention(document):
    (panel,) = panels(document)
    spans = [m for m in document.cluster_numbers() if m[0] < m[1]]
    assert "".join(piece.text for piece in panel.pieces) == document.text
    assert [chip.zero for chip in panel.chips] == document.zeros
    assert (
        sum(len(p.opens) for p in panel.pieces)
        == sum(len(p.closes) for p in panel.pieces)
        == len(spans)
    )
    assert sum(len(p.text) * len(p.chains) for p in panel.pieces) == sum(b - a for a, b in spans)


@pytest.fixture
def show(cli, tmp_path, monkeypatch):
    def run(documents, *options, **environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        write_documents(documents, tmp_path / "in.jsonl")
        return cli("show", tmp_path / "in.jsonl", *options)

    return run


def test_the_terminal_view_needs_no_colour_and_lines_up_wide_characters(show):
    lines = show([STORY]).out.splitlines()
    assert lines[:2] == [
        "d",
        "[[小张]₁的母亲]₂是医生。(∅2=小张的母亲)很忙，(∅2=小张的母亲)常想[他]₁。",
    ]
    assert len({cell_len(line) for line in lines[3:]}) == 1


def test_long_lines_fold_at_the_terminals_width(show):
    lines = show([marked("{1 小王}" + "来 了了了了了了" * 9)], COLUMNS="21").out.splitlines()
    assert {cell_len(line) for line in lines[:-1]} <= {20, 21}
    assert "".join(lines) == "[小王]₁" + "来 了了了了了了" * 9


def test_no_color_is_obeyed(show):
    assert "\x1b[36m" in show([STORY], FORCE_COLOR="1", TERM="xterm").out
    assert "\x1b[36m" not in show([STORY], NO_COLOR="1").out


def test_the_text_cannot_command_the_terminal(show):
    out = show([marked("{1 [red]\x1b[2J}:smile:{1=他}", id="\x07")]).out
    assert "[[red]\ufffd[2J]₁:smile:" in out
    assert not {"\x1b", "\x07"} & set(out)


def test_gold_stands_beside_a_prediction(show, joint_folder, tmp_path):
    write_documents([STORY], tmp_path / "gold.jsonl")
    out = show([WRONG], "--gold", tmp_path / "gold.jsonl").out
    assert all(part in out for part in ("d, gold", "missed)常想", "d, prediction", "(∅1=小张 ✗)"))
    assert "d, prediction" in show([STORY], "--model", joint_folder).out
    assert (
        "no prediction for document d" in show(CHINESE[:1], "--gold", tmp_path / "gold.jsonl").err
    )


def test_plain_text_is_resolved_by_its_script(cli):
    assert cli("show", "--text", "小王来了，又走了。").out.startswith(
        "[小王]₁来了，(∅1=小王)又走了。\n"
    )
    assert cli("show", "--text", "It rains.")[:2] == (0, "It rains.\n")


@pytest.fixture(scope="module")
def browser():
    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(), []
    for event in ("pageerror", "request", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    yield page
    page.close()
    assert not trouble


def test_hover_and_keyboard_focus_light_a_whole_chain(page, show):
    page.set_content(show([STORY], "--html", "-").out)
    page.hover(".zp-zero")
    assert page.locator(".lit").all_inner_texts() == ["小张", "的母亲", "小张的母亲", "小张的母亲"]
    page.mouse.move(0, 0)
    assert not page.locator(".lit").count()
    page.keyboard.press("Tab")  # the slider
    page.keyboard.press("Tab")
    assert page.locator(".lit").all_inner_texts() == ["小张", "他"]


def test_the_slider_shows_what_restore_gives_at_each_stop(page):
    page.set_content(to_html(STORY, min_score=0.58))
    assert page.inner_text("output") == "0.58"
    seen = set()
    for stop in range(22):
        page.fill("input", str(stop))
        threshold = float(page.inner_text("output"))
        seen.add(text := page.inner_text(".zp-restored .zp-text"))
        assert text == restore(STORY, min_score=threshold).text
        assert page.locator(".weak").count() == sum(z.score < threshold for z in STORY.zeros)
    assert len(seen) == 3


@pytest.mark.parametrize("whole_page", [True, False])
def test_the_users_text_stays_text(page, whole_page):
    attack = '"><script>alert(1)</script><img src=x>{{7*7}}&amp;'
    zeros = [{"offset": len(attack), "antecedent": [0, len(attack)], "form": attack}]
    record = {
        "id": attack,
        "text": f"{attack}\n  来",
        "clusters": [[[0, len(attack)]]],
        "zeros": zeros,
    }
    document = replace(Document.from_dict(record), turns=[Turn(0, 3, attack)])
    page.set_content(to_html(document, whole_page=whole_page))
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.locator(".zp-text").first.text_content() == f"{attack * 3}\n  来"


def test_documents_draw_themselves_in_a_notebook_and_gold_is_judged(page):
    page.set_content(STORY._repr_html_() + to_html(WRONG, STORY, whole_page=False))
    assert page.locator("h3").all_text_contents()[2:] == ["Gold", "Prediction", "Restored"]
    assert [page.locator(f".{name}").count() for name in ("right", "wrong", "missed")] == [0, 1, 1]
    page.hover(".wrong")
    assert page.locator(".zp-document").first.locator(".lit").count() == 0
    assert page.locator(".lit").count() == 5
