"""A small web app. It needs the `demo` extra, and README.md here makes a Hub Space of it.

python examples/space/app.py
"""

import html
from functools import cache

import gradio

import zp_coref

LONGEST = 3000
SAMPLES = [
    ["陈静是一名外科医生，每天六点起床。昨天做了三台手术，很晚才回家。", "zh"],
    ["내일 회의에 조금 늦을 것 같아요. 혹시 자료를 먼저 보셨어요?", "ko-doc"],
    ["山田春子は、日本の画家である。京都で生まれ、若いころに東京へ移った。", "ja"],
]
load = cache(zp_coref.load)


def resolve(text: str, model: str, style: str) -> tuple[str, str]:
    if len(text) > LONGEST:
        raise gradio.Error(f"This demo takes {LONGEST:,} characters. Use the package for more.")
    document = load(model)(text)
    # A frame lets the page run its own script, which lights up chains and works the slider.
    page = html.escape(zp_coref.to_html(document, style=style))
    frame = f'<iframe sandbox="allow-scripts" srcdoc="{page}" width="100%" height="360"></iframe>'
    return document.restore(style=style).text, frame


with gradio.Blocks(title="zp-coref", analytics_enabled=False) as app:
    gradio.Markdown("# zp-coref\nFinds the pronouns that a text leaves out, and writes them back.")
    inputs = [
        gradio.Textbox(SAMPLES[0][0], label="Text", lines=3),
        gradio.Radio(["zh", "zh-fast", "ko-doc", "ko", "ja"], value="zh", label="Model"),
        gradio.Radio(["natural", "names", "sparse"], value="natural", label="Style"),
    ]
    button = gradio.Button("Restore", variant="primary")
    button.click(resolve, inputs, [gradio.Textbox(label="Restored"), gradio.HTML()])
    gradio.Examples(SAMPLES, inputs[:2])

if __name__ == "__main__":
    app.launch()
