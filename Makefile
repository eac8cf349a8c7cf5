PYTHON ?= python3
BIN := .venv/bin
OLDEST := _build/oldest

.DEFAULT_GOAL := help
.PHONY: help serve html pdf lab chapter check test sweep binder oldest lint bench

help: ## list these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' Makefile

serve: .venv/book ## build the book and serve it on this computer (PORT=... and WATCH=1 are optional)
	@$(BIN)/relupoly serve $(if $(PORT),--port "$(PORT)") $(if $(WATCH),--watch)

html: .venv/book ## build the book into _build/html
	@$(BIN)/relupoly build

pdf: .venv/book ## typeset the book as _build/book.pdf (needs TeX)
	@$(BIN)/relupoly pdf

lab: .venv/book ## open the chapters as notebooks in JupyterLab (SOURCES=1 opens the sources)
	@$(BIN)/relupoly lab $(if $(SOURCES),--sources)

chapter: .venv/book ## build a draft of one page, as in CH=02
	@$(BIN)/relupoly build --page "$(CH)"

check: .venv/test ## build that draft and run the browser tests on it
	$(BIN)/pytest $(addprefix tests/book/,browser/test_pages.py browser/test_frames.py test_chapters.py notebooks/test_code.py) --page "$(CH)"

lint: .venv/test ## check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(GIVING_WAY) $(BIN)/mypy

# mypy gives way to the build, and has the core that is idle while Sphinx typesets.
test: .venv/test ## lint, build the book and run every test
	@$(MAKE) --no-print-directory --jobs 2 lint html GIVING_WAY=nice
	$(BIN)/pytest --numprocesses 2 --dist worksteal

sweep: .venv/test ## run the notebooks with each parameter changed (CH=02 is optional)
	$(BIN)/pytest -m sweep tests/book/notebooks --numprocesses 2 $(if $(CH),--page "$(CH)")

binder: .venv/test ## install the last commit as Binder does, and use it through a proxy
	$(BIN)/pytest -m binder tests/book/browser/test_lab.py -s

oldest: ## test the library with the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear $(OLDEST)
	$(PYTHON) tests/oldest.py > $(OLDEST)/lowest.txt
	$(OLDEST)/bin/python -m pip install --quiet -c $(OLDEST)/lowest.txt -e ".[test]"
	$(OLDEST)/bin/pytest --numprocesses 2 README.md lib/relupoly tests/library

bench: .venv/test ## measure speed against baselines (ROWS="risks fits" is optional)
	@cd tests && ../$(BIN)/python -m benchmarks $(ROWS)

.venv/book: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed: try make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@touch $@

.venv/test: .venv/book
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[test]"
	@touch $@
