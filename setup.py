import re
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).parent
# Top-level folders that are installed as subpackages of zp_coref.
MAPPED = ("modeling", "datasets_scripts", "metrics")
OWN = (
    "backends",
    "checkpoints",
    "cli",
    "embeddings",
    "integrations",
    "markup",
    "serving",
    "training",
    "view",
)
EXTRAS = {
    "japanese": ["rhoknp>=1.7"],
    "onnx": ["onnx>=1.24", "onnxruntime>=1.32", "onnxscript>=0.7.2", "torch>=2.13"],
    "serve": ["anyio>=4", "fastapi>=0.115", "starlette>=0.40", "uvicorn>=0.30"],
    "langchain": ["langchain-core>=1", "langchain-text-splitters>=1"],
    "llama-index": ["llama-index-core>=0.14"],
    "plot": ["matplotlib>=3.8", "scikit-learn>=1.4"],
    "demo": ["gradio>=6"],
    "benchmarks": ["bm25s>=0.2", "rapidfuzz>=3", "scorch>=0.2"],
    "dev": [
        "build",
        "conllu>=6",
        "gensim>=4.4",
        "httpx",
        "hypothesis",
        "mypy>=2.5,<2.6",
        "playwright",
        "pytest",
        "pytest-xdist",
        "ruff>=0.17,<0.18",
        "types-PyYAML",
        "types-regex",
    ],
}

setup(
    name="zp-coref",
    version=re.findall(r'__version__ = "(.+)"', (HERE / "zp_coref/__init__.py").read_text("utf-8"))[
        0
    ],
    description="Finds the pronouns that Chinese, Korean and Japanese leave out, and writes "
    "them back.",
    long_description=(HERE / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0 AND CC-BY-SA-4.0",
    python_requires=">=3.11",
    packages=[
        "zp_coref",
        *(f"zp_coref.{name}" for name in OWN),
        *(f"zp_coref.{name}" for name in MAPPED),
    ],
    package_dir={"zp_coref": "zp_coref", **{f"zp_coref.{name}": name for name in MAPPED}},
    package_data={
        "": ["*.pyi"],
        "zp_coref.datasets_scripts": ["cards.yaml", "invented/*/*"],
        "zp_coref": ["py.typed", "recipes/*.yaml", "bundled/*/*"],
        "zp_coref.view": ["templates/*"],
        "zp_coref.metrics": ["README.md"],
    },
    install_requires=[
        "accelerate>=1.16,<2",
        "datasets>=5.2,<6",
        "evaluate>=0.4.6,<0.5",
        "filelock>=3.13",
        "huggingface-hub>=2.8,<3",
        "jinja2>=3.1",
        "kiwipiepy>=0.24,<0.25",  # the Korean model learned this version's analyses
        "lazy-loader>=0.4",
        "markdown-it-py>=3",
        "numpy>=1.26",
        "opencc>=1.1",
        "pyarrow>=24",
        "pydantic>=2.11.5",
        "pydantic-core>=2.33.2",
        "pyyaml>=6.0.1",
        "regex>=2025.10.22",
        "rich>=13.8",
        "safetensors>=0.8",
        "scipy>=1.12",
        "tokenizers>=0.23,<0.24",
        "torch>=2.8",
        "tqdm>=4.66.3",
        "transformers>=5.27,<6",
        "typer>=0.19",
        "xopen>=2.0.1",
    ],
    extras_require=EXTRAS,
    entry_points={"console_scripts": ["zp-coref = zp_coref.cli:main"]},
)
