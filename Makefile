# Needs only Python 3.11+ and make. uv is installed into .tools unless you have it already.
PYTHON ?= python3
UV ?= $(or $(shell command -v uv),$(CURDIR)/.tools/bin/uv)
export UV

.PHONY: run install test check bench

run: install  ## Serve, with house bots playing. More options: make run ARGS="--port 9000"
	.venv/bin/fogtable serve --demo $(ARGS)

install: $(UV)  ## Put the command at .venv/bin/fogtable. More: make install EXTRAS="llm rl"
	@$(UV) sync --frozen --inexact --no-dev $(addprefix --extra ,$(EXTRAS))

test: check  ## Lint, types, import rules and tests. Some of them: make test ARGS="tests/games"
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

check: $(UV)
	@$(UV) sync --frozen --inexact --all-extras
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: $(UV)  ## One benchmark: make bench NAME=library
	@test -n "$(NAME)" || { echo "Name one with NAME=:" $(basename $(notdir $(wildcard benchmarks/[a-z]*.py))); exit 2; }
	@$(UV) sync --frozen --inexact --all-extras --group bench
	PYTHONPATH=. .venv/bin/python benchmarks/$(NAME).py $(ARGS)

$(CURDIR)/.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"
