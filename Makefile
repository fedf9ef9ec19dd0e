# Each target sets up what it needs. Only Python 3.11 or later and make are assumed.
PYTHON ?= python3
VENV ?= .venv
UV := .tools/bin/uv
BIN := $(VENV)/bin
SYNC = UV_PROJECT_ENVIRONMENT=$(VENV) $(UV) sync --quiet --frozen --inexact \
	--python "$$($(PYTHON) -c 'import sys; print(sys.executable)')"

# Numba does not notice an edit to a kernel's callee in another file, so the cache is keyed on them all.
KERNELS := $(sort $(shell grep -rl --include='*.py' -e runtime.kernels -e numba src))
export NUMBA_CACHE_DIR := $(CURDIR)/.cache/numba-$(firstword $(shell cat $(KERNELS) | cksum))

.PHONY: demo test lint peers

demo: $(UV)
	$(SYNC) --no-dev
	$(BIN)/wayprint demo

test: lint
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(UV)
	$(SYNC)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The libraries that the benchmarks compare with.
peers: $(UV)
	$(SYNC) --group peers

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet 'uv>=0.9'
