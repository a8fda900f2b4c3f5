BIN := .venv/bin
COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-header --no-annotate
AXE := .venv/node_modules/axe-core/axe.min.js

# Without compiled files, every process that a test starts would compile what was edited.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install test trials lint lock

install:
	@deploy/install requirements-dev.lock

test: install $(AXE)
	$(BIN)/python -P -m pytest -q -n auto --dist worksteal -m 'not trial' $(ARGS)

trials: install
	$(BIN)/python -P -m pytest -q -n 2 -m trial tests/service/test_trials.py

# The browser test checks accessibility with it, and skips without it.
$(AXE): | install
	-npm install --silent --no-save --ignore-scripts --prefix .venv axe-core@4.14.1

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. The run-time lock is cut from the development lock, so both pin the same versions.
lock:
	$(COMPILE) --all-extras --output-file requirements-dev.lock
	$(COMPILE) --constraint requirements-dev.lock --output-file requirements.lock
