PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: all test lint test-browser bench pins

all: $(INSTALLED)
	$(BIN)/rocanalysis run config.yaml

test: lint
	$(BIN)/pytest -n auto --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

test-browser: $(INSTALLED)
	$(BIN)/pytest -m browser

# The peers come from PyPI and, through micromamba, from conda-forge. BENCH takes options such as --only peers.
R_PREFIX ?= $(VENV)/r
bench: $(INSTALLED) $(R_PREFIX)/bin/Rscript
	$(BIN)/python -m pip install --quiet --no-deps --requirement benchmarks/speed/requirements.txt
	PATH="$(abspath $(R_PREFIX))/bin:$$PATH" $(BIN)/python -m benchmarks.speed $(BENCH)

$(R_PREFIX)/bin/Rscript: | $(INSTALLED)
	micromamba create --yes --quiet --prefix $(abspath $(R_PREFIX)) --channel conda-forge r-proc r-rmarkdown pandoc

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml --output-file requirements.txt
