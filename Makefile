PYTHON ?= python3
BIN := .venv/bin
MARKS ?= not slow
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: run demo test lint lint-page activity bench soak arena words lock

run: .venv/running
	$(BIN)/hanamikoji run --or-demo

demo: .venv/running
	$(BIN)/hanamikoji demo

test: .venv/developing
	$(BIN)/pytest -n 2 --dist worksteal -m "$(MARKS)" $(ARGS)

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# These two need Node, which nothing else does.
lint-page: node_modules/.package-lock.json
	npm run --silent lint

activity: node_modules/.package-lock.json
	npm run --silent activity

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --ignore-scripts

bench: .venv/developing
	@$(BIN)/python -m benchmarks.bench $(ARGS)

soak: .venv/developing
	@$(BIN)/python -m benchmarks.soak $(ARGS)

arena: .venv/running
	@$(BIN)/python -m training.arena $(ARGS)

words: .venv/developing
	$(BIN)/python -m tools.catalogues

# Needs uv.
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) --extra dev -o requirements/dev.txt
	$(LOCK) --extra demo -c requirements/dev.txt -o requirements/run.txt

.venv/installed: pyproject.toml requirements/run.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements/run.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

# numba's cache does not notice a change in a function that another file calls.
.venv/running: .venv/installed $(wildcard bot/ai/*.py bot/ai/*/*.py)
	find bot/ai training -name "*.nb?" -delete
	$(BIN)/python -m bot.ai.warm_up
	@touch $@

.venv/developing: .venv/running requirements/dev.txt
	$(BIN)/pip install --quiet -r requirements/dev.txt
	@touch $@
