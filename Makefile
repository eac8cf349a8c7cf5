PYTHON ?= python3
BIN := .venv/bin
OLDEST := _build/oldest
LIBRARY_TESTS := README.md lib/relupoly tests/library

.DEFAULT_GOAL := help
.PHONY: help serve html pdf lab chapter check test test-book test-library sweep binder oldest lint bench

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
	$(BIN)/mypy

test: .venv/test ## lint, build the book and run every test
	@$(MAKE) --no-print-directory --jobs 2 test-book test-library

test-book: html
	$(BIN)/pytest --numprocesses 2 --dist worksteal lib/relupoly_book tests --ignore=tests/library

# It gives way to the other half, and uses the time in which Sphinx or a browser leaves a core idle.
test-library:
	@nice -n 5 $(MAKE) --no-print-directory lint
	@report=$$(nice -n 5 $(BIN)/pytest $(LIBRARY_TESTS) 2>&1); status=$$?; \
	  printf '\n%s\n' "$$report"; exit $$status

sweep: .venv/test ## run the notebooks with each parameter changed (CH=02 is optional)
	$(BIN)/pytest -m sweep tests/book/notebooks --numprocesses 2 $(if $(CH),--page "$(CH)")

binder: .venv/test ## install the last commit as Binder does, and use it through a proxy
	$(BIN)/pytest -m binder tests/book/browser/test_lab.py -s

oldest: ## test the library with the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear $(OLDEST)
	$(PYTHON) tests/oldest.py > $(OLDEST)/lowest.txt
	$(OLDEST)/bin/python -m pip install --quiet -c $(OLDEST)/lowest.txt -e ".[test]"
	$(OLDEST)/bin/pytest --numprocesses 2 $(LIBRARY_TESTS)

bench: .venv/test ## measure speed against baselines (ROWS="risks fits" is optional)
	@cd tests && ../$(BIN)/python -m benchmarks $(ROWS)

# Python compiles the modules that are used, where pip would compile them all.
.venv/book .venv/test: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed: try make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(if $(PYTHONDONTWRITEBYTECODE),,--no-compile) \
	  -r requirements.txt $(if $(filter %/test,$@),-e ".[test]")
	@touch .venv/book $@
