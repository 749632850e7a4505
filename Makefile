# Each target sets up .venv as it needs. ARGS goes to the command: make serve ARGS="--port 9000"
PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint wheel

serve: .venv/.runtime
	$(BIN)/tsugiki serve $(ARGS)

test: .venv/.test
	$(BIN)/pytest $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

wheel: | $(BIN)/pip
	$(BIN)/pip wheel --no-deps --wheel-dir dist .

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@ .venv/.runtime
