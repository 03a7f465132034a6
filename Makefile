PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test lint format

install: $(INSTALLED)

$(INSTALLED): setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[japanese,onnx,plot,benchmarks,dev]'
	touch $@

demo: install
	$(BIN)/zp-coref restore $(if $(TEXT),--text "$$TEXT",examples/sample_zh.txt examples/sample_ko.txt)

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p zp_coref

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
