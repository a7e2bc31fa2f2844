# Needs only Python 3.11+ and make. uv is installed into .tools unless you have it already.
# Every path here is relative, since make cannot name a file whose path has a space.
PYTHON ?= python3
UV ?= $(if $(shell command -v uv),uv,.tools/bin/uv)
TOOLS := $(filter .tools/%,$(UV))
PYTEST := .venv/bin/pytest --numprocesses auto --maxprocesses 4

.PHONY: run install test quick check check-js bench train

run: install  ## Serve, with house bots playing. More options: make run ARGS="--port 9000"
	.venv/bin/fogtable serve --demo $(ARGS)

install: $(TOOLS)  ## Put the command at .venv/bin/fogtable. More: make install EXTRAS="llm rl"
	@"$(UV)" sync --frozen --inexact --no-dev $(addprefix --extra ,$(EXTRAS))

test: check  ## Lint, types, import rules and tests. Some of them: make test ARGS="tests/games"
	$(PYTEST) --dist loadfile $(ARGS)

quick: check  ## The same without the tests that need a process or a browser
	$(PYTEST) --dist worksteal -m "not system" --ignore tests/system --ignore tests/compatibility

check: $(TOOLS) check-js
	@"$(UV)" sync --frozen --inexact --all-extras --group train
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

ifneq ($(shell command -v npm),)
check-js: node_modules/.package-lock.json
	npm run --silent check
else
check-js:
	@echo "Skipped: linting and type-checking the JavaScript, which needs Node.js and npm."
	@test -z "$(REQUIRE_PROGRAMS)"
endif

bench: $(TOOLS)  ## One benchmark: make bench NAME=library
	@test -n "$(NAME)" || { echo "Name one with NAME=:" $(basename $(notdir $(wildcard benchmarks/[a-z]*.py))); exit 2; }
	@"$(UV)" sync --frozen --inexact --all-extras --group bench
	PYTHONPATH=. .venv/bin/python benchmarks/$(NAME).py $(ARGS)

train: $(TOOLS)  ## Fit Spy Alley's mastermind again, or try to beat it: make train ARGS=fit
	@"$(UV)" sync --frozen --inexact --group train
	.venv/bin/python -m training $(ARGS)

.tools/bin/uv:
	"$(PYTHON)" -m venv .tools
	.tools/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
