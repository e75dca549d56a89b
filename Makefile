# Needs Python 3.11+, Node 20+ and make. Everything else is installed into this folder.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint snapshots bench

demo: .venv/.product
	cd examples/workbench && contractc compile

test: lint tests/node_modules/.installed
	pytest

lint: .venv/.tools
	ruff check .
	ruff format --check .
	mypy
	lint-imports --no-cache

snapshots: .venv/.tools tests/node_modules/.installed
	pytest --snapshot-update

# ROWS="compile help" runs only those rows.
bench: .venv/.tools benchmarks/node/node_modules/.installed
	python -m benchmarks $(ROWS)

.venv/.product: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.tools: .venv/.product requirements-dev.txt
	$(BIN)/python -m pip install --quiet $$(grep '^uv==' requirements-dev.txt)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirements requirements-dev.txt --editable '.[all]'
	touch $@

%/node_modules/.installed: %/package.json %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	touch $@
