# Any Python from 3.9 starts the set-up, which finds or fetches the engine's own. It is looked up from outside this
# folder, because pyenv refuses to run here until it has the version in .python-version.
PYTHON ?= "$(or $(shell cd / && python3 -c 'import sys; sys.version_info < (3, 9) or print(sys.executable)' 2>/dev/null),\
	$(error python3 is missing or older than 3.9. Install a newer one, or name it, as in: make demo PYTHON=python3.12))"
BIN := .venv/bin

.PHONY: setup demo test test-windows lint zip bundle pins translations reference bench

setup: .venv/train

.venv/engine: pyproject.toml requirements/pins.txt
	@$(PYTHON) tools/install.py venv
	@touch $@

.venv/train .venv/test .venv/dev: .venv/engine
	@$(PYTHON) tools/install.py venv $(@F)
	@touch $@

demo: .venv/engine
	$(BIN)/bathyscope demo --output build/demo --overwrite

lint: .venv/dev zip
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p bathyscope
	cd build && ../$(BIN)/mypy --config-file ../pyproject.toml -p bathyscope_qgis.plugin -p bathyscope_qgis.processing_provider
	for folder in tools benchmarks models/recipes; do \
	  MYPYPATH=$$folder $(BIN)/mypy --explicit-package-bases --follow-imports=silent $$folder/*.py || exit 1; \
	done
	$(BIN)/lint-imports --no-cache
	$(BIN)/flake8 --select QGS4 __init__.py plugin processing_provider

test: lint
	$(BIN)/pytest -n 2 --dist loadfile
	$(BIN)/python tools/in_qgis.py python -m pytest tests/qgis

dist/bathyscope-engine-windows.zip: $(wildcard requirements/* plugin/installer/*.py)
	@$(PYTHON) tools/install.py bundle windows

# Under Wine 8 the tests of the cluster pass alone, but have stalled among the others. A test that stalls ends the run.
test-windows: .venv/test dist/bathyscope-engine-windows.zip
	$(BIN)/python tools/in_wine.py -m pytest -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true \
	  $(or $(ONLY),tests/installer tests/engine --ignore=tests/engine/search/test_cluster.py)

zip:
	@$(PYTHON) tools/package.py

bundle:
	@$(PYTHON) tools/install.py bundle "$(SYSTEM)" $(PARTS)

# It does not depend on .venv being current, because the old pins may no longer fit pyproject.toml.
pins:
	@test -x $(BIN)/uv || $(MAKE) .venv/engine
	$(BIN)/python tools/pins.py

translations: .venv/dev
	$(BIN)/python tools/translations.py

reference: .venv/engine
	$(BIN)/python tools/reference.py

bench: .venv/dev zip
	$(BIN)/python benchmarks/run.py $(ONLY)
