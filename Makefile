PYTHON ?= python3
DATA ?= ../shared/data
PEERS ?= .peers
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := $(VENV)/.ready
TOOLS := tools/node_modules/.ready
APP_TOOLS := dashboard/node_modules/.ready
ON_POSTGRES := $(addprefix tests/,postgres store tasks context memory/test_scopes.py \
	memory/test_workspaces.py tools/test_scopes.py forgetting/test_erasing.py \
	formats/test_undo.py embeddings/test_reach.py embeddings/test_ranking.py \
	server/test_graph.py server/test_browsing.py)

.PHONY: fit-meaning bench-meaning test soak test-postgres lint dashboard chromium demo bench bench-peers charts dist fit lock

test: lint dashboard chromium
	$(BIN)/python -m pytest -q -n 2

test-postgres: $(READY)
	$(BIN)/python -m tests.postgres.server
	$(BIN)/python -m pytest -q -n 2 --postgres $(ON_POSTGRES)

soak: $(READY)
	STARKEEP_SOAK=1 $(BIN)/python -m pytest -q -n 2 tests/faults tests/sync/test_convergence.py

lint: $(READY) $(TOOLS) $(APP_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src plugin
	$(BIN)/lint-imports
	tools/node_modules/.bin/eslint --config tools/eslint.config.mjs .
	tools/node_modules/.bin/tsc --project tools
	PYTHON="$(abspath $(BIN))/python" npm run --silent --prefix dashboard types
	npm run --silent --prefix dashboard lint
	npm run --silent --prefix dashboard check

dashboard: $(APP_TOOLS)
	npm run --silent --prefix dashboard build

# Without apt, install Chromium or Chrome yourself and name its program in CHROMIUM.
chromium:
	test -n "$$CHROMIUM" || command -v chromium || { sudo=$$([ $$(id -u) = 0 ] || echo sudo); \
		$$sudo apt-get update -q && $$sudo apt-get install -qy chromium fonts-noto-cjk; }

demo: $(READY)
	$(BIN)/starkeep demo

bench: $(READY) dashboard chromium
	$(BIN)/python -m benchmarks.run "$(DATA)" $(if $(HOMES),--homes "$(HOMES)") $(if $(ONLY),--only $(ONLY))

bench-peers: $(READY)
	$(BIN)/python -m benchmarks.peers.run "$(DATA)" "$(PEERS)" $(if $(EVERY),--every $(EVERY))

charts: $(READY)
	$(BIN)/python -m benchmarks.charts

dist: $(READY) dashboard
	$(BIN)/python scripts/build_dist.py dist

fit: $(READY)
	$(BIN)/python -m benchmarks.fit_remarks
	$(BIN)/python -m benchmarks.fit "$(DATA)"

fit-meaning: $(READY)
	$(BIN)/python -m benchmarks.meaning "$(DATA)" --write

bench-meaning: $(READY)
	$(BIN)/python -m benchmarks.meaning "$(DATA)"

lock: $(READY)
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv pip compile -q pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header -o requirements-dev.txt

$(READY): package.json pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	$(BIN)/python -m pip install -q --no-deps -e .
	touch $@

$(TOOLS): tools/package.json tools/package-lock.json
	npm ci --prefix tools --no-audit --no-fund
	touch $@

$(APP_TOOLS): dashboard/package.json dashboard/package-lock.json
	npm ci --prefix dashboard --no-audit --no-fund
	touch $@
