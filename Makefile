# Each target sets up .venv with pip first. PYTHON chooses the interpreter, 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
# Most of what is installed is never imported, so Python compiles only the rest, on first use.
INSTALL := $(BIN)/pip install --disable-pip-version-check --no-compile --constraint constraints.txt
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-long fuzz soak test-voice-agents test-home-assistant

demo: .venv/.train
	$(BIN)/meant demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(PYTEST) -m "not long"

test-long: .venv/.dev
	$(PYTEST) -m long

fuzz: .venv/.dev
	$(BIN)/pytest tests/slow/test_fuzz.py

soak: .venv/.dev
	$(BIN)/pytest -s tests/slow/test_soak.py

test-voice-agents:
	$(PYTHON) -m venv .venv/voice-agents
	.venv/voice-agents/bin/pip install --quiet --editable . --requirement tests/slow/voice_agents/requirements.txt
	.venv/voice-agents/bin/pytest --confcutdir tests/slow/voice_agents tests/slow/voice_agents

# Home Assistant takes Python 3.14, which conda-forge has.
HASS_PYTHON ?= python3.14
test-home-assistant: .venv/.dev
	$(HASS_PYTHON) -m venv .venv/home-assistant
	.venv/home-assistant/bin/pip install --quiet --requirement tests/slow/home_assistant/requirements.txt
	HASS_PYTHON=.venv/home-assistant/bin/python $(BIN)/pytest tests/slow/home_assistant

.venv/.train: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --quiet torch==2.13.0
	$(INSTALL) --quiet --editable ".[train,serve]"
	touch $@

.venv/.dev: .venv/.train
	$(INSTALL) --quiet --editable ".[train,serve,audio,home-assistant,benchmarks,dev]"
	touch $@
