# Each target creates .venv and installs what it needs. Pass options as in: make play ARGS="--seed 7"
PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test benchmark lint

play: .venv/base-installed
	$(BIN)/python -m play $(ARGS)

benchmark: .venv/base-installed
	$(BIN)/python -m agents.benchmark $(ARGS)

# One thread a process: the tests already run on every core.
test: .venv/all-installed
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Okey needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/base-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/all-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -c constraints.txt -e '.[train,pettingzoo,cluster,dev]'
	touch $@ .venv/base-installed
