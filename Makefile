# Each target creates .venv and installs what it needs. Pass options as in: make play ARGS="--seed 7"
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip
INSTALL := $(PIP) install --no-compile --constraint .venv/pins.txt
WARM_UP := PYTHONPATH=. $(BIN)/python tests/support/warm_up.py

# Soaks and real training runs are marked slow. TIER=slow runs those, and TIER= runs all.
TIER ?= not slow

# On Linux the ordinary torch brings gigabytes of CUDA. To have that one, pass TORCH=cuda.
TORCH ?= cpu
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
TORCH_PIN := $(shell grep ^torch== constraints.txt)

# A .venv that was left half made, or whose Python has since been removed, is made again.
ifeq ($(shell (test -e .venv/base-installed && test -x $(BIN)/python || $(PIP) --version) >/dev/null 2>&1 && echo sound),)
REMAKE := venv
endif

.PHONY: play benchmark app test lint venv torch

play: .venv/base-installed
	$(BIN)/python -m play $(ARGS)

benchmark: .venv/base-installed
	$(BIN)/python -m agents.benchmark $(ARGS)

app: .venv/app-installed
	$(BIN)/python -m scripts.build_app

# One thread a process: the tests already run on every core. They start Python hundreds of times,
# so it may keep its bytecode.
test: export OMP_NUM_THREADS := 1
test: export OPENBLAS_NUM_THREADS := 1
test: export PYTHONDONTWRITEBYTECODE :=
test: .venv/train-installed
	@$(WARM_UP) classic & $(WARM_UP) 101; wait
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile -m "$(TIER)" $(ARGS)

lint: .venv/train-installed .venv/lint-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	for system in linux win32 darwin; do \
	  $(BIN)/mypy --platform $$system --cache-dir .mypy_cache/$$system || exit; \
	done

venv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "Okey needs Python 3.11 or later. Install it, then name it: make PYTHON=python3.11" >&2; exit 1; }
	@rm -f $(BIN)/python $(BIN)/python3 $(BIN)/python3.* .venv/*-installed
	@$(PYTHON) -m venv .venv || { \
	  echo "Python cannot make a virtual environment. On Debian and Ubuntu, run" >&2; \
	  echo "  sudo apt install python3-venv" >&2; \
	  echo "and then this command again." >&2; exit 1; }

# The pins of constraints.txt without torch's, since a torch that is already there is left alone.
.venv/pins.txt: constraints.txt $(REMAKE)
	@grep -v ^torch constraints.txt > $@

.venv/base-installed: pyproject.toml .venv/pins.txt
	$(INSTALL) -e .
	@touch $@

.venv/tools-installed: pyproject.toml .venv/pins.txt
	$(INSTALL) -e ".[pettingzoo,cluster,test]"
	@touch $@ .venv/base-installed

.venv/lint-installed .venv/dev-installed .venv/app-installed: .venv/%-installed: pyproject.toml .venv/pins.txt
	$(INSTALL) -e ".[$*]"
	@touch $@ .venv/base-installed

HAS_TORCH = $(PIP) show --quiet torch 2>/dev/null
ifeq ($(shell uname -s) $(TORCH),Linux cpu)
# First from where pip is set up to look, for the sake of mirrors and folders of wheels.
GET_TORCH = $(PIP) install --no-compile --no-deps "$(TORCH_PIN)+cpu" 2>/dev/null || \
  $(PIP) install --no-compile --no-deps --retries 1 --timeout 15 --index-url $(TORCH_INDEX) "$(TORCH_PIN)+cpu"
else
GET_TORCH = $(PIP) install --no-compile --only-binary torch "$(TORCH_PIN)"
endif

torch: .venv/base-installed
	$(HAS_TORCH) || $(GET_TORCH)

# With no torch to be had, the other tests still run, and the next make tries again.
.venv/train-installed: .venv/tools-installed constraints.txt
	@if $(HAS_TORCH) || $(GET_TORCH); then \
	  $(INSTALL) -e ".[train]" && touch $@; \
	else \
	  $(INSTALL) --only-binary onnxruntime -e ".[onnx]"; \
	  echo "Found no $(TORCH) build of torch, so the tests of training are skipped: see docs/install.md" >&2; \
	fi
