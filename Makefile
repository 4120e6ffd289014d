PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint

run: .venv/.app
	$(BIN)/python app.py

test: .venv/.dev
	$(BIN)/python -m pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.app: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/python -m pip install -e ".[dev]"
	touch $@
