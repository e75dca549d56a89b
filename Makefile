# Needs Python 3.11+, Node 20+ and make. Everything else is installed into this folder.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
# Without bytecode, each process that a test starts would compile Pydantic and the compiler anew.
unexport PYTHONDONTWRITEBYTECODE
EXAMPLE := examples/workbench
IN_PARALLEL := --numprocesses auto --dist loadfile

.PHONY: demo ui page test test-slow test-oldest test-mcp-1 test-old-fastapi test-more-agents test-ui check-example chromium lint snapshots bench

demo: .venv/.example
	cd $(EXAMPLE) && contractc compile
	@echo
	@echo "In $(EXAMPLE), compare workbench/cases.py and policy.contract with:"
	@echo "  ui/src/generated/   Zod schemas, the tool registry and the HTTP client"
	@echo "  generated/checks/   Python validators and guards"
	@echo "  generated/schemas/  JSON Schema"
	@echo "  generated/tools/    MCP tool definitions"
	@echo "To see them at work in a chat page: make ui"

ui: .venv/.example
	cd $(EXAMPLE) && contractc compile
	@$(MAKE) --no-print-directory page
	cd $(EXAMPLE) && exec python -m host $(if $(PORT),--port $(PORT))

page: $(EXAMPLE)/ui/node_modules/.installed
	cd $(EXAMPLE)/ui && npm run --silent build

test: lint check-example tests/node_modules/.installed
	pytest $(IN_PARALLEL) --quick

test-slow: .venv/.tools tests/node_modules/.installed
	pytest $(IN_PARALLEL) -m "slow and not mcp_1"

# The tests of both, on the oldest releases that pyproject.toml allows.
test-oldest: .venv/.tools tests/node_modules/.installed
	uv venv --quiet --clear --seed --python $(BIN)/python .venv/oldest
	uv pip install --quiet --python .venv/oldest --requirements requirements-dev.txt --editable '.[all]' \
		--overrides tests/oldest.txt
	PATH="$(CURDIR)/.venv/oldest/bin:$$PATH" .venv/oldest/bin/pytest $(IN_PARALLEL) -m "not mcp_server and not mcp_1 and not more_agents"

# A backend on mcp 1 and fastmcp 2, into which contractc is then installed as the README says.
test-mcp-1: .venv/.tools
	uv venv --quiet --clear --seed --python $(BIN)/python .venv/mcp-1
	uv pip install --quiet --python .venv/mcp-1 --requirements tests/mcp-1.txt
	.venv/mcp-1/bin/pip install --quiet '.[all]'
	.venv/mcp-1/bin/pytest -m mcp_1 tests/frontends/functions/test_mcp_1.py

# Routes and the client, on a FastAPI from before its routers were nested.
test-old-fastapi: .venv/.tools tests/node_modules/.installed
	uv venv --quiet --clear --python $(BIN)/python .venv/old-fastapi
	uv pip install --quiet --python .venv/old-fastapi --requirements tests/old-fastapi.txt --editable .
	.venv/old-fastapi/bin/pytest tests/emitters/zod/client/test_served.py

test-more-agents: .venv/.tools tests/node_modules/.installed
	uv venv --quiet --allow-existing --python $(BIN)/python .venv/more-agents
	uv pip install --quiet --python .venv/more-agents --requirements tests/more-agents.txt --editable '.[all]'
	.venv/more-agents/bin/pytest -m more_agents tests/frontends/functions/test_more_agents.py

check-example: .venv/.tools
	cd $(EXAMPLE) && contractc check

test-ui: chromium .venv/.example page
	cd $(EXAMPLE)/ui && PYTHON="$(BIN)/python" npm test

chromium:
	@if [ -n "$$CHROMIUM" ] || command -v chromium || command -v chromium-browser || command -v google-chrome; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium; \
	else echo "This needs Chromium. Install it (on Debian: apt-get install chromium), or set CHROMIUM to its path." >&2; exit 1; fi

lint: .venv/.tools
	ruff check .
	ruff format --check .
	mypy
	lint-imports --no-cache

snapshots: .venv/.tools tests/node_modules/.installed
	pytest --quick --snapshot-update

# ROWS="compile help" runs only those rows.
bench: .venv/.tools benchmarks/node/node_modules/.installed
	python -m benchmarks $(ROWS)

.venv/.product: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.example: .venv/.product $(EXAMPLE)/requirements.txt
	$(BIN)/python -m pip install --quiet --requirement $(EXAMPLE)/requirements.txt --constraint requirements-dev.txt
	touch $@

.venv/.tools: .venv/.product requirements-dev.txt
	$(BIN)/python -m pip install --quiet $$(grep '^uv==' requirements-dev.txt)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirements requirements-dev.txt --editable '.[all]'
	touch $@

%/node_modules/.installed: %/package.json %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	touch $@
