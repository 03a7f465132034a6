PYTHON ?= python3
SPACE ?= dist/space
BIN := .venv/bin
INSTALLED := .venv/.installed

MAPPED := modeling metrics datasets_scripts

# The package as it is installed, whether or not this clone has symbolic links.
define assemble
	rm -rf $(1)/zp_coref && mkdir -p $(1)
	tar -c --exclude=__pycache__ $(MAPPED:%=--exclude=zp_coref/%) zp_coref | tar -x -C $(1)
	tar -c --exclude=__pycache__ $(MAPPED) | tar -x -C $(1)/zp_coref
endef

.PHONY: install demo space test lint format

install: $(INSTALLED)

# pip compiles on one core, so it is done afterwards on all. As in pip, a file that fails to
# compile is no error: torch ships one for a newer Python.
$(INSTALLED): setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile torch==2.13.0
	$(BIN)/pip install --quiet --no-compile --editable '.[japanese,onnx,plot,serve,langchain,llama-index,demo,benchmarks,dev]'
	$(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib || true
	touch $@

demo: install
	$(BIN)/zp-coref restore $(if $(TEXT),--text "$$TEXT",examples/sample_zh.txt examples/sample_ko.txt)

space: install
	mkdir -p $(SPACE)
	$(call assemble,$(SPACE))
	cp examples/space/app.py examples/space/README.md $(SPACE)
	$(BIN)/python -c "from importlib.metadata import requires; \
	print(*(r for r in requires('zp-coref') if 'extra' not in r), sep='\n')" > $(SPACE)/requirements.txt

# One thread in each worker, so that two cores are not oversubscribed.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(call assemble,build/typed)
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p zp_coref

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
