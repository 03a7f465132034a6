"""The same speech in each format, and a resolver that knows the answers."""

import csv
import html
import io
import json
from dataclasses import replace
from types import SimpleNamespace

from tests.samples import marked
from zp_coref.modeling.calibration import Decoded
from zp_coref.modeling.predicting import Predictor
from zp_coref.modeling.settings import ModelSettings
from zp_coref.resolver import Resolver


def knowing(*markups):
    """It fails unless it is given exactly one of these texts."""
    answers = {document.text: document for document in map(marked, markups)}

    class Known(Predictor):
        config = ModelSettings(language="zh")

        def decode(self, documents, *_):
            return [Decoded(replace(answers[d.text], turns=d.turns), []) for d in documents]

    return Resolver(SimpleNamespace(eval=lambda: SimpleNamespace(predictor=Known())))


def clock(seconds, mark=",000"):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}"


def srt(*cues, step=2):
    return "".join(
        f"{n + 1}\n{clock(n * step)} --> {clock(n * step + 1)}\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def vtt(*cues):
    return "WEBVTT\n\n" + srt(*cues).replace(",000", ".000")


def ass(*cues):
    """Each cue is (name, text)."""
    head = "[Script Info]\nTitle: 他来了\n\n[V4+ Styles]\nFormat: Name, Fontname\nStyle: Default,黑体\n\n"
    head += "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    return head + "".join(
        f"Dialogue: 0,{clock(2 * n, '.00')},{clock(2 * n + 1, '.00')},Default,{name},0,0,0,,{text}\n"
        for n, (name, text) in enumerate(cues)
    )


def sami(*cues):
    syncs = "".join(
        f"<SYNC Start={2000 * n}><P Class=CC>{cue}\n<SYNC Start={2000 * n + 1000}><P Class=CC>&nbsp;\n"
        for n, cue in enumerate(cues)
    )
    style = "<STYLE><!-- P {color: white} --></STYLE>"
    return f"<SAMI><HEAD><TITLE>他来了</TITLE>{style}</HEAD>\n<BODY>\n{syncs}</BODY></SAMI>\n"


def table(text, delimiter):
    csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(
        [["id", "text", "note"], [1, text, "又走了"]]
    )
    return out.getvalue()


def in_every_format(turns):
    """Those that cannot name a speaker come only where nobody is named."""
    lines = [line for _, line in turns]
    files = {
        "srt": srt(*(f"{who}{who and ': '}<i>{line}</i>" for who, line in turns)),
        "vtt": vtt(*(f"<v {who}>" * bool(who) + html.escape(line) for who, line in turns)),
        "ass": ass(*((who, r"{\an8}" + line) for who, line in turns)),
        "sami": sami(
            *(f"({who}) " * bool(who) + f"<b>{html.escape(line)}</b>" for who, line in turns)
        ),
    }
    if any(who for who, _ in turns):
        return files
    text = "\n".join(lines)
    return files | {
        "markdown": "```\n又走了\n```\n\n"
        + "".join(f"- **{line[0]}**{line[1:]}\n" for line in lines),
        "csv": table(text, ","),
        "tsv": table(text, "\t"),
        "jsonl": json.dumps({"a": {"text": "又走了"}, "text": text}, ensure_ascii=False) + "\n",
        "text": text,
    }
