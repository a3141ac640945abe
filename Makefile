# `make run OPTIONS="--permission full"` passes options to the gateway; `make test TESTS="-k relay"` to pytest.
# Debian's Python is an optimised build. It starts a gateway in a quarter less time than one that pyenv compiled.
SYSTEM_PYTHON = $(shell /usr/bin/python3 -c 'import ensurepip, sys; sys.version_info < (3, 11) or print(sys.executable)' 2> /dev/null)
PYTHON ?= $(or $(if $(filter test,$(MAKECMDGOALS)),$(SYSTEM_PYTHON)),python3)
VENV ?= .venv
OPTIONS ?=
TESTS ?=
# Three keep two cores busy, since browser tests often wait. More only slow each browser down.
WORKERS ?= 3

BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH):/usr/sbin
# The tests start Python hundreds of times, and would compile everything anew each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test-windows test-floors test check lint lint-python lint-javascript lint-builds format docs dist sweep bench tools system clean
# Only the linters, which a second make runs, work side by side.
ifeq ($(MAKELEVEL),0)
.NOTPARALLEL:
endif

run: $(VENV)/.installed
	exec "$(BIN)/twistd" -n bbridge --token $(OPTIONS)

check: lint
	npm run --silent test
	"$(BIN)/pytest" --quiet -m unit

test: lint docs
	npm run --silent test
	"$(BIN)/pytest" --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder $(TESTS)

# The commands' tests start the Windows programs of this checkout's wheel, under Wine.
test-windows: tools
	scripts/install-wine.sh "$(BIN)" build/windows
	BBRIDGE_TEST_WINDOWS_PROGRAMS="$(abspath build/windows/bin)" "$(BIN)/pytest" --numprocesses 2 $(or $(TESTS),tests/commands -k "not firefox")

test-floors: tools
	scripts/install-floors.sh "$(BIN)" build/floors
	build/floors/bin/pytest --numprocesses 3 --dist loadgroup $(or $(TESTS),tests/server)

lint: tools
	$(MAKE) --no-print-directory --jobs 2 lint-python lint-javascript lint-builds

lint-python:
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" --strict
	"$(BIN)/lint-imports"

lint-javascript:
	npm run --silent lint
	npm run --silent types

lint-builds:
	rm -rf build/firefox build/firefox-store
	"$(BIN)/bbridge" extension --browser firefox --out build/firefox > /dev/null
	NO_UPDATE_NOTIFIER=1 npx --no web-ext lint --no-config-discovery --self-hosted --source-dir build/firefox
	"$(BIN)/bbridge" extension --browser firefox --store --out build/firefox-store > /dev/null
	NO_UPDATE_NOTIFIER=1 npx --no web-ext lint --no-config-discovery --source-dir build/firefox-store

format: tools
	"$(BIN)/ruff" check --fix-only .
	"$(BIN)/ruff" format .
	npm run --silent format

docs: $(VENV)/.installed-dev
	"$(BIN)/mkdocs" build --strict

dist: $(VENV)/.installed-dev
	"$(BIN)/python" scripts/build_dist.py dist

sweep: tools tests/sweep/node_modules/.installed
	"$(BIN)/python" -m tests.sweep $(OPTIONS)

bench: tools
	"$(BIN)/python" -m benchmarks $(OPTIONS)

tools: $(VENV)/.installed-dev system node_modules/.installed

system:
	@scripts/install-system.sh
	@scripts/install-node.sh "$(BIN)"

clean:
	rm -rf build dist site node_modules benchmarks/node_modules tests/sweep/node_modules tests/server/conformance/node_modules "$(VENV)"

$(VENV)/bin/pip:
	scripts/create-venv.sh "$(PYTHON)" "$(VENV)"

$(VENV)/.installed: setup.cfg pyproject.toml | $(VENV)/bin/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --prefer-binary --editable .
	touch $@

$(VENV)/.installed-dev: setup.cfg pyproject.toml | $(VENV)/bin/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ $(VENV)/.installed

node_modules/.installed: package.json package-lock.json
	npm ci --loglevel=error
	touch $@

tests/sweep/node_modules/.installed: tests/sweep/package.json tests/sweep/package-lock.json
	cd tests/sweep && npm ci --ignore-scripts --loglevel=error
	touch $@
