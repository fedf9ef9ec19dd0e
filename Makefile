# Each target sets up what it needs. Only Python and make are assumed: uv finds or fetches the
# version in .python-version.
UV := .tools/bin/uv
BIN := .venv/bin
SYNC := $(UV) sync --quiet --frozen --inexact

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
	python3 -m venv .tools
	.tools/bin/pip install --quiet 'uv>=0.14'
