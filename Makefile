# Each target sets up .venv with pip first. PYTHON chooses the interpreter, 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test

demo: .venv/.train
	$(BIN)/meant demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

.venv/.train: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --quiet torch==2.13.0
	$(INSTALL) --quiet --editable ".[train,serve]"
	touch $@

.venv/.dev: .venv/.train
	$(INSTALL) --quiet --editable ".[train,serve,audio,benchmarks,dev]"
	touch $@
