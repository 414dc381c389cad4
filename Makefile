PYTHON ?= python3
BIN := .venv/bin
MARKS ?= not slow
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: run install service demo test lint lint-page activity bench soak arena words lock wheels

run: .venv/running
	$(BIN)/hanamikoji run --or-demo

install: .venv/running

service: .venv/running
	@$(BIN)/hanamikoji service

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

arena: .venv/compiled
	@$(BIN)/python -m training.arena $(ARGS)

words: .venv/developing
	$(BIN)/python -m tools.catalogues

# These two need uv. numba is locked apart, since it has no wheel for some systems.
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
NO_NUMBA := -c requirements/dev.txt --no-emit-package numba --no-emit-package llvmlite
lock:
	$(LOCK) --extra dev -o requirements/dev.txt
	$(LOCK) $(NO_NUMBA) --extra demo -o requirements/run.txt
	$(LOCK) $(NO_NUMBA) -o requirements/bot.txt
	grep -E '^(llvmlite|numba)=' requirements/dev.txt >requirements/compiler.txt

SYSTEMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 x86_64-unknown-linux-musl \
	aarch64-unknown-linux-musl x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc
wheels:
	for system in $(SYSTEMS); do echo $$system; uv pip compile requirements/run.txt --quiet \
		--only-binary :all: --python-version 3.12 --python-platform $$system >/dev/null || exit; done

INSTALL := $(BIN)/pip install --quiet --no-compile
.venv/installed: pyproject.toml requirements/run.txt requirements/compiler.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) --no-deps -r requirements/run.txt --editable .
	$(INSTALL) --no-deps --only-binary :all: -r requirements/compiler.txt || echo "Going on without numba."
	@touch $@

# numba's cache does not notice a change in a function that another file calls.
.venv/running: .venv/installed $(wildcard bot/ai/*.py bot/ai/*/*.py)
	find bot/ai training -name "*.nb?" -delete
	@touch $@

.venv/compiled: .venv/running
	$(BIN)/python -m bot.ai.warm_up
	@touch $@

.venv/developing: .venv/compiled requirements/dev.txt
	$(BIN)/pip install --quiet -r requirements/dev.txt
	@touch $@
