PYTHON ?= python3
HOST = 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
GENERATORS := .venv/generators
AXE := .venv/axe
PATRONI := .venv/patroni
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
INSTALL := $(PIP) install -c constraints.txt
export NUMBA_CACHE_DIR ?= $(CURDIR)/.venv/numba

.PHONY: run test lint docs bench chaos cluster image-test kernel generators axe

run: .venv/has-service
	@exec $(BIN)/spades-api serve --host $(HOST) --port $(PORT)

# A second -m replaces this one: make test ARGS="-m slow" runs the rest.
test: kernel
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal -m 'not slow' $(ARGS)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/has-test
	$(BIN)/python -m django shell --settings tests.settings --no-imports -c 'from docs.api_tables import write; write()'

bench: kernel
	$(BIN)/python -m benchmarks.speed $(ARGS)

chaos: kernel
	$(BIN)/python -m benchmarks.chaos $(ARGS)

cluster: kernel $(PATRONI)/installed
	$(BIN)/python -m benchmarks.cluster $(ARGS)

image-test: .venv/has-test
	$(BIN)/python -m benchmarks.image $(ARGS)

# Compile the expert once, or each of the many servers that these start would compile it again.
kernel: .venv/has-test
	$(BIN)/python -c 'from games.bots.levels import warm_up; warm_up()'

# What the tests of examples/ need. The Python generator wants an older httpx than the other tests.
generators: $(GENERATORS)/installed

$(GENERATORS)/installed: $(wildcard examples/*/*.txt examples/typescript/package.json) | $(BIN)/python
	$(BIN)/python -m venv --without-pip $(GENERATORS)
	$(PIP) --python $(GENERATORS) install -r examples/python/requirements.txt -r examples/backend/requirements.txt
	cp examples/typescript/package.json examples/typescript/.npmrc $(GENERATORS)
	cd $(GENERATORS) && npm install --engine-strict
	@touch $@

$(PATRONI)/installed: benchmarks/cluster/requirements.txt | $(BIN)/python
	$(BIN)/python -m venv --without-pip $(PATRONI)
	$(PIP) --python $(PATRONI) install -r $<
	@touch $@

# What the browser's accessibility test needs.
axe: $(AXE)/installed

$(AXE)/installed: tests/browser/package.json | $(BIN)/python
	mkdir -p $(AXE) && cp $< examples/typescript/.npmrc $(AXE)
	cd $(AXE) && npm install
	@touch $@

# The pinned numpy and numba have no wheels for a later Python.
# The pip that comes with Python 3.11 takes twice as long to install as the pinned one.
$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14) and "Python 3.11 to 3.14 is needed: make run PYTHON=python3.14")'
	$(PYTHON) -m venv .venv && $(INSTALL) pip || { rm -rf .venv; exit 1; }

.venv/has-service: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	@$(INSTALL) -e .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the $* tools into .venv ..."
	@$(INSTALL) -e '.[$*]'
	@touch $@
