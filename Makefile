PYTHON ?= python3
BIN := .venv/bin
PINS := $(addprefix -c ,$(addsuffix .txt,$(addprefix requirements/,train ultralytics transformers sahi cluster)))
INSTALL := $(BIN)/pip install --quiet -r requirements/engine.txt $(PINS) -e

.PHONY: setup demo test lint zip translations reference bench check-pins

setup: .venv/train

.venv/engine: pyproject.toml $(wildcard requirements/*.txt)
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/train: .venv/engine
	$(INSTALL) '.[train]'
	touch $@

# SAHI and supervision bring the OpenCV that needs a screen, over the files of the one that does not.
.venv/dev: .venv/train
	$(INSTALL) '.[dev]'
	$(BIN)/pip install --quiet --force-reinstall --no-deps -c requirements/engine.txt opencv-python-headless
	touch $@

demo: .venv/engine
	$(BIN)/bathyscope demo --output build/demo --overwrite

lint: .venv/dev zip
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p bathyscope
	cd build && ../$(BIN)/mypy --config-file ../pyproject.toml -p bathyscope_qgis.plugin -p bathyscope_qgis.processing_provider
	for folder in tools benchmarks models/recipes; do \
	  MYPYPATH=$$folder $(BIN)/mypy --explicit-package-bases $$folder/*.py || exit 1; \
	done
	$(BIN)/lint-imports --no-cache
	$(BIN)/flake8 --select QGS4 __init__.py plugin processing_provider

test: lint
	$(BIN)/pytest -n 2 --dist loadfile
	$(BIN)/python tools/in_qgis.py python -m pytest tests/qgis

zip:
	$(PYTHON) tools/package.py

translations: .venv/dev
	$(BIN)/python tools/translations.py

reference: .venv/engine
	$(BIN)/python tools/reference.py

bench: .venv/dev zip
	$(BIN)/python benchmarks/run.py $(ONLY)

check-pins: .venv/dev
	for system in x86_64-manylinux_2_28 x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin; do \
	  extras='requirements/train.txt requirements/gpu.txt'; [ $$system != x86_64-apple-darwin ] || extras=; \
	  for version in 3.11 3.12 3.13; do \
	    MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet --only-binary :all: --python-platform $$system \
	      --python-version $$version requirements/engine.txt $$extras > /dev/null && echo $$system $$version || exit 1; \
	  done; \
	done
