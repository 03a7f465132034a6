PYTHON ?= python3
SPACE ?= dist/space
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo space test lint format

install: $(INSTALLED)

# pip compiles on one core, so it is done afterwards on all. As in pip, a file that fails to
# compile is no error: torch ships one for a newer Python.
$(INSTALLED): setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile torch==2.13.0
	$(BIN)/pip install --quiet --no-compile --editable '.[japanese,onnx,plot,demo,benchmarks,dev]'
	$(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib || true
	touch $@

demo: install
	$(BIN)/zp-coref restore $(if $(TEXT),--text "$$TEXT",examples/sample_zh.txt examples/sample_ko.txt)

space: install
	mkdir -p $(SPACE)
	tar -ch --exclude=__pycache__ zp_coref -C examples/space app.py README.md | tar -x -C $(SPACE)
	$(BIN)/python -c "from importlib.metadata import requires; \
	print(*(r for r in requires('zp-coref') if 'extra' not in r), sep='\n')" > $(SPACE)/requirements.txt

# One thread in each worker, so that two cores are not oversubscribed.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p zp_coref

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
